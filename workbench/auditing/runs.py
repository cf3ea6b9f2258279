"""Runs audits one after another as if they were one: one quote, one budget, one file of requests."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from workbench import runner
from workbench.auditing.plans import AuditPlan
from workbench.errors import Notice, count, some
from workbench.jobs import Job
from workbench.messages import setting
from workbench.output_files import atomic_write
from workbench.runner import Quote, RunOptions
from workbench.runner.files import reply_rows
from workbench.runner.options import price_for
from workbench.runner.requests import RequestBuilder
from workbench.store import Store
from workbench.studies.audits.results import Audit, Audits


def _asks_a_model(job: Job) -> bool:
    return any(not judge.local for judge in job.sealed.protocol.judges)


class AuditRun:
    """Planned audits, to be quoted and run as one. With `together` the answer is that of `audit all`."""

    def __init__(self, plans: Sequence[AuditPlan], together: bool) -> None:
        self.plans, self._together = plans, together
        self.jobs = [job for plan in plans for job in plan.jobs]
        self.options = self.jobs[0].options
        self.finished = False
        if any(map(_asks_a_model, self.jobs)):
            for job in self.jobs:
                self._keep_files_from_local(job)

    @staticmethod
    def _keep_files_from_local(job: Job) -> Job:
        """Makes a job whose judges need no model run at once, while the others go by file or batch."""
        if not _asks_a_model(job):
            job.options = job.options.model_copy(
                update={"export_requests": None, "import_replies": None, "batch": False}
            )
        return job

    @property
    def pending(self) -> bool:
        return any(job.pending for job in self.jobs)

    def check(self) -> None:
        """Raises where an audit could not begin, as for want of a key."""
        for job in self.jobs:
            if job.sealed.items and job.sealed.protocol.judges:
                job.check()

    def quote(self) -> Quote:
        """Adds up the quotes. An audit that waits for its rewrites is priced as if each of them changed something."""
        quotes = [job.quote() for job in self.jobs]
        costs = [quote.cost for quote in quotes if quote.cost is not None]
        return Quote(
            calls=sum(quote.calls for quote in quotes),
            input_tokens=sum(quote.input_tokens for quote in quotes),
            output_tokens=sum(quote.output_tokens for quote in quotes),
            cost=sum(costs) if len(costs) == len(quotes) else None,
            paid=any(quote.paid for quote in quotes),
        )

    def run(self) -> Audit | Audits:
        """Seals and runs every audit. The run's own warnings go with the first that is unfinished."""
        self.check()
        with TemporaryDirectory() as scratch:
            series = _Series(self.options, Path(scratch))
            audits = [self._one(plan, series) for plan in self.plans]
            notices = series.close()
        self.finished = all(audit.state == "complete" for audit in audits)
        place = next((index for index, audit in enumerate(audits) if audit.state != "complete"), 0)
        audits[place] = replace(audits[place], warnings=[*notices, *audits[place].warnings])
        return Audits(audits) if self._together else audits[0]

    def _one(self, plan: AuditPlan, series: "_Series") -> Audit:
        if plan.rewrites is None or plan.with_rewrites is None:
            return series.run(plan.job)
        rewrites = series.run(plan.rewrites)
        if rewrites.state != "complete":
            return replace(rewrites, kind=plan.kind)
        if plan.write:
            return replace(rewrites, warnings=[plan.write(), *rewrites.warnings])
        return series.run(self._keep_files_from_local(plan.with_rewrites()))


class _Series:
    """Runs jobs in turn under one limit on calls and money, and gathers their exported requests."""

    def __init__(self, options: RunOptions, scratch: Path) -> None:
        self._options, self._scratch = options, scratch
        self._calls, self._money = options.max_calls, options.budget
        self._stopped = False
        self._ran: list[Job] = []
        self._requests: list[str] = []

    def run(self, job: Job) -> Audit:
        """Stores a job, and runs it unless the series has stopped.

        After a stop the rest are still sealed, so that their predictions stand before any of their verdicts.
        """
        job.store()
        self._ran.append(job)
        if self._stopped or not job.pending:
            return cast(Audit, job.result())
        part = job.options.export_requests and self._scratch / f"{len(self._ran)}.jsonl"
        limits = {"max_calls": self._calls, "budget": self._money, "progress": self._options.progress}
        options = job.options.model_copy(update={"export_requests": part, **limits})
        with Store(job.folder) as store:
            outcome = runner.run(store, job.sealed, job.sitting, options)
            self._charge(store, job, outcome)
        if part and part.exists():
            self._requests += part.read_text(encoding="utf-8").split("\n")[:-1]
        stuck = not outcome.finished and any(notice.kind.stops_audits for notice in outcome.notices)
        self._stopped = stuck or outcome.interrupted
        notices = [self._reworded(notice) for notice in outcome.notices if "files" not in notice.kind.topics]
        return cast(Audit, job.result(notices))

    def _reworded(self, notice: Notice) -> Notice:
        """Words a stop at a limit without its figure, which is only what the earlier audits left."""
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
        """Writes the exported requests as one file, and warns of imported replies that no audit knew."""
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
        if (path := self._options.import_replies) and not self._stopped:
            with Store(self._ran[0].folder, create=False) as store:
                known = {call.key for job in self._ran for call in store.calls(job.sitting.id)}
            if unknown := [ascii(row["custom_id"][:64]) for row in reply_rows(path) if row["custom_id"] not in known]:
                message = (
                    f"Left out {count(len(unknown), 'reply', 'replies')} in {path} whose ids belong to no open request "
                    f"of this audit: {some(unknown, 3)}. Is the file for another study or an earlier step?"
                )
                notices.append(Notice("unknown_replies", message))
        return notices
