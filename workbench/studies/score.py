"""Blind absolute scores for one campaign."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from workbench.campaign import SubmissionLookup
from workbench.protocol import Sealed
from workbench.question import Question
from workbench.studies.questions import asked_items, draws, material_of, question
from workbench.trial import Log, Sitting, Trial

if TYPE_CHECKING:
    from workbench.studies.scoring import Scoring

SCORE = "score"


def plan(sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
    for item in asked_items(sealed, sitting):
        for draw in draws(sealed.protocol, item):
            for judge in sealed.protocol.judges:
                yield Trial(item.key, SCORE, None, judge.label, draw)


def pose(sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question:
    return question(sealed.protocol, "score", material_of(sealed, sealed.items[trial.item], lookup, ["candidate"]))


def analyse(sealed: Sealed, log: Log) -> "Scoring":
    from workbench.studies.scoring import analyse_scoring  # SciPy is slow to import

    return analyse_scoring(sealed, log)
