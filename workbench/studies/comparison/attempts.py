"""What a comparison knows of the other comparisons of its two campaigns, and of those that it amends."""

from dataclasses import dataclass
from typing import NamedTuple

from workbench.digest import digest
from workbench.protocol import Amendment, Frozen, Protocol
from workbench.settings.rubrics import current_wording
from workbench.stats.estimate import Conclusion

Moment = tuple[str, int]
"""When a verdict came: the time, and its row's number to order those of one second."""
_FAR = 2**40


@dataclass(frozen=True, slots=True)
class Attempt:
    """Another comparison of the same two campaigns that has verdicts."""

    name: str
    """Its name."""
    verdict: Conclusion | None
    """Its conclusion, told from this comparison's sides. None where no task has a result."""


class AttemptRecord(Frozen):
    """The little that must be known of an attempt. It is kept apart from its study, so it can outlive it and travel."""

    sitting: str
    """The id of its first sitting, which identifies it in any workspace."""
    name: str
    seal: str
    amends: str | None
    """Its parent's seal."""
    baseline: str
    candidate: str
    judging: str
    """From `judging_of`."""
    began: Moment
    simulated: bool
    verdict: Conclusion | None = None
    finished: bool = False
    lowest_gain: float | None = None
    """It passes `no-regression` at any tolerance that puts the line under this. None if it passes at none."""
    highest_harm: float | None = None
    """The upper end of the interval for its share of decisive losses."""
    self_agreement: float | None = None
    look: int = 1
    excess: bool = False
    """Whether it had an excess of decisive losses, overall or in a slice."""
    missing: int = 0
    """Its tasks without a result."""


class OtherAttempt(NamedTuple):
    """An attempt, and how it stands to the comparison at hand."""

    record: AttemptRecord
    earlier: bool
    """Its first verdict came before this comparison's last."""
    continued: bool
    """This comparison was sealed to go on from its verdicts."""

    def for_elsewhere(self) -> AttemptRecord:
        """Returns the record with a row number that keeps it earlier, or later, in any workspace."""
        time, row = self.record.began
        return self.record.model_copy(update={"began": (time, row + (-_FAR if self.earlier else _FAR))})


class Ancestor(NamedTuple):
    """A study that another amends, directly or through others."""

    link: Amendment
    protocol: Protocol | None
    """None where the workspace lacks it, as after loading a bundle of the first release."""


@dataclass(frozen=True)
class Surroundings:
    """The part of a comparison's findings that depends on its workspace, and not on its own verdicts."""

    attempts: tuple[OtherAttempt, ...] = ()
    ancestors: tuple[Ancestor, ...] = ()
    """The parent first."""
    baseline_size: int | None = None
    """The submissions of the whole baseline, before any was sampled or dropped."""


def judging_of(protocol: Protocol) -> str:
    """Digests the judges and the rubric. Options and labels are left out: changing one makes no other judge."""
    judges = {(judge.provider, judge.label if judge.imported else judge.model or "") for judge in protocol.judges}
    return digest([sorted(judges), current_wording(protocol.rubric)])
