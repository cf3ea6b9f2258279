"""Stored campaigns, and the probe results that can be reused for them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.absent_text import ForgottenError, NoTextError
from workbench.campaign import Campaign, Scorer, Submission
from workbench.digest import short
from workbench.errors import WorkbenchError, some
from workbench.question import ProbeResult
from workbench.store.database import Database
from workbench.trial import now

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class CampaignEntry(NamedTuple):
    """A stored campaign without its submissions, which is quick to list."""

    name: str
    reference: str
    """The name, with `@` and the start of the digest where other content has the same name."""
    digest: str
    size: int
    created: str


class Campaigns(Database):
    """The part of the store that holds campaigns and probe results."""

    def add_campaign(self, campaign: Campaign) -> None:
        """Stores a campaign under its name. A second copy fills in what a bundle left out of the first."""
        digest, submissions = campaign.digest, campaign.submissions
        with self.transaction() as db:
            stored = db.execute("SELECT whole FROM campaigns WHERE digest = ?", (digest,)).fetchone()
            if stored is None or not stored[0]:
                if stored:
                    submissions = self._completed(campaign)
                whole = all(submission.is_whole for submission in submissions.values())
                scorer = campaign.scorer and _encode(campaign.scorer)
                db.execute(
                    "INSERT INTO campaigns VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET whole = excluded.whole",
                    (digest, len(submissions), campaign.derived_ids, scorer, whole),
                )
                db.executemany(
                    "INSERT OR REPLACE INTO submissions VALUES (?, ?, ?)",
                    ((digest, key, _encode(submission.to_record())) for key, submission in submissions.items()),
                )
            db.execute(  # importing a renamed campaign's file again does not bring its old name back
                "INSERT OR IGNORE INTO campaign_names SELECT ?1, ?2, ?3 "
                "WHERE NOT EXISTS (SELECT 1 FROM former_campaign_names WHERE name = ?1 AND digest = ?2)",
                (campaign.name, digest, now()),
            )

    def _completed(self, campaign: Campaign) -> Mapping[str, Submission]:
        """Merges a campaign with its stored copy. Rows are matched by digest, which vouches for no key by itself."""
        theirs = {one.digest: one for one in campaign.submissions.values()}
        merged = [one.completed_by(theirs[one.digest]) for one in self.submissions(campaign.digest)]
        self.db.execute("DELETE FROM submissions WHERE campaign = ?", (campaign.digest,))
        return {one.key: one for one in merged}

    def campaigns(self) -> list[CampaignEntry]:
        """Lists the campaigns, oldest first."""
        rows = self.db.execute(
            "SELECT name, digest, size, created, count(*) OVER (PARTITION BY name) "
            "FROM campaign_names n JOIN campaigns USING (digest) ORDER BY n.rowid"
        )
        return [
            CampaignEntry(name, name if namesakes == 1 else f"{name}@{short(digest)}", digest, size, created)
            for name, digest, size, created, namesakes in rows
        ]

    def campaigns_named(self, name: str) -> list[CampaignEntry]:
        """Lists the campaigns that have this name now, alone or with `@` and the start of the digest."""
        return [one for one in self.campaigns() if name in (one.name, f"{one.name}@{short(one.digest)}")]

    def campaign_named(self, name: str) -> CampaignEntry | None:
        """Finds the campaign that has this name now, and refuses a name that several have."""
        matches = self.campaigns_named(name)
        if len(matches) > 1:
            references = some([entry.reference for entry in matches])
            raise WorkbenchError("ambiguous_name", f"Several campaigns are named {name}. Give one of: {references}.")
        return matches[0] if matches else None

    def campaign_facts(self, digest: str) -> tuple[bool, Scorer | None]:
        """Returns whether a campaign's ids were derived, and who scored it."""
        query = "SELECT derived_ids, scorer FROM campaigns WHERE digest = ?"
        derived_ids, scorer = self.db.execute(query, (digest,)).fetchone()
        return bool(derived_ids), Scorer(*json.loads(scorer)) if scorer else None

    def campaign(self, digest: str, name: str) -> Campaign:
        """Reads a campaign to work with, and so refuses one that lacks any text but that of forgotten tasks."""
        if self.submissions_without_text(digest):
            raise self._no_text(digest)
        return self.campaign_as_stored(digest, name)

    def submissions_without_text(self, digest: str, *, forgotten: bool = False) -> int:
        """Counts the submissions whose text a bundle left out and, with `forgotten`, those of forgotten tasks too."""
        query = (
            "SELECT count(*) FROM campaigns JOIN submissions ON campaign = digest "
            "WHERE digest = ?1 AND NOT whole AND json_extract(record, '$.row_digest') IS NOT NULL"
        )
        if not forgotten:
            query += " AND json_extract(record, '$.task_id') NOT IN "
            query += "(SELECT task_id FROM forgotten_tasks WHERE campaign = ?1)"
        return int(self.db.execute(query, (digest,)).fetchone()[0])

    def _no_text(self, digest: str) -> NoTextError:
        name = self._text("SELECT name FROM campaign_names WHERE digest = ?", digest)
        return NoTextError(f"the text of the campaign {name}")

    def campaign_as_stored(self, digest: str, name: str) -> Campaign:
        derived_ids, scorer = self.campaign_facts(digest)
        return Campaign.of(name, self.submissions(digest), derived_ids=derived_ids, scorer=scorer)

    def submissions(self, digest: str) -> Iterator[Submission]:
        """Yields a campaign's submissions in the order of their keys."""
        for (record,) in self.db.execute("SELECT record FROM submissions WHERE campaign = ? ORDER BY key", (digest,)):
            yield Submission.from_record(json.loads(record))

    def models(self, digest: str) -> set[str]:
        """Returns the models that a campaign's submissions name."""
        query = "SELECT DISTINCT json_extract(record, '$.model') FROM submissions WHERE campaign = ?"
        return {model for (model,) in self.db.execute(query, (digest,)) if model}

    def submission(self, digest: str, key: str) -> Submission:
        """Reads a submission, and refuses one whose text is not here, so that no judge is ever sent an empty one."""
        query = "SELECT record FROM submissions WHERE campaign = ? AND key = ?"
        found = Submission.from_record(json.loads(self.db.execute(query, (digest, key)).fetchone()[0]))
        if not found.has_text:
            if self._exists("SELECT 1 FROM forgotten_tasks WHERE campaign = ? AND task_id = ?", digest, found.task_id):
                raise ForgottenError(found.task_id)
            raise self._no_text(digest)
        return found

    def search_submissions(self, digest: str, text: str) -> set[str]:
        """Returns the keys of the submissions whose stored record holds the text anywhere, in any letter case."""
        wanted = _encode(text)[1:-1].casefold()
        rows = self.db.execute("SELECT key, record FROM submissions WHERE campaign = ?", (digest,))
        return {key for key, record in rows if wanted in record.casefold()}

    def probe_results(self, tag: str) -> list[ProbeResult] | None:
        text = self._text("SELECT results FROM probe_results WHERE tag = ?", tag)
        return [ProbeResult(*result) for result in json.loads(text)] if text else None

    def add_probe_results(self, by_tag: Mapping[str, Sequence[ProbeResult]]) -> None:
        with self.transaction() as db:
            rows = ((tag, _encode(results)) for tag, results in by_tag.items())
            db.executemany("INSERT OR IGNORE INTO probe_results VALUES (?, ?)", rows)
