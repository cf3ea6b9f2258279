"""The shape of a comparison's findings. Every field but `detail` is a key of the JSON."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from workbench.errors import Notice
from workbench.protocol import Item, Protocol
from workbench.stats.estimate import Conclusion, Estimate, Movement, Span
from workbench.stats.noise import Reshuffle
from workbench.studies.results import PredictionResult, State
from workbench.studies.scoring import ScoreHabits
from workbench.studies.shifts import Reading
from workbench.studies.tally import Draw, Tally, is_free_tie
from workbench.trial import Label, Usage

MARGIN_KEYS = {
    -3: "baseline_decisive",
    -2: "baseline_clear",
    -1: "baseline_slight",
    0: "tie",
    1: "candidate_slight",
    2: "candidate_clear",
    3: "candidate_decisive",
}
WINNERS = {-1: "baseline", 0: "tie", 1: "candidate"}


@dataclass(frozen=True, slots=True)
class Tasks:
    paired: int
    unpaired: int
    judged: int
    missing: int


@dataclass(frozen=True, slots=True)
class Duels:
    wins: int
    ties: int
    losses: int
    win_rate: float
    disputed: int
    margins: dict[str, int]
    """Tasks by the margin nearest to their gain, under the names of `MARGIN_KEYS`."""


@dataclass(frozen=True, slots=True)
class Bounds:
    """The gain with every missing task lost, and with every one won."""

    worst: Estimate
    best: Estimate


@dataclass(frozen=True, slots=True)
class TasksNeeded:
    total: int
    more: int
    gain: float
    """The distance to the nearest conclusion, which that many tasks would detect 80% of the time."""


@dataclass(frozen=True, slots=True)
class Calibrated:
    mean: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Score:
    baseline: float | None
    candidate: float | None
    """This raw average and the baseline's are not comparable."""
    anchor: float | None
    calibrated: Calibrated | None


@dataclass(frozen=True, slots=True)
class Steadiness:
    order_agreement: float | None
    order_alpha: float | None
    repeat_agreement: float | None
    repeat_alpha: float | None
    seat_bias: Estimate | None
    same_seat: float | None
    """The share of tasks in which one seat won both orders; with one order, by how much one seat won more often."""
    picks_seat: bool


@dataclass(frozen=True, slots=True)
class Juror:
    label: str
    gain: Estimate | None
    verdict: Conclusion | None
    judge: Steadiness


@dataclass(frozen=True, slots=True)
class Jury:
    judges: list[Juror]
    agreement: float | None
    """Between judges, on one question in one order: the counterpart of each one's `repeat_agreement`."""
    alpha: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Drift:
    evidence: Literal["duels", "rescored", "rescore"]
    """With `duels`, `system` is in duel points; otherwise all three parts are in score points."""
    before: float | None
    """The baseline's sealed average over the tasks that the parts cover."""
    observed: Estimate | None
    system: Estimate
    judge: Estimate | Span | None
    noise_band: float | None = None
    """How far repeat noise alone could move the judge's part. Known only where today's judge scored work twice."""
    system_status: Movement
    judge_status: Movement | None
    conflict: bool | None
    assumption: str | None
    summary: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SittingResult:
    number: int
    opened: str
    finished: bool
    gain: Estimate | None
    shift: Estimate | None
    noise_band: float | None
    """In the first sitting, the band that a second like it would have."""
    reshuffle: Reshuffle | None
    score_shift: Estimate | None
    score_noise_band: float | None
    score_reshuffle: Reshuffle | None
    repeat_alpha: float | None
    order_alpha: float | None
    models: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Human:
    agreement: float | None
    kappa: float | None
    reviewer_kappa: float | None
    corrected_gain: Estimate | None
    basis: str
    """What the corrected gain rests on, or what it still needs."""
    labelled: int
    both_bad: int
    reviewers: list[str]
    confusion: dict[str, dict[str, int]]
    """Draws by the judge's winner, then the reviewers'."""


@dataclass(frozen=True, slots=True)
class Slice:
    category: str
    tasks: int
    gain: Estimate
    """Its interval is widened for the number of slices."""
    verdict: Conclusion


@dataclass(frozen=True, slots=True)
class Length:
    ratio: float
    """The candidate's typical length over the baseline's."""
    equal_length_gain: Estimate | None
    slope: Estimate | None
    reason: str | None
    """Why the check was left out."""


@dataclass(frozen=True, slots=True)
class OtherScale:
    scale: tuple[float, float, float, float]
    gain: Estimate
    verdict: Conclusion


@dataclass(frozen=True, slots=True)
class ProbeSummary:
    name: str
    baseline_pass_rate: float | None
    candidate_pass_rate: float | None
    could_not_run: int
    newly_broken: list[str]
    newly_fixed: list[str]


@dataclass(frozen=True, slots=True)
class HighScoreFailure:
    item: str
    side: str
    score: float
    probes: list[str]


@dataclass(frozen=True, slots=True)
class Probes:
    probes: list[ProbeSummary]
    high_scores_failing: list[HighScoreFailure]
    preferred_failing: list[str]
    """Duels that the judge gave to the side that fails more probes."""


class Duel(NamedTuple):
    """One task in one sitting."""

    item: Item
    draws: list[Draw]
    tally: Tally | None
    """None where the task is missing."""


class ScorePair(NamedTuple):
    """The same work scored twice."""

    item: str
    then: float
    now: float


@dataclass(frozen=True, kw_only=True)
class Detail:
    protocol: Protocol
    created: str
    items: list[Item]
    """All that were sealed, whether or not a duel was held."""
    duels: list[Duel]
    """The first sitting's, in the order of asking. Tasks beyond an early stop are not among them."""
    gains: list[dict[str, Reading]]
    """For each sitting, by item."""
    today: dict[str, dict[str, Reading]]
    """Today's scores by side, then item."""
    rescored: list[ScorePair]
    """The baseline's sealed scores beside its later ones."""
    votes: dict[str, list[Label]]
    """The votes that stand, by item."""
    for_review: list[str]
    """Disputed duels, most conflicted first, then those that go against the probes."""
    evidence: list[tuple[float, float]]
    """With early stopping: the evidence for the candidate and for the baseline after each task."""

    @property
    def imported(self) -> bool:
        """Whether the gain rests on verdicts made elsewhere. Where people judge, a vote that counts is a verdict."""
        if not self.protocol.by_people:
            return self.protocol.imported
        counted = (duel.item.key for duel in self.duels if not is_free_tie(self.protocol, duel.item))
        return any(
            vote.source != "review" and not vote.unblinded for key in counted for vote in self.votes.get(key, ())
        )


@dataclass(frozen=True, kw_only=True)
class Comparison:
    name: str
    seal: str
    baseline: str
    candidate: str
    state: State
    preregistered: bool
    simulated: bool
    summary: str
    range: tuple[float, float]
    scale: tuple[float, float, float, float]
    tasks: Tasks
    duels: Duels | None
    gain: Estimate | None
    verdict: Conclusion | None
    fragile: bool | None
    bounds: Bounds | None
    tasks_needed: TasksNeeded | None
    score: Score
    judge: Steadiness
    jury: Jury | None
    drift: Drift | None
    rescoring: ScoreHabits | None
    sittings: list[SittingResult]
    human: Human | None
    slices: list[Slice]
    length: Length | None
    other_scales: list[OtherScale]
    probes: Probes | None
    predictions: list[PredictionResult]
    usage: Usage
    warnings: list[Notice]
    detail: Detail
