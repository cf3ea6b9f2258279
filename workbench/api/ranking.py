"""Which of several candidates to choose."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack, cast

from workbench import runner
from workbench.api.keywords import RankKeywords
from workbench.api.results import RankResult, Workspace, by_name
from workbench.erasure import keeping_forgotten
from workbench.errors import WorkbenchError
from workbench.importers import Source
from workbench.jobs import Job, led_by
from workbench.runner import Progress, RunOptions
from workbench.runner.control import RunFiles
from workbench.runner.limits import note_limits
from workbench.sealing import Draft, store_draft
from workbench.sealing.ranking import draft_ranking
from workbench.sealing.sources import CampaignSource
from workbench.series import Series, SeriesJob
from workbench.settings import Keywords, sort_choices
from workbench.store import Store
from workbench.studies import study_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.ranking import Ranking, rank_comparisons


@dataclass
class RankJob(SeriesJob):
    """A ranking, whose parts are its comparisons."""

    drafts: list[Draft] = field(default_factory=list)
    """Of its comparisons, until they are stored."""

    def parts(self) -> list[Job]:
        """Makes a job of each comparison, in the order in which the candidates were given."""
        if self.drafts:
            return [Job(self.folder, one.sealed, one.sitting, self.options, one) for one in self.drafts]
        with Store(self.folder, create=False) as store:
            return [Job(self.folder, one, store.sittings(one)[0], self.options) for one in store.members(self.sealed)]

    def check(self) -> None:
        for job in self.parts():
            job.check()

    def store(self) -> None:
        """Stores the ranking and all its comparisons, or nothing."""
        if self.draft and self.drafts:
            with Store(self.folder) as store, keeping_forgotten(store):
                for draft in (self.draft, *self.drafts):
                    store_draft(store, draft)
                self.sitting = store.sittings(self.sealed)[0]
        self.draft, self.drafts = None, []

    def run(self) -> Ranking:
        self.check()
        self.store()
        options = self.options
        with Store(self.folder) as store, RunFiles(store, self.sealed).exclusive():
            note_limits(self.folder, self.sealed, options)
            # Without limits to share out, all the batches can be with the vendor at the same time.
            if options.batch and options.wait and options.budget is None and options.max_calls is None:
                found = self._run_all(store, options.model_copy(update={"wait": False}))
                if not any(notice.code == "interrupted" for notice in found.warnings):
                    found = self._run_all(store, options)
            else:
                found = self._run_all(store, options)
        self.finished = found.state == "complete"
        return found

    def _run_all(self, store: Store, options: RunOptions) -> Ranking:
        jobs = [replace(job, options=options) for job in self.parts()]
        relay = _Relay(store, self, jobs)
        series = Series(options.model_copy(update={"progress": relay}), "ranking")
        try:
            found = [cast(Comparison, series.run(relay.follow(job))) for job in jobs]
            notices = series.close()
        except WorkbenchError as error:
            relay.end([error.text])
            raise
        ended = (notice for job in jobs if job.pending for notice in runner.status(store, job.sealed).messages)
        relay.end(list(dict.fromkeys(ended)))
        return led_by(notices, rank_comparisons(self.sealed, found))


class _Relay:
    """Reports the progress of the comparisons as that of their ranking, and passes on requests to stop it."""

    def __init__(self, store: Store, ranking: RankJob, jobs: Sequence[Job]) -> None:
        self._store, self._files = store, RunFiles(store, ranking.sealed)
        self._listener: Callable[[Progress], object] | None = ranking.options.progress
        totals = [sum(1 for _ in study_of(job.sealed).plan(job.sealed, job.sitting)) for job in jobs]
        self._parts = {
            job.sealed.name: Progress(total - len(job.pending), total, spend=0.0)
            for job, total in zip(jobs, totals, strict=True)
        }
        self._current, self._stops = ranking.sealed, 0

    def follow(self, job: Job) -> Job:
        self._current, self._stops = job.sealed, 0
        return job

    def __call__(self, progress: Progress) -> None:
        if self._files.stop_requests() > self._stops:
            self._stops += 1
            runner.request_stop(self._store, self._current)
        self._parts[self._current.name] = progress
        whole = replace(self._whole(), note=progress.note, stopping=progress.stopping)
        if progress.seconds_left and progress.total > progress.done:
            each = progress.seconds_left / (progress.total - progress.done)
            whole = replace(whole, seconds_left=each * (whole.total - whole.done))
        self._files.publish(whole)
        if self._listener:
            self._listener(whole)

    def _whole(self) -> Progress:
        parts = self._parts.values()
        spends = [part.spend for part in parts if part.spend is not None]
        return Progress(
            done=sum(part.done for part in parts),
            total=sum(part.total for part in parts),
            failed=sum(part.failed for part in parts),
            spend=sum(spends) if len(spends) == len(parts) else None,
            calls=sum(part.calls for part in parts),
        )

    def end(self, messages: Sequence[str]) -> None:
        self._files.publish(self._whole(), messages)


def rank(
    baseline: Source,
    *candidates: Source | Sequence[Source],
    verdicts: Sequence[Source] | None = None,
    workspace: Workspace = None,
    **settings: Unpack[RankKeywords],
) -> RankResult:
    """Compares 2 to 20 candidates with one baseline, and says which could be best. The same call again resumes it.

    `compare(result)` then duels the top two directly.

    Args:
        baseline: A path, a data frame, a list of records, or a stored campaign's name. Given alone, it is a file of
            several campaigns, of which the first is the baseline.
        candidates: The same, one by one or as a list. A file of several campaigns stands for all of them.
        verdicts: Verdicts made elsewhere, in place of a judge: one source for each candidate, in their order.
        workspace: The folder that holds all state.
        settings: The judge, the rubric, the scale and the limits of the whole run; see `RankKeywords`.
    """
    sources = [baseline, *(source for given in candidates for source in _each(given))]
    job = ranking_job(sources, [] if verdicts is None else _each(verdicts), *by_name(workspace, settings))
    return RankResult._of(job.folder, job.run())


def _each(given: object) -> Sequence[CampaignSource]:
    """Tells a list of sources from one source, which may be a list of records."""
    several = type(given) in (list, tuple) and not any(isinstance(one, Mapping) for one in cast(list[object], given))
    return cast(list[CampaignSource], given) if several else [given]


def ranking_job(
    sources: Sequence[CampaignSource], verdicts: Sequence[CampaignSource], folder: Path, values: Keywords
) -> RankJob:
    """Reads the campaigns, the baseline first, and drafts their ranking."""
    choices = sort_choices("rank", folder, values)
    with Store(folder, create=False) as store:
        draft, comparisons = draft_ranking(store, sources, verdicts, choices.settings, choices.probing)
    return replace(RankJob.of(draft, choices), drafts=comparisons)
