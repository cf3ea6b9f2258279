"""How a ranking is tied to its comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.digest import digest, short
from workbench.protocol import Sealed
from workbench.trial import Log

MEMBERS = "members"
"""The attachment that holds the seals of a ranking's comparisons."""


@dataclass(frozen=True)
class RankingLog(Log):
    """A ranking's log, which holds no calls of its own."""

    members: Sequence[tuple[Sealed, Log]] = ()
    """Its comparisons, each with its log."""


def member_sitting(ranking_sitting: str, place: int) -> str:
    """Derives the id of a ranked comparison's first sitting. Unlike a name, it holds in any workspace."""
    return short(digest([ranking_sitting, place]), 16)
