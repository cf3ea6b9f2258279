"""The methods that were corrected after a release, so that `verify` can check and name the figures that they change.

To correct a released figure, add a row to `CORRECTIONS`, and keep the released method behind `if not in_force(code)`.
Only `verify` ever takes that branch, to prove that a stated figure is the one that the release computed.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Correction(NamedTuple):
    """One corrected method."""

    since: int
    """The first method version that has it. Release 0.1 has version 1."""
    reason: str
    """What was wrong, and what is done now."""


CORRECTIONS = {
    "coarse_scores": Correction(
        2,
        "On coarse scores, such as 1 to 5 or pass/fail, a duel point was taken to be worth too little, which blamed a "
        "judge that had not changed.",
    ),
    "decisive_margins": Correction(
        2,
        "A task half-way between a clear and a decisive margin was counted as clear. It now counts as decisive, as it "
        "does for the release gate. No gain changes.",
    ),
    "later_flags": Correction(
        2,
        "An audit that was flagged only in a later run kept the status of its first. It now has one status, and "
        "shows the checks of the run that was flagged.",
    ),
    "later_votes": Correction(
        2, "Loading an older bundle let its votes replace the same reviewer's later ones. The later vote now stands."
    ),
    "lopsided_agreement": Correction(
        2,
        "Where one campaign wins 90% or more of the verdicts, alpha is low even for a steady judge. The judge is now "
        "measured there by how often it names the same winner.",
    ),
    "reviewer_names": Correction(
        2, "Names that differ only in letter case or spacing counted as several reviewers. They are now one."
    ),
    "small_audits": Correction(
        2,
        "An audit flagged a sound judge where the tasks were few, were at the bottom of the scale, or were tested in "
        "many ways at once. It now flags only what the evidence shows.",
    ),
    "tasks_for_the_next_look": Correction(
        2,
        "The tasks needed ignored that adding tasks tests the gain again, which takes a wider interval. They now allow "
        "for that.",
    ),
    "tasks_for_the_rule": Correction(
        2,
        "Where a gate's rule is sealed, the findings and the gate asked for different numbers of tasks. Both now give "
        "the number that settles the rule.",
    ),
}

METHOD_VERSION = max(correction.since for correction in CORRECTIONS.values())
"""Recorded with each stored study and each bundle. It is not sealed, since every study is shown by today's methods."""

_suspended: ContextVar[frozenset[str]] = ContextVar("suspended_corrections", default=frozenset())


def in_force(code: str) -> bool:
    """Tells whether a correction applies, which it does everywhere but inside `suspended`."""
    if code not in CORRECTIONS:
        raise KeyError(code)
    return code not in _suspended.get()


def made_after(method_version: int) -> list[str]:
    """Lists the corrections that a method version lacks."""
    return [code for code, correction in CORRECTIONS.items() if correction.since > method_version]


@contextmanager
def suspended(codes: Iterable[str]) -> Iterator[None]:
    """Computes findings as they were before these corrections. Other threads are not affected."""
    token = _suspended.set(frozenset(codes))
    try:
        yield
    finally:
        _suspended.reset(token)
