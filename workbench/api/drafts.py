"""A comparison before it is sealed: what it would ask, cost and detect."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from workbench.api.jobs import comparison_job
from workbench.api.planning import SIZES, Plan, plan_for
from workbench.jobs import Job
from workbench.judges.stored_requests import turns_of
from workbench.runner import Quote
from workbench.sealing import Draft
from workbench.sealing.sources import CampaignSource
from workbench.settings import Keywords
from workbench.studies import duel
from workbench.studies.comparison.review import count_votes
from workbench.trial import Trial

_TRIALS_OFFERED = 400


class Drafted(NamedTuple):
    """A comparison that is ready to seal, which `job.store()` does."""

    job: Job
    draft: Draft
    quote: Quote
    paired: int
    plan: Plan | None
    """None where no model is asked."""
    trials: dict[str, Trial]
    """Some of the first trials, one for each task and judge, by title."""
    kept_votes: int

    def request_text(self, trial: Trial) -> str:
        """Returns the words of the request that the judge would be sent."""
        return "\n\n".join(words for _, words in turns_of(self.job.request(trial)))


def draft_comparison(
    baseline: CampaignSource,
    candidate: CampaignSource,
    folder: Path,
    values: Keywords,
    probe_progress: Callable[[int, int], None],
) -> Drafted:
    """Pairs, blinds and probes two campaigns, and quotes the run. Nothing is stored or spent."""
    job = comparison_job(baseline, candidate, folder, {**values, "probe_progress": probe_progress})
    assert job.draft is not None
    trials: dict[str, Trial] = {}
    for trial in islice(duel.plan(job.sealed, job.sitting), _TRIALS_OFFERED):
        trials.setdefault(trial.item if len(job.sealed.protocol.judges) == 1 else f"{trial.item}, {trial.judge}", trial)
    paired = sum(item.candidate is not None for item in job.sealed.items.values())
    plan = plan_for(job, sorted({*SIZES, paired}), "these tasks") if trials else None
    return Drafted(job, job.draft, job.quote(), paired, plan, trials, count_votes(job.draft.kept_labels))
