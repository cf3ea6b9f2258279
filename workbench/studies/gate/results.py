"""The shape of a gate's decision. Every field is a key of the JSON."""

from dataclasses import dataclass
from typing import Literal

from workbench.errors import Notice
from workbench.stats.estimate import Estimate
from workbench.studies.comparison.rule import Decision

DECISION_WORDS: dict[Decision, str] = {"pass": "Passed", "fail": "Failed", "undecided": "Cannot decide"}
UNFIT_JUDGE = ("simulated", "seat")
"""The codes of the checks that find a judge on which no gate passes, however many tasks there are."""


@dataclass(frozen=True, slots=True)
class GateCheck:
    """One line of the gate's checklist."""

    code: str
    """The kind of condition, for scripts, such as `gain`, `criterion` or `attempts`."""
    condition: str
    """What should be true."""
    status: Literal["pass", "fail", "undecided", "note"]
    """Whether it is. A `note` decides nothing under any rule."""
    finding: str
    """The evidence."""
    problem: str | None = None
    """What is wrong in a few words, where the status is `fail` or `undecided`."""
    advice: str | None = None
    """What to do about it."""
    required: bool = True
    """Whether the rule counts it. The conditions of `no-regression` are checked and shown under every rule."""

    @property
    def text(self) -> str:
        """The evidence and the advice."""
        return self.finding + " " + self.advice if self.advice else self.finding


@dataclass(frozen=True, kw_only=True)
class Gate:
    """The decision on whether a candidate may ship. It is true only if the gate passed."""

    name: str
    """The comparison's name."""
    seal: str
    """The digest of the comparison's protocol."""
    decision: Decision
    """`pass`, `fail`, or `undecided` where the evidence allows neither."""
    summary: str
    """The decision with its reasons. A pass under a weaker rule names whatever `no-regression` would have stopped."""
    require: str
    """The rule that was applied."""
    threshold: float
    """The gain, in points, that the whole confidence interval must lie above."""
    sealed_rule: bool
    """Whether the rule was fixed before the verdicts."""
    gain: Estimate | None
    """The comparison's gain."""
    more_tasks: int | None
    """About how many more tasks should settle every undecided figure, where more would help."""
    checks: list[GateCheck]
    """The checklist: the conditions that decided come first, and those that were met last."""
    warnings: list[Notice]
    """The comparison's warnings that whoever ships should see."""
    reasons: list[str]
    """The checklist and the warnings as sentences, without the lesser conditions that were met."""

    def __bool__(self) -> bool:
        return self.decision == "pass"
