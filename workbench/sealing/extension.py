"""Sealing an extension: a comparison's own protocol, items and verdicts, with more tasks after them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Literal

from workbench.campaign import DEFAULT_TARGET_ROLE, Campaign, Submission
from workbench.errors import Notice, count, some
from workbench.importers import ReadOptions
from workbench.messages import setting
from workbench.protocol import Amendment, Item, Judge, Protocol, Sealed
from workbench.redaction import as_attachment
from workbench.sealing.assembly import revised
from workbench.sealing.comparison import flipped, labels_from, read_jury
from workbench.sealing.draft import Draft, new_draft
from workbench.sealing.earlier import SEEN_FIELDS
from workbench.sealing.evidence import ImportedJury, with_rescores
from workbench.sealing.extension_checks import check_latest, check_parent, check_settings, refusal
from workbench.sealing.inspection import inspect
from workbench.sealing.pairing import arrange, pair, sample_of
from workbench.sealing.parts import check_parts
from workbench.sealing.probing import probe_items
from workbench.sealing.scale import score_range
from workbench.sealing.sources import CampaignSource, Pair, read_one, read_options, read_pair
from workbench.sealing.terms import extended_terms, users_terms
from workbench.sealing.unseen import mark_unseen
from workbench.settings import ProbeSetup, Settings
from workbench.store import Store
from workbench.trial import SIDES, Side

_COUNTED_AFRESH = {"unpaired", "anchor_suggested", "extension_suggested", "votes_not_kept"}
"""The parent's warnings from sealing that do not pass to an extension."""


def draft_extension(
    store: Store, baseline: CampaignSource, candidate: CampaignSource, settings: Settings, setup: ProbeSetup
) -> Draft:
    """Seals the next look in memory. The campaigns hold all tasks so far, or only the new ones."""
    parent = store.sealed(settings.extends or "")
    check_parent(store, parent)
    judges, old = check_settings(store, parent, settings), parent.protocol
    role = None if old.target_role == DEFAULT_TARGET_ROLE else old.target_role
    settings = settings.model_copy(update={"target_role": settings.target_role or role})
    options = read_options(store, settings, baseline, candidate)
    before = store.campaigns_of(parent)
    read = _with_old_tasks(read_pair(store, baseline, candidate, options), before)
    sides: dict[Side, Campaign] = {"baseline": read.baseline, "candidate": read.candidate}
    campaigns = list(sides.values())
    pairing = pair(read.baseline, read.candidate, old.common_tasks)
    notices = [*pairing.notices, *read.notices, *_check_old_tasks(parent, before, pairing.items, sides)]
    kept, new = _split(parent, pairing.items, settings.sample)
    if settings.rescored is not None:
        again = read_one(store, settings.rescored, replace(options, scores_only=True), "rescored")
        campaigns.append(again.campaigns[0])
        new, said = with_rescores(new, read.baseline, again.campaigns[0])
        notices += [*again.notices, *said]
    score_range(old.range, campaigns)  # refuses a new score outside it
    protocol = _next_look(parent, campaigns, judges, settings.sample)
    parent.require_text()
    attachments = {part: value for part, value in parent.attachments.items() if part != "items"}
    attachments |= as_attachment(extended_terms(parent, before, campaigns[:2]))
    jury = _imported(store, parent, read, settings, options, pairing.items, [*kept, *new], notices)
    if jury:
        protocol = revised(protocol, orders=jury.orders, draws=jury.draws)
        attachments["verdicts"] = jury.attachment
    held, probed = check_parts([*kept, *new], sides, protocol), probe_items(store, new, sides, protocol, setup)
    if probed.attachments:
        earlier, added = attachments["probes"], probed.attachments["probes"]
        attachments["probes"] = {side: added.get(side, {}) | earlier.get(side, {}) for side in SIDES}
    seen = inspect([*kept, *new], sides, protocol, attachments)
    items, unseen = mark_unseen(seen.items, sides, protocol, users_terms(store, parent).given)
    notices += [*unseen, *held.notices, *seen.notices, *probed.notices]
    told = _COUNTED_AFRESH | {notice.code for notice in notices}
    items = [*kept, *_arranged_after(kept, items[len(kept) :], protocol, flipped(read))]
    labels = labels_from(settings, options, items, notices)
    if protocol.by_people and labels:  # they are its verdicts, and came before its seal
        protocol = revised(protocol, preregistered=False)
    draft = new_draft(
        store,
        protocol,
        items,
        attachments,
        campaigns,
        name=settings.name,
        stem=f"{read.baseline.name}-vs-{read.candidate.name}",
        notices=list(dict.fromkeys([*notices, *(one for one in parent.notices if one.code not in told)])),
        unpaired=pairing.unpaired,
    )
    if not draft.stored:
        check_latest(store, parent)
    calls = jury.calls(draft.sitting) if jury and not draft.stored else draft.calls
    return replace(
        draft, calls=calls, labels=labels, redactions=seen.redactions, held=held.tasks, probe_results=probed.fresh
    )


def _next_look(
    parent: Sealed, campaigns: Sequence[Campaign], judges: tuple[Judge, ...], sample: int | None
) -> Protocol:
    """Returns the parent's protocol on these campaigns: the baseline, the candidate, and any re-scored baseline."""
    old, scorer = parent.protocol, campaigns[1].scorer
    return revised(
        old,
        baseline=campaigns[0].digest,
        candidate=campaigns[1].digest,
        rescored=campaigns[2].digest if campaigns[2:] else old.rescored,
        judges=judges,
        sample=sample,
        same_scorer=old.same_scorer and (scorer is None or scorer.instrument == old.instrument),
        simulated_scores=old.simulated_scores or any(one.scorer and one.scorer.simulated for one in campaigns),
        stop_early=False,
        amends=None,
        extends=Amendment(name=parent.name, seal=parent.seal, had_verdicts=True),
    )


def _with_old_tasks(read: Pair, before: Sequence[Campaign]) -> Pair:
    """Adds the parent's campaigns to files that hold only new tasks."""
    given = (read.baseline, read.candidate)
    if any(old.submissions.keys() & new.submissions.keys() for old, new in zip(before, given, strict=True)):
        return read
    baseline, candidate = (
        Campaign.of(
            old.name,
            [*old.submissions.values(), *new.submissions.values()],
            derived_ids=old.derived_ids,
            scorer=old.scorer if old.scorer == new.scorer else None,
        )
        for old, new in zip(before, given, strict=True)
    )
    return read._replace(baseline=baseline, candidate=candidate)


def _by_task(items: Iterable[Item]) -> dict[str, list[Item]]:
    tasks = defaultdict(list)
    for item in sorted(items, key=lambda item: item.key):
        tasks[item.task_id].append(item)
    return tasks


def _check_old_tasks(
    parent: Sealed, before: Sequence[Campaign], items: Sequence[Item], sides: Mapping[Side, Campaign]
) -> list[Notice]:
    """Refuses campaigns in which a task of the parent is gone or has changed, and warns if only its scores have."""

    seen = attrgetter(*SEEN_FIELDS, *(part.replace("-", "_") for part in parent.protocol.show or ()))

    def same_side(old: Submission, new: Submission) -> bool:
        # Of a forgotten task only the digests are left to go by.
        return seen(old) == seen(new) if old.has_text and new.has_text else old.same_work(new)

    def same(old: Item, new: Item) -> bool:
        return (old.key, old.cluster) == (new.key, new.cluster) and all(
            same_side(was.submissions[getattr(old, side)], sides[side].submissions[getattr(new, side)])
            for side, was in zip(SIDES, before, strict=True)
        )

    now, then = _by_task(items), _by_task(one for one in parent.items.values() if one.candidate is not None)
    if gone := [task for task in then if task not in now or now[task][0].candidate is None]:
        lacking = f"the campaigns lack {count(len(gone), 'task')} of it ({some(gone, 5)})."
        raise refusal(parent, f"{lacking} Give all of its tasks with the new ones, or only the new ones.")
    if changed := [t for t, own in then.items() if len(own) != len(now[t]) or not all(map(same, own, now[t]))]:
        message = f"{count(len(changed), 'task')} of it changed ({some(changed, 5)}). Restore them, or use "
        raise refusal(parent, message + setting("amends", parent.name, app="an amendment") + " instead.")
    pairs = (both for task, own in then.items() for both in zip(own, now[task], strict=True))
    if any((a.baseline_score, a.candidate_score) != (b.baseline_score, b.candidate_score) for a, b in pairs):
        return [Notice("scores_kept", f"Some old tasks have other scores now. Those sealed in {parent.name} are kept.")]
    return []


def _split(parent: Sealed, items: Sequence[Item], sample: int | None) -> tuple[list[Item], list[Item]]:
    """Returns the parent's items and the new ones. A task that the candidate lacked and now has is a new one."""
    supplied = {item.task_id for item in items if item.candidate is not None}
    kept = [one for one in parent.items.values() if one.candidate is not None or one.task_id not in supplied]
    known, sealed = {one.task_id for one in kept}, {one.task_id for one in parent.items.values()}
    late = [one for one in items if one.task_id in sealed - known] if sealed != known else []
    size = None if sample is None else max(sample - len(sealed), 0)
    new = [*late, *sample_of([one for one in items if one.task_id not in sealed], size, parent.protocol.seed)]
    if all(item.candidate is None for item in new):
        how = "Raise " + setting("sample") + ", which counts the old tasks too." if sample else "Add some to both."
        raise refusal(parent, "the campaigns have no new task to add to it. " + how)
    return kept, new


def _arranged_after(kept: Sequence[Item], new: Sequence[Item], protocol: Protocol, flip: bool) -> list[Item]:
    """Ranks and seats the new items. They get only the repeats that the parent had too few tasks for."""
    repeats = max(protocol.repeats - sum(item.repeated for item in kept), 0)
    first = max((item.rank for item in kept if item.candidate is not None), default=-1) + 1
    return [replace(item, rank=first + item.rank) for item in arrange(new, protocol.seed, repeats, flip)]


def _imported(
    store: Store,
    parent: Sealed,
    read: Pair,
    settings: Settings,
    options: ReadOptions,
    every: list[Item],
    items: list[Item],
    notices: list[Notice],
) -> ImportedJury | None:
    """Joins the parent's imported verdicts to those on the new tasks, and refuses any that differ from the old."""
    old = parent.protocol
    if not old.imported:
        return None
    jury = read_jury(read, settings, options, every, items, notices)
    calls = list(store.calls(store.sittings(parent)[0].id))
    known = {call.trial: call.verdict for call in calls}
    paired = {key for key, item in parent.items.items() if item.candidate is not None}
    new = [(trial, verdict) for trial, verdict in (jury.verdicts if jury else ()) if trial.item not in paired]
    if jury is None or not new:
        raise refusal(parent, "its verdicts were made elsewhere. Give the new ones with " + setting("verdicts") + ".")
    if jury.judges != old.judges or (jury.orders == "both") != (old.orders == "both"):
        raise refusal(parent, "the new verdicts must be by the same judges as the old, and in as many orders.")
    again = ((trial, verdict) for trial, verdict in jury.verdicts if trial.item in paired)
    if changed := sorted({trial.item for trial, one in again if trial not in known or known[trial].value != one.value}):
        raise refusal(parent, f"the verdicts on its tasks changed ({some(changed, 5)}). Restore them.")
    orders: Literal["both", "random", "fixed"] = old.orders if old.orders == jury.orders else "fixed"
    verdicts = sorted([*known.items(), *new], key=lambda entry: repr(entry[0]))
    said = jury.said | {call.trial: call.reply for call in calls}
    return ImportedJury(old.judges, orders, max(old.draws, jury.draws), verdicts, said)
