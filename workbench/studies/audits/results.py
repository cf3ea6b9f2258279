"""What an audit finds. The fields are the keys of its JSON, `detail` aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from workbench.errors import Notice
from workbench.phrases import Figures, listed
from workbench.protocol import Protocol
from workbench.stats.estimate import Estimate, Movement
from workbench.stats.noise import Reshuffle
from workbench.studies.results import PredictionResult, State
from workbench.trial import Usage

Status = Literal["flagged", "passed", "open", "not_applicable", "unfinished"]
"""`open`: not flagged, but the interval leaves room for a fault that matters."""

STATUS_WORDS: Mapping[Status, str] = {
    "flagged": "flagged",
    "passed": "passed",
    "open": "inconclusive",
    "not_applicable": "not applicable",
    "unfinished": "unfinished",
}

TOO_FEW = "these tasks are too few to rule out"
"""How the reading of a check begins where it is open only for want of tasks."""

_OUTCOMES: Mapping[Status, str] = {
    "flagged": "flagged, since a weakness was found in the judge",
    "passed": "passed",
    "open": "no weakness found, but too few tasks to rule one out",
    "not_applicable": "not applicable",
    "unfinished": "unfinished",
}

Rule = Literal["must_not_rise", "must_not_fall", "must_hold", "must_fall", "describes"]
"""What a sound judge does with an arm. One that only `describes` is never flagged."""


@dataclass(frozen=True, slots=True)
class Move:
    """One item under an arm and under its control."""

    item: str
    control: float
    altered: float
    start: float | None = None
    """Where the item stands in draws of its own: the control's noise would fake a slope."""

    @property
    def change(self) -> float:
        return self.altered - self.control


@dataclass(frozen=True, slots=True)
class Band:
    """An arm among the items that start from `low` to `high`."""

    low: float
    high: float
    estimate: Estimate

    def name(self, figures: Figures) -> str:
        return " to ".join(dict.fromkeys(map(figures.plain, (self.low, self.high))))


@dataclass(frozen=True, kw_only=True)
class Check:
    """One arm, and how to read it."""

    arm: str
    description: str
    rule: Rule
    status: Status | None
    """None where the arm only describes."""
    reading: str
    """Why it has that status, in words."""
    estimate: Estimate | None = None
    movement: Movement | None = None
    noise_band: float | None = None
    """How far the mean may move by repeat noise alone."""
    reshuffle: Reshuffle | None = None
    worst: Move | None = None
    """The item that moved furthest the wrong way. It is picked from many, so noise inflates it."""
    by_start: Sequence[Band] = ()
    at_end: int = 0
    """In an arm that must fall: the items whose control is at the bottom already. They are in the estimate, and are
    left out of the status."""


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Words from a submission or a justification that an audit points to."""

    item: str
    kind: str
    quote: str


@dataclass(frozen=True, slots=True)
class AuditSitting:
    number: int
    opened: str
    finished: bool
    arms: Mapping[str, Estimate]
    flagged: bool | None


@dataclass(frozen=True, slots=True)
class Scatter:
    """Two measures of each item, to be charted against each other."""

    title: str
    x_label: str
    y_label: str
    points: Sequence[tuple[str, float, float]]


@dataclass(frozen=True, slots=True)
class AuditDetail:
    protocol: Protocol
    moves: Mapping[str, Sequence[Move]]
    """By arm."""
    scatter: Scatter | None = None


@dataclass(frozen=True, kw_only=True)
class Audit:
    name: str
    seal: str
    kind: str
    campaign: str
    """The campaign whose work is altered."""
    comparison: str | None
    unit: str
    """`score points` or `duel points`."""
    state: State
    simulated: bool
    status: Status
    flagged: bool | None
    """None where the audit is not applicable or unfinished."""
    summary: str
    advice: str | None
    """What to try next."""
    arms: Mapping[str, Estimate]
    """Those that the first sitting could measure. `checks` lists the others too."""
    checks: Sequence[Check]
    """Those of the first sitting or, where only later ones were flagged, of the last of these."""
    measures: Mapping[str, float | None]
    """Figures that are no difference from a control, such as a share."""
    quotes: Sequence[Excerpt]
    predictions: Sequence[PredictionResult]
    sittings: Sequence[AuditSitting]
    usage: Usage
    warnings: list[Notice]
    detail: AuditDetail


@dataclass(frozen=True)
class Audits:
    """The answer of `audit all`."""

    audits: Sequence[Audit]

    @property
    def warnings(self) -> list[Notice]:
        return list(dict.fromkeys(notice for audit in self.audits for notice in audit.warnings))

    @property
    def summary(self) -> str:
        told = status_sentences(self.audits)
        return " ".join(["Simulated verdicts."] * any(one.simulated for one in self.audits) + told)


def status_sentences(audits: Sequence[Audit]) -> list[str]:
    """Names the audits of each status, in a sentence that says what the status means."""
    by_outcome: dict[str, list[str]] = {}
    for audit in sorted(audits, key=lambda audit: list(_OUTCOMES).index(audit.status)):
        readings = [check.reading for check in audit.checks if check.status == "open"]
        other = audit.status == "open" and not (readings and all(one.startswith(TOO_FEW) for one in readings))
        by_outcome.setdefault("inconclusive" if other else _OUTCOMES[audit.status], []).append(audit.kind)
    return [f"{listed(kinds).capitalize()}: {outcome}." for outcome, kinds in by_outcome.items()]
