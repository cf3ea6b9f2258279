"""What the form holds before the user touches it: the operator's settings, or those of a comparison to amend."""

from dataclasses import dataclass, field
from typing import Any

from workbench.api.results import sealed_comparison
from workbench.protocol import Judge, Probe
from workbench.sealing.scale import usual_scale
from workbench.settings import Settings
from workbench.store import CampaignEntry, Store
from workbench.ui import session
from workbench.ui.sharing import setup

_AS_SEALED = {
    *("range", "target_role", "redact", "common_tasks", "sample", "orders", "draws", "aggregate", "repeats"),
    *("seed", "rescore", "rescore_sample", "stop_early", "max_project_chars"),
}


@dataclass(frozen=True)
class Start:
    key: str
    """Begins every widget's key, so that another start gives another form."""
    settings: Settings
    judges: tuple[Judge, ...]
    campaigns: dict[str, CampaignEntry] = field(default_factory=dict)
    """By side."""
    imported: bool = False
    probes: tuple[Probe, ...] = ()


def start_from(amends: str | None, rescore: bool) -> Start:
    if not amends:
        return Start("new", Settings(**setup.defaults), setup.judges, probes=setup.probes)
    with Store(session.workspace(), create=False) as store:
        parent, stored = sealed_comparison(store, amends), store.campaigns()
        _, scorer = store.campaign_facts(parent.protocol.candidate)
    protocol = parent.protocol

    def entry(digest: str | None, name: str | None) -> CampaignEntry | None:
        same = [one for one in stored if one.digest == digest]
        return min(same, key=lambda one: one.name != name, default=None)

    anchor, gate = protocol.anchor, protocol.gate
    values: dict[str, Any] = {name: getattr(protocol, name) for name in _AS_SEALED} | {
        "amends": parent.name,
        "rubric_text": protocol.rubric,
        # The usual points follow the range, if that is what gets corrected.
        "scale": None if protocol.scale == usual_scale(protocol.range) else protocol.scale,
        "anchor": anchor and (anchor.parent.name if anchor.parent else anchor.value),
        "predict": protocol.predictions,
        "rescored": entry(protocol.rescored, None),
        "rescore": rescore or protocol.rescore,
        "rescore_sample": None if rescore else protocol.rescore_sample,
        "same_judge": protocol.same_scorer and scorer is None,  # a known scorer is checked afresh
    }
    if gate:
        values |= {"require": gate.require, "min_self_agreement": gate.min_self_agreement, "require_audit": gate.audits}
    if protocol.imported or protocol.by_people or not protocol.judges:  # these were not the user's choices
        values = {name: value for name, value in values.items() if name not in ("orders", "draws", "repeats")}
    # Sealing a bundle's address here would make it trusted.
    untrusted = {"base_url": None, "api_key_env": None} if parent.loaded else {}
    judges = tuple(judge.model_copy(update=untrusted) for judge in protocol.judges if not judge.imported)
    sides = {
        "baseline": entry(protocol.baseline, parent.baseline_name),
        "candidate": entry(protocol.candidate, parent.candidate_name),
    }
    return Start(
        f"amend {parent.seal} {rescore}",
        Settings(**values),
        judges,
        {side: one for side, one in sides.items() if one},
        imported=protocol.imported and not rescore,
        probes=protocol.probes,
    )
