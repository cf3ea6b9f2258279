"""What gain a number of tasks can detect, and at what price."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import cast

from workbench.api.jobs import comparison_job
from workbench.api.results import Workspace, sealed_comparison
from workbench.errors import WorkbenchError, count
from workbench.jobs import Job, own_findings
from workbench.messages import command, setting
from workbench.settings import Keywords, given, run_options
from workbench.stats.interval import detectable_gain
from workbench.store import Store, workspace_folder
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.rule import TYPICAL_SPREAD
from workbench.studies.duel import plan as plan_duels
from workbench.studies.gate.wording import tasks_words

SIZES = (20, 50, 100, 200, 500, 1000)
_FEWEST_TO_MEASURE = 10
_TYPICAL_TASK = {"task_id": "1", "prompt": "word " * 100, "reference": "word"}


@dataclass(frozen=True)
class PlanRow:
    tasks: int
    detectable_gain: float
    """A true gain of this size gives a verdict 80% of the time."""
    calls: int
    cost: float | None


@dataclass(frozen=True)
class Plan:
    summary: str
    range: tuple[float, float]
    rows: list[PlanRow]
    tasks_needed: int | None = None
    """The tasks in all that the gate's rule needs, if there is one and more tasks can settle it."""
    for_gate: str | None = None
    """The same as a sentence."""


def plan(
    name: str | None = None, *, sizes: Sequence[int] = SIZES, workspace: Workspace = None, **settings: object
) -> Plan:
    """Plans from a sealed comparison's own tasks and judge, or without one from typical figures."""
    folder = workspace_folder(workspace)
    if name is None:
        sides = [[_TYPICAL_TASK | {"output": f"{word} " * 400}] for word in ("this", "that")]
        chosen = given(settings, "plan")
        job = comparison_job(sides[0], sides[1], folder, {"judge": "offline:unnamed", "repeats": 0} | chosen)
        return plan_for(job, sizes, "answers of 2,000 characters")
    with Store(folder, create=False) as store:
        sealed = sealed_comparison(store, name)
        job = Job(folder, sealed, store.sittings(sealed)[0], run_options(_prices(settings)))
        found = cast(Comparison, own_findings(store, sealed))
    gain, rule = found.gain, sealed.protocol.gate
    deviation = gain.se * sqrt(gain.n) if gain and gain.se is not None and gain.n >= _FEWEST_TO_MEASURE else None
    planned = plan_for(job, sizes, f"the tasks of {name}", deviation)
    if rule is None or found.state in ("sealed", "partial"):
        return planned
    if needed := found.tasks_needed:
        told = f"About {count(needed.more, 'more task')}, {needed.total:,} in all, should settle {rule.require}."
        return replace(planned, tasks_needed=needed.total, for_gate=told)
    told = f"More tasks are unlikely to change the gate's decision under {rule.require}. " + command("gate", name)
    return replace(planned, tasks_needed=None, for_gate=told + " gives it.")


def plan_for(job: Job, sizes: Sequence[int], priced_by: str, deviation: float | None = None) -> Plan:
    """Plans from a job's tasks and judge. `deviation` is that of one task's or cluster's gain, if it was measured."""
    if min(sizes) < 1:
        raise WorkbenchError("bad_setting", setting("sizes", flag="--size") + " must be 1 or more.")
    protocol = job.sealed.protocol
    items = [item for item in job.sealed.items.values() if item.candidate is not None]
    clusters = len({item.cluster for item in items})
    tasks_a_cluster = len(items) / clusters
    spread = (TYPICAL_SPREAD * protocol.max_points if deviation is None else deviation) ** 2
    first_draws = [trial for trial in plan_duels(job.sealed, job.sitting) if trial.draw <= protocol.draws]
    whole = job.quote(first_draws)
    rows = []
    for size in sizes:
        share = (size + min(size, protocol.repeats)) / len(items)
        cost = None if whole.cost is None else whole.cost * share
        rows.append(
            PlanRow(
                size,
                detectable_gain(spread, size / tasks_a_cluster, protocol.max_points, protocol.alpha),
                round(whole.calls * share),
                cost,
            )
        )
    source = "a typical judge's" if deviation is None else "the measured"
    summary = (
        f"The gain that each number of tasks detects 80% of the time, in points on a scale of {protocol.range[0]:g} to "
        f"{protocol.range[1]:g}. It assumes {source} spread of gains, and is priced by {priced_by}."
    )
    needed = tasks_words(protocol, protocol.gate, len(items), clusters) if protocol.gate else (None, None)
    return Plan(summary, protocol.range, rows, *needed)


def _prices(settings: Keywords) -> Keywords:
    """A sealed comparison brings its own judge and scale, so only the price can be chosen."""
    for name in given(settings).keys() - {"price", "batch"}:
        raise WorkbenchError("bad_setting", setting(name) + " does not apply to a comparison that is sealed already.")
    return settings
