"""A study that is ready to be stored, and the rules for its name."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.campaign import DEFAULT_TARGET_ROLE, Campaign, Submission
from workbench.digest import digest, short
from workbench.errors import Notice, WorkbenchError
from workbench.prompts import WORDING
from workbench.protocol import Amendment, Item, Protocol, Sealed
from workbench.question import ProbeResult
from workbench.sealing.amendment import kept_calls, kept_labels
from workbench.settings import Settings, rubric_text
from workbench.store import Store
from workbench.studies.comparison.review import standing
from workbench.trial import Call, Label, Sitting, now


@dataclass(frozen=True, kw_only=True)
class Draft:
    sealed: Sealed
    campaigns: Sequence[Campaign]
    sitting: Sitting
    stored: bool
    """The workspace has this very study already, so sealing it again resumes it."""
    calls: Sequence[Call] = ()
    """Verdicts that it starts with: imported, or kept from the comparison that it amends."""
    labels: Sequence[Label] = ()
    kept_labels: Sequence[Label] = ()
    """The record of reviews, from the comparison that it amends."""
    redactions: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By campaign name, then term."""
    probe_results: Mapping[str, Sequence[ProbeResult]] = field(default_factory=dict)

    def lookup(self, digest: str, key: str) -> Submission:
        return next(campaign for campaign in self.campaigns if campaign.digest == digest).submissions[key]


def shared_fields(store: Store, settings: Settings) -> dict[str, Any]:
    """The fields of a protocol that all studies take straight from the settings."""
    if settings.rubric_text is not None and not settings.rubric_text.strip():
        raise WorkbenchError("bad_setting", "The rubric is empty. Write one, or pick a ready one.")
    amends = None
    if settings.amends:
        parent = store.sealed(settings.amends)
        amends = Amendment(name=parent.name, seal=parent.seal, had_verdicts=store.has_verdicts(parent))
    return {
        "rubric": (settings.rubric_text or "").strip() or rubric_text(settings.rubric),
        "prompts": dict(WORDING),
        "target_role": settings.target_role or DEFAULT_TARGET_ROLE,
        "max_project_chars": settings.max_project_chars,
        "probes": settings.probe,
        "orders": settings.orders,
        "draws": settings.draws,
        "aggregate": settings.aggregate,
        "repeats": settings.repeats if settings.draws == 1 else 0,
        "seed": settings.seed,
        "sample": settings.sample,
        "predictions": settings.predict,
        "amends": amends,
        "preregistered": not (amends and amends.had_verdicts),
    }


def new_draft(
    store: Store,
    fields: Mapping[str, Any],
    items: Sequence[Item],
    attachments: Mapping[str, Any],
    campaigns: Sequence[Campaign],
    *,
    name: str | None,
    stem: str,
    notices: Sequence[Notice],
    unpaired: int = 0,
) -> Draft:
    """`fields` are the protocol's, less the attachments. `campaigns` are the baseline, if any, then the candidate."""
    attachments = {"items": [item.to_record() for item in items], **attachments}
    protocol = Protocol(**fields, attachments={part: digest(value) for part, value in attachments.items()})
    paired = protocol.baseline is not None
    sealed = Sealed(
        name="",
        text=protocol.text,
        attachments=attachments,
        baseline_name=campaigns[0].name if paired else None,
        candidate_name=campaigns[paired].name,
        created=now(),
        notices=tuple(notices),
        unpaired=unpaired,
    )
    # Letters, digits and a few marks, so that the name needs no quoting in a shell or a URL.
    plain = re.sub(r"[^\w.]+", "-", stem)
    sealed = replace(sealed, name=name or f"{plain.strip('-')[:100]}-{short(sealed.seal)}")
    if _is_stored(store, sealed):
        stored = store.sealed(sealed.name)
        return Draft(sealed=stored, campaigns=campaigns, sitting=store.sittings(stored)[0], stored=True)
    draft = Draft(sealed=sealed, campaigns=campaigns, sitting=store.new_sitting(1), stored=False)
    if protocol.amends is None:
        return draft
    parent = store.sealed(protocol.amends.name)
    labels, said = kept_labels(store, parent, sealed, draft.lookup)
    calls = list(kept_calls(store, parent, sealed, draft.sitting, draft.lookup))
    return replace(draft, sealed=replace(sealed, notices=(*notices, *said)), calls=calls, kept_labels=labels)


def _is_stored(store: Store, sealed: Sealed) -> bool:
    """Refuses a name that is in use for something else."""
    seal = store.seal_of(sealed.name)
    if seal is None or seal == sealed.seal:
        return seal is not None
    other = store.sealed(sealed.name)
    amends = sealed.protocol.amends
    if store.has_verdicts(other) or store.has_batches(other) or (amends and amends.name == other.name):
        raise WorkbenchError(
            "name_taken",
            f"{sealed.name} is sealed with other settings and is in use, so it cannot change. The differences: "
            f"{'; '.join(differences(other.text, sealed.text))}. Give another --name, with --amends {sealed.name} if "
            "this corrects it.",
        )
    return False


def differences(old_text: str, new_text: str) -> list[str]:
    old, new = json.loads(old_text), json.loads(new_text)
    changed = [key for key in sorted({*old, *new}) if old.get(key) != new.get(key)]
    found = []
    for key in [key for key in changed if key != "attachments"] or changed:
        before, after = (_setting(side.get(key)) for side in (old, new))
        if key in ("baseline", "candidate", "rescored"):
            found.append(f"the {key} has other content")
        elif key == "attachments":
            found += [f"the {part} differ" for part in new[key] if old[key].get(part) != new[key][part]]
        else:
            found.append(f"{key} was {before}, now {after}" if len(before + after) < 400 else f"the {key} changed")
    return found


def _setting(value: Any) -> str:
    return "unset" if value is None else json.dumps(value, ensure_ascii=False)


def store_draft(store: Store, draft: Draft) -> None:
    """All or nothing. Storing the same draft again adds nothing."""
    with store.transaction():
        for campaign in draft.campaigns:
            store.add_campaign(campaign)
        if not _is_stored(store, draft.sealed):
            store.add_study(draft.sealed, [draft.sitting])
            store.add_calls(draft.calls)
            store.add_labels(draft.sealed, draft.kept_labels)
        store.add_probe_results(draft.probe_results)
        add_new_labels(store, draft.sealed, draft.labels)


def add_new_labels(store: Store, sealed: Sealed, labels: Sequence[Label]) -> None:
    """Leaves out those that stand already, so that importing a file twice does no harm."""
    if labels:
        known = {replace(label, at="") for label in standing(store.labels(sealed)).values()}
        store.add_labels(sealed, [label for label in labels if replace(label, at="") not in known])
