"""The functions that seal, run and read studies. Their keyword settings are named like the flags: `stop_early=True`.

Calling a function that asks a judge is consent to pay for it. A fault in the input raises `WorkbenchError`.
"""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar, Unpack, cast, overload

from workbench.api.chains import history_in
from workbench.api.duels import DuelTable
from workbench.api.jobs import comparison_job, scoring_job, sitting_job
from workbench.api.keywords import CompareKeywords, GateKeywords, LabelsKeywords, RunKeywords, ScoreKeywords
from workbench.api.results import (
    DuelResult,
    Findings,
    GateResult,
    HistoryResult,
    RankResult,
    Result,
    ScoringResult,
    StudyResult,
    Workspace,
    as_result,
    by_name,
    name_of,
    result_of,
    sealed_comparison,
    workspace_of,
)
from workbench.api.texts import Texts
from workbench.api.watching import alarms_elsewhere
from workbench.campaign import Campaign, Scorer
from workbench.erasure import keeping_forgotten
from workbench.errors import Notice
from workbench.importers import Source
from workbench.jobs import audits_of, findings_of, led_by, own_findings
from workbench.messages import setting
from workbench.sealing.comparison import labels_from
from workbench.sealing.draft import add_new_labels
from workbench.sealing.sources import read_options
from workbench.settings import Settings, given, validated
from workbench.store import Store, workspace_folder
from workbench.studies import check_audit_kinds
from workbench.studies.comparison.results import Comparison
from workbench.studies.gate import decide
from workbench.studies.results import StudyFindings
from workbench.studies.scoring import Scoring

Same = TypeVar("Same", bound=StudyResult)


def compare(
    baseline: Source | RankResult,
    candidate: Source | None = None,
    *,
    workspace: Workspace = None,
    **settings: Unpack[CompareKeywords],
) -> Findings:
    """Seals and runs a comparison, and returns its findings. The same call again resumes it.

    A run that could not finish returns too: look at `state` and `warnings`.

    Args:
        baseline: The old version's campaign: a path, a data frame, a list of records, or a stored campaign's name.
            A ranking, or its name, duels its top two under its settings.
        candidate: The new version's. Leave it out if the baseline's file holds both.
        workspace: The folder that holds all state.
        settings: The judge, the rubric, the scale and the limits of the run; see `CompareKeywords`.
    """
    if isinstance(baseline, RankResult):
        baseline, workspace = baseline.name, workspace_of(baseline, workspace)
    job = comparison_job(baseline, candidate, *by_name(workspace, settings))
    return Findings._of(job.folder, job.run())


def seal(
    baseline: Source,
    candidate: Source | None = None,
    *,
    workspace: Workspace = None,
    **settings: Unpack[CompareKeywords],
) -> Findings:
    """Imports, pairs and seals a comparison, and asks no judge. It takes the arguments of `compare`."""
    job = comparison_job(baseline, candidate, *by_name(workspace, settings))
    job.store()
    return Findings._of(job.folder, job.result())


@overload
def run(
    name: Same,
    *,
    again: bool = False,
    sample: int | None = None,
    sitting: int | None = None,
    workspace: Workspace = None,
    **options: Unpack[RunKeywords],
) -> Same: ...
@overload
def run(
    name: str | Result,
    *,
    again: bool = False,
    sample: int | None = None,
    sitting: int | None = None,
    workspace: Workspace = None,
    **options: Unpack[RunKeywords],
) -> StudyResult: ...
def run(
    name: str | Result,
    *,
    again: bool = False,
    sample: int | None = None,
    sitting: int | None = None,
    workspace: Workspace = None,
    **options: Unpack[RunKeywords],
) -> StudyResult:
    """Asks a sealed study's unanswered questions, and returns its findings.

    Args:
        name: The study's name, or its result.
        again: Opens a new sitting, which asks the same questions afresh.
        sample: With `again`, asks only a seeded sample of this many tasks.
        sitting: The number of the sitting to go on with.
        workspace: The folder that holds all state.
        options: The limits of the run; see `RunKeywords`.
    """
    folder = workspace_of(name, workspace)
    return as_result(
        folder, sitting_job(name_of(name), folder, options, again=again, sample=sample, sitting=sitting).run()
    )


@overload
def show(name: str | Result, *, duel: str, workspace: Workspace = None) -> DuelResult: ...
@overload
def show(name: Same, *, workspace: Workspace = None) -> Same: ...
@overload
def show(name: str | Result, *, workspace: Workspace = None) -> StudyResult: ...
def show(name: str | Result, *, duel: str | None = None, workspace: Workspace = None) -> StudyResult | DuelResult:
    """Returns a study's findings as they stand. `isinstance` tells which kind it is.

    Args:
        name: The study's name, or its result.
        duel: The key of one of a comparison's duels, which is then returned in full.
        workspace: The folder that holds all state.
    """
    with Store(workspace_of(name, workspace), create=False) as store:
        if duel is None:
            return result_of(store, store.sealed(name_of(name)))
        sealed = sealed_comparison(store, name_of(name))
        table = DuelTable(cast(Comparison, own_findings(store, sealed)), Texts(store.folder, sealed))
    return DuelResult._of(table.texts.folder, table.in_full(str(duel)))


def score(
    campaign: Source, *, save_as: str | None = None, workspace: Workspace = None, **settings: Unpack[ScoreKeywords]
) -> ScoringResult:
    """Gives blind absolute scores to one campaign. The same call again resumes it.

    Args:
        campaign: A path, a data frame, a list of records, or a stored campaign's name.
        save_as: Keeps the campaign with these scores under this name, to serve as a baseline.
        workspace: The folder that holds all state.
        settings: The judge, the rubric and the limits of the run; see `ScoreKeywords`.
    """
    job = scoring_job(campaign, *by_name(workspace, settings), save_as)
    return save_scores(job.folder, job.run(), save_as)


def save_scores(folder: Path, scoring: StudyFindings, name: str | None) -> ScoringResult:
    """Stores the scored campaign under `name`, if one is given and the scoring is complete."""
    found = cast(Scoring, scoring)
    if name and found.state != "complete":
        notice = Notice("not_saved", f"{name} is not saved until the scoring is complete. Give the same command again.")
        found = led_by([notice], found)
    elif name:
        with Store(folder) as store:
            sealed = store.sealed(found.name)
            protocol = sealed.protocol
            scores = {sealed.items[scored.item].candidate: scored.score for scored in found.scores}
            unscored = store.campaign(protocol.candidate, name)
            submissions = (
                replace(one, score=scores.get(key)) if one.has_text else one
                for key, one in unscored.submissions.items()
            )
            scorer = Scorer(protocol.instrument, protocol.simulated, *protocol.range)
            scored = Campaign.of(name, submissions, derived_ids=unscored.derived_ids, scorer=scorer)
            if not _saved_before_forgetting(store, scored):
                with keeping_forgotten(store, [scored.digest]):
                    store.add_campaign(scored)
    return ScoringResult._of(folder, found)


def _saved_before_forgetting(store: Store, scored: Campaign) -> bool:
    """Tells whether this name holds these scores already. A forgotten task's score would give another digest."""

    def rows(campaign: Campaign) -> tuple[object, ...]:
        return campaign.scorer, {key: one.has_text and one.digest for key, one in campaign.submissions.items()}

    namesakes = (entry for entry in store.campaigns() if entry.name == scored.name and entry.digest != scored.digest)
    return any(rows(store.campaign_as_stored(entry.digest, entry.name)) == rows(scored) for entry in namesakes)


def labels(
    name: str | Result, source: Source, *, workspace: Workspace = None, **reading: Unpack[LabelsKeywords]
) -> Findings:
    """Adds people's labels to a comparison, and returns its findings with them.

    Args:
        name: The comparison's name, or its result.
        source: A path, a data frame or a list of records, with `task_id`, `reviewer` and `winner`.
        workspace: The folder that holds all state.
        reading: How to read the file, and whether its tasks are a random sample; see `LabelsKeywords`.
    """
    settings = validated(Settings, given(reading, "labels", "preview") | {"labels": source})
    with Store(workspace_of(name, workspace), create=False) as store:
        sealed = sealed_comparison(store, name_of(name))
        notices: list[Notice] = []
        read = labels_from(settings, read_options(store, settings), list(sealed.items.values()), notices)
        notices += add_new_labels(store, sealed, read)
        return Findings._of(store.folder, findings_of(store, sealed, notices))


def gate(name: str | Result, *, workspace: Workspace = None, **rule: Unpack[GateKeywords]) -> GateResult:
    """Decides whether to ship. The result's `decision` is pass, fail or undecided.

    Args:
        name: The comparison's name, or its result.
        workspace: The folder that holds all state.
        rule: What the gate requires; see `GateKeywords`. What is not given is as sealed.
    """
    settings = validated(Settings, given(rule, "gate"))
    with Store(workspace_of(name, workspace), create=False) as store:
        sealed = sealed_comparison(store, name_of(name))
        chosen = settings.gate_rule(sealed.protocol.max_points, sealed.protocol.gate)
        check_audit_kinds(settings.require_audit, setting("require_audit"))
        found = cast(Comparison, findings_of(store, sealed, list(alarms_elsewhere(store, sealed))))
        return GateResult._of(store.folder, decide(found, audits_of(store, found), chosen))


def history(*, workspace: Workspace = None) -> HistoryResult:
    """Returns the workspace's releases in their chains, and the sittings over time."""
    with Store(workspace_folder(workspace), create=False) as store:
        return HistoryResult._of(store.folder, history_in(store))
