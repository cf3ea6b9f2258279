"""What an audit works on: a campaign, or a comparison with the instrument that judged it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError, some
from workbench.judges.credentials import unconfirmed_address
from workbench.messages import setting
from workbench.protocol import Item, Judge, Link, Protocol, Sealed
from workbench.redaction import as_attachment
from workbench.sealing.assembly import SEALED_AS_GIVEN, new_protocol, revised
from workbench.sealing.pairing import singles
from workbench.sealing.scale import score_range
from workbench.sealing.sources import CampaignSource, read_one, read_options, split_choice
from workbench.sealing.terms import study_terms
from workbench.settings import Settings, build_jury, settings_of
from workbench.settings.model import JudgeSetting
from workbench.store import Store
from workbench.trial import SIDES, Side

_OWN_SETTINGS = {"sample", "seed", "draws", "aggregate"}
"""How much an audit asks is its own affair. Other settings that shape what the judge sees are the comparison's."""


@dataclass(frozen=True)
class Target:
    """The work that an audit alters, and the judges that it tests."""

    name: str
    campaigns: Mapping[Side, Campaign]
    items: Sequence[Item]
    protocol: Protocol
    """What every kind of audit shares. It names no study yet."""
    attachments: Mapping[str, object] = field(default_factory=dict)
    notices: Sequence[Notice] = ()
    comparison: Sealed | None = None
    named: Sequence[str] = ()
    """The terms that the user gave to redact."""


def read_target(store: Store, source: CampaignSource, settings: Settings, judged: bool) -> Target:
    """Reads the comparison or campaign that a source names. `judged` is false where no judge will be asked."""
    if comparison := _comparison(store, source):
        return _from_comparison(store, comparison, settings, judged)
    imported = read_one(store, source, read_options(store, settings, source), "campaign")
    campaign = imported.campaigns[0]
    ends = settings.range or score_range(None, [campaign])
    judges = build_jury(settings)
    protocol = new_protocol(store, settings, study="", candidate=campaign, judges=judges, ends=ends)
    sides: dict[Side, Campaign] = {"candidate": campaign}
    terms = as_attachment(study_terms(store, protocol, settings, [campaign]))
    return Target(
        campaign.name,
        sides,
        _with_text(singles(campaign), campaign),
        protocol,
        terms,
        imported.notices,
        named=settings.redact,
    )


def _with_text(items: Iterable[Item], candidate: Campaign) -> list[Item]:
    """Leaves out the tasks that the candidate lacks, and those that were forgotten."""
    return [item for item in items if item.candidate is not None and candidate.submissions[item.candidate].has_text]


def _comparison(store: Store, source: CampaignSource) -> Sealed | None:
    """Finds the comparison that a source names. It wins over a file of the same name, which can be given as ./NAME."""
    if not isinstance(source, str):
        return None
    comparisons = [entry.name for entry in reversed(store.studies("comparison"))]
    if store.current_name(source) in comparisons:
        return store.sealed(source)
    campaigns = [entry.name for entry in store.campaigns()] + ([source] if store.former_campaign(source) else [])
    known = os.path.exists(split_choice(source)[0]) or source in campaigns or source.rpartition("@")[0] in campaigns  # noqa: PTH110
    if not known and any(entry.name == source for entry in store.studies("scoring")):
        scoring = store.sealed(source)
        message: str = (
            f"{source} is a scoring. Audit its campaign, {scoring.candidate_name}, and give the scoring's "
            + setting("judge")
            + ", "
            + setting("rubric")
            + " and "
            + setting("target_role")
            + " again."
        )
        raise WorkbenchError("unknown_name", message)
    if comparisons and not known:
        message = f"{source} is no file, folder, campaign or comparison. The comparisons are: {some(comparisons)}."
        raise WorkbenchError("unknown_name", message)
    return None


def _inherited(theirs: Protocol, settings: Settings) -> Settings:
    """Fills in the settings that the user left open with those of the comparison."""
    shared = SEALED_AS_GIVEN & {one.name for command in ("score", "audit") for one in settings_of(command)}
    values = {name: getattr(theirs, name) for name in {*shared, "scale", "target_role"} - _OWN_SETTINGS}
    for name, other in (("show", "withhold"), ("withhold", "show")):  # the user's word on a part comes first
        values[name] = tuple(part for part in values[name] or () if part not in getattr(settings, other))
    if settings.range:
        del values["scale"]  # the usual points follow the new range
    if theirs.imported or theirs.by_people:
        del values["orders"]
    return settings.model_copy(update={k: v for k, v in values.items() if k not in settings.model_fields_set})


def _from_comparison(store: Store, sealed: Sealed, settings: Settings, judged: bool) -> Target:
    theirs = sealed.protocol
    campaigns = dict(zip(SIDES, store.campaigns_of(sealed), strict=True))
    sealed.require_text()
    own = new_protocol(
        store,
        _inherited(theirs, settings),
        study="",
        candidate=campaigns["candidate"],
        judges=build_jury(settings) if settings.judge or not judged else _inherited_jury(sealed, settings),
        ends=settings.range or theirs.range,
        audited=theirs,
    )
    protocol = revised(
        own,
        baseline=theirs.baseline,
        candidate=theirs.candidate,
        rubric=own.rubric if settings.model_fields_set & {"rubric", "rubric_text"} else theirs.rubric,
        probes=theirs.probes,
        target=Link(name=sealed.name, seal=sealed.seal),
    )
    items = _with_text(sealed.items.values(), campaigns["candidate"])
    attachments = {"probes": sealed.attachments["probes"]} if "probes" in sealed.attachments else {}
    attachments |= as_attachment(study_terms(store, protocol, settings, list(campaigns.values()), sealed))
    return Target(sealed.name, campaigns, items, protocol, attachments, comparison=sealed)


def _inherited_jury(sealed: Sealed, settings: Settings) -> tuple[Judge, ...]:
    """Returns the comparison's judges, with any options, address and key variable that the user gave on top.

    A bundle's address and key variable are never used.
    """
    jury = [judge for judge in sealed.protocol.judges if judge.askable]
    addresses = {judge.base_url for judge in jury if judge.base_url}
    if sealed.loaded and addresses and not settings.base_url:
        raise unconfirmed_address(sealed.name, min(addresses))
    named = settings.base_url or settings.api_key_env
    if named and len(addresses) > 1:
        raise WorkbenchError(
            "bad_judge", "This jury is on several servers. Name one judge to audit with " + setting("judge") + "."
        )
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
