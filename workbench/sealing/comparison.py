"""Sealing a comparison."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError
from workbench.importers import ReadOptions, read_labels, read_verdicts
from workbench.messages import in_app, setting
from workbench.protocol import Item, Judge, Protocol, Sealed
from workbench.providers import SPECS
from workbench.redaction import as_attachment
from workbench.sealing.assembly import new_protocol, revised
from workbench.sealing.carrying import with_judges_of, with_parts_of, with_rubric_of
from workbench.sealing.chains import named_anchor, suggest_extension
from workbench.sealing.draft import Draft, new_draft
from workbench.sealing.evidence import ImportedJury, as_labels, imported_jury, match_rows, with_rescores
from workbench.sealing.inspection import family_notices, inspect
from workbench.sealing.instrument import break_notices, instrument_notices
from workbench.sealing.looks import arranged_as_parent
from workbench.sealing.pairing import arrange, pair, sample_of
from workbench.sealing.parts import check_parts
from workbench.sealing.probing import probe_items
from workbench.sealing.scale import Calibration, calibrate, score_doubts
from workbench.sealing.sources import CampaignSource, Pair, read_one, read_options, read_pair
from workbench.sealing.terms import study_terms
from workbench.sealing.unseen import mark_unseen
from workbench.settings import ProbeSetup, Settings, build_jury
from workbench.settings.rubrics import RUBRICS, current_wording
from workbench.store import Store
from workbench.studies import check_audit_kinds, family_of
from workbench.trial import Label, Side


def draft_comparison(
    store: Store,
    baseline: CampaignSource,
    candidate: CampaignSource,
    settings: Settings,
    setup: ProbeSetup,
    options: ReadOptions | None = None,
    ranked_among: int | None = None,
) -> Draft:
    """Reads and pairs two campaigns, runs their probes, and seals their comparison in memory.

    A ranking gives the `options` that it has checked against all its files, and its number of candidates.
    """
    parent = named_anchor(store, settings)
    chained = parent if isinstance(parent, Sealed) and family_of(parent.protocol) == "comparison" else None
    settings = with_parts_of(chained, with_judges_of(chained, settings)) if chained else settings
    judges = build_jury(settings)
    options = options or read_options(store, settings, baseline, candidate)
    read = read_pair(store, baseline, candidate, options)
    if chained and (carried := with_rubric_of(chained, settings)) is not settings:
        if _continued_by_first_release(store, chained):
            earlier = _draft(store, read, settings, judges, options, setup)
            if earlier.stored and earlier.sealed.protocol.rules is None:
                return earlier
        settings = carried
    return _draft(store, read, settings, judges, options, setup, ranked_among)


def _continued_by_first_release(store: Store, parent: Sealed) -> bool:
    """Tells whether that release sealed a link after this one under its default rubric, for it carried none over."""
    return current_wording(parent.protocol.rubric) != RUBRICS["general"] and any(
        one.rules is None
        and one.anchor
        and one.anchor.parent
        and one.anchor.parent.seal == parent.seal
        and current_wording(one.rubric) == RUBRICS["general"]
        for one in (entry.protocol for entry in store.studies())
    )


def _draft(
    store: Store,
    read: Pair,
    settings: Settings,
    judges: tuple[Judge, ...],
    options: ReadOptions,
    setup: ProbeSetup,
    ranked_among: int | None = None,
) -> Draft:
    sides: dict[Side, Campaign] = {"baseline": read.baseline, "candidate": read.candidate}
    campaigns = list(sides.values())
    pairing = pair(read.baseline, read.candidate, settings.common_tasks)
    items = sample_of(pairing.items, settings.sample, settings.seed)
    if all(item.candidate is None for item in items):
        how = in_app("add " + setting("common_tasks", True), "leave out the tasks that the candidate lacks")
        raise WorkbenchError(
            "no_common_tasks", "The sample holds no paired task. Raise " + setting("sample") + ", or " + how + "."
        )
    notices = [*pairing.notices, *read.notices]

    jury = read_jury(read, settings, options, pairing.items, items, notices)
    judges = jury.judges if jury else judges
    _check(settings, judges)
    _check_criteria(settings, judges)
    labels = labels_from(settings, options, items, notices)
    if settings.rescored is not None:
        again = read_one(store, settings.rescored, replace(options, scores_only=True), "rescored")
        campaigns.append(again.campaigns[0])
        items, said = with_rescores(items, read.baseline, again.campaigns[0])
        notices += [*again.notices, *said]
    calibration = calibrate(store, settings, campaigns, judges)
    notices += score_doubts(campaigns, None if settings.range or calibration.continued else calibration.range)

    protocol = new_protocol(
        store,
        settings,
        study="duel",
        candidate=read.candidate,
        judges=judges,
        ends=calibration.range,
        continued=calibration.continued,
    )
    protocol = _for_jury(_as_comparison(protocol, settings, campaigns, calibration), jury, labels)
    if ranked_among:
        protocol = revised(protocol, ranked_among=ranked_among)
    held = check_parts(items, sides, protocol)
    probed = probe_items(store, items, sides, protocol, setup)
    terms = study_terms(store, protocol, settings, campaigns[:2])
    attachments = probed.attachments | as_attachment(terms)
    seen = inspect(items, sides, protocol, attachments)
    items, unseen = mark_unseen(seen.items, sides, protocol, terms.given)
    notices += [*unseen, *held.notices]
    notices += [*seen.notices, *probed.notices, *calibration.notices, *family_notices(judges, campaigns[:2])]
    notices += instrument_notices(store, protocol, campaigns[:2])
    notices += break_notices(str(settings.anchor), calibration.continued, protocol)
    notices += suggest_extension(store, protocol, campaigns[:2])
    draft = new_draft(
        store,
        protocol,
        arranged_as_parent(store, protocol, items)
        or arrange(items, protocol.seed, protocol.repeats, flip=flipped(read)),
        attachments | ({"verdicts": jury.attachment} if jury else {}),
        campaigns,
        name=settings.name,
        stem=f"{read.baseline.name}-vs-{read.candidate.name}",
        notices=list(dict.fromkeys(notices)),
        named=settings.redact,
        unpaired=pairing.unpaired,
    )
    calls = jury.calls(draft.sitting) if jury and not draft.stored else draft.calls
    return replace(
        draft, calls=calls, labels=labels, redactions=seen.redactions, held=held.tasks, probe_results=probed.fresh
    )


def flipped(read: Pair) -> bool:
    """Picks one of the two seatings by the campaigns' content, so that swapping them asks the same questions.

    The optional parts come last, so that an amendment of the first release's study, which lacks them, keeps its seats.
    """
    old, new = ((one.without_parts().digest, one.digest) for one in (read.baseline, read.candidate))
    return old > new


def read_jury(
    read: Pair, settings: Settings, options: ReadOptions, every: list[Item], sampled: list[Item], notices: list[Notice]
) -> ImportedJury | None:
    """Reads the verdicts made elsewhere on the sampled items, if such verdicts stand in place of a judge."""
    rows = read.verdicts
    if settings.verdicts is not None:
        if settings.judge:
            message = " stands in place of a judge. Give it or " + setting("judge") + ", not both."
            raise WorkbenchError("bad_setting", setting("verdicts") + message)
        rows, said = read_verdicts(settings.verdicts, options, (read.baseline, read.candidate))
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
        how = "Raise " + setting("sample") + in_app(", or leave it out.", ", or empty it.")
        raise WorkbenchError("no_common_tasks", "No task of the sample has a verdict. " + how)
    return imported_jury(matched)


def labels_from(settings: Settings, options: ReadOptions, items: Sequence[Item], notices: list[Notice]) -> list[Label]:
    """Reads people's labels on these items from the file that the settings name, and adds to `notices`."""
    if settings.labels is None:
        return []
    rows, read_notices = read_labels(settings.labels, options)
    matched, match_notices = match_rows(rows, items, "labels")
    notices += [*read_notices, *match_notices]
    return as_labels(matched, settings.random_labels)


def _check(settings: Settings, judges: Sequence[Judge]) -> None:
    """Refuses settings that cannot go with these judges, or with each other."""
    if not judges and settings.rescored is None:
        others = setting("verdicts") + " or " + setting("rescored")
        raise WorkbenchError(
            "no_judge", "Name a judge with " + setting("judge") + f" ({SPECS}), or give " + others + "."
        )
    check_audit_kinds(settings.require_audit, setting("require_audit"))
    if (settings.rescore or settings.rescore_sample) and not any(judge.askable for judge in judges):
        message = " needs a judge that can be asked for scores: name a model with " + setting("judge") + "."
        raise WorkbenchError("bad_setting", setting("rescore") + message)
    if settings.stop_early and all(judge.human for judge in judges):
        raise WorkbenchError("bad_setting", setting("stop_early") + " needs duels judged by a model.")
    if settings.random_labels and settings.labels is None:
        message = " describes " + setting("labels") + ", which is not given."
        raise WorkbenchError("bad_setting", setting("random_labels") + message)
    if any(prediction.arm != "gain" for prediction in settings.predict):
        raise WorkbenchError(
            "bad_setting", setting("predict") + ": a comparison can only predict `gain`, as in 'gain>=2'."
        )


def _check_criteria(settings: Settings, judges: Sequence[Judge]) -> None:
    """Refuses criteria where a verdict would come from something that cannot be asked about them."""
    unable = [judge.label for judge in judges if not judge.askable or judge.provider == "reference"]
    if (settings.criterion or settings.rubric_criteria) and (unable or not judges):
        why = f"{unable[0]} gives only an overall verdict" if unable else "scores alone have none"
        raise WorkbenchError(
            "bad_setting",
            setting("criterion" if settings.criterion else "rubric_criteria")
            + f": a model must be asked for a margin on each criterion, and {why}. Name a model with "
            + setting("judge")
            + ", or leave the criteria out.",
        )


def _as_comparison(
    protocol: Protocol, settings: Settings, campaigns: Sequence[Campaign], calibration: Calibration
) -> Protocol:
    """Adds the fields that only a comparison has."""
    baseline, candidate, *rescored = campaigns
    scorer = candidate.scorer
    return revised(
        protocol,
        baseline=baseline.digest,
        rescored=rescored[0].digest if rescored else None,
        scale=calibration.scale,
        anchor=calibration.anchor,
        rescore=settings.rescore or settings.rescore_sample is not None,
        same_scorer=settings.same_judge or (scorer is not None and scorer.instrument == protocol.instrument),
        simulated_scores=any(campaign.scorer and campaign.scorer.simulated for campaign in campaigns),
        gate=settings.gate_rule(calibration.scale[3]),
    )


def _for_jury(protocol: Protocol, jury: ImportedJury | None, labels: Sequence[Label]) -> Protocol:
    """Sets the orders, draws and repeats where no model is asked, since the settings cannot choose them then."""
    if jury:
        return revised(protocol, orders=jury.orders, draws=jury.draws, repeats=0, preregistered=False)
    if not protocol.judges:
        return revised(protocol, repeats=0, preregistered=False)
    if protocol.by_people:  # the labels are then the verdicts
        return revised(
            protocol, orders="random", draws=1, repeats=0, preregistered=protocol.preregistered and not labels
        )
    return protocol
