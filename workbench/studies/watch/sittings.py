"""Which sittings a watch tests, and what its next one asks."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from workbench.digest import shuffled
from workbench.protocol import Sealed
from workbench.trial import Outcome, Sitting, WatchPlan

REFERENCE_TASKS = 100
"""How many baseline answers a comparison's watch scores, and the fewest tasks that a sampled reset asks."""
RECENT = 7
"""How many of a watch's sittings describe the judge as it is now."""


class Held(NamedTuple):
    """A sitting with its answers."""

    sitting: Sitting
    outcomes: Sequence[Outcome]
    finished: bool

    @property
    def models(self) -> list[str]:
        """The models that the replies named, whichever judge gave them."""
        return sorted({outcome.served_model for outcome in self.outcomes if outcome.served_model})


def is_watched(sittings: Iterable[Sitting]) -> bool:
    return any(sitting.watch for sitting in sittings)


def between_resets(held: Sequence[Held]) -> list[Sequence[Held]]:
    """Splits the sittings before each reset."""
    starts = [index for index, one in enumerate(held) if not index or one.sitting.is_reset]
    return [held[start:end] for start, end in pairwise([*starts, len(held)])]


def since_reset(held: Sequence[Held]) -> Sequence[Held]:
    """Returns the sittings from the latest reset on, or all of them."""
    return between_resets(held)[-1]


def next_plan(sealed: Sealed, held: Sequence[Held], sample: int | None, reset: bool) -> WatchPlan:
    """Chooses the tasks of a watch's next sitting.

    The sample is fresh each time, since the same few tasks would test a change against the same few earlier answers.
    """
    protocol = sealed.protocol

    def pick(keys: Iterable[str], size: int | None) -> tuple[str, ...]:
        return tuple(shuffled(keys, protocol.seed, f"watch {len(held) + 1}")[:size])

    paired = sorted((item for item in sealed.items.values() if item.candidate is not None), key=lambda item: item.rank)
    first_duels, first_scores = _first_asked(held[:1])
    # A study that scores nothing gets a companion scoring of its baseline, since duels cannot show strictness.
    scorable = first_scores or {item.key for item in paired[:REFERENCE_TASKS]}
    if reset:
        size = sample and max(sample, REFERENCE_TASKS)
        return WatchPlan(pick(first_duels, size), pick(scorable, size), reset=True, opens_scores=True)
    duels, scores = _first_asked(since_reset(held))
    if not scores:
        return WatchPlan(pick(duels, sample), pick(scorable, None), opens_scores=True)
    return WatchPlan(pick(duels, sample), pick(scores, sample))


def _first_asked(held: Sequence[Held]) -> tuple[set[str], set[str]]:
    """Returns the items of the first sitting with duels, and those of the first with scores."""
    asked = ({outcome.item for outcome in one.outcomes if outcome.first} for one in held)
    scored = ({outcome.item for outcome in one.outcomes if not outcome.first} for one in held)
    return next(filter(None, asked), set()), next(filter(None, scored), set())
