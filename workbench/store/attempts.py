"""What is kept of studies beside the studies themselves: the records of attempts, and the protocols of ancestors."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from workbench.digest import digest_text
from workbench.errors import WorkbenchError
from workbench.store.database import Database
from workbench.studies.comparison.attempts import AttemptRecord, Moment


class Activity(NamedTuple):
    """When a study's first sitting got its verdicts."""

    sitting: str
    first: Moment
    last: Moment
    stamp: str
    """Changes whenever the sitting gets a call, or the study a label."""


class Attempts(Database):
    """The part of the store that holds attempts and ancestors."""

    def activity(self, name: str, *, by_people: bool) -> Activity | None:
        """Returns None where the study has no verdict. With `by_people` its verdicts are the votes."""
        study, sitting, created = self.db.execute(
            "SELECT studies.id, sittings.id, created FROM studies JOIN sittings ON study = studies.id "
            "WHERE name = ? AND number = 1",
            (name,),
        ).fetchone()
        ends = "SELECT min(id) FILTER (WHERE {0}), max(id) FILTER (WHERE {0}), max(id) FROM "
        calls = self.db.execute(ends.format("status = 'valid'") + "calls WHERE sitting = ?", (sitting,)).fetchone()
        labels = self.db.execute(
            ends.format("action = 'vote'") + "labels WHERE study = ? AND action != 'seen'", (study,)
        ).fetchone()
        table, (*rows, _) = ("labels", labels) if by_people else ("calls", calls)
        if None in rows:
            return None
        # To the second, as studies are dated. An inherited verdict is older than its study.
        query = f"SELECT max(substr(at, 1, 19) || '+00:00', ?), id FROM {table} WHERE id = ?"
        first, last = (self.db.execute(query, (created, row)).fetchone() for row in rows)
        return Activity(sitting, first, last, f"{calls[2]} {labels[2]}")

    def attempt_records(self, one: str, other: str) -> dict[str, tuple[AttemptRecord, str | None]]:
        """Returns the records on two campaigns, in either order, by sitting and with their stamps."""
        query = "SELECT sitting, record, stamp FROM attempts WHERE campaigns = ?"
        rows = self.db.execute(query, (_pair(one, other),))
        return {sitting: (AttemptRecord.model_validate_json(record), stamp) for sitting, record, stamp in rows}

    def absent_attempts(self) -> list[AttemptRecord]:
        """Returns the records of the attempts that were deleted, or that only a bundle named."""
        records = self._column("SELECT record FROM attempts WHERE sitting NOT IN (SELECT id FROM sittings)")
        return [AttemptRecord.model_validate_json(record) for record in records]

    def add_attempt(self, record: AttemptRecord, stamp: str | None = None) -> None:
        """Stores or renews a record. One without a stamp stands only until its study is here to be analysed."""
        values = (record.sitting, _pair(record.baseline, record.candidate), record.model_dump_json(), stamp)
        with self.transaction() as db:
            db.execute("INSERT OR REPLACE INTO attempts VALUES (?, ?, ?, ?)", values)

    def cache_attempt(self, record: AttemptRecord, stamp: str) -> None:
        """Stores a record if that can be done at once. A reader must work in a workspace that is busy or read-only."""
        if self.db.in_transaction:
            return
        (patience,) = self.db.execute("PRAGMA busy_timeout").fetchone()
        self.db.execute("PRAGMA busy_timeout = 0")
        with suppress(WorkbenchError):
            self.add_attempt(record, stamp)
        self.db.execute(f"PRAGMA busy_timeout = {patience}")

    def protocol_text(self, seal: str) -> str | None:
        """Returns the protocol with this seal, even if its study has lost its name or was never here."""
        query = "SELECT protocol FROM studies WHERE seal = ? UNION ALL SELECT protocol FROM ancestors WHERE seal = ?"
        text = self._text(query, seal, seal)
        return text if text and digest_text(text) == seal else None

    def add_ancestors(self, protocols: Iterable[str]) -> None:
        with self.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO ancestors VALUES (?, ?)", ((digest_text(p), p) for p in protocols))


def _pair(one: str, other: str) -> str:
    return " ".join(sorted((one, other)))
