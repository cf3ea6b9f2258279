"""Sealed studies with their sittings and labels, and the one object through which all stored things are reached."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import astuple
from itertools import count
from types import TracebackType
from typing import NamedTuple, Self

from workbench.absent_text import LEFT_OUT
from workbench.campaign import Campaign
from workbench.digest import canonical, digest_text
from workbench.errors import Notice, WorkbenchError, some
from workbench.messages import command
from workbench.protocol import Attachments, Protocol, Sealed, parse_protocol
from workbench.store.attempts import Attempts
from workbench.store.campaigns import Campaigns
from workbench.store.database import storage_error
from workbench.store.forgotten import Forgotten
from workbench.studies import Family, family_of
from workbench.studies.members import MEMBERS, RankingLog, member_sitting
from workbench.trial import Label, Log, Sitting, WatchPlan, now

_STUDY_ID = "(SELECT study FROM study_names WHERE name = ?)"
_TEXT_HERE = (
    "(SELECT count(*) FROM attachments) + (SELECT count(*) FROM campaigns WHERE whole) "
    "+ (SELECT count(*) << 20 FROM calls WHERE text_digest IS NOT NULL) + (SELECT changes << 44 FROM upkeep)"
)
"""Changes with restored text and with housekeeping, which add no study, sitting or call."""


class StudyEntry(NamedTuple):
    """A study without its attachments, which is quick to list."""

    name: str
    seal: str
    protocol: Protocol
    baseline_name: str | None
    candidate_name: str
    created: str

    def names(self, former: Mapping[str, str]) -> list[str]:
        """Lists its name and its former ones, given the workspace's `former_names`."""
        return [self.name, *(old for old, current in former.items() if current == self.name)]


class BrokenSealError(WorkbenchError):
    """A stored study no longer matches its seal."""


def named_campaigns(study: Sealed | StudyEntry) -> list[tuple[str, str]]:
    """Lists the digest and the name of a study's baseline, if it has one, and of its candidate."""
    sides = ((study.protocol.baseline, study.baseline_name), (study.protocol.candidate, study.candidate_name))
    return [(digest, name or "") for digest, name in sides if digest]


class Store(Attempts, Campaigns, Forgotten):
    """An open workspace."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()
        if type(error) in (sqlite3.DatabaseError, sqlite3.OperationalError) and isinstance(error, sqlite3.Error):
            raise storage_error(self.folder, error) from error
        if isinstance(error, UnicodeEncodeError) and error.encoding == "utf-8":  # SQLite takes no other text
            near = error.object[max(0, error.start - 40) : error.end + 40]
            message = f"{near!r} is not valid UTF-8. Type it again, in a terminal that is set to UTF-8."
            raise WorkbenchError("bad_setting", message) from error

    def add_study(self, sealed: Sealed, sittings: Iterable[Sitting]) -> None:
        """Stores a study. One that has the name already gives it up, so callers first check that it has no verdicts."""
        notices = json.dumps([notice.to_record() for notice in sealed.notices])
        names = (sealed.baseline_name, sealed.candidate_name)
        with self.transaction() as db:
            self.add_attachments(sealed)
            db.execute("UPDATE studies SET name = NULL WHERE name = ?", (sealed.name,))
            db.execute(
                "INSERT INTO studies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    sealed.name,
                    sealed.seal,
                    sealed.text,
                    *names,
                    sealed.created,
                    notices,
                    sealed.unpaired,
                    sealed.loaded,
                    sealed.method_version,
                ),
            )
            for sitting in sittings:
                self.add_sitting(sealed, sitting)

    def add_attachments(self, sealed: Sealed) -> None:
        """Stores a study's attachments. Each one replaces what stood in for it, in every study that shares it."""
        with self.transaction() as db:
            for name, digest in sealed.protocol.attachments.items():
                if name in sealed.stand_ins:
                    text = canonical(sealed.stand_ins[name])
                    added = db.execute("INSERT OR IGNORE INTO stand_ins VALUES (?, ?)", (digest, text)).rowcount
                    if added and name in sealed.erased:
                        db.execute("INSERT OR IGNORE INTO erased_attachments VALUES (?)", (digest,))
                else:
                    self.add_attachment(sealed.attachments[name])

    def add_attachment(self, value: object) -> None:
        text = canonical(value)
        with self.transaction() as db:
            db.execute("INSERT OR IGNORE INTO attachments VALUES (?, ?)", (digest_text(text), text))

    def missing_attachments(self) -> set[str]:
        """Returns the digests of the attachments that were left out with the text, and have not come since."""
        return set(self._column("SELECT digest FROM stand_ins EXCEPT SELECT digest FROM attachments"))

    def name_again(self, sealed: Sealed, sitting_id: str) -> bool:
        """Gives `sealed.name` to this study if it is here, with this sitting, without a name. Tells whether it was."""
        query = (
            "UPDATE studies SET name = ? WHERE name IS NULL AND seal = ? "
            "AND id = (SELECT study FROM sittings WHERE id = ?)"
        )
        with self.transaction() as db:
            return bool(db.execute(query, (sealed.name, sealed.seal, sitting_id)).rowcount)

    def studies(self, *families: Family) -> list[StudyEntry]:
        """Lists the studies of these families, or all of them, in the order in which they came into the workspace."""
        rows = self.db.execute(
            "SELECT name, seal, protocol, baseline_name, candidate_name, created FROM studies "
            "WHERE name IS NOT NULL ORDER BY id"
        )
        entries = (StudyEntry(row[0], row[1], parse_protocol(row[0], row[2]), *row[3:]) for row in rows)
        return [one for one in entries if not families or family_of(one.protocol) in families]

    def campaigns_of(self, study: Sealed | StudyEntry) -> list[Campaign]:
        """Reads a study's baseline, if it has one, and its candidate."""
        return [self.campaign(digest, name) for digest, name in named_campaigns(study)]

    def seal_of(self, name: str) -> str | None:
        return self._text("SELECT seal FROM studies WHERE name = ?", name)

    def free_name(self, stem: str) -> str:
        """Returns the first of `stem`, `stem-2`, `stem-3` and so on that no study has."""
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(name for name in names if self.seal_of(name) is None)

    def sealed(self, name: str) -> Sealed:
        """Reads a study by its name or a former one, and refuses one that no longer matches its seal."""
        name = self.current_name(name) or name
        row = self.db.execute(
            "SELECT seal, protocol, baseline_name, candidate_name, created, notices, unpaired, loaded, method_version "
            "FROM studies WHERE name = ?",
            (name,),
        ).fetchone()
        if row is None:
            names = [entry.name for entry in reversed(self.studies())]
            hint = f"It holds: {some(names)}." if names else "It is empty: start with " + command("compare") + "."
            raise WorkbenchError("unknown_name", f"Nothing is named {name!r} in the workspace {self.folder}. " + hint)
        seal, text, baseline_name, candidate_name, created, notices, unpaired, loaded, method_version = row
        if digest_text(text) != seal:
            raise _broken(name, "protocol")
        digests = parse_protocol(name, text).attachments
        stand_ins = {part: own for part, digest in digests.items() if (own := self._stand_in(digest))}
        texts = {part: stand_ins.get(part) or self._attachment(name, part, digest) for part, digest in digests.items()}
        return Sealed(
            name=name,
            text=text,
            attachments=Attachments({part: None if own == "null" else own for part, own in texts.items()}),
            stand_ins={part: json.loads(own) for part, own in stand_ins.items()},
            erased=frozenset(part for part in stand_ins if self.is_erased(digests[part])),
            baseline_name=baseline_name,
            candidate_name=candidate_name,
            created=created,
            notices=tuple(Notice.from_record(*notice) for notice in json.loads(notices)),
            unpaired=unpaired,
            loaded=bool(loaded),
            method_version=method_version,
        )

    def _stand_in(self, digest: str) -> str | None:
        query = "SELECT text FROM stand_ins WHERE digest = ? AND digest NOT IN (SELECT digest FROM attachments)"
        return self._text(query, digest)

    def _attachment(self, name: str, part: str, digest: str) -> str:
        text = self._text("SELECT text FROM attachments WHERE digest = ?", digest)
        if text is None or digest_text(text) != digest:
            raise _broken(name, part)
        return text

    def sittings(self, sealed: Sealed) -> list[Sitting]:
        query = f"SELECT id, number, opened, sample, watch FROM sittings WHERE study = {_STUDY_ID} ORDER BY number"
        return [
            Sitting(row[0], row[1], row[2], row[3], _watch_plan(row[4]))
            for row in self.db.execute(query, (sealed.name,))
        ]

    def members(self, sealed: Sealed) -> list[Sealed]:
        """Returns those of a ranking's comparisons that are here. Any other study has none."""
        if MEMBERS not in sealed.protocol.attachments:
            return []
        first, seals = self.sittings(sealed)[0], sealed.attachments[MEMBERS]
        names = (self.owner_of(member_sitting(first.id, place)) for place in range(len(seals)))
        return [
            self.sealed(name) for name, seal in zip(names, seals, strict=True) if name and self.seal_of(name) == seal
        ]

    def sitting_ids(self, sealed: Sealed) -> list[str]:
        """Lists the ids of a study's sittings, with those of a ranking's comparisons."""
        return [sitting.id for study in (sealed, *self.members(sealed)) for sitting in self.sittings(study)]

    def watched(self) -> set[str]:
        """Names the studies that have a sitting of a watch."""
        query = "SELECT name FROM studies WHERE id IN (SELECT study FROM sittings WHERE watch IS NOT NULL)"
        return set(self._column(query))

    def owner_of(self, sitting_id: str) -> str | None:
        """Returns the name of the study that a sitting belongs to."""
        return self._text("SELECT name FROM studies WHERE id = (SELECT study FROM sittings WHERE id = ?)", sitting_id)

    @staticmethod
    def new_sitting(number: int, sample: int | None = None) -> Sitting:
        """Makes a sitting with a fresh id, without storing it."""
        return Sitting(secrets.token_hex(8), number, now(), sample)

    def add_sitting(self, sealed: Sealed, sitting: Sitting) -> None:
        with self.transaction() as db:
            watch = sitting.watch and json.dumps(astuple(sitting.watch))
            values = (sitting.id, sealed.name, sitting.number, sitting.opened, sitting.sample, watch)
            if not db.execute(f"INSERT OR IGNORE INTO sittings VALUES (?, {_STUDY_ID}, ?, ?, ?, ?)", values).rowcount:
                raise WorkbenchError("already_running", f"Another process has just started a run of {sealed.name}.")

    def add_labels(self, sealed: Sealed, labels: Iterable[Label]) -> None:
        with self.transaction() as db:
            forgotten = self.forgotten_items(sealed.name)
            rows = ((sealed.name, *astuple(one.without_text() if one.item in forgotten else one)) for one in labels)
            db.executemany(f"INSERT INTO labels VALUES (NULL, {_STUDY_ID}, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def restore_notes(self, sealed: Sealed, labels: Iterable[Label]) -> None:
        """Fills in the notes of the labels that are here without them."""
        query = (
            f"UPDATE labels SET note = ? WHERE id = (SELECT min(id) FROM labels WHERE study = {_STUDY_ID} "
            "AND (note, item, reviewer, action, steps, at) IS (?, ?, ?, ?, ?, ?))"
        )
        held = set(self.labels(sealed))
        with self.transaction() as db:
            for one in labels:
                if one not in held and one.without_text() in held:
                    which = (LEFT_OUT, one.item, one.reviewer, one.action, one.steps, one.at)
                    db.execute(query, (one.note, sealed.name, *which))

    def labels(self, sealed: Sealed) -> list[Label]:
        """Returns a study's labels in the order in which they were added."""
        rows = self.db.execute(
            "SELECT item, reviewer, action, steps, both_bad, note, unblinded, source, at FROM labels "
            f"WHERE study = {_STUDY_ID} ORDER BY id",
            (sealed.name,),
        )
        return [
            Label(
                item=item,
                reviewer=reviewer,
                action=action,
                steps=steps,
                both_bad=bool(both_bad),
                note=note,
                unblinded=bool(unblinded),
                source=source,
                at=at,
            )
            for item, reviewer, action, steps, both_bad, note, unblinded, source, at in rows
        ]

    def has_verdicts(self, sealed: Sealed) -> bool:
        """Tells whether a study has a valid verdict or a person's vote."""
        query = (
            "SELECT 1 FROM calls WHERE status = 'valid' "
            f"AND sitting IN (SELECT id FROM sittings WHERE study = {_STUDY_ID}) "
            f"UNION ALL SELECT 1 FROM labels WHERE action = 'vote' AND study = {_STUDY_ID} LIMIT 1"
        )
        return self._exists(query, sealed.name, sealed.name) or any(map(self.has_verdicts, self.members(sealed)))

    def has_batches(self, sealed: Sealed) -> bool:
        query = f"SELECT 1 FROM batches WHERE sitting IN (SELECT id FROM sittings WHERE study = {_STUDY_ID})"
        return self._exists(query, sealed.name) or any(map(self.has_batches, self.members(sealed)))

    def revision(self) -> tuple[int, ...]:
        """Returns a key for caches of findings, which changes whenever a study, sitting, call or label is added."""
        marks = (
            f"ifnull(max(rowid), 0) + count(name) + {_TEXT_HERE} FROM studies",  # one that is named again adds no row
            "max(rowid) FROM sittings",
            "max(rowid) FROM calls",
            "max(rowid) FROM labels WHERE action != 'seen'",  # opening a duel changes no finding
        )
        return tuple(self.db.execute(f"SELECT {mark}").fetchone()[0] or 0 for mark in marks)

    def log(self, sealed: Sealed) -> Log:
        """Reads all that a study's findings are computed from."""
        sittings = [(sitting, self.outcomes(sitting.id)) for sitting in self.sittings(sealed)]
        first, outcomes = sittings[0]
        usage = self.usage([sitting.id for sitting, _ in sittings])
        problems = self.problems(first.id, outcomes)
        costs = self.duel_costs(first.id) if len(sealed.protocol.judges) > 1 else {}
        forgotten = frozenset(self.forgotten_items(sealed.name))
        own = (sittings, self.labels(sealed), usage, problems, self.submission, self.calls, costs, forgotten)
        members = [(member, self.log(member)) for member in self.members(sealed)]
        return RankingLog(*own, members) if members else Log(*own)


def _watch_plan(text: str | None) -> WatchPlan | None:
    if text is None:
        return None
    duels, scores, *switches = json.loads(text)
    return WatchPlan(tuple(duels), tuple(scores), *switches)


def _broken(name: str, part: str) -> BrokenSealError:
    return BrokenSealError(
        "seal_broken",
        f"The {part} of {name} no longer matches its seal: the workspace was edited or damaged. Restore it from a "
        "copy or a bundle.",
    )
