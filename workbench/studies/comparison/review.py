"""The record of reviews: which votes stand, and which duels a reviewer is given."""

from collections.abc import Collection, Iterable, Sequence

from workbench.digest import seeded, shuffled
from workbench.protocol import Protocol
from workbench.studies.comparison.results import Duel
from workbench.studies.tally import is_free_tie, sign
from workbench.trial import SIDES, Label, Side
from workbench.votes import in_order

REVIEW_SAMPLE = 50


def standing(labels: Iterable[Label]) -> dict[tuple[str, str], Label]:
    """Returns each reviewer's last vote or skip on each duel, unless undone, by reviewer and item, oldest first."""
    last: dict[tuple[str, str], Label] = {}
    for label in in_order(labels):
        if label.action != "seen":
            last.pop((label.reviewer, label.item), None)
        if label.action in ("vote", "skip"):
            last[label.reviewer, label.item] = label
    return last


def votes_by_item(labels: Iterable[Label], *, blind_only: bool = False) -> dict[str, list[Label]]:
    """Groups the votes that stand by item, in the order of the reviewers' names."""
    votes: dict[str, list[Label]] = {}
    for _, label in sorted(standing(labels).items()):
        if label.action == "vote" and not (blind_only and label.unblinded):
            votes.setdefault(label.item, []).append(label)
    return votes


def count_votes(labels: Iterable[Label]) -> int:
    return sum(label.action == "vote" for label in standing(labels).values())


def reviewers_differ(votes: Sequence[Label]) -> bool:
    return len({sign(vote.steps or 0) for vote in votes}) > 1


def review_order(protocol: Protocol, duels: Iterable[Duel]) -> list[str]:
    """Returns the duels that people can be shown, in a seeded order. Any prefix of it is a random sample."""
    keys = (
        duel.item.key
        for duel in duels
        if duel.item.candidate is not None
        and not duel.item.unseen
        and not is_free_tie(protocol, duel.item)
        and (duel.tally or protocol.by_people)
    )
    return shuffled(keys, protocol.seed, "review")


def review_queue(protocol: Protocol, duels: Sequence[Duel], for_review: Collection[str], sample: int) -> list[str]:
    """Scatters the disputes through a random sample, so that a reviewer cannot tell which is which."""
    order = review_order(protocol, duels)
    if protocol.by_people:
        return order
    disputes, end, found = set(for_review), 0, 0
    while end < len(order) and found < sample:
        found += order[end] not in disputes
        end += 1
    places = {key: float(index) for index, key in enumerate(order[:end])}
    places |= {key: seeded(protocol.seed, "scatter", key) / 2**64 * end for key in order[end:] if key in disputes}
    return sorted(places, key=places.__getitem__)


def first_for(protocol: Protocol, reviewer: str, key: str) -> Side:
    """Returns the side that sits in seat A for this reviewer."""
    return SIDES[seeded(protocol.seed, "review seat", protocol.attachments["items"], reviewer, key) % 2]
