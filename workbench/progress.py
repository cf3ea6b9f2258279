"""How far a run has got."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    done: int
    """The sitting's trials that have a final answer, from earlier runs too."""
    total: int
    failed: int = 0
    """Trials that this run has given up on."""
    spend: float | None = None
    """US dollars in this run; None where unknown."""
    seconds_left: float | None = None
    calls: int = 0
    note: str = ""
    """What the run is waiting for, if anything."""
    stopping: bool = False
    """It was asked to stop, and only waits for the calls in flight."""
