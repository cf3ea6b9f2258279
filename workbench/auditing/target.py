"""What an audit works on: a campaign, or a comparison with the instrument that judged it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError, some
from workbench.protocol import Item, Judge, Link, Sealed
from workbench.sealing.draft import shared_fields
from workbench.sealing.inspection import redaction_terms
from workbench.sealing.pairing import singles
from workbench.sealing.scale import score_range, usual_scale
from workbench.sealing.sources import CampaignSource, read_one, read_options, split_choice
from workbench.settings import Settings, build_jury
from workbench.settings.model import JudgeSetting, flag
from workbench.store import Store
from workbench.studies import family_of
from workbench.trial import Side

_NOT_FOR_AUDITS = (
    "anchor common_tasks labels min_self_agreement probe random_labels require require_audit rescore rescore_sample "
    "rescored same_judge stop_early verdicts"
)
_INHERITED = ("range", "scale", "target_role", "max_project_chars", "orders")


@dataclass(frozen=True)
class Target:
    name: str
    campaigns: Mapping[Side, Campaign]
    items: Sequence[Item]
    fields: Mapping[str, Any]
    """Of the protocol: those that every kind of audit shares."""
    attachments: Mapping[str, Any] = field(default_factory=dict)
    notices: Sequence[Notice] = ()
    comparison: Sealed | None = None


def read_target(store: Store, source: CampaignSource, settings: Settings, judged: bool) -> Target:
    """`judged` is false where no judge will be asked."""
    for name in sorted(settings.model_fields_set & set(_NOT_FOR_AUDITS.split())):
        raise WorkbenchError("bad_setting", f"{flag(name)} does not apply to an audit.")
    fields = shared_fields(store, settings)
    comparison = _comparison(store, source)
    if comparison:
        return _from_comparison(store, comparison, settings, fields, judged)
    imported = read_one(store, source, read_options(store, settings, source), "campaign")
    campaign = imported.campaigns[0]
    ends = settings.range or score_range(None, [campaign])
    fields |= {
        "candidate": campaign.digest,
        "judges": build_jury(settings),
        "redact": redaction_terms([campaign], settings.redact),
        "range": ends,
        "scale": settings.scale or usual_scale(ends),
    }
    return Target(campaign.name, {"candidate": campaign}, singles(campaign), fields, notices=imported.notices)


def _comparison(store: Store, source: CampaignSource) -> Sealed | None:
    """A comparison wins over a file of the same name, which can be given as ./NAME."""
    if not isinstance(source, str):
        return None
    comparisons = [entry.name for entry in reversed(store.studies()) if family_of(entry.protocol) == "comparison"]
    if source in comparisons:
        return store.sealed(source)
    campaigns = [entry.name for entry in store.campaigns()]
    known = os.path.exists(split_choice(source)[0]) or source in campaigns or source.rpartition("@")[0] in campaigns  # noqa: PTH110
    if not known and any(entry.name == source and family_of(entry.protocol) == "scoring" for entry in store.studies()):
        scoring = store.sealed(source)
        message = (
            f"{source} is a scoring. Audit its campaign, {scoring.candidate_name}, and give the scoring's --judge, "
            "--rubric and --target-role again."
        )
        raise WorkbenchError("unknown_name", message)
    if comparisons and not known:
        message = f"{source} is no file, folder, campaign or comparison. The comparisons are: {some(comparisons)}."
        raise WorkbenchError("unknown_name", message)
    return None


def _from_comparison(store: Store, sealed: Sealed, settings: Settings, fields: dict[str, Any], judged: bool) -> Target:
    theirs, given = sealed.protocol, settings.model_fields_set
    fields |= {name: getattr(settings if name in given else theirs, name) for name in _INHERITED}
    if "range" in given and "scale" not in given:
        fields["scale"] = usual_scale(fields["range"])
    if "orders" not in given and (theirs.imported or theirs.by_people):
        fields["orders"] = "both"
    if not given & {"rubric", "rubric_text"}:
        fields["rubric"] = theirs.rubric
    fields |= {
        "baseline": theirs.baseline,
        "candidate": theirs.candidate,
        "judges": build_jury(settings) if settings.judge or not judged else _inherited_jury(sealed, settings),
        "prompts": theirs.prompts,
        "probes": theirs.probes,
        "redact": redaction_terms([], [*theirs.redact, *settings.redact]),
        "target": Link(name=sealed.name, seal=sealed.seal),
    }
    campaigns: dict[Side, Campaign] = {
        "baseline": store.campaign(str(theirs.baseline), str(sealed.baseline_name)),
        "candidate": store.campaign(theirs.candidate, sealed.candidate_name),
    }
    items = [item for item in sealed.items.values() if item.candidate is not None]
    attachments = {"probes": sealed.attachments["probes"]} if "probes" in sealed.attachments else {}
    return Target(sealed.name, campaigns, items, fields, attachments, comparison=sealed)


def _inherited_jury(sealed: Sealed, settings: Settings) -> tuple[Judge, ...]:
    """With the flags' options, address and key variable on top. A bundle's address and key variable are not lent."""
    jury = [judge for judge in sealed.protocol.judges if judge.provider not in ("imported", "human")]
    addresses = {judge.base_url for judge in jury if judge.base_url}
    if sealed.loaded and addresses and not settings.base_url:
        raise WorkbenchError(
            "address_not_confirmed",
            f"{sealed.name} came from a bundle, so nothing is sent to the address in it ({min(addresses)!r}) unasked. "
            "Give the address with --base-url, and the key's variable, if it needs one, with --api-key-env.",
        )
    named = settings.base_url or settings.api_key_env
    if named and len(addresses) > 1:
        raise WorkbenchError("bad_judge", "This jury is on several servers. Name one judge to audit with --judge.")
    specs = []
    for judge in jury:
        spec = JudgeSetting(spec=f"{judge.provider}:{judge.model}" if judge.model else judge.provider)
        if not sealed.loaded and (not named or judge.base_url):
            address = settings.base_url or judge.base_url
            # The sealed key variable was meant for the sealed address.
            variable = settings.api_key_env or (judge.api_key_env if address == judge.base_url else None)
            spec = spec.model_copy(update={"base_url": address, "api_key_env": variable})
        specs.append(spec)
    return tuple(
        new.model_copy(update={"options": old.options.model_copy(update=new.options.model_dump(exclude_unset=True))})
        for old, new in zip(jury, build_jury(settings.model_copy(update={"judge": tuple(specs)})), strict=True)
    )
