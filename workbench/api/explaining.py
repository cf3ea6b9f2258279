"""Why a comparison's duels were won and lost: themes in the judge's reasons, proposed and tagged by a model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack, cast

from workbench.api.keywords import ExplainKeywords
from workbench.api.results import ExplainResult, Result, Workspace, name_of, sealed_comparison, workspace_of
from workbench.errors import WorkbenchError
from workbench.jobs import Job, led_by
from workbench.messages import setting
from workbench.protocol import Judge, Sealed
from workbench.sealing.explanation import draft_proposal, draft_tagging, steps_of
from workbench.series import Series, SeriesJob
from workbench.settings import Keywords, Settings, build_jury, given, sort_choices
from workbench.store import Store
from workbench.studies.explain.asking import MOST_THEMES, PROPOSAL
from workbench.studies.explain.results import Explanation, Proposal
from workbench.studies.explain.tagging import untagged

_STAND_IN_THEMES = [("t" * 40, "d" * 120)] * MOST_THEMES
"""Of a usual length, to price the tagging before there are themes."""


class ExplainJob(SeriesJob):
    """The first step of an explanation, which goes on to the second."""

    def _tagging(self, themes: Sequence[tuple[str, str]]) -> Job:
        with Store(self.folder, create=False) as store:
            draft = draft_tagging(store, self.sealed, themes)
        return Job(self.folder, draft.sealed, draft.sitting, self.options, draft)

    def _proposal(self) -> Job:
        return Job(self.folder, self.sealed, self.sitting, self.options, self.draft)

    def parts(self) -> list[Job]:
        """Lists the steps that are left."""
        if (proposal := self._proposal()).pending:
            return [proposal, self._tagging(_STAND_IN_THEMES)]
        themes = cast(Proposal, proposal.result()).proposed
        return [self._tagging(themes)] if themes else []

    def run(self) -> Explanation:
        self.check()
        series = Series(self.options, "explanation")
        proposal = cast(Proposal, series.run(self._proposal()))
        if proposal.proposed:
            found = cast(Explanation, series.run(self._tagging(proposal.proposed)))
        else:
            found = untagged(self.sealed, proposal)
        notices = series.close()
        self.finished = found.state == "complete"
        return led_by(notices, found)


def explain(name: str | Result, *, workspace: Workspace = None, **settings: Unpack[ExplainKeywords]) -> ExplainResult:
    """Finds themes in the judge's reasons for a comparison's wins and losses. The same call again resumes it.

    A model proposes the themes and tags the duels, so they are exploratory. They change no figure.

    Args:
        name: The comparison's name, or its result.
        workspace: The folder that holds all state.
        settings: The model, and the limits of the run; see `ExplainKeywords`. Without `judge`, the model is that of
            the comparison's latest explanation, or else its judge.
    """
    folder = workspace_of(name, workspace)
    return ExplainResult._of(folder, explain_job(name_of(name), folder, settings).run())


def explain_job(name: str, folder: Path, values: Keywords) -> ExplainJob:
    """Plans an explanation, to be quoted and run. Nothing is stored."""
    choices = sort_choices("explain", folder, given(values, "explain"))
    settings = choices.settings
    with Store(folder, create=False) as store:
        comparison = sealed_comparison(store, name)
        last = next((store.sealed(one) for one in reversed(steps_of(store, comparison, PROPOSAL))), None)
        lender = None if settings.judge else last or comparison
        seed = settings.seed if "seed" in settings.model_fields_set else (last or comparison).protocol.seed
        model = _model(settings, lender)
        draft = draft_proposal(store, comparison, model, seed, loaded=lender is not None and lender.loaded)
    job = ExplainJob.of(draft, choices)
    if lender:  # the model keeps its sealed address, and these hold for this run alone
        job.options = job.options.model_copy(
            update={"base_url": settings.base_url, "api_key_env": settings.api_key_env}
        )
    return job


def _model(settings: Settings, lender: Sealed | None) -> Judge:
    """Picks the model that is named, or else the first of the study that lends its judge."""
    if lender and settings.judge_option:
        raise WorkbenchError("bad_setting", setting("judge_option") + " needs " + setting("judge") + " beside it.")
    jury = lender.protocol.judges if lender else build_jury(settings)
    if not lender and len(jury) > 1:
        raise WorkbenchError(
            "bad_judge", "One model explains a comparison. Name only one with " + setting("judge") + "."
        )
    if model := next((judge for judge in jury if can_explain(judge)), None):
        return model
    lack = f"{lender.name} has none that can be asked" if lender else f"{jury[0].label} is none"
    message = f"Themes need a language model, and {lack}. Name one, as in " + setting("judge", "openai:MODEL")
    raise WorkbenchError("no_judge", message + ", or " + setting("judge", "offline:MODEL") + " to go by files.")


def can_explain(judge: Judge) -> bool:
    return judge.askable and not judge.local


def explanation_steps(folder: Path, name: str) -> list[str]:
    """Names both steps of all of a comparison's explanations, oldest first."""
    with Store(folder, create=False) as store:
        return steps_of(store, store.sealed(name))
