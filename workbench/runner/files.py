"""Exports requests and imports replies as OpenAI batch files, for a judge that this machine cannot reach."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from workbench.decoding import open_text
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.judges.batches import request_row
from workbench.judges.dialects import to_json
from workbench.messages import setting
from workbench.output_files import atomic_write
from workbench.runner.requests import by_task
from workbench.runner.state import RunState
from workbench.trial import FINAL, Trial


def reply_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Reads a file of replies, and names the line of any row that is not one."""
    try:
        with path.open("rb") as file:
            for number, line in enumerate(open_text(file, str(path), "utf-8-sig", errors="replace").text, 1):
                if line.strip():
                    yield _reply_row(line, f"{path}, line {number}")
    except OSError as error:
        raise WorkbenchError("bad_replies", f"Cannot read the replies in {path}: {error.strerror}.") from error


def _reply_row(line: str, place: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise WorkbenchError("bad_replies", f"{place} is not JSON. If it was cut short, delete that line.") from None
    if not isinstance(row, dict) or not isinstance(row.get("custom_id"), str):
        raise WorkbenchError("bad_replies", f"{place} has no custom_id. Give the batch runner's output file as it is.")
    if not any(row.get(name) for name in ("response", "error", "result")):
        raise WorkbenchError(
            "bad_replies", f"{place} has no response. Give the batch runner's output file, not the requests."
        )
    return row


def import_replies(state: RunState, path: Path) -> None:
    """Stores the replies in a file. Importing the same file twice adds nothing."""
    answered = state.store.call_keys(state.sitting.id)
    trials = {state.request_for(trial).key(state.sitting): trial for trial in _exportable(state)}
    unknown: list[str] = []
    for row in reply_rows(path):
        key = row["custom_id"]
        if state.halted:
            break
        if key in answered:
            continue
        if key not in trials:
            unknown.append(ascii(key[:64]))
            continue
        asked = state.request_for(trials[key])
        reply = asked.reply_in(row)
        if reply.trouble == "setting":
            said = f"Some replies in {path} hold no verdict. " + reply.reason.rstrip(".") + ". "
            state.tell(Notice("judge_setting", said + reply.advice))
        if reply.verdict.status in FINAL:
            answered.add(key)
        else:
            state.give_up(asked.trial, reply)
            earlier = state.store.calls(state.sitting.id, asked.trial.item)
            if any((call.key, call.raw) == (key, reply.raw) for call in earlier):
                continue
        state.record(asked, key, to_json(asked.body(dialect="chat")), reply, "file")
    state.save()
    if unknown:
        message = (
            f"Left out {count(len(unknown), 'reply', 'replies')} in {path} whose ids belong to no request of this "
            f"run: {some(unknown, 3)}. Is the file for another comparison or run?"
        )
        state.tell(Notice("unknown_replies", message))


def export_requests(state: RunState, path: Path) -> None:
    """Writes the unanswered requests that fit the budget to a file, in a shuffled order."""
    trials: dict[str, Trial] = {}
    for task in by_task(state.sealed, [] if state.finished else _exportable(state)):
        asked = [state.request_for(trial) for trial in task]
        if not state.hold_task(asked, "file"):
            break
        trials |= {one.key(state.sitting): one.trial for one in asked}
    with atomic_write(path, "the requests") as file:
        for key in sorted(trials):  # The keys are hashes, so this is a shuffle.
            row = request_row(key, to_json(state.request_for(trials[key]).body(dialect="chat")))
            file.write(f"{row}\n".encode())
    next_step = " Have them answered, then run again with " + setting("import_replies", "FILE") + "." if trials else ""
    state.tell(Notice("requests_exported", f"Wrote {count(len(trials), 'request')} to {path}." + next_step))


def _exportable(state: RunState) -> list[Trial]:
    return [trial for trial in state.unanswered if not state.judges[trial.judge].local]
