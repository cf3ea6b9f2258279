"""Makes the job for a comparison, a scoring or a sitting, for a front end that shows its quote before running it."""

from dataclasses import replace
from pathlib import Path

from workbench.api.explaining import ExplainJob
from workbench.api.ranking import RankJob
from workbench.api.top_two import duel_values, is_ranking, top_two
from workbench.errors import WorkbenchError
from workbench.jobs import Job
from workbench.messages import setting
from workbench.protocol import Sealed
from workbench.runner import RunOptions
from workbench.sealing import draft_comparison, draft_extension, draft_scoring
from workbench.sealing.sources import CampaignSource
from workbench.settings import Keywords, run_options, sort_choices
from workbench.store import Store
from workbench.studies import family_of
from workbench.studies.explain.asking import PROPOSAL, TAGGING


def comparison_job(baseline: CampaignSource, candidate: CampaignSource, folder: Path, values: Keywords) -> Job:
    """Reads and pairs two campaigns, and drafts their comparison."""
    if candidate is None and is_ranking(folder, baseline):
        start = top_two(folder, baseline)
        baseline, candidate, values = (
            start.campaigns["baseline"],
            start.campaigns["candidate"],
            duel_values(start, values),
        )
    choices = sort_choices("compare", folder, values)
    with Store(choices.folder, create=False) as store:
        make = draft_extension if choices.settings.extends else draft_comparison
        draft = make(store, baseline, candidate, choices.settings, choices.probing)
    return Job.of(draft, choices)


def scoring_job(campaign: CampaignSource, folder: Path, values: Keywords, save_as: str | None = None) -> Job:
    """Reads a campaign, and drafts its scoring. `save_as` is only checked, before anything is paid for."""
    choices = sort_choices("score", folder, values)
    with Store(choices.folder, create=False) as store:
        if save_as:
            str(save_as).encode()  # the store words the refusal of a name that is not UTF-8
        draft = draft_scoring(store, campaign, choices.settings, choices.probing)
    return Job.of(draft, choices)


def sitting_job(
    name: str,
    folder: Path,
    values: Keywords,
    *,
    again: bool = False,
    sample: int | None = None,
    sitting: int | None = None,
) -> Job:
    """Picks the sitting to run: by default the first while that is unfinished, and the latest after that."""
    options = run_options(values)
    with Store(folder, create=False) as store:
        sealed = store.sealed(name)
        sittings = store.sittings(sealed)
        if again:
            _check_again(store, sealed, options, sample, sitting)
            return Job(folder, sealed, store.new_sitting(len(sittings) + 1, sample), options)
    if sample is not None:
        message = " is sealed. It can be given again only for a new run, with "
        raise WorkbenchError("bad_setting", setting("sample") + message + setting("again", True) + ".")
    if sitting is not None and not 1 <= sitting <= len(sittings):
        raise WorkbenchError(
            "bad_setting", setting("sitting", sitting) + f": those of {name} run from 1 to {len(sittings)}."
        )
    if family_of(sealed.protocol) == "ranking":
        return RankJob(folder, sealed, sittings[0], options)
    if sealed.protocol.study == PROPOSAL:
        return ExplainJob(folder, sealed, sittings[0], options)
    first = Job(folder, sealed, sittings[(sitting or 1) - 1], options)
    return first if sitting or len(sittings) == 1 or first.pending else replace(first, sitting=sittings[-1])


def _check_again(store: Store, sealed: Sealed, options: RunOptions, sample: int | None, sitting: int | None) -> None:
    """Refuses a new sitting where it could measure nothing."""
    again = setting("again", app="A new run")
    refusals = {
        "a ranking is asked once. Name one of its comparisons.": family_of(sealed.protocol) == "ranking",
        "an explanation is asked once. For another, explain with a new " + setting("seed") + ".": sealed.protocol.study
        in (PROPOSAL, TAGGING),
        f"{sealed.name} has no judge that could be asked again.": all(
            not judge.askable for judge in sealed.protocol.judges
        ),
        f"{sealed.name} has no verdicts yet. Run it without " + again + " first.": not store.has_verdicts(sealed),
        "replies belong to the run that exported them. Leave out " + again + ".": options.import_replies,
        "it opens a new run, so " + setting("sitting") + " cannot go with it.": sitting is not None,
        setting("sample") + " must be 1 or more.": sample is not None and sample < 1,
    }
    for message, refused in refusals.items():
        if refused:
            raise WorkbenchError("bad_setting", again + ": " + message)
