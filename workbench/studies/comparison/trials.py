"""The trials of a comparison: blind duels between two campaigns and, on request, today's scores for both."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import cast

from workbench.campaign import SubmissionLookup
from workbench.protocol import Sealed
from workbench.question import Question
from workbench.studies.questions import asked_items, draws, material_of, orders, question, seated
from workbench.trial import SIDES, Side, Sitting, Trial, WatchPlan

DUEL = "duel"
"""The name of the arm of duels, which is stored with every call."""


def plan(sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
    """Yields the sitting's trials in the order of asking. Identical and unseen pairs need no duel."""
    protocol = sealed.protocol
    judges = [judge.label for judge in protocol.judges if judge.askable]
    if not judges:
        return
    if sitting.watch:
        yield from _watched(sealed, sitting.watch, judges)
        return
    for item in asked_items(sealed, sitting):
        rescore = protocol.rescore and (protocol.rescore_sample is None or item.rank < protocol.rescore_sample)
        sides = SIDES if item.first == SIDES[0] else SIDES[::-1]
        firsts = orders(protocol, item) if item.needs_duel else ()
        for draw in draws(protocol, item):
            for judge in judges:
                for first in firsts:
                    yield Trial(item.key, DUEL, first, judge, draw)
                if rescore:
                    yield from (Trial(item.key, side, None, judge, draw) for side in sides)


def _watched(sealed: Sealed, watch: WatchPlan, judges: Sequence[str]) -> Iterator[Trial]:
    """Yields a watch's duels, then its scores: of both sides where the protocol re-scores, else of the baseline."""
    protocol = sealed.protocol
    for key in watch.duels:
        for draw, judge, first in product(watch.draws(scores=False), judges, orders(protocol, sealed.items[key])):
            yield Trial(key, DUEL, first, judge, draw)
    sides = SIDES if protocol.rescore else SIDES[:1]
    for key, draw, judge, side in product(watch.scores, watch.draws(scores=True), judges, sides):
        yield Trial(key, side, None, judge, draw)


def pose(sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question:
    """Builds the blind question for a duel, or for one side's score."""
    item = sealed.items[trial.item]
    material = material_of(sealed, item, lookup)
    if trial.arm == DUEL:
        return question(sealed.protocol, "margin", material._replace(exhibits=seated(material.exhibits, trial.first)))
    # Taken from the pair's material, so that both sides are scored with the same brief and reference.
    exhibit = material.exhibits[SIDES.index(cast(Side, trial.arm))]
    return question(sealed.protocol, "score", material._replace(exhibits=(exhibit,)))
