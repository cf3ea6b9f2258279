"""Sealing a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from workbench.blinding import Blinder, Redactor
from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError
from workbench.importers import ReadOptions, read_labels, read_verdicts
from workbench.protocol import Item, Judge, instrument
from workbench.sealing.draft import Draft, new_draft, shared_fields
from workbench.sealing.evidence import ImportedJury, as_labels, imported_jury, match_rows, with_rescores
from workbench.sealing.inspection import family_notices, inspect, redaction_terms
from workbench.sealing.pairing import arrange, pair, sample_of
from workbench.sealing.probing import ProbeSetup, probe_items
from workbench.sealing.scale import calibrate, score_doubts
from workbench.sealing.sources import CampaignSource, Pair, read_one, read_options, read_pair
from workbench.settings import Settings, build_jury
from workbench.settings.jury import SPECS
from workbench.store import Store
from workbench.studies import check_audit_kinds
from workbench.trial import Label, Side


def draft_comparison(
    store: Store, baseline: CampaignSource, candidate: CampaignSource, settings: Settings, setup: ProbeSetup
) -> Draft:
    judges = build_jury(settings)
    fields = shared_fields(store, settings)
    options = read_options(store, settings, baseline, candidate)
    read = read_pair(store, baseline, candidate, options)
    sides: dict[Side, Campaign] = {"baseline": read.baseline, "candidate": read.candidate}
    campaigns = list(sides.values())
    pairing = pair(read.baseline, read.candidate, settings.common_tasks)
    items = sample_of(pairing.items, settings.sample, settings.seed)
    if all(item.candidate is None for item in items):
        raise WorkbenchError(
            "no_common_tasks", "The sample holds no paired task. Raise --sample, or add --common-tasks."
        )
    notices = [*pairing.notices, *read.notices]

    jury = _imported_jury(read, settings, options, pairing.items, items, notices)
    judges = jury.judges if jury else judges
    _check(settings, judges)
    labels = labels_from(settings, options, items, notices)
    if settings.rescored is not None:
        again = read_one(store, settings.rescored, replace(options, scores_only=True), "rescored")
        campaigns.append(again.campaigns[0])
        items, said = with_rescores(items, read.baseline, again.campaigns[0])
        notices += [*again.notices, *said]
    calibration = calibrate(store, settings, campaigns, judges)
    chosen = settings.range or (calibration.anchor and calibration.anchor.parent)
    notices += score_doubts(campaigns, None if chosen else calibration.range)

    terms = redaction_terms(campaigns[:2], settings.redact)
    probed = probe_items(store, items, sides, settings.probe, fields["target_role"], setup)
    blinder = Blinder(Redactor(terms), fields["target_role"], settings.max_project_chars)
    seen = inspect(items, sides, blinder, probed.attachments, judges)
    notices += [*seen.notices, *probed.notices, *calibration.notices, *family_notices(judges, campaigns[:2])]

    fields |= {"judges": judges, "range": calibration.range, "scale": calibration.scale, "anchor": calibration.anchor}
    fields |= _comparison_fields(settings, campaigns, fields) | _jury_fields(judges, jury, labels)
    draft = new_draft(
        store,
        fields | {"redact": terms},
        arrange(seen.items, settings.seed, fields["repeats"], flip=read.baseline.digest > read.candidate.digest),
        probed.attachments | ({"verdicts": jury.attachment} if jury else {}),
        campaigns,
        name=settings.name,
        stem=f"{read.baseline.name}-vs-{read.candidate.name}",
        notices=list(dict.fromkeys(notices)),
        unpaired=pairing.unpaired,
    )
    calls = jury.calls(draft.sitting) if jury and not draft.stored else draft.calls
    return replace(draft, calls=calls, labels=labels, redactions=seen.redactions, probe_results=probed.fresh)


def _imported_jury(
    read: Pair, settings: Settings, options: ReadOptions, every: list[Item], sampled: list[Item], notices: list[Notice]
) -> ImportedJury | None:
    rows = read.verdicts
    if settings.verdicts is not None:
        if settings.judge:
            raise WorkbenchError("bad_setting", "--verdicts stands in place of a judge. Give it or --judge, not both.")
        rows, said = read_verdicts(settings.verdicts, options)
        notices += said
    elif not rows:
        return None
    elif settings.judge:
        notices.append(Notice("verdicts_unused", "The file's own verdicts are not used, because a judge is named."))
        return None
    matched, said = match_rows(rows, every, "verdicts")
    notices += said
    keys = {item.key for item in sampled}
    matched = [(key, row) for key, row in matched if key in keys]
    if not matched:
        raise WorkbenchError("no_common_tasks", "No task of the sample has a verdict. Raise --sample, or leave it out.")
    return imported_jury(matched)


def labels_from(settings: Settings, options: ReadOptions, items: Sequence[Item], notices: list[Notice]) -> list[Label]:
    if settings.labels is None:
        return []
    rows, read_notices = read_labels(settings.labels, options)
    matched, match_notices = match_rows(rows, items, "labels")
    notices += [*read_notices, *match_notices]
    return as_labels(matched, settings.random_labels)


def _check(settings: Settings, judges: Sequence[Judge]) -> None:
    if not judges and settings.rescored is None:
        raise WorkbenchError("no_judge", f"Name a judge with --judge ({SPECS}), or give --verdicts or --rescored.")
    check_audit_kinds(settings.require_audit, "--require-audit")
    providers = {judge.provider for judge in judges}
    refusals = {
        "--rescore needs a judge that can be asked for scores: name a model with --judge.": (
            (settings.rescore or settings.rescore_sample) and providers <= {"imported", "human"}
        ),
        "--stop-early needs duels judged by a model.": settings.stop_early and providers <= {"human"},
        "--random-labels describes --labels, which is not given.": settings.random_labels and settings.labels is None,
        "--predict: a comparison has only the arm `gain`, as in 'gain>=2'.": any(
            prediction.arm != "gain" for prediction in settings.predict
        ),
    }
    for message, refused in refusals.items():
        if refused:
            raise WorkbenchError("bad_setting", message)


def _comparison_fields(settings: Settings, campaigns: Sequence[Campaign], fields: dict[str, Any]) -> dict[str, Any]:
    baseline, candidate, *rescored = campaigns
    own = instrument(fields["judges"], fields["rubric"], fields["prompts"], fields["range"])
    return {
        "study": "duel",
        "baseline": baseline.digest,
        "candidate": candidate.digest,
        "rescored": rescored[0].digest if rescored else None,
        "common_tasks": settings.common_tasks,
        "rescore": settings.rescore or settings.rescore_sample is not None,
        "rescore_sample": settings.rescore_sample,
        "same_scorer": settings.same_judge or (candidate.scorer is not None and candidate.scorer.instrument == own),
        "simulated_scores": any(campaign.scorer and campaign.scorer.simulated for campaign in campaigns),
        "stop_early": settings.stop_early,
        "gate": settings.gate_rule(),
    }


def _jury_fields(judges: Sequence[Judge], jury: ImportedJury | None, labels: Sequence[Label]) -> dict[str, Any]:
    """Where no model is asked, the orders and draws are not the settings' to choose."""
    if jury:
        return {"orders": jury.orders, "draws": jury.draws, "repeats": 0, "preregistered": False}
    if not judges:
        return {"repeats": 0, "preregistered": False}
    if judges[0].provider != "human":
        return {}
    # Where people judge, the labels are the verdicts.
    return {"orders": "random", "draws": 1, "repeats": 0} | ({"preregistered": False} if labels else {})
