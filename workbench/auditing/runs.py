"""Runs planned audits as one series, each after any rewrites that it needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from workbench.auditing.plans import AuditPlan
from workbench.jobs import Job, led_by
from workbench.runner import Quote
from workbench.series import Series, total_quote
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
        return total_quote([job.quote() for job in self.jobs])

    def run(self) -> Audit | Audits:
        """Seals and runs every audit. The run's own warnings go with the first that is unfinished."""
        self.check()
        series = Series(self.options, "audit")
        audits = [self._one(plan, series) for plan in self.plans]
        notices = series.close()
        self.finished = all(audit.state == "complete" for audit in audits)
        place = next((index for index, audit in enumerate(audits) if audit.state != "complete"), 0)
        audits[place] = led_by(notices, audits[place])
        return Audits(audits) if self._together else audits[0]

    def _one(self, plan: AuditPlan, series: Series) -> Audit:
        if plan.rewrites is None or plan.with_rewrites is None:
            return cast(Audit, series.run(plan.job))
        rewrites = cast(Audit, series.run(plan.rewrites))
        if rewrites.state != "complete":
            return replace(rewrites, kind=plan.kind)
        if plan.write:
            return led_by([plan.write()], rewrites)
        return cast(Audit, series.run(self._keep_files_from_local(plan.with_rewrites())))
