"""Splits the change in the average score into the system's part and the judge's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import hypot
from typing import NamedTuple

from workbench.corrections import in_force
from workbench.messages import setting
from workbench.phrases import Figures, too_few
from workbench.protocol import Item, Protocol, Sealed
from workbench.stats.estimate import Estimate, Movement, Span, movement
from workbench.stats.interval import hull, interval, mean_of_known
from workbench.studies.comparison.results import Drift, ScorePair
from workbench.studies.comparison.sitting import SittingTally
from workbench.studies.shifts import NEGLIGIBLE_SHARE, Reading, band_of_mean
from workbench.trial import SIDES

Today = Mapping[str, Mapping[str, Reading]]
"""The scores from today's judge, by side and then by item."""

_DECISIVE_WORTH = 0.6
"""The most that a decisive margin is taken to be worth, as a share of the range."""
_COARSE_STEP = 0.1
"""Scores are coarse where their distinct values lie at least this share of the range apart."""
_COARSE_WORTH = 1.5
"""On coarse scores a duel point may be worth this many times the ratio of typical changes to typical gains."""
_SPREADS = (1 / 3, 3.0)
"""How much more or less widely the user's jury may spread its scores than today's judge."""
_NEARLY_ALL = 0.99
_IN_APP = "a file under Other evidence, when you seal or amend"


class Parts(NamedTuple):
    """One task's change in score points."""

    item: Item
    observed: float | None
    system: float


def rescored_pairs(sealed: Sealed, today: Today) -> list[ScorePair]:
    """Pairs each sealed score of the baseline with the score that the same work was given later."""
    pairs = []
    for key, item in sealed.items.items():
        reading = None if sealed.protocol.rescored else today["baseline"].get(key)
        later = reading.value if reading else item.rescored
        if item.baseline_score is not None and later is not None:
            pairs.append(ScorePair(key, item.baseline_score, later))
    return pairs


def score_parts(sealed: Sealed, today: Today) -> list[Parts]:
    """Returns the change in score of each task that has every score needed.

    A file of re-scores is preferred to today's judge, since it needs no assumption.
    """
    items = sealed.items.values()
    if sealed.protocol.rescored:
        return [
            Parts(item, item.candidate_score - item.baseline_score, item.candidate_score - item.rescored)
            for item in items
            if item.baseline_score is not None and item.candidate_score is not None and item.rescored is not None
        ]
    own_scores = any(item.candidate_score is not None for item in items)
    parts = []
    for item in items:
        old, new = today["baseline"].get(item.key), today["candidate"].get(item.key)
        if old and new:
            score = item.candidate_score if own_scores else new.value
            observed = None if score is None or item.baseline_score is None else score - item.baseline_score
            parts.append(Parts(item, observed, new.value - old.value))
    return [part for part in parts if part.observed is not None] or parts


def attribute_drift(
    sealed: Sealed, tallied: SittingTally, today: Today, picks_seat: bool, dated: str | None
) -> Drift | None:
    """Splits the change in the average, from re-scores where there are any and otherwise from the duels.

    `dated` is the day of the first sitting where there are later ones, which may tell another story of the judge.
    """
    protocol = sealed.protocol
    drift: Drift | None = None
    duel_status = movement(tallied.gain, protocol.negligible) if tallied.gain else None
    if picks_seat and duel_status == "stable":
        duel_status = "open"
    if parts := score_parts(sealed, today):
        drift = _from_scores(sealed, parts, tallied, today, duel_status, picks_seat)
    elif tallied.gain and duel_status:
        drift = _from_duels(protocol, tallied, tallied.gain, duel_status, picks_seat)
    if drift is None:
        return None
    summary = _summary(drift, tallied, Figures(protocol.width), dated, picks_seat)
    return replace(drift, summary=summary + _coverage(sealed, tallied, parts))


def _coverage(sealed: Sealed, tallied: SittingTally, parts: Sequence[Parts]) -> str:
    """Says how many tasks the split covers, unless nearly all: those left out may be the very ones that moved."""
    covered = len(parts) or sum(None not in (item.baseline_score, item.candidate_score) for item, _ in tallied.judged)
    total = len(sealed.items)
    return f" That is over {covered:,} of the {total:,} tasks." if covered < _NEARLY_ALL * total else ""


def _beyond_duels(
    protocol: Protocol, changes: Sequence[tuple[Item, float]], scores: Sequence[float], tallied: SittingTally
) -> tuple[Span, float]:
    """Bounds the part of a change in scores that the duels cannot explain, whatever a duel point is worth.

    Also returns the most that one is taken to be worth. On coarse scores a slight margin can flip a whole grade.
    """
    readings = [tallied.readings[item.key] for item, _ in changes]
    observed, gains = [change for _, change in changes], [reading.value for reading in readings]
    worth = _usual_worth(protocol)
    if any(gains) and _is_coarse(scores, protocol.width) and in_force("coarse_scores"):
        worth = max(worth, _COARSE_WORTH * hypot(*observed) / hypot(*gains))
    return hull(observed, gains, (0.0, worth), protocol.width / 4, [reading.cluster for reading in readings]), worth


def _usual_worth(protocol: Protocol) -> float:
    return _DECISIVE_WORTH * protocol.width / protocol.max_points


def _is_coarse(scores: Sequence[float], width: float) -> bool:
    shares = sorted({round(score / width, 9) for score in scores})  # 0.1 + 0.2 is the same score as 0.3
    return all(high - low > _COARSE_STEP - 1e-6 for low, high in pairwise(shares))


def _from_duels(
    protocol: Protocol, tallied: SittingTally, gain: Estimate, status: Movement, picks_seat: bool
) -> Drift | None:
    changes = [
        (item, item.candidate_score - item.baseline_score)
        for item, _ in tallied.judged
        if item.baseline_score is not None and item.candidate_score is not None
    ]
    if not changes:
        return None
    scores = [getattr(item, f"{side}_score") for item, _ in changes for side in SIDES]
    judge, worth = _beyond_duels(protocol, changes, scores, tallied)
    coarse = ""
    if worth > _usual_worth(protocol):
        coarse = (
            "That is more than usual because the scores are coarse, so a drift in the direction of a one-sided result "
            "cannot be told from the system's change. "
        )
    return Drift(
        evidence="duels",
        before=mean_of_known(item.baseline_score for item, _ in changes),
        observed=interval([c for _, c in changes], protocol.width / 4, clusters=[item.cluster for item, _ in changes]),
        system=gain,
        judge=judge,
        system_status=status,
        # Duels that a seat decided explain nothing, which would leave the whole change to be blamed on the judge.
        judge_status="open" if picks_seat else movement(judge, NEGLIGIBLE_SHARE * protocol.width),
        conflict=None,
        assumption=(
            f"The judge's part is a range, because nothing was scored twice. It assumes that a gain of 1 point in the "
            f"duels moves the judge's scores by between 0 and {worth:.3g} points. "
            f"{coarse}The baseline scored again by the candidate's jury ("
            + setting("rescored", app=_IN_APP)
            + ") needs no assumption."
        ),
        summary="",
    )


def _from_scores(
    sealed: Sealed,
    parts: Sequence[Parts],
    tallied: SittingTally,
    today: Today,
    duel_status: Movement | None,
    picks_seat: bool,
) -> Drift:
    protocol = sealed.protocol
    pad, negligible = protocol.width / 4, NEGLIGIBLE_SHARE * protocol.width
    clusters, systems = [part.item.cluster for part in parts], [part.system for part in parts]
    system = interval(systems, pad, clusters=clusters)
    observed = judge = None
    assumption: str | None = None
    if changes := [part.observed for part in parts if part.observed is not None]:
        observed = interval(changes, pad, clusters=clusters)
        judge = interval([y - x for y, x in zip(changes, systems, strict=True)], pad, clusters=clusters)
        other_jury = not protocol.same_scorer and any(part.item.candidate_score is not None for part in parts)
        if other_jury and not protocol.rescored:
            span = hull(changes, systems, _SPREADS, pad, clusters)
            judge = replace(judge, low=span.low, high=span.high)
            assumption = (
                "The judge's interval is widened, because the jury that scored the candidate is taken to spread its "
                "scores between a third and three times as widely as today's judge. "
                + setting("rescored", app=f"The baseline scored again ({_IN_APP})")
                + " needs no assumption."
            )
    duelled = [(part.item, part.system) for part in parts if part.item.key in tallied.readings]
    unexplained = None
    if duelled and not picks_seat:
        unexplained, _ = _beyond_duels(protocol, duelled, _later_scores(protocol, parts, today), tallied)
    return Drift(
        evidence="rescored" if protocol.rescored else "rescore",
        before=mean_of_known(part.item.baseline_score for part in parts),
        observed=observed,
        system=system,
        judge=judge,
        noise_band=_rescoring_band(parts, today) if judge and not protocol.rescored else None,
        system_status=duel_status or movement(system, negligible),
        judge_status=movement(judge, negligible) if judge else None,
        conflict=movement(unexplained, negligible) == "moved" if unexplained else None,
        assumption=assumption,
        summary="",
    )


def _later_scores(protocol: Protocol, parts: Sequence[Parts], today: Today) -> list[float]:
    """Lists the scores behind the system's part. Today's are single draws, whose means would hide a coarse scale."""
    if protocol.rescored:
        return [one for item, _, _ in parts for one in (item.candidate_score, item.rescored) if one is not None]
    return [draw for part in parts for side in SIDES for draw in today[side][part.item.key].draws]


def _rescoring_band(parts: Sequence[Parts], today: Today) -> float | None:
    """Returns how far noise could move the judge's part, taking each earlier score as one draw of today's judge."""
    pairs = [
        ([score], today[side][part.item.key].draws)
        for part in parts
        for side in SIDES
        if (score := getattr(part.item, f"{side}_score")) is not None
    ]
    return band_of_mean(pairs, len(parts))


def _summary(drift: Drift, tallied: SittingTally, figures: Figures, dated: str | None, picks_seat: bool) -> str:
    system = _system_sentence(drift, tallied, figures, picks_seat)
    if drift.observed is None or drift.judge is None:
        return f"The baseline has no earlier scores, so the judge's part is unknown. {system}"
    change = drift.observed.mean
    if round(change, figures.decimals) == 0:
        average = "The average score did not move."
    else:
        average = f"The average score {'rose' if change > 0 else 'fell'} {figures.plain(abs(change))} points."
    conflict = " Today's scores and the duels disagree about the system." if drift.conflict else ""
    return f"{average} {_judge_sentence(drift.judge, drift.judge_status, figures, dated)} {system}{conflict}"


def _judge_sentence(judge: Estimate | Span, status: Movement | None, figures: Figures, dated: str | None) -> str:
    if status == "stable":
        return f"The judge had not moved by {dated}." if dated else "The judge held steady."
    if status != "moved":
        return f"There is too little evidence to say whether the judge changed ({figures.span(judge)} points)."
    if judge.mean is None:
        who = "The duels do not explain that, which points to the judge that gave these scores: it"
        amount = f"at least {figures.plain(min(abs(judge.low), abs(judge.high)))}"
    else:
        who, amount = "The judge", figures.plain(abs(judge.mean))
    way, when = "higher" if judge.low > 0 else "lower", f" (as of {dated})" if dated else ""
    return f"{who} now scores the same work {amount} points {way}{when}."


def _system_sentence(drift: Drift, tallied: SittingTally, figures: Figures, picks_seat: bool) -> str:
    """Sizes the system's change by the duels wherever there are any, so that every headline gives the same number."""
    if drift.system_status == "stable":
        return "The system held steady on average."
    change = tallied.gain or drift.system
    evidence = "duels" if tallied.gain else "scores"
    if drift.system_status == "moved":
        way = "better" if change.mean > 0 else "worse"
        return f"The {evidence} show that the new release is {way} by {figures.plain(abs(change.mean))} points."
    if picks_seat:
        return "The duels say nothing of the system, because the judge mostly picks by position."
    side = "the new release" if change.mean > 0 else "the old release" if change.mean else "neither release"
    return f"The {evidence} favour {side}, but {too_few(len(tallied.judged) if tallied.gain else change.n)}."
