"""One function for each command. Settings are keyword arguments named like the flags: `stop_early=True`.

Calling a function that asks a judge is consent to pay for it; `seal` asks nothing.
"""

from dataclasses import replace
from typing import Any, cast

from workbench.api.auditing import audits_of
from workbench.api.results import (
    Findings,
    Result,
    Workspace,
    as_result,
    by_name,
    data_of,
    folder_of,
    name_of,
    result_of,
    sealed_comparison,
    workspace_of,
)
from workbench.campaign import Campaign, Scorer
from workbench.errors import Notice
from workbench.importers import Source
from workbench.jobs import comparison_job, scoring_job, sitting_job
from workbench.messages import setting
from workbench.sealing.comparison import labels_from
from workbench.sealing.draft import add_new_labels
from workbench.sealing.sources import read_options
from workbench.settings import Settings, given, validated
from workbench.store import Store, workspace_folder
from workbench.studies import check_audit_kinds, family_of


def compare(
    baseline: Source, candidate: Source | None = None, *, workspace: Workspace = None, **settings: Any
) -> Findings:
    """Seals, runs and shows a comparison. The same call again resumes it.

    A campaign is a path, a data frame, a list of records or the name of a campaign in the workspace. A run that
    could not finish returns too: look at `state` and `warnings`.
    """
    job = comparison_job(baseline, candidate, *by_name(workspace, settings))
    return cast(Findings, as_result(job.folder, job.run()))


def seal(
    baseline: Source, candidate: Source | None = None, *, workspace: Workspace = None, **settings: Any
) -> Findings:
    """Imports, pairs and seals a comparison, and asks no judge."""
    job = comparison_job(baseline, candidate, *by_name(workspace, settings))
    job.store()
    return cast(Findings, as_result(job.folder, job.result()))


def run(
    name: str | Result,
    *,
    again: bool = False,
    sample: int | None = None,
    sitting: int | None = None,
    workspace: Workspace = None,
    **options: Any,
) -> Result:
    """Asks what is unanswered. `again` opens a new sitting, on a seeded `sample` of the tasks if one is given."""
    folder = workspace_of(name, workspace)
    return as_result(
        folder, sitting_job(name_of(name), folder, options, again=again, sample=sample, sitting=sitting).run()
    )


def show(name: str | Result, *, workspace: Workspace = None) -> Result:
    """The findings of a comparison, a scoring or an audit."""
    with Store(workspace_of(name, workspace), create=False) as store:
        return result_of(store, store.sealed(name_of(name)))


def score(campaign: Source, *, save_as: str | None = None, workspace: Workspace = None, **settings: Any) -> Result:
    """Blind absolute scores. `save_as` keeps the campaign with them under that name, to serve as a baseline."""
    job = scoring_job(campaign, *by_name(workspace, settings))
    return save_scores(as_result(job.folder, job.run()), save_as)


def save_scores(result: Result, name: str | None) -> Result:
    if not name:
        return result
    if result.state != "complete":
        notice = Notice("not_saved", f"{name} is not saved until the scoring is complete. Give the same command again.")
        return Result(folder_of(result), replace(data_of(result), warnings=[notice, *result.warnings]))
    with Store(folder_of(result)) as store:
        sealed = store.sealed(result.name)
        protocol = sealed.protocol
        scores = {sealed.items[scored.item].candidate: scored.score for scored in result.scores}
        unscored = store.campaign(protocol.candidate, name)
        submissions = (replace(one, score=scores.get(key)) for key, one in unscored.submissions.items())
        scorer = Scorer(protocol.instrument, protocol.simulated, *protocol.range)
        store.add_campaign(Campaign.of(name, submissions, derived_ids=unscored.derived_ids, scorer=scorer))
    return result


def labels(
    name: str | Result, source: Source, *, random_labels: bool = False, workspace: Workspace = None, **reading: Any
) -> Findings:
    """Adds people's labels. `random_labels` says that the labelled tasks are a random sample."""
    settings = validated(Settings, given(reading, "preview") | {"labels": source, "random_labels": random_labels})
    with Store(workspace_of(name, workspace), create=False) as store:
        sealed = sealed_comparison(store, name_of(name))
        notices: list[Notice] = []
        add_new_labels(
            store, sealed, labels_from(settings, read_options(store, settings), list(sealed.items.values()), notices)
        )
        return cast(Findings, result_of(store, sealed, notices))


def gate(name: str | Result, *, workspace: Workspace = None, **rule: Any) -> Result:
    """Decides whether to ship: `decision` is pass, fail or undecided.

    The rule is `require`, `min_self_agreement` and `require_audit`; what is not given is as sealed.
    """
    from workbench.studies.gate import decide

    settings = validated(Settings, given(rule, "gate"))
    with Store(workspace_of(name, workspace), create=False) as store:
        sealed = sealed_comparison(store, name_of(name))
        chosen = settings.gate_rule(sealed.protocol.gate)
        check_audit_kinds(settings.require_audit, setting("require_audit"))
        audits = audits_of(store, sealed) if chosen and chosen.audits else []
        return Result(store.folder, decide(data_of(result_of(store, sealed)), audits, chosen))


def history(*, workspace: Workspace = None) -> Result:
    """The releases in their chains, and the sittings over time."""
    from workbench.studies.history import history_of

    with Store(workspace_folder(workspace), create=False) as store:
        entries = store.studies()
        comparisons, scorings = (
            [
                data_of(result_of(store, store.sealed(entry.name)))
                for entry in entries
                if family_of(entry.protocol) == family
            ]
            for family in ("comparison", "scoring")
        )
        return Result(store.folder, history_of(comparisons, scorings))
