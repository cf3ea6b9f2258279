"""Warns where a comparison builds on figures that were measured with another rubric, wording or material."""

from collections.abc import Iterator, Sequence

from workbench.campaign import Campaign
from workbench.errors import Notice
from workbench.messages import command, setting
from workbench.protocol import Protocol
from workbench.settings.rubrics import current_wording
from workbench.store import Store


def instrument_notices(
    store: Store, protocol: Protocol, campaigns: Sequence[Campaign], continued: Protocol | None
) -> Iterator[Notice]:
    """Yields the warnings on a comparison's chain, and on campaigns that the workbench scored."""
    if not any(judge.askable for judge in protocol.judges):
        return
    if continued and (changes := _changes(continued, protocol)):
        message = f"The chain's last comparison was judged with {changes}, so the gains may not add."
        yield Notice("anchor_doubtful", message)
    for campaign in campaigns:
        if campaign.scorer is None or campaign.scorer.instrument == protocol.instrument:
            continue
        used = campaign.scorer.instrument
        scoring = next((one.protocol for one in store.studies() if one.protocol.instrument == used), None)
        if scoring and _same_choices(scoring, protocol) and (changes := _changes(scoring, protocol)):
            yield Notice(
                "scorer_differs",
                f"{campaign.name} was scored by this judge with {changes}. Its scores do not count as this "
                "instrument's, and a shift in them may come from that. To renew them, use "
                + command("score")
                + " with a new "
                + setting("name")
                + ".",
            )


def _same_choices(one: Protocol, other: Protocol) -> bool:
    """Tells whether a user would take two studies to have the same judges and rubric."""
    judges = [[judge.identity for judge in protocol.judges] for protocol in (one, other)]
    return judges[0] == judges[1] and current_wording(one.rubric) == current_wording(other.rubric)


def _changes(old: Protocol, new: Protocol) -> str:
    differs = {
        "another rubric": current_wording(old.rubric) != current_wording(new.rubric),
        "an earlier release's wording of the prompt": old.prompts != new.prompts,
        "other parts of the task shown": old.show != new.show,
    }
    return " and ".join(what for what, true in differs.items() if true)
