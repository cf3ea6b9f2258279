"""The only writes that change or remove what is stored: renaming, deleting, and clearing the file of what went."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from workbench.digest import canonical
from workbench.errors import WorkbenchError
from workbench.protocol import Protocol, parse_protocol
from workbench.store.database import Database, explained

OF_STUDY = "sitting IN (SELECT id FROM sittings WHERE study = ?)"


class StudyRow(NamedTuple):
    """A study as housekeeping sees it, which includes those that have given up their name."""

    id: int
    name: str | None
    seal: str
    text: str
    protocol: Protocol

    @property
    def campaigns(self) -> set[str]:
        return {one for one in (self.protocol.baseline, self.protocol.candidate, self.protocol.rescored) if one}


class Upkeep(Database):
    """The part of the store that renames and deletes."""

    def study_rows(self) -> list[StudyRow]:
        rows = self.db.execute("SELECT id, name, seal, protocol FROM studies ORDER BY id")
        return [StudyRow(row[0], row[1], row[2], row[3], parse_protocol(row[1] or "A study", row[3])) for row in rows]

    def attachment_as_stored(self, digest: str) -> Any:
        """Reads an attachment, or else what stands in for it."""
        query = "SELECT text FROM attachments WHERE digest = ?1 UNION ALL SELECT text FROM stand_ins WHERE digest = ?1"
        return json.loads(self._text(query, digest) or "null")

    def current_name(self, name: str) -> str | None:
        """Returns the name of the study that has this name, or else of the one that last had it."""
        return self._text("SELECT current FROM study_names WHERE name = ?", name)

    def former_names(self) -> dict[str, str]:
        """Returns the current names of the renamed studies, by each former name that is not in use again."""
        return dict(self.db.execute("SELECT name, current FROM study_names WHERE name != current"))

    def has_renamed(self) -> bool:
        return self._exists("SELECT 1 FROM former_study_names UNION ALL SELECT 1 FROM former_campaign_names")

    def former_campaign(self, name: str) -> str | None:
        """Returns the digest of the campaign that last had this name before it was renamed."""
        return self._text("SELECT digest FROM former_campaign_names WHERE name = ? ORDER BY rowid DESC", name)

    def rename_study(self, study: StudyRow, name: str) -> None:
        with self.transaction() as db:
            db.execute("INSERT OR REPLACE INTO former_study_names VALUES (?, ?)", (study.name, study.id))
            db.execute("UPDATE studies SET name = ? WHERE id = ?", (name, study.id))
            self.note_change()

    def rename_campaign(self, digest: str, old: str, new: str) -> None:
        """Renames a campaign, in the studies that show it under the old name too."""
        with self.transaction() as db:
            db.execute("UPDATE campaign_names SET name = ? WHERE name = ? AND digest = ?", (new, old, digest))
            db.execute("DELETE FROM former_campaign_names WHERE name = ? AND digest = ?", (new, digest))
            db.execute("INSERT OR REPLACE INTO former_campaign_names VALUES (?, ?)", (old, digest))
            for side in ("baseline", "candidate"):
                db.execute(
                    f"UPDATE studies SET {side}_name = ? "
                    f"WHERE {side}_name = ? AND json_extract(protocol, '$.{side}') = ?",
                    (new, old, digest),
                )
            self.note_change()

    def holdings(self, study: StudyRow) -> tuple[list[str], int, int, int]:
        """Returns a study's sittings, and how many calls, votes and open batches it has."""
        sittings = self._column("SELECT id FROM sittings WHERE study = ?", study.id)
        calls, votes, batches = (
            self.db.execute(f"SELECT count(*) FROM {rows}", (study.id,)).fetchone()[0]
            for rows in (
                f"calls WHERE {OF_STUDY}",
                "labels WHERE action = 'vote' AND study = ?",
                f"batches WHERE state != 'closed' AND {OF_STUDY}",
            )
        )
        return sittings, calls, votes, batches

    def delete_study(self, study: StudyRow) -> None:
        """Deletes a study, with the attachments and probe results that no other study holds."""
        with self.unguarded() as db:
            for table in ("calls", "batches"):
                db.execute(f"DELETE FROM {table} WHERE {OF_STUDY}", (study.id,))
            for table in ("labels", "sittings", "former_study_names", "forgotten_items"):
                db.execute(f"DELETE FROM {table} WHERE study = ?", (study.id,))
            db.execute("DELETE FROM studies WHERE id = ?", (study.id,))
            others = self.study_rows()
            if any(study.seal in other.text for other in others):
                db.execute("INSERT OR IGNORE INTO ancestors VALUES (?, ?)", (study.seal, study.text))
            shared = {digest for other in others for digest in other.protocol.attachments.values()}
            own = [(digest,) for digest in study.protocol.attachments.values() if digest not in shared]
            for table in ("attachments", "stand_ins", "erased_attachments"):
                db.executemany(f"DELETE FROM {table} WHERE digest = ?", own)
            self.prune_probe_results(others)
            self.note_change(erased=True)

    def delete_campaign(self, digest: str, name: str) -> None:
        """Deletes a campaign's name, and its submissions unless they have another name too."""
        with self.transaction() as db:
            db.execute("DELETE FROM campaign_names WHERE name = ? AND digest = ?", (name, digest))
            if not self._exists("SELECT 1 FROM campaign_names WHERE digest = ?", digest):
                db.execute("DELETE FROM former_campaign_names WHERE digest = ?", (digest,))
                db.execute("DELETE FROM submissions WHERE campaign = ?", (digest,))
                db.execute("DELETE FROM campaigns WHERE digest = ?", (digest,))
            self.note_change(erased=True)

    def prune_probe_results(self, studies: Collection[StudyRow]) -> bool:
        """Drops the reusable probe results that none of these studies holds. Tells whether there were any."""
        kept = self.db.execute("SELECT tag, results FROM probe_results").fetchall()
        digests = {one.protocol.attachments.get("probes", "") for one in studies} if kept else set()
        sides = (own for digest in digests for own in (self.attachment_as_stored(digest) or {}).values())
        held = {canonical(results) for own in sides for results in own.values()}
        stale = [(tag,) for tag, results in kept if canonical(json.loads(results)) not in held]
        self.db.executemany("DELETE FROM probe_results WHERE tag = ?", stale)
        return bool(stale)

    @contextmanager
    def unguarded(self) -> Iterator[sqlite3.Connection]:
        """Opens a transaction without the append-only triggers.

        They are back before it commits, so no other connection ever sees them gone, even after a kill.
        """
        with self.transaction() as db:
            guards = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND name LIKE '%_no_%'")
            statements = dict(guards.fetchall())
            for name in statements:
                db.execute(f"DROP TRIGGER {name}")
            yield db
            for statement in statements.values():
                db.execute(statement)

    def note_change(self, *, erased: bool = False) -> None:
        """Changes the revision. With `erased`, the files need a sweep."""
        self.db.execute("UPDATE upkeep SET changes = changes + 1, unswept = unswept OR ?", (erased,))

    def sweep(self) -> None:
        """Rewrites the database and empties its log if anything was erased, since both keep deleted bytes."""
        changes, unswept = self.db.execute("SELECT changes, unswept FROM upkeep").fetchone()
        if not unswept:
            return
        with explained(self.folder):
            self.db.execute("VACUUM")
            if self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise WorkbenchError("workspace_busy", f"Another program is reading the workspace {self.folder}.")
            self.db.execute("UPDATE upkeep SET changes = changes + 1, unswept = changes != ?", (changes,))
