"""A study on its way to being run. Making a job stores nothing, so that the user can see the quote and decline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench import runner
from workbench.api.choices import Choices, Workspace, run_options, sort_choices
from workbench.api.results import Result, result_of
from workbench.campaign import SubmissionLookup
from workbench.errors import Notice, WorkbenchError
from workbench.protocol import Sealed
from workbench.runner import Quote, RunOptions
from workbench.runner.control import RunFiles
from workbench.sealing import Draft, draft_comparison, draft_scoring, store_draft
from workbench.sealing.sources import CampaignSource
from workbench.store import Store, workspace_folder
from workbench.trial import Outcome, Sitting, Trial


@dataclass
class Job:
    folder: Path
    sealed: Sealed
    sitting: Sitting
    options: RunOptions
    draft: Draft | None = None
    """Until it is stored."""
    finished: bool = False

    @classmethod
    def of(cls, draft: Draft, choices: Choices) -> "Job":
        options, settings = choices.options, choices.settings
        if draft.sealed.loaded:  # the same study came in a bundle, and the user has now named its server
            options = replace(options, base_url=settings.base_url, api_key_env=settings.api_key_env)
        return cls(choices.folder, draft.sealed, draft.sitting, options, draft)

    @cached_property
    def pending(self) -> list[Trial]:
        outcomes: Sequence[Outcome]
        if self.draft and not self.draft.stored:
            outcomes = [Outcome(*call.trial, call.verdict.value) for call in self.draft.calls]
        else:
            with Store(self.folder, create=False) as store:
                outcomes = store.outcomes(self.sitting.id)
        return runner.unanswered(self.sealed, self.sitting, outcomes)

    def _lookup(self, store: Store) -> SubmissionLookup:
        return self.draft.lookup if self.draft else store.submission

    def quote(self, trials: Sequence[Trial] | None = None) -> Quote:
        """By default for what is still to be asked."""
        with Store(self.folder, create=False) as store:
            return runner.quote(
                self.sealed, self.pending if trials is None else trials, self._lookup(store), self.options
            )

    def request(self, trial: Trial) -> dict[str, Any]:
        """Exactly what the judge would be sent."""
        with Store(self.folder, create=False) as store:
            return runner.request_body(self.sealed, trial, self._lookup(store))

    def check(self) -> None:
        """Raises where the run could not begin, as for want of a key."""
        if self.pending or self.options.by_file:
            runner.check_ready(self.sealed, self.options)

    def store(self) -> None:
        with Store(self.folder) as store:
            if self.draft:
                store_draft(store, self.draft)
                self.draft = None  # the campaigns can be large
                self.sitting = store.sittings(self.sealed)[0]
            elif store.owner_of(self.sitting.id) is None:
                with RunFiles(store, self.sealed).exclusive():  # a refused run must leave no empty sitting
                    store.add_sitting(self.sealed, self.sitting)

    def result(self, notices: Sequence[Notice] = ()) -> Result:
        with Store(self.folder, create=False) as store:
            return result_of(store, self.sealed, notices)

    def run(self) -> Result:
        self.check()
        self.store()
        with Store(self.folder) as store:
            outcome = runner.run(store, self.sealed, self.sitting, self.options)
        result = self.result(outcome.notices)
        self.finished = outcome.finished and not (self.sealed.protocol.by_people and result.state != "complete")
        return result


def comparison_job(
    baseline: CampaignSource, candidate: CampaignSource, workspace: Workspace, values: Mapping[str, Any]
) -> Job:
    choices = sort_choices(workspace, values)
    with Store(choices.folder, create=False) as store:
        draft = draft_comparison(store, baseline, candidate, choices.settings, choices.probing)
    return Job.of(draft, choices)


def scoring_job(campaign: CampaignSource, workspace: Workspace, values: Mapping[str, Any]) -> Job:
    choices = sort_choices(workspace, values)
    with Store(choices.folder, create=False) as store:
        draft = draft_scoring(store, campaign, choices.settings, choices.probing)
    return Job.of(draft, choices)


def sitting_job(
    name: str,
    workspace: Workspace,
    values: Mapping[str, Any],
    *,
    again: bool = False,
    sample: int | None = None,
    sitting: int | None = None,
) -> Job:
    """By default the first sitting while that is unfinished, and the latest after that."""
    folder, options = workspace_folder(workspace), run_options(values)
    with Store(folder, create=False) as store:
        sealed = store.sealed(name)
        sittings = store.sittings(sealed)
        if again:
            _check_again(store, sealed, options, sample, sitting)
            return Job(folder, sealed, store.new_sitting(len(sittings) + 1, sample), options)
    if sample is not None:
        raise WorkbenchError(
            "bad_setting", "--sample is sealed. It can be given again only for a new sitting, with --again."
        )
    if sitting is not None and not 1 <= sitting <= len(sittings):
        raise WorkbenchError("bad_setting", f"--sitting {sitting}: those of {name} run from 1 to {len(sittings)}.")
    first = Job(folder, sealed, sittings[(sitting or 1) - 1], options)
    return first if sitting or len(sittings) == 1 or first.pending else replace(first, sitting=sittings[-1])


def _check_again(store: Store, sealed: Sealed, options: RunOptions, sample: int | None, sitting: int | None) -> None:
    refusals = {
        f"{sealed.name} has no judge that could be asked again.": all(
            judge.provider in ("imported", "human") for judge in sealed.protocol.judges
        ),
        f"{sealed.name} has no verdicts yet. Run it without --again first.": not store.has_verdicts(sealed),
        "replies belong to the sitting that exported them. Leave out --again.": options.import_replies,
        "it opens a new sitting, so --sitting cannot go with it.": sitting is not None,
        "--sample must be 1 or more.": sample is not None and sample < 1,
    }
    for message, refused in refusals.items():
        if refused:
            raise WorkbenchError("bad_setting", f"--again: {message}")
