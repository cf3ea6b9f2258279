"""Warns where a comparison builds on figures that were measured with another rubric, wording or material."""

from collections.abc import Iterator, Sequence

from workbench.campaign import Campaign
from workbench.errors import Notice
from workbench.messages import command, setting
from workbench.protocol import Protocol
from workbench.settings.rubrics import current_wording
from workbench.store import Store
from workbench.studies.lineage import OTHER_RUBRIC, instrument_changes, same_judges


def break_notices(parent: str, continued: Protocol | None, protocol: Protocol) -> Iterator[Notice]:
    """Warns where a chain goes on under another rubric, wording or material than its last link had."""
    if continued is None or not (changes := instrument_changes(continued, protocol)):
        return
    message = (
        f"Unlike {parent}, this has {' and '.join(changes)}, so the gains may not add. The chain marks a break here."
    )
    if OTHER_RUBRIC in changes:
        bridge = command("bridge", parent, "--rubric", "FILE", app=f"a bridge from {parent} on the Drift page")
        message += " To measure what the rubric changes, first run " + bridge + ", and anchor on that bridge."
    yield Notice("chain_break", message)


def instrument_notices(store: Store, protocol: Protocol, campaigns: Sequence[Campaign]) -> Iterator[Notice]:
    """Yields the warnings on campaigns that the workbench scored."""
    if not any(judge.askable for judge in protocol.judges):
        return
    for campaign in campaigns:
        if campaign.scorer is None or campaign.scorer.instrument == protocol.instrument:
            continue
        used = campaign.scorer.instrument
        scoring = next((one.protocol for one in store.studies() if one.protocol.instrument == used), None)
        if scoring and _same_choices(scoring, protocol) and (changes := instrument_changes(scoring, protocol)):
            yield Notice(
                "scorer_differs",
                f"{campaign.name} was scored by this judge with {' and '.join(changes)}. Its scores do not count as "
                "this instrument's, and a shift in them may come from that. To renew them, use "
                + command("score")
                + " with a new "
                + setting("name")
                + ".",
            )


def _same_choices(one: Protocol, other: Protocol) -> bool:
    """Tells whether a user would take two studies to have the same judges and rubric."""
    return same_judges(one, other) and current_wording(one.rubric) == current_wording(other.rubric)
