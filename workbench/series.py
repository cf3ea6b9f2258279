"""Runs jobs one after another as if they were one: one quote, one budget, one file of requests."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench import runner
from workbench.errors import Notice, count, some
from workbench.jobs import Job
from workbench.messages import setting
from workbench.output_files import atomic_write
from workbench.runner import Quote, RunOptions
from workbench.runner.files import reply_rows
from workbench.runner.limits import note_limits
from workbench.runner.options import price_for
from workbench.runner.requests import RequestBuilder
from workbench.store import Store
from workbench.store.batches import has_open_batch
from workbench.studies.results import StudyFindings
from workbench.trial import Trial


def total_quote(quotes: Sequence[Quote]) -> Quote:
    costs = [quote.cost for quote in quotes if quote.cost is not None]
    return Quote(
        calls=sum(quote.calls for quote in quotes),
        input_tokens=sum(quote.input_tokens for quote in quotes),
        output_tokens=sum(quote.output_tokens for quote in quotes),
        cost=sum(costs) if len(costs) == len(quotes) else None,
        paid=any(quote.paid for quote in quotes),
    )


class SeriesJob(Job):
    """A job whose questions are those of its `parts`, which one quote and one budget cover."""

    @cached_property
    def pending(self) -> list[Trial]:
        return [trial for part in self.parts() for trial in part.pending]

    def quote(self, trials: Sequence[Trial] | None = None) -> Quote:
        """Estimates all that is left of its parts."""
        return total_quote([part.quote() for part in self.parts()])


class Series:
    """Runs jobs in turn under one limit on calls and money, and gathers their exported requests."""

    def __init__(self, options: RunOptions, whole: str) -> None:
        """`whole` is what the jobs make up, as in "audit"."""
        self._options, self._whole = options, whole
        self._calls, self._money = options.max_calls, options.budget
        self._stops: list[Notice] = []
        self._ran: list[Job] = []
        self._requests: list[str] = []

    def run(self, job: Job) -> StudyFindings:
        """Stores a job, and runs it unless the series has stopped.

        After a stop the rest are still sealed, so that their predictions stand before any of their verdicts.
        """
        job.store()
        self._ran.append(job)
        if not job.pending or (self._stops and not self._still_collects(job)):
            return job.result()
        note_limits(job.folder, job.sealed, self._options)
        with Store(job.folder) as store, TemporaryDirectory() as scratch:
            part = job.options.export_requests and Path(scratch, "requests.jsonl")
            limits = {"max_calls": self._calls, "budget": self._money, "progress": self._options.progress}
            options = job.options.model_copy(update={"export_requests": part, **limits})
            outcome = runner.run(store, job.sealed, job.sitting, options)
            self._charge(store, job, outcome)
            if part and part.exists():
                self._requests += part.read_text(encoding="utf-8").split("\n")[:-1]
        if outcome.interrupted or not outcome.finished:
            self._stops += [notice for notice in outcome.notices if notice.kind.stops_audits]
        notices = [self._reworded(notice) for notice in outcome.notices if "files" not in notice.kind.topics]
        return job.result(notices)

    def _still_collects(self, job: Job) -> bool:
        """Tells whether only a limit has stopped the series, and the job has a batch out, which is paid for already."""
        with Store(job.folder) as store:
            return all("limit" in stop.kind.topics for stop in self._stops) and has_open_batch(store, [job.sitting.id])

    def _reworded(self, notice: Notice) -> Notice:
        """Words a stop at a limit without its figure, which is only what the earlier jobs left."""
        if "limit" in notice.kind.topics and len(self._ran) > 1:
            return Notice(
                notice.code, "Stopped within " + setting(notice.code) + ". Give the same command again to go on."
            )
        return notice

    def _charge(self, store: Store, job: Job, outcome: runner.RunResult) -> None:
        """Takes a run off the limits. Requests that are out, in a file or a batch, count at their dearest."""
        out = []
        if job.options.export_requests or job.options.batch:
            out = runner.unanswered(job.sealed, job.sitting, store.outcomes(job.sitting.id))
        if self._calls is not None:
            self._calls = max(self._calls - len(out) - (0 if job.options.by_file else outcome.calls), 0)
        if self._money is not None:
            posed = map(RequestBuilder(job.sealed, store.submission), out)
            prices = ((price_for(job.options, one.judge, batch=True), one) for one in posed if one.judge.remote)
            held = sum(price(one.most_tokens) for price, one in prices if price)
            spent = 0 if job.options.by_file else max(outcome.charged, outcome.spend or 0)
            self._money = max(self._money - held - spent, 0)

    def close(self) -> list[Notice]:
        """Writes the exported requests as one file, and warns of imported replies that no job knew."""
        notices = []
        if path := self._options.export_requests:
            with atomic_write(path, "the requests") as file:
                file.writelines(f"{line}\n".encode() for line in sorted(self._requests))
            message = f"Wrote {count(len(self._requests), 'request')} to {path}."
            if self._requests:
                message += (
                    " Have them answered, then give the same command with " + setting("import_replies", "FILE") + "."
                )
            notices.append(Notice("requests_exported", message))
        if (path := self._options.import_replies) and not self._stops:
            with Store(self._ran[0].folder, create=False) as store:
                known = {call.key for job in self._ran for call in store.calls(job.sitting.id)}
            if unknown := [ascii(row["custom_id"][:64]) for row in reply_rows(path) if row["custom_id"] not in known]:
                message = (
                    f"Left out {count(len(unknown), 'reply', 'replies')} in {path} whose ids belong to no open request "
                    f"of this {self._whole}: {some(unknown, 3)}. Is the file for another study or an earlier step?"
                )
                notices.append(Notice("unknown_replies", message))
        return notices
