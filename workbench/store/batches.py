"""Batches that are with a vendor. A row is written before the submission, so that a restart never submits twice."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.store.database import Database
from workbench.trial import Trial


@dataclass(frozen=True, kw_only=True)
class Batch:
    """Requests that were handed to a vendor together, to be answered later."""

    token: str
    sitting: str
    judge: str
    trials: dict[str, Trial]
    """By call key."""
    without: frozenset[str]
    """The optional parts that its requests left out."""
    at: str
    remote_id: str | None = None
    """None until the vendor is known to have it."""
    queue_room: int | None = None
    """The estimated tokens that it was cut to, after the vendor's queue refused a larger one."""
    state: Literal["open", "not_found", "closed"] = "open"


def save_batch(store: Database, batch: Batch) -> None:
    contents = json.dumps({"trials": batch.trials, "without": sorted(batch.without), "queue_room": batch.queue_room})
    with store.transaction() as db:
        db.execute(
            "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET remote_id = excluded.remote_id, state = excluded.state",
            (batch.token, batch.sitting, batch.judge, batch.remote_id, contents, batch.state, batch.at),
        )


def open_batches(store: Database, sitting_id: str) -> list[Batch]:
    rows = store.db.execute(
        "SELECT token, judge, remote_id, keys, state, at FROM batches "
        "WHERE sitting = ? AND state != 'closed' ORDER BY rowid",
        (sitting_id,),
    )
    batches = []
    for token, judge, remote_id, text, state, at in rows:
        contents = json.loads(text)
        batches.append(
            Batch(
                token=token,
                sitting=sitting_id,
                judge=judge,
                trials={key: Trial(*trial) for key, trial in contents["trials"].items()},
                without=frozenset(contents["without"]),
                at=at,
                remote_id=remote_id,
                queue_room=contents.get("queue_room"),
                state=state,
            )
        )
    return batches


def batched_trials(store: Database, sitting_id: str) -> set[Trial]:
    """Returns the trials whose requests are with a vendor, and have yet to be collected."""
    return {trial for batch in open_batches(store, sitting_id) for trial in batch.trials.values()}


def has_open_batch(store: Database, sitting_ids: Sequence[str]) -> bool:
    waiting = {row[0] for row in store.db.execute("SELECT sitting FROM batches WHERE state != 'closed'")}
    return not waiting.isdisjoint(sitting_ids)


def known_batch_ids(store: Database) -> set[str]:
    return {row[0] for row in store.db.execute("SELECT remote_id FROM batches WHERE remote_id IS NOT NULL")}
