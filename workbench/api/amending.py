"""Turns a sealed comparison back into settings, as the starting point of an amendment."""

from pathlib import Path
from typing import NamedTuple

from workbench.api.results import sealed_comparison
from workbench.protocol import Judge, Sealed
from workbench.sealing.carrying import sealed_settings
from workbench.sealing.terms import users_terms
from workbench.settings import Settings
from workbench.store import CampaignEntry, Store


class Amendable(NamedTuple):
    """A sealed comparison, with what would seal it again."""

    sealed: Sealed
    settings: Settings
    judges: tuple[Judge, ...]
    campaigns: dict[str, CampaignEntry]
    """By side."""


def settings_to_amend(folder: Path, name: str, *, rescore: bool = False) -> Amendable:
    """Recovers a comparison's settings. With `rescore` they also have both campaigns scored again in full."""
    with Store(folder, create=False) as store:
        parent, stored = sealed_comparison(store, name), store.campaigns()
        _, scorer = store.campaign_facts(parent.protocol.candidate)
        terms = users_terms(store, parent)
    protocol = parent.protocol

    def entry(digest: str | None, name: str | None) -> CampaignEntry | None:
        same = [one for one in stored if one.digest == digest]
        return min(same, key=lambda one: one.name != name, default=None)

    values = sealed_settings(protocol) | {
        "amends": parent.name,
        "redact": terms.given,
        "no_redact": terms.kept,
        "rescored": entry(protocol.rescored, None),
        "same_judge": protocol.same_scorer and scorer is None,  # a known scorer is checked afresh
    }
    if rescore:
        values |= {"rescore": True, "rescore_sample": None}
    # Sealing a bundle's address here would make it trusted.
    untrusted = {"base_url": None, "api_key_env": None} if parent.loaded else {}
    judges = tuple(judge.model_copy(update=untrusted) for judge in protocol.judges if not judge.imported)
    sides = {
        "baseline": entry(protocol.baseline, parent.baseline_name),
        "candidate": entry(protocol.candidate, parent.candidate_name),
    }
    return Amendable(parent, Settings.model_validate(values), judges, {side: one for side, one in sides.items() if one})
