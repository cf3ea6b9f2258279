"""A comparison's later sittings: how far each has moved, what its watch finds, and how the judge is now."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.errors import Notice
from workbench.messages import command
from workbench.phrases import Figures, day
from workbench.protocol import Protocol, Sealed
from workbench.stats.agreement import alpha, winner_agreement
from workbench.studies.comparison.agreement import judge_steadiness, self_agreement
from workbench.studies.comparison.results import Comparison, SittingResult, Steadiness
from workbench.studies.comparison.sitting import SittingTally
from workbench.studies.shifts import NEGLIGIBLE_SHARE, Reading, Step, score_readings, shift_warnings, steps_of
from workbench.studies.watch.analysis import analyse_watch
from workbench.studies.watch.answers import Repeats, repeats_of
from workbench.studies.watch.latest import latest_of_sitting, latest_of_watch
from workbench.studies.watch.results import Latest, Watch
from workbench.studies.watch.sittings import RECENT, Held, is_watched, since_reset
from workbench.studies.watch.wording import warnings_elsewhere
from workbench.trial import SIDES, Log, Outcome

_FEWEST_DUELS = 10
"""Fewer say too little of a judge to describe it anew."""


class OverTime(NamedTuple):
    """The parts of the findings that the later sittings supply."""

    sittings: list[SittingResult]
    watch: Watch | None
    latest: Latest | None
    judge_now: Steadiness | None
    notices: list[Notice]


def over_time(sealed: Sealed, log: Log, every: Sequence[SittingTally], first_judge: Steadiness) -> OverTime:
    """Sets each sitting against the first, or the latest reset. A watch's test replaces those of single sittings."""
    protocol, sittings = sealed.protocol, [sitting for sitting, _ in log.sittings]
    held = [Held(*own, not tallied.unanswered) for own, tallied in zip(log.sittings, every, strict=True)]
    duels = steps_of(sittings, [tallied.readings for tallied in every], protocol.max_points)
    scores = steps_of(sittings, [_both_sides(sealed, one.outcomes) for one in held], protocol.width / 4)
    repeats = repeats_of(protocol, held if len(held) > 1 else ())
    judges = [first_judge, *(_steadiness(protocol, [every[i]], [repeats[i]]) for i in range(1, len(held)))]
    score_alphas = [alpha(own.scores) for own in repeats] or [None]
    results = [
        _result(protocol, *parts) for parts in zip(held, every, duels, scores, judges, score_alphas, strict=True)
    ]
    watch = analyse_watch(sealed, held) if is_watched(sittings) else None
    recent = _recent(held, every, watch)
    now = _steadiness(protocol, [every[i] for i in recent], [repeats[i] for i in recent]) if recent else None
    decline = _decline(first_judge, now, day(sittings[recent[-1]].opened)) if now else None
    if watch:
        return OverTime(results, watch, latest_of_watch(watch), now, warnings_elsewhere(watch))
    notices = [*_warnings(sealed, results, duels, scores), *([Notice("judge_unsteady", decline)] if decline else ())]
    last = next((one for one in reversed(results[1:]) if one.finished), None)
    latest = latest_of_sitting(protocol, last.opened, last.score_shift, last.shift, decline) if last else None
    return OverTime(results, None, latest, now, notices)


def present_judge(found: Comparison) -> Steadiness:
    """Returns the latest that is known of the judge's agreement with itself."""
    return found.judge_now or found.judge


def dating(found: Comparison) -> str:
    """Says when `present_judge` was measured, and how the judge was in the sitting that the finding rests on."""
    first = day(found.sittings[0].opened)
    if found.latest is None:
        return ""
    if found.judge_now is None:
        return f"That is as of {first}."
    then = "mostly picked by position" if found.judge.picks_seat else None
    if then is None and (measured := self_agreement(found.judge)):
        then = f"{'named' if measured.raw else 'had'} {measured}"
    rests = f"The comparison was judged on {first}" + (f", when it {then}." if then else ".")
    return f"That is as of {day(found.latest.opened)}. {rests}"


def _both_sides(sealed: Sealed, outcomes: Sequence[Outcome]) -> dict[str, Reading]:
    """Returns a sitting's scores of both campaigns in one mapping."""
    return {f"{side} {key}": value for side in SIDES for key, value in score_readings(sealed, outcomes, side).items()}


def _steadiness(protocol: Protocol, tallies: Sequence[SittingTally], repeats: Sequence[Repeats]) -> Steadiness:
    """Measures the judge over some later sittings, in which a repeat may be that of an earlier sitting's question."""
    judge = judge_steadiness(protocol, [duel for tallied in tallies for duel in tallied.duels])[0]
    units = [unit for own in repeats for unit in own.duels]
    return replace(judge, repeat_alpha=alpha(units), repeat_agreement=winner_agreement(units))


def _result(
    protocol: Protocol,
    held: Held,
    tallied: SittingTally,
    duels: Step,
    scores: Step,
    judge: Steadiness,
    score_alpha: float | None,
) -> SittingResult:
    return SittingResult(
        number=held.sitting.number,
        opened=held.sitting.opened,
        finished=held.finished,
        reset=held.sitting.is_reset,
        gain=tallied.gain,
        shift=duels.estimate,
        noise_band=None if protocol.by_people else duels.band,
        reshuffle=duels.reshuffle,
        score_shift=scores.estimate,
        score_noise_band=scores.band,
        score_reshuffle=scores.reshuffle,
        score_alpha=score_alpha,
        repeat_alpha=judge.repeat_alpha,
        order_alpha=judge.order_alpha,
        repeat_agreement=judge.repeat_agreement,
        order_agreement=judge.order_agreement,
        lopsided=judge.lopsided,
        models=held.models,
    )


def _recent(held: Sequence[Held], every: Sequence[SittingTally], watch: Watch | None) -> list[int]:
    """Picks the sittings that describe the judge as it is now, by their places.

    Those of a watch are its last seven, none from before a change. Otherwise they are as few as hold enough duels.
    """
    start = watch.since if watch and watch.since else 2
    later = [one.sitting.number - 1 for one in since_reset(held) if one.finished and one.sitting.number >= start]
    needed = max(1, min(_FEWEST_DUELS, len(every[0].judged)))
    for size in range(min(RECENT if watch else 1, len(later)) or 1, len(later) + 1):
        if sum(len(every[place].judged) for place in later[-size:]) >= needed:
            return later[-size:]
    return []


def _decline(first: Steadiness, now: Steadiness, when: str) -> str | None:
    """Describes a judge that was sound in the first sitting and is so no longer."""
    before, after = self_agreement(first), self_agreement(now)
    if now.picks_seat and not first.picks_seat:
        return f"On {when} the judge mostly picked by position, whatever the work. In the first run it did not."
    if before and after and after.low and not before.low:
        return f"On {when} the judge often disagreed with itself ({after}, against {before} in the first run)."
    return None


def _warnings(
    sealed: Sealed, results: Sequence[SittingResult], duels: Sequence[Step], scores: Sequence[Step]
) -> Iterator[Notice]:
    """Warns of single sittings, where there is no watch, and of what they cannot see."""
    protocol, figures = sealed.protocol, Figures(sealed.protocol.width)
    for result, duel, score in zip(results[1:], duels[1:], scores[1:], strict=True):
        yield from shift_warnings(result.number, "duel points", duel, protocol.negligible, figures)
        yield from shift_warnings(result.number, "score points", score, NEGLIGIBLE_SHARE * protocol.width, figures)
        if not result.finished:
            message = f"Run {result.number} is unfinished. Go on with " + command("run", sealed.name) + "."
            yield Notice("sitting_unfinished", message)
    if len(results) > 1 and not protocol.rescore:
        yield Notice(
            "strictness_unseen",
            "The later runs repeated only the duels, which cannot show a judge that has become stricter on both "
            "sides. To check for that, use " + command("watch", sealed.name, app="the watch on the Drift page") + ".",
        )
