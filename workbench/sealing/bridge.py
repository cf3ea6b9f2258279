"""Sealing a bridge: a comparison's own questions, put to another judge or under another rubric."""

from workbench.errors import WorkbenchError
from workbench.messages import command, setting
from workbench.protocol import Bridged, Protocol, Sealed
from workbench.sealing.assembly import given_rubric, revised
from workbench.sealing.carrying import with_judges_of
from workbench.sealing.chains import anchor_after, lineage_in
from workbench.sealing.draft import Draft, new_draft
from workbench.sealing.inspection import family_notices, inspect
from workbench.sealing.terms import users_terms
from workbench.sealing.unseen import mark_unseen
from workbench.settings import Settings, build_jury
from workbench.settings.rubrics import current_wording
from workbench.store import Store
from workbench.studies.comparison.bridge import BRIDGED
from workbench.studies.comparison.results import Comparison
from workbench.studies.lineage import instrument_changes
from workbench.trial import SIDES

_OF_THE_OLD_JUDGING = {
    "anchor_doubtful",
    "anchor_suggested",
    "chain_break",
    "extension_suggested",
    "same_family",
    "scorer_differs",
    "seat_assumed",
    "unpaired_labels",
    "unpaired_verdicts",
    "verdicts_left_out",
    "votes_not_kept",
}
"""The warnings from sealing that do not pass to a bridge. The others are about the tasks, which stay."""


def draft_bridge(store: Store, parent: Sealed, settings: Settings) -> Draft:
    """Seals the parent's items, seats and redactions in memory, with the judges and rubric that the settings give."""
    lineage = lineage_in(store)
    found = lineage.findings(parent.name)
    _check_parent(found)
    protocol = _with_instrument(parent, settings)
    if not (changes := instrument_changes(parent.protocol, protocol)):
        raise WorkbenchError(
            "bad_setting",
            f"A bridge needs another judge or rubric than {parent.name} has. Give "
            + setting("judge")
            + " or "
            + setting("rubric")
            + ". To ask the same judge again, use "
            + command("watch", parent.name, app="the watch")
            + ".",
        )
    campaigns = store.campaigns_of(parent)
    sides = dict(zip(SIDES, campaigns, strict=True))
    parent.require_text()
    items = list(parent.items.values())
    attachments = {part: value for part, value in parent.attachments.items() if part not in ("items", "verdicts")}
    if parent.protocol.imported or any(judge.provider == "reference" for judge in protocol.judges):
        inspect(items, sides, protocol, attachments)  # it may refuse
    notices = [notice for notice in parent.notices if notice.code not in _OF_THE_OLD_JUDGING]
    if parent.protocol.imported:  # its judge may have seen what a model is not shown, which must not become a free tie
        items, unseen = mark_unseen(items, sides, protocol, users_terms(store, parent).given)
        notices = list(dict.fromkeys([*notices, *unseen]))
    scorer, old_judges = campaigns[1].scorer, tuple(judge.label for judge in parent.protocol.judges)
    protocol = revised(
        protocol,
        bridge=Bridged(
            name=parent.name, seal=parent.seal, judges=old_judges, changes=tuple(changes), simulated=found.simulated
        ),
        anchor=anchor_after(lineage, found, campaigns)[1],
        same_scorer=scorer is not None and scorer.instrument == protocol.instrument,
    )
    gains = {duel.item.key: duel.tally.gain for duel in found.detail.duels if duel.tally}
    return new_draft(
        store,
        protocol,
        items,
        attachments | {BRIDGED: gains},
        campaigns,
        name=settings.name,
        stem=f"{parent.name}-bridge",
        notices=[*notices, *family_notices(protocol.judges, campaigns[:2])],
        unpaired=parent.unpaired,
    )


def _check_parent(found: Comparison) -> None:
    """Refuses a comparison whose gains are not all there, or not fair to set others against."""
    if found.state in ("sealed", "partial"):
        how = command("run", found.name, app="its run")
        raise WorkbenchError("bad_setting", f"{found.name} is unfinished. Finish it with " + how + ", then bridge it.")
    if found.state == "stopped_early":
        message = f"{found.name} stopped early, so its gain runs high, and no chain goes on from it. Amend it without "
        raise WorkbenchError("bad_setting", message + setting("stop_early") + ", and bridge that.")
    if found.gain is None:
        raise WorkbenchError("bad_setting", f"{found.name} has no duels with a result, so there is nothing to bridge.")


def _with_instrument(parent: Sealed, settings: Settings) -> Protocol:
    """Returns the parent's protocol with the new judges and rubric, and without what only applied to its own run."""
    old, judges = parent.protocol, build_jury(with_judges_of(parent, settings))
    if not judges or not all(judge.askable for judge in judges):
        raise WorkbenchError("no_judge", "A bridge asks a model. Name one with " + setting("judge") + ".")
    if old.criteria and any(judge.provider == "reference" for judge in judges):
        message = f"{parent.name} has criteria, which the reference judge cannot answer. Name a model with "
        raise WorkbenchError("bad_setting", message + setting("judge") + ".")
    rubric = given_rubric(settings) or old.rubric
    protocol = revised(
        old,
        judges=judges,
        rubric=old.rubric if rubric == current_wording(old.rubric) else rubric,
        stop_early=False,
        predictions=(),
        amends=None,
        extends=None,
    )
    return revised(protocol, orders="both", draws=1) if old.imported or old.by_people else protocol
