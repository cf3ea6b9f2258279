"""The shape of a comparison's findings. Every field but `detail` is a key of the JSON."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from workbench.errors import Notice
from workbench.protocol import Item, Protocol
from workbench.stats.estimate import Conclusion, Estimate, Movement, Span
from workbench.stats.noise import Reshuffle
from workbench.studies.changes import Change
from workbench.studies.comparison.attempts import Attempt, Surroundings
from workbench.studies.comparison.harm import Harm
from workbench.studies.results import PredictionResult, State
from workbench.studies.scoring import ScoreHabits
from workbench.studies.shifts import Reading
from workbench.studies.tally import Draw, Tally, is_free_tie
from workbench.studies.watch.results import Latest, Watch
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

FEWEST_IN_A_SLICE = 5
"""A smaller category gets a row only if it shows something."""


@dataclass(frozen=True, slots=True)
class Tasks:
    """How many tasks the comparison covers."""

    paired: int
    """Tasks that both campaigns have."""
    unpaired: int
    """Tasks that only one campaign has."""
    judged: int
    """Tasks that have a result, including identical pairs, which tie without a call."""
    missing: int
    """Tasks that should have a result and have none. They never count as ties."""
    unseen: int
    """The missing tasks that could not be judged: both sides failed, or all that differs is hidden from the judge."""


@dataclass(frozen=True, slots=True)
class Duels:
    """The judged tasks, counted from the candidate's side."""

    wins: int
    """Tasks with a gain above zero."""
    ties: int
    """Tasks with a gain of zero."""
    losses: int
    """Tasks with a gain below zero."""
    win_rate: float
    """The candidate's share of the verdicts, from 0 to 1, where a tie counts as half."""
    disputed: int
    """Tasks on which each side won at least a third of the verdicts by a clear margin or more."""
    margins: dict[str, int]
    """Tasks by the margin nearest to their gain, under the names of `MARGIN_KEYS`."""


@dataclass(frozen=True, slots=True)
class Bounds:
    """How far the missing tasks could move the gain."""

    worst: Estimate
    """The gain if the candidate lost every missing task decisively."""
    best: Estimate
    """The gain if the candidate won every missing task decisively."""


@dataclass(frozen=True, slots=True)
class TasksNeeded:
    """How many tasks should settle an inconclusive result."""

    total: int
    """The tasks needed in all."""
    more: int
    """The tasks needed beyond those already judged."""
    gain: float
    """The distance to the nearest conclusion, which that many tasks would detect 80% of the time."""


@dataclass(frozen=True, slots=True)
class Calibrated:
    """The candidate's score on the baseline's scale: the anchor plus the gain."""

    mean: float
    """The score, in points. It is an index, so it may lie outside the range."""
    low: float
    """The lower end of its confidence interval, of 95% or more at a later look."""
    high: float
    """The upper end of its confidence interval."""


def score_after(start: float, change: Estimate) -> Calibrated:
    """Adds a change, with its interval, to a score that is taken as exact."""
    return Calibrated(start + change.mean, start + change.low, start + change.high)


@dataclass(frozen=True, slots=True)
class Score:
    """The campaigns' raw averages, and the score that the duels give the candidate."""

    baseline: float | None
    """The baseline's average of its own scores, if it has any."""
    candidate: float | None
    """The candidate's average of its own scores. It cannot be compared with the baseline's."""
    anchor: float | None
    """The score that the gain is added to: the baseline's average, unless another was sealed."""
    calibrated: Calibrated | None
    """The anchor plus the gain. None without either of them. A bridge keeps the score of the comparison before it."""


@dataclass(frozen=True, slots=True)
class Steadiness:
    """How well a judge agrees with itself. A figure is None where it could not be measured."""

    order_agreement: float | None
    """How often it names the same winner when the seats are swapped, from 0 to 1."""
    order_alpha: float | None
    """Krippendorff's alpha between the two orders: 1 is perfect agreement, and 0 is chance."""
    repeat_agreement: float | None
    """How often it names the same winner when it is asked the same question again, from 0 to 1."""
    repeat_alpha: float | None
    """Krippendorff's alpha between repeats of one question."""
    seat_bias: Estimate | None
    """Its position bias: the points by which it favours seat A."""
    same_seat: float | None
    """The share of tasks in which one seat won both orders; with one order, by how much one seat won more often."""
    picks_seat: bool
    """Whether it mostly picks a seat, whatever work sits there. No gate passes on such a judge."""
    lopsided: bool = False
    """Whether one campaign won 90% or more of its verdicts. Alpha then says nothing of it: use the two agreements."""


@dataclass(frozen=True, slots=True)
class PeopleAgreement:
    """How well one judge of a jury agrees with the reviewers' blind votes."""

    agreement: float
    """How often its verdict names the same winner as the reviewers' majority, from 0 to 1."""
    low: float
    """The lower end of that share's 95% confidence interval."""
    high: float
    """The upper end of that interval."""
    kappa: float | None
    """Cohen's kappa between the judge and the reviewers' majority."""
    n: int
    """The labelled duels on which it gave a verdict."""
    could_be_best: bool
    """Whether no other judge clearly agrees with people more often."""


@dataclass(frozen=True, slots=True)
class Juror:
    """What one judge of a jury would have found alone."""

    label: str
    """The judge's label."""
    gain: Estimate | None
    """The gain from its verdicts alone."""
    verdict: Conclusion | None
    """The conclusion from that gain."""
    judge: Steadiness
    """Its agreement with itself."""
    human: PeopleAgreement | None = None
    """Its agreement with people. None until a duel that it judged has a blind vote."""
    cost_per_1000: float | None = None
    """US dollars for 1,000 duels in the sealed orders and draws, going by its calls here. None where unknown."""


@dataclass(frozen=True, slots=True)
class Jury:
    """The judges of a jury, and their agreement with each other."""

    judges: list[Juror]
    """Each judge's own result."""
    agreement: float | None
    """How often two judges name the same winner on one question in one order, from 0 to 1."""
    alpha: float | None
    """Krippendorff's alpha between the judges."""
    choice: str | None = None
    """The cheapest judge that could be the best at agreeing with people. None where a price that matters is unknown."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Drift:
    """The change in the average score, split into the system's part and the judge's."""

    evidence: Literal["duels", "rescored", "rescore"]
    """What the split rests on: the duels alone, a file of later scores, or scores from today's judge."""
    before: float | None
    """The baseline's sealed average over the tasks that the parts cover."""
    observed: Estimate | None
    """The change in the raw average, in score points."""
    system: Estimate
    """The system's part. It is in duel points where `evidence` is `duels`, and otherwise in score points."""
    judge: Estimate | Span | None
    """The judge's part, in score points; below zero is stricter. Duels alone give only a range."""
    noise_band: float | None = None
    """How far repeat noise alone could move the judge's part. Known only where today's judge scored work twice."""
    system_status: Movement
    """Whether the system moved, held stable, or the evidence leaves that open."""
    judge_status: Movement | None
    """Whether the judge moved, held stable, or the evidence leaves that open."""
    conflict: bool | None
    """Whether today's scores and the duels disagree about the system. None unless there are both."""
    assumption: str | None
    """What the judge's part assumes, if anything."""
    summary: str
    """The split in words."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SittingResult:
    """One occasion on which the judge was asked the sealed questions. The first is the finding."""

    number: int
    """Its place in the order of sittings, from 1."""
    opened: str
    """When it began, in ISO 8601 and UTC."""
    finished: bool
    """Whether every question has an answer."""
    reset: bool = False
    """Whether it reset the watch. Later shifts are then measured from it, and not from the first sitting."""
    gain: Estimate | None
    """The gain in this sitting, in duel points."""
    shift: Estimate | None
    """The change in the gain since the first sitting."""
    noise_band: float | None
    """How far repeat noise alone could move the gain. In the first sitting, that for a second one like it."""
    reshuffle: Reshuffle | None
    """How far single tasks' gains moved since the first sitting, beyond the shift and beyond noise."""
    score_shift: Estimate | None
    """The change in the judge's scores since the first sitting. Only with re-scoring or a watch."""
    score_noise_band: float | None
    """How far repeat noise alone could move the average score."""
    score_reshuffle: Reshuffle | None
    """How far single scores moved since the first sitting, beyond the shift and beyond noise."""
    score_alpha: float | None = None
    """Krippendorff's alpha between repeated scores. Only where there are several sittings."""
    repeat_alpha: float | None
    """Krippendorff's alpha between repeats of one question. A watch pairs each answer with the last one before."""
    order_alpha: float | None
    """Krippendorff's alpha between the two orders."""
    repeat_agreement: float | None = None
    """How often the judge named the same winner when it was asked the same question again, from 0 to 1."""
    order_agreement: float | None = None
    """How often it named the same winner when the seats were swapped, from 0 to 1."""
    lopsided: bool = False
    """Whether one campaign won 90% or more of the verdicts, so that the alphas say nothing of the judge."""
    models: list[str]
    """The models that the replies named."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Human:
    """What the reviewers' blind votes say of the judge and of the gain."""

    agreement: float | None
    """How often a verdict of the judge names the same winner as the reviewers' majority, from 0 to 1."""
    kappa: float | None
    """Cohen's kappa between the judge and the reviewers' majority."""
    reviewer_kappa: float | None
    """Cohen's kappa between two reviewers, averaged over all pairs."""
    corrected_gain: Estimate | None
    """The gain that people would have found on all the tasks."""
    basis: str
    """What the corrected gain rests on, or what it still needs."""
    labelled: int
    """The duels that have a blind vote."""
    both_bad: int
    """The duels in which a reviewer found both sides bad."""
    reviewers: list[str]
    """The names of those who voted."""
    confusion: dict[str, dict[str, int]]
    """The judge's verdicts, counted by the winner that they name, then by the reviewers' winner."""


@dataclass(frozen=True, slots=True)
class Slice:
    """The result within one category of tasks."""

    category: str
    """The category's name."""
    tasks: int
    """How many of its tasks were judged."""
    gain: Estimate
    """The gain in this category. Its interval is widened for the number of slices."""
    verdict: Conclusion
    """The conclusion from that gain."""
    harm: Harm
    """The decisive losses and wins in this category."""

    def shows_nothing(self, fewest: int) -> bool:
        """Tells whether it has fewer tasks than this, and neither a verdict nor an excess of decisive losses."""
        return self.tasks < fewest and self.verdict == "inconclusive" and not self.harm.excess


@dataclass(frozen=True, slots=True)
class CriterionResult:
    """The result on one criterion."""

    name: str
    """The criterion's name."""
    gain: Estimate | None
    """The gain on it. Its interval is widened for the number of criteria. None until a task has a margin on it."""
    verdict: Conclusion | None
    """The conclusion from that gain."""
    missing: int
    """The tasks that have no result on it: those that are missing altogether, and those whose replies left it out."""


class CriterionDetail(NamedTuple):
    """What the gate and the pages need of one criterion."""

    gains: dict[str, float]
    """By item, for the tasks that have a result on it."""
    worst: Estimate | None
    """Its gain with an interval that is not widened, if the candidate lost each of its missing tasks decisively."""
    variance: float | None
    """The variance of its gains, or of their clusters' means. None for fewer than two."""
    omitted: int = 0
    """The replies that gave an overall verdict, but no readable margin on this criterion."""


@dataclass(frozen=True, slots=True)
class Length:
    """A check of whether the gain goes with longer answers."""

    ratio: float
    """The candidate's typical length over the baseline's."""
    equal_length_gain: Estimate | None
    """The gain that a fitted line gives where both sides are equally long."""
    slope: Estimate | None
    """The change in the gain for each unit of the natural log of the length ratio."""
    reason: str | None
    """Why no line was fitted, if none was."""


@dataclass(frozen=True, slots=True)
class OtherScale:
    """The result if the margins had been worth other points."""

    scale: tuple[float, float, float, float]
    """The points for a tie and for a slight, clear and decisive win."""
    gain: Estimate
    """The gain in those points."""
    verdict: Conclusion
    """The conclusion from that gain."""


@dataclass(frozen=True, slots=True)
class ProbeSummary:
    """The results of one probe, which is a command that is run on each project."""

    name: str
    """The probe's name."""
    baseline_pass_rate: float | None
    """The share of the baseline's projects that passed, of those where it could run."""
    candidate_pass_rate: float | None
    """The share of the candidate's projects that passed, of those where it could run."""
    could_not_run: int
    """How many times it could not run, on either side."""
    newly_broken: list[str]
    """The tasks that the baseline passed and the candidate failed."""
    newly_fixed: list[str]
    """The tasks that the baseline failed and the candidate passed."""


@dataclass(frozen=True, slots=True)
class HighScoreFailure:
    """A project that has a high score and yet fails a probe."""

    item: str
    """The key of its task."""
    side: str
    """`baseline` or `candidate`."""
    score: float
    """Its score, which lies in the top fifth of the range."""
    probes: list[str]
    """The probes that it fails."""


@dataclass(frozen=True, slots=True)
class Probes:
    """What running the projects showed, beside what the judge said of them."""

    probes: list[ProbeSummary]
    """The results of each probe."""
    high_scores_failing: list[HighScoreFailure]
    """The projects that score high and fail a probe."""
    preferred_failing: list[str]
    """Duels that the judge gave to the side that fails more probes."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Bridge:
    """How far a new judge or rubric agrees with the old one, on the same duels."""

    from_: str
    """The name of the comparison whose questions were asked again. Its JSON key is `from`."""
    agreement: float | None
    """The share of the tasks in which both name the same winner, or both a tie. None until both have judged one."""
    shift: Estimate | None
    """The new gain less the old, task by task, in duel points."""
    status: Movement | None
    """Whether the gain moved, held stable, or the evidence leaves that open."""
    tasks: int
    """The tasks that have a result from both."""
    differing: list["DifferingDuel"]
    """The tasks with another winner, the largest change first."""
    summary: str
    """The agreement and the shift in words."""


@dataclass(frozen=True, slots=True)
class DifferingDuel:
    """A task in which the two ends of a bridge name different winners."""

    item: str
    """The key of its task."""
    before: float
    """Its gain under the old judge and rubric."""
    after: float
    """Its gain under the new."""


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
    """What charts, pages and reports need beyond the JSON. It may change from release to release."""

    protocol: Protocol
    created: str
    items: list[Item]
    """All the items that were sealed, whether or not a duel was held."""
    duels: list[Duel]
    """The first sitting's duels, in the order of asking. Tasks beyond an early stop are not among them."""
    gains: list[dict[str, Reading]]
    """For each sitting, the gains by item."""
    criteria: dict[str, CriterionDetail]
    """By name, in the sealed order."""
    harm_range: tuple[float, float]
    """The interval for the share of decisive losses, from every missing task won to every one lost."""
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
    surroundings: Surroundings = field(default_factory=Surroundings)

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
    """The findings of comparing a candidate campaign with a baseline."""

    name: str
    """The comparison's name in the workspace."""
    seal: str
    """The digest of its protocol, which fixed the settings."""
    baseline: str
    """The name of the older campaign."""
    candidate: str
    """The name of the newer campaign."""
    state: State
    """How far the first sitting has got."""
    look: int
    """Which time this is that the gain is tested, from 1. Its intervals are at 95%, then 99%, 99.67% and so on."""
    preregistered: bool
    """Whether the settings were sealed before any verdict existed."""
    simulated: bool
    """Whether the verdicts are simulated, and so say nothing of a real system."""
    summary: str
    """The answer in one sentence."""
    range: tuple[float, float]
    """The lowest and the highest score."""
    scale: tuple[float, float, float, float]
    """The points for a tie and for a slight, clear and decisive win."""
    tasks: Tasks
    """How many tasks were paired, judged and missing."""
    duels: Duels | None
    """The wins, ties and losses. None until a task is judged."""
    gain: Estimate | None
    """The points by which the candidate is better, on average over the tasks. None until a task is judged."""
    verdict: Conclusion | None
    """The conclusion from the gain's confidence interval."""
    criteria: list[CriterionResult]
    """The result on each criterion, in the sealed order. The overall verdict is the judge's own, and not their sum."""
    harm: Harm | None
    """The decisive losses and wins. None until a task is judged."""
    fragile: bool | None
    """Whether the missing tasks could change the verdict."""
    bounds: Bounds | None
    """How far the missing tasks could move the gain. None where none are missing."""
    tasks_needed: TasksNeeded | None
    """How many tasks should settle the sealed rule of the gate or, without one, an inconclusive verdict."""
    score: Score
    """The raw averages, and the candidate's calibrated score."""
    judge: Steadiness
    """The judge's agreement with itself, and its position bias."""
    jury: Jury | None
    """Each judge's own result, where there are several."""
    drift: Drift | None
    """How much of the change in the average is the system's, and how much the judge's."""
    rescoring: ScoreHabits | None
    """How today's judge uses the range, where it scored both campaigns again."""
    sittings: list[SittingResult]
    """Each occasion on which the judge was asked, oldest first."""
    watch: Watch | None
    """What its watch has found, if it has one."""
    latest: Latest | None
    """Whether the judge has moved since the first sitting. None until there is a later one."""
    judge_now: Steadiness | None
    """The judge's agreement with itself in the latest sittings. `judge` is that of the first, which is the finding."""
    bridge: Bridge | None
    """How far its judge and rubric agree with those of the comparison that it bridges, if it is a bridge."""
    human: Human | None
    """What the reviewers' votes say. None until somebody has voted."""
    slices: list[Slice]
    """The result in each category, where there are two or more."""
    length: Length | None
    """Whether the gain goes with longer answers."""
    other_scales: list[OtherScale]
    """The result under other points for the margins."""
    probes: Probes | None
    """The results of the probes, where any were run."""
    predictions: list[PredictionResult]
    """Whether each prediction that was sealed held."""
    attempts: list[Attempt] = field(default_factory=list)
    """The workspace's other comparisons of these two campaigns that have verdicts, in the order in which they began."""
    changes: list[Change] = field(default_factory=list)
    """For an amendment, how it differs from the comparison that it amends."""
    usage: Usage
    """The calls, tokens and cost of all the sittings."""
    warnings: list[Notice]
    """What to know before relying on the result."""
    detail: Detail
    """What charts, pages and reports need. It is no part of the JSON."""

    @property
    def any_excess(self) -> bool:
        """Whether there is an excess of decisive losses, overall or within a slice."""
        return bool(self.harm and self.harm.excess) or any(part.harm.excess for part in self.slices)
