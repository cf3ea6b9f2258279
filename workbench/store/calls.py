"""The table of calls: the log, the cache and the checkpoint."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from sys import intern
from typing import Any

from workbench.question import MARGINS
from workbench.store.database import Database
from workbench.trial import SIDES, Call, Margins, Outcome, Side, Trial, Usage, Verdict

_COLUMNS = (
    "sitting, key, item, arm, first, judge, draw, status, value, justification, faults, reason, criteria, "
    "request, reply, raw, served_model, input_tokens, output_tokens, cost, source, at, text_digest, reading"
)
_INSERT = f"INSERT INTO calls ({_COLUMNS}) VALUES ({', '.join('?' * 24)}) ON CONFLICT DO NOTHING"
_SIDES: dict[str | None, Side | None] = {None: None, **{side: side for side in SIDES}}
_MARGINS = {margin: margin for margin in MARGINS}


class Calls(Database):
    """The part of the store that holds calls."""

    def add_calls(self, calls: Iterable[Call]) -> int:
        """Stores calls, and returns how many were added. A trial keeps its first final call, and ignores a second."""
        with self.transaction() as db:
            return db.executemany(_INSERT, map(_row, calls)).rowcount

    def restore_calls(self, calls: Iterable[Call]) -> None:
        """Fills in the texts of the calls that are here without them, where their digests agree."""
        query = (
            "UPDATE calls SET justification = ?, faults = ?, reason = ?, request = ?, reply = ?, raw = ?, "
            "text_digest = NULL WHERE sitting = ? AND key = ? AND text_digest = ? AND status = ? AND value IS ?"
        )
        with self.transaction() as db:
            for call in (one for one in calls if not one.text_digest):
                said = call.verdict
                texts = (said.justification, json.dumps(said.faults), said.reason, call.request, call.reply, call.raw)
                which = (call.sitting, call.key, call.without_text().text_digest, said.status, said.value)
                db.execute(query, (*map(_storable, texts), *which))

    def count_calls(self, sitting_id: str) -> int:
        """Counts a sitting's calls, even those that cost nothing."""
        return int(self.db.execute("SELECT count(*) FROM calls WHERE sitting = ?", (sitting_id,)).fetchone()[0])

    def calls_without_text(self, sitting_id: str) -> int:
        query = "SELECT count(*) FROM calls WHERE sitting = ? AND text_digest IS NOT NULL"
        return int(self.db.execute(query, (sitting_id,)).fetchone()[0])

    def calls(self, sitting_id: str, item: str | None = None) -> Iterator[Call]:
        """Yields every attempt of a sitting, in the order of arrival."""
        where, values = ("", (sitting_id,)) if item is None else ("AND item = ?", (sitting_id, item))
        # Sorting the ids apart keeps the texts out of SQLite's sorter.
        for call_id in sorted(self._column(f"SELECT id FROM calls WHERE sitting = ? {where}", *values)):
            yield _call(self.db.execute(f"SELECT {_COLUMNS} FROM calls WHERE id = ?", (call_id,)).fetchone())

    def outcomes(self, sitting_id: str) -> list[Outcome]:
        """Returns the final calls, in an order that does not depend on when they arrived."""
        rows = self.db.execute(
            "SELECT item, arm, first, judge, draw, value, served_model, criteria FROM calls INDEXED BY call_figures "
            "WHERE sitting = ? AND status IN ('valid', 'declined') ORDER BY item, arm, judge, first, draw",
            (sitting_id,),
        )
        return [
            Outcome(
                item, intern(arm), _SIDES[first], intern(judge), draw, value, model and intern(model), _margins(own)
            )
            for item, arm, first, judge, draw, value, model, own in rows
        ]

    def call_keys(self, sitting_id: str) -> set[str]:
        """The keys of the trials that have a final call."""
        query = "SELECT key FROM calls WHERE sitting = ? AND status IN ('valid', 'declined')"
        return set(self._column(query, sitting_id))

    def troubled_items(self, sitting_id: str) -> set[str]:
        """The items on which some call has failed."""
        query = "SELECT item FROM calls WHERE sitting = ? AND status != 'valid' AND status != 'declined'"
        return set(self._column(query, sitting_id))

    def usage(self, sitting_ids: Sequence[str]) -> Usage:
        """Adds up what was asked and paid for here. Imported and inherited calls are not counted."""
        calls, input_tokens, output_tokens, cost, unpriced, lost = self.db.execute(
            "SELECT count(*), sum(input_tokens), sum(output_tokens), sum(cost), "
            "count(*) FILTER (WHERE cost IS NULL AND input_tokens > 0), "
            "count(*) FILTER (WHERE cost > 0 AND input_tokens IS NULL) FROM calls INDEXED BY call_figures "
            f"WHERE sitting IN ({', '.join('?' * len(sitting_ids))}) AND source NOT IN ('imported', 'inherited')",
            sitting_ids,
        ).fetchone()
        # Rounded, because the last digits of a sum depend on the order of its terms.
        return Usage(calls, input_tokens, output_tokens, None if unpriced or cost is None else round(cost, 9), lost)

    def duel_costs(self, sitting_id: str) -> dict[str, float]:
        """Returns what an answer to a duel has cost, with the failed tries, for each judge whose price is known."""
        query = (
            "SELECT judge, sum(cost) / count(*) FILTER (WHERE status = 'valid') FROM calls INDEXED BY call_figures "
            "WHERE sitting = ? AND arm = 'duel' AND cost IS NOT NULL GROUP BY judge"
        )
        return {judge: cost for judge, cost in self.db.execute(query, (sitting_id,)) if cost is not None}

    def problems(self, sitting_id: str, outcomes: Iterable[Outcome]) -> dict[str, int]:
        """Counts the trials that have been tried and have no value, by their last reason."""
        rows = self.db.execute(
            "SELECT item, arm, first, judge, draw, reason FROM calls INDEXED BY call_problems "
            "WHERE sitting = ? AND status != 'valid' ORDER BY id",
            (sitting_id,),
        )
        reasons = {row[:5]: row[5] or "no reason was given" for row in rows}
        if reasons:
            for outcome in outcomes:
                if outcome.value is not None:
                    reasons.pop(outcome[:5], None)
        return dict(sorted(Counter(reasons.values()).items(), key=lambda entry: (-entry[1], entry[0])))


def _row(call: Call) -> tuple[object, ...]:
    verdict = call.verdict
    faults = json.dumps(verdict.faults) if verdict.faults else "[]"
    criteria = ",".join(margin or "" for margin in verdict.criteria) if verdict.criteria else None
    said = (verdict.status, verdict.value, verdict.justification, faults, verdict.reason, criteria)
    texts = (call.request, call.reply, call.raw, call.served_model)
    bill = (call.input_tokens, call.output_tokens, call.cost)
    return (
        call.sitting,
        call.key,
        *call.trial,
        *map(_storable, said + texts),
        *bill,
        call.source,
        call.at,
        call.text_digest,
        call.reading,
    )


def _margins(stored: str | None) -> Margins:
    return () if stored is None else tuple(map(_MARGINS.get, stored.split(",")))


def _storable(value: object) -> object:
    """Escapes half of a surrogate pair, which a reply can hold and UTF-8 cannot."""
    if isinstance(value, str) and not value.isascii():
        return value.encode("utf-8", "backslashreplace").decode()
    return value


def _call(row: Sequence[Any]) -> Call:
    status, value, justification, faults, reason, criteria = row[7:13]
    names = ("request", "reply", "raw", "served_model", "input_tokens", "output_tokens", "cost", "source", "at")
    return Call(
        sitting=row[0],
        key=row[1],
        trial=Trial(*row[2:7]),
        verdict=Verdict(status, value, justification, tuple(json.loads(faults)), reason, _margins(criteria)),
        reading=row[-1],
        **dict(zip(names, row[13:-2], strict=True)),
        text_digest=row[-2],
    )
