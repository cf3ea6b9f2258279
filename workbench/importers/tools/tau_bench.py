"""Converts the trajectories of tau-bench and the simulations of tau2-bench. A task's trials are its samples."""

from workbench.errors import WorkbenchError
from workbench.importers.table import Record, SourceTable, collect, numbered
from workbench.importers.tools.common import drop_lone_sample
from workbench.importers.values import structure, without

TOOL = "tau-bench"


def convert(table: SourceTable) -> SourceTable | None:
    if not {"task_id", "reward", "traj"} <= table.rows[0].record.keys():
        return None
    rows = table.rewritten(_trajectory)
    drop_lone_sample(rows)
    return SourceTable(table.name, TOOL, rows)


def _trajectory(record: Record) -> Record:
    return without(record, "traj") | {
        "messages": record["traj"],
        "sample": record.get("trial"),
        "score": record["reward"],
        "error": (structure(record.get("info")) or {}).get("error"),
    }


def is_document(document: Record) -> bool:
    match document:
        case {"simulations": list(), "info": {"agent_info": dict()}}:
            return True
    return False


def read_document(name: str, document: Record) -> SourceTable:
    info = document["info"]
    shared = {"model": info["agent_info"].get("llm"), "system": (info.get("environment_info") or {}).get("policy")}
    criteria = {task["id"]: task.get("evaluation_criteria") or {} for task in document.get("tasks") or []}
    records = (shared | _simulation(one, criteria) for one in document["simulations"])
    rows = collect(name, numbered("simulation", records))
    if not rows:
        raise WorkbenchError("empty_file", f"{name} is a tau2-bench run with no simulations. Give another run's file.")
    drop_lone_sample(rows)
    return SourceTable(name, "tau2-bench", rows, unkept=frozenset({"system", "task_rubric"}))


def _simulation(simulation: Record, criteria: dict[str, Record]) -> Record:
    ending = simulation.get("termination_reason")
    return {
        "task_id": simulation["task_id"],
        "sample": simulation.get("trial"),
        "messages": simulation.get("messages") or [],
        "score": (simulation.get("reward_info") or {}).get("reward"),
        "task_rubric": criteria.get(simulation["task_id"], {}).get("nl_assertions"),
        "error": None if simulation.get("messages") else ending,
        "termination_reason": ending,
    }
