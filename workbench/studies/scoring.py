"""The scoring study: blind absolute scores for one campaign, and their findings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.campaign import SubmissionLookup
from workbench.errors import Notice, count
from workbench.messages import setting
from workbench.phrases import Figures, coefficient, day, percent
from workbench.protocol import Sealed
from workbench.question import Question
from workbench.stats.agreement import LOW_ALPHA, Attractor, Retest, alpha, attractors, retest
from workbench.stats.estimate import Estimate
from workbench.stats.interval import cluster_means, interval, mean
from workbench.stats.noise import Reshuffle
from workbench.studies.questions import asked_items, draws, material_of, question
from workbench.studies.results import State, common_warnings, count_unanswered, state_of
from workbench.studies.shifts import NEGLIGIBLE_SHARE, Reading, score_readings, shift_warnings, steps_of
from workbench.studies.tally import valid_scores
from workbench.studies.watch.analysis import analyse_watch
from workbench.studies.watch.answers import repeats_of
from workbench.studies.watch.latest import latest_of_sitting, latest_of_watch
from workbench.studies.watch.results import Latest, Watch
from workbench.studies.watch.sittings import Held, is_watched
from workbench.studies.watch.wording import warnings_elsewhere
from workbench.trial import Log, Outcome, Sitting, Trial, Usage

SCORE = "score"


@dataclass(frozen=True, slots=True)
class ScoreHabits:
    """How steadily a judge scores, and how it uses the range."""

    retest: Retest | None
    """Its agreement with itself. None where nothing was scored twice."""
    attractors: list[Attractor]
    """The few values that take most of its scores, if there are such."""


@dataclass(frozen=True, slots=True)
class Scored:
    """One submission's score."""

    item: str
    """The submission's key in the study."""
    task_id: str
    """The id of its task."""
    score: float | None
    """Its score over all judges and draws. None unless every judge gave one."""
    draws: Sequence[float]
    """The score from each draw alone."""


@dataclass(frozen=True, slots=True)
class ScoreSitting:
    """One occasion on which the submissions were scored. The first is the finding."""

    number: int
    """Its place in the order of sittings, from 1."""
    opened: str
    """When it began, in ISO 8601 and UTC."""
    finished: bool
    """Whether every question has an answer."""
    score: Estimate | None
    """The average score in this sitting."""
    shift: Estimate | None
    """The change in the average since the first sitting."""
    noise_band: float | None
    """How far repeat noise alone could move the average."""
    reshuffle: Reshuffle | None
    """How far single scores moved since the first sitting, beyond the shift and beyond noise."""
    repeat_alpha: float | None
    """Krippendorff's alpha between repeated scores. A watch pairs each score with the last one before."""
    reset: bool = False
    """Whether it reset the watch. Later shifts are then measured from it, and not from the first sitting."""
    models: Sequence[str] = ()
    """The models that the replies named."""


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """The findings of scoring one campaign."""

    name: str
    """The scoring's name in the workspace."""
    seal: str
    """The digest of its protocol, which fixed the settings."""
    campaign: str
    """The name of the campaign that was scored."""
    state: State
    """How far the first sitting has got."""
    simulated: bool
    """Whether the scores are simulated, and so say nothing of a real system."""
    summary: str
    """The result in one sentence."""
    range: tuple[float, float]
    """The lowest and the highest score."""
    score: Estimate | None
    """The average score, which holds under this judge and rubric alone. None until there is a score."""
    judge: ScoreHabits
    """How steadily the judge scores, and how it uses the range."""
    scores: list[Scored]
    """Each submission's score."""
    sittings: list[ScoreSitting]
    """Each occasion of scoring, oldest first."""
    watch: Watch | None
    """What its watch has found, if it has one."""
    latest: Latest | None
    """Whether the judge has moved since the first sitting. None until there is a later one."""
    usage: Usage
    """The calls, tokens and cost of all the sittings."""
    warnings: list[Notice]
    """What to know before relying on the result."""


def plan(sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
    watch = sitting.watch
    for item in (sealed.items[key] for key in watch.scores) if watch else asked_items(sealed, sitting):
        for draw in watch.draws(scores=True) if watch else draws(sealed.protocol, item):
            for judge in sealed.protocol.judges:
                yield Trial(item.key, SCORE, None, judge.label, draw)


def pose(sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question:
    return question(sealed.protocol, "score", material_of(sealed, sealed.items[trial.item], lookup, ["candidate"]))


def score_habits(outcomes: Sequence[Outcome], arms: Sequence[str], width: float) -> ScoreHabits:
    """Measures a judge's agreement with itself and its favourite scores, over these arms."""
    units = [unit for arm in arms for by_judge in valid_scores(outcomes, arm).values() for unit in by_judge.values()]
    return ScoreHabits(retest(units, width), attractors([unit[0] for unit in units]))


def habit_warnings(habits: ScoreHabits) -> Iterator[Notice]:
    if habits.retest and (agreement := habits.retest.alpha) is not None and agreement < LOW_ALPHA:
        message = f"The judge's scores for the same work hardly agree (alpha {coefficient(agreement)}). Use more "
        yield Notice("low_self_agreement", message + setting("draws", app="draws") + ".")
    if habits.attractors:
        values = ", ".join(f"{attractor.value:g}" for attractor in habits.attractors)
        share = percent(sum(attractor.share for attractor in habits.attractors))
        yield Notice("attractors", f"The judge has favourite scores ({values}), which take {share} of all.")


def _average(readings: Sequence[Reading], width: float) -> Estimate | None:
    """Estimates the average score. The interval's padding lies a quarter of the range to each side of the mean."""
    if not readings:
        return None
    values = cluster_means([reading.value for reading in readings], [reading.cluster for reading in readings])
    centre = mean(values)
    spread = interval([value - centre for value in values], width / 4)
    return replace(spread, mean=centre, low=centre + spread.low, high=centre + spread.high)


def analyse(sealed: Sealed, log: Log) -> Scoring:
    first_sitting, first_outcomes = log.sittings[0]
    first = score_readings(sealed, first_outcomes, SCORE)
    unanswered = count_unanswered(plan(sealed, first_sitting), first_outcomes)
    habits = score_habits(first_outcomes, [SCORE], sealed.protocol.width)
    sittings, watch, latest, notices = _over_time(sealed, log)
    scores = [
        Scored(key, item.task_id, first[key].value if key in first else None, first[key].draws if key in first else [])
        for key, item in sorted(sealed.items.items())
    ]
    return Scoring(
        name=sealed.name,
        seal=sealed.seal,
        campaign=sealed.candidate_name,
        state=state_of(unanswered, log),
        simulated=sealed.protocol.simulated,
        summary=_summary(sealed, sittings[0].score, len(first)),
        range=sealed.protocol.range,
        score=sittings[0].score,
        judge=habits,
        scores=scores,
        sittings=sittings,
        watch=watch,
        latest=latest,
        usage=log.usage,
        warnings=[*common_warnings(sealed, log, unanswered), *habit_warnings(habits), *notices, *sealed.notices],
    )


class _OverTime(NamedTuple):
    sittings: list[ScoreSitting]
    watch: Watch | None
    latest: Latest | None
    notices: list[Notice]


def _over_time(sealed: Sealed, log: Log) -> _OverTime:
    """Sets each sitting against the first, or the latest reset. A watch's test replaces those of single sittings."""
    protocol, width, sittings = sealed.protocol, sealed.protocol.width, [sitting for sitting, _ in log.sittings]
    held = [Held(sitting, own, not count_unanswered(plan(sealed, sitting), own)) for sitting, own in log.sittings]
    readings = [score_readings(sealed, one.outcomes, SCORE) for one in held]
    steps = steps_of(sittings, readings, width / 4)
    results = [
        ScoreSitting(
            number=one.sitting.number,
            opened=one.sitting.opened,
            finished=one.finished,
            score=_average(list(own.values()), width),
            shift=step.estimate,
            noise_band=step.band if step.estimate else None,
            reshuffle=step.reshuffle,
            repeat_alpha=alpha(repeats.scores),
            reset=one.sitting.is_reset,
            models=one.models,
        )
        for one, own, step, repeats in zip(held, readings, steps, repeats_of(protocol, held), strict=True)
    ]
    if is_watched(sittings):
        watch = analyse_watch(sealed, held)
        return _OverTime(results, watch, latest_of_watch(watch), warnings_elsewhere(watch))
    notices: list[Notice] = []
    for sitting, step in zip(sittings, steps, strict=True):
        notices += shift_warnings(sitting.number, "score points", step, NEGLIGIBLE_SHARE * width, Figures(width))
    if (last := next((one for one in reversed(results[1:]) if one.finished), None)) is None:
        return _OverTime(results, None, None, notices)
    if decline := _decline(results[0], last):
        notices.append(Notice("judge_unsteady", decline))
    return _OverTime(results, None, latest_of_sitting(protocol, last.opened, last.shift, None, decline), notices)


def _decline(first: ScoreSitting, last: ScoreSitting) -> str | None:
    """Describes a judge whose scores agreed in the first sitting and do so no longer."""
    before, after = first.repeat_alpha, last.repeat_alpha
    if before is None or after is None or not after < LOW_ALPHA <= before:
        return None
    return (
        f"On {day(last.opened)} the judge's scores for the same work hardly agreed (alpha {coefficient(after)}, "
        f"against {coefficient(before)} in the first run)."
    )


def _summary(sealed: Sealed, score: Estimate | None, scored: int) -> str:
    if score is None:
        return f"{sealed.candidate_name} has no scores yet."
    figures, total = Figures(sealed.protocol.width), len(sealed.items)
    over = count(total, "submission") if scored == total else f"{scored:,} of {count(total, 'submission')}"
    return (
        f"{'Simulated: ' if sealed.protocol.simulated else ''}{sealed.candidate_name} averages "
        f"{figures.plain(score.mean)} (95% interval {figures.span(score, signed=False)}) over {over}, under this "
        "judge and rubric alone."
    )
