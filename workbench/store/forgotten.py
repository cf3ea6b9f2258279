"""The record of forgotten tasks, and the writes that erase their text. Each write tells whether it found any."""

import json
from collections.abc import Collection, Iterable

from workbench.absent_text import LEFT_OUT
from workbench.campaign import Submission
from workbench.digest import canonical
from workbench.errors import Notice
from workbench.store.calls import Calls
from workbench.store.upkeep import OF_STUDY, StudyRow, Upkeep

Task = tuple[str, str]
"""A campaign's digest, and the id of a task in it."""


class Forgotten(Upkeep, Calls):
    """The part of the store that forgets tasks. Its erasing methods need an `unguarded` transaction."""

    def forgotten_tasks(self) -> set[Task]:
        return set(self.db.execute("SELECT campaign, task_id FROM forgotten_tasks"))

    def forgotten_marks(self) -> set[tuple[str, str]]:
        """Returns the digests by which a forgotten task is known in other campaigns, each after its task's id."""
        return set(self.db.execute("SELECT task_id, mark FROM forgotten_marks"))

    def forgotten_items(self, name: str) -> set[str]:
        """Returns the keys of a study's items whose task is forgotten."""
        query = "SELECT item FROM forgotten_items JOIN study_names USING (study) WHERE name = ?"
        return set(self._column(query, name))

    def lacks_replies(self, sitting_id: str) -> bool:
        """Tells whether a bundle left out the texts of a sitting's calls on any task that is not forgotten."""
        query = (
            "SELECT 1 FROM calls WHERE sitting = ?1 AND text_digest IS NOT NULL "
            "AND item NOT IN (SELECT item FROM forgotten_items JOIN sittings USING (study) WHERE id = ?1)"
        )
        return self._exists(query, sitting_id)

    def is_erased(self, digest: str) -> bool:
        """Tells whether an attachment's stand-in lacks only the text of forgotten tasks."""
        return self._exists("SELECT 1 FROM erased_attachments WHERE digest = ?", digest)

    def task_submissions(self, task: Task) -> list[Submission]:
        """Reads a task's submissions as they are stored, one for each sample."""
        query = (
            "SELECT record FROM submissions WHERE campaign = ?1 AND key >= ?2 AND key < ?2 || ' ' "
            "AND json_extract(record, '$.task_id') = ?2"
        )
        return [Submission.from_record(json.loads(record)) for record in self._column(query, *task)]

    def add_marks(self, marks: Iterable[tuple[str, str]]) -> None:
        self.db.executemany("INSERT OR IGNORE INTO forgotten_marks VALUES (?, ?)", marks)

    def erase_task(self, task: Task, marks: Iterable[tuple[str, str]]) -> bool:
        self.db.execute("INSERT OR IGNORE INTO forgotten_tasks VALUES (?, ?)", task)
        self.add_marks(marks)
        whole = [one for one in self.task_submissions(task) if one.has_text]
        rows = ((canonical(one.without_text().to_record()), task[0], one.key) for one in whole)
        self.db.executemany("UPDATE submissions SET record = ? WHERE campaign = ? AND key = ?", rows)
        self.db.execute("UPDATE campaigns SET whole = 0 WHERE digest = ?", task[:1])
        return bool(whole)

    def erase_item(self, study: StudyRow, item: str, *, values: bool) -> bool:
        """Erases the texts of an item's calls and labels. With `values`, the calls' answers are text too."""
        self.db.execute("INSERT OR IGNORE INTO forgotten_items VALUES (?, ?)", (study.id, item))
        before = self.db.total_changes
        ids = self._column(f"SELECT id FROM calls WHERE {OF_STUDY} AND item = ? ORDER BY sitting, id", study.id, item)
        sittings = sorted(self._column("SELECT id FROM sittings WHERE study = ?", study.id))
        for call_id, call in zip(ids, [one for own in sittings for one in self.calls(own, item)], strict=True):
            bare = call.without_text()
            self.db.execute(
                "UPDATE calls SET justification = ?, reason = ?, text_digest = ?, faults = '[]', request = '', "
                "reply = '', raw = '' WHERE id = ? AND text_digest IS NULL",
                (bare.verdict.justification, bare.verdict.reason, bare.text_digest, call_id),
            )
        which = (LEFT_OUT, study.id, item)
        if values:
            self.db.execute(f"UPDATE calls SET value = ?1 WHERE value != ?1 AND {OF_STUDY} AND item = ?", which)
        self.db.execute("UPDATE labels SET note = ?1 WHERE note NOT IN ('', ?1) AND study = ? AND item = ?", which)
        return self.db.total_changes > before

    def erase_notices(self, study: StudyRow) -> bool:
        """Replaces the stored warnings that may quote a submission."""
        (old,) = self.db.execute("SELECT notices FROM studies WHERE id = ?", (study.id,)).fetchone()
        new = json.dumps([Notice.from_record(*one).without_text().to_record() for one in json.loads(old)])
        self.db.execute("UPDATE studies SET notices = ? WHERE id = ?", (new, study.id))
        return bool(new != old)

    def replace_attachment(self, digest: str, erased: object) -> None:
        """Puts a copy that lacks only the forgotten tasks in an attachment's place."""
        if self.db.execute("DELETE FROM attachments WHERE digest = ?", (digest,)).rowcount:
            self.db.execute("INSERT OR IGNORE INTO erased_attachments VALUES (?)", (digest,))
        self.db.execute("INSERT OR REPLACE INTO stand_ins VALUES (?, ?)", (digest, canonical(erased)))

    def awaits_batch(self, study: StudyRow, items: Collection[str]) -> bool:
        """Tells whether a vendor has a batch with a question on one of these items."""
        rows = self.db.execute(f"SELECT keys FROM batches WHERE state != 'closed' AND {OF_STUDY}", (study.id,))
        return any(trial[0] in items for (text,) in rows for trial in json.loads(text)["trials"].values())
