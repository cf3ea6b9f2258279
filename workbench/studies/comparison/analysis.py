"""Puts a comparison's findings together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot

from workbench.corrections import in_force
from workbench.errors import Notice
from workbench.phrases import day
from workbench.protocol import Item, Protocol, Sealed
from workbench.stats.estimate import Estimate
from workbench.stats.interval import mean, mean_of_known
from workbench.studies.comparison import sensitivity, wording
from workbench.studies.comparison.agreement import judge_steadiness
from workbench.studies.comparison.bridge import bridge_findings
from workbench.studies.comparison.choice import with_people, with_prices
from workbench.studies.comparison.criteria import criteria_findings
from workbench.studies.comparison.drift import Today, attribute_drift, rescored_pairs, score_parts
from workbench.studies.comparison.harm import decisive_side
from workbench.studies.comparison.over_time import over_time
from workbench.studies.comparison.people import people_findings
from workbench.studies.comparison.probes import probe_findings
from workbench.studies.comparison.results import (
    MARGIN_KEYS,
    Calibrated,
    Comparison,
    Detail,
    Duels,
    Probes,
    Score,
    Tasks,
    TasksNeeded,
    score_after,
)
from workbench.studies.comparison.review import votes_by_item
from workbench.studies.comparison.rule import tasks_to_detect, tasks_to_settle
from workbench.studies.comparison.sitting import SittingTally, tally_sitting, verdict_of
from workbench.studies.comparison.warnings import comparison_warnings
from workbench.studies.results import State, check_predictions, common_warnings, state_of
from workbench.studies.scoring import habit_warnings, score_habits
from workbench.studies.shifts import (
    Reading,
    score_readings,
)
from workbench.studies.tally import Scale, sign
from workbench.trial import SIDES, Label, Log


@dataclass(frozen=True)
class Analysis:
    """A comparison's findings without the part on people.

    It can be kept while people vote, since a vote changes nothing in it unless people are the judge.
    """

    found: Comparison
    tallied: SittingTally
    first_notices: Sequence[Notice]
    sitting_notices: Sequence[Notice]
    last_notices: Sequence[Notice]

    def with_labels(self, labels: Sequence[Label]) -> Comparison:
        """Completes the findings with the reviewers' votes, the summary and the warnings."""
        detail = replace(self.found.detail, votes=votes_by_item(labels))
        human, people_notices = people_findings(self.tallied, labels, detail.for_review)
        jury = self.found.jury
        if jury and human:
            jury = with_people(jury, self.tallied.duels, votes_by_item(labels, blind_only=True))
        found = replace(self.found, human=human, jury=jury, detail=detail)
        warnings = [
            *self.first_notices,
            *comparison_warnings(found),
            *self.sitting_notices,
            *people_notices,
            *self.last_notices,
        ]
        return replace(found, summary=wording.summary(found), warnings=warnings)


def analyse_comparison(sealed: Sealed, log: Log) -> Comparison:
    return analyse_verdicts(sealed, log).with_labels(log.labels)


def analyse_verdicts(sealed: Sealed, log: Log) -> Analysis:
    """Computes all that follows from the verdicts, which is the slow part of the findings."""
    protocol, outcomes = sealed.protocol, log.sittings[0][1]
    blind_votes = votes_by_item(log.labels, blind_only=True)
    every = [tally_sitting(sealed, sitting, own, blind_votes, log.forgotten) for sitting, own in log.sittings]
    tallied, gain = every[0], every[0].gain
    judge, jury = judge_steadiness(protocol, tallied.duels)
    today: dict[str, dict[str, Reading]] = {side: score_readings(sealed, outcomes, side) for side in SIDES}
    probes = probe_findings(sealed, tallied, today)
    later = over_time(sealed, log, every, judge)
    dated = day(log.sittings[0][0].opened) if len(every) > 1 else None
    habits = score_habits(outcomes, SIDES, protocol.width) if protocol.rescore else None
    state = _state(tallied, log)
    verdict = verdict_of(gain, protocol.negligible, judge.picks_seat) if gain else None
    ends = (tallied.bounds.worst, tallied.bounds.best) if tallied.bounds else ()
    fragile = any(verdict_of(end, protocol.negligible, judge.picks_seat) != verdict for end in ends)
    tasks, scored = _tasks(sealed, tallied, today)
    criteria, by_criterion = criteria_findings(tallied, outcomes, judge.picks_seat)
    found = Comparison(
        name=sealed.name,
        seal=sealed.seal,
        baseline=sealed.baseline_name or "",
        candidate=sealed.candidate_name,
        state=state,
        look=protocol.look or 1,
        preregistered=protocol.preregistered,
        simulated=protocol.simulated,
        summary="",
        range=protocol.range,
        scale=protocol.scale,
        tasks=tasks,
        duels=_duels(tallied),
        gain=gain,
        verdict=verdict,
        criteria=criteria,
        harm=tallied.harm,
        fragile=fragile if gain else None,
        bounds=tallied.bounds,
        tasks_needed=_needed(protocol, gain, tasks.judged)
        if gain and verdict == "inconclusive" and not judge.picks_seat
        else None,
        score=_score(protocol, scored, gain),
        judge=judge,
        jury=jury and with_prices(jury, protocol, log.duel_costs),
        drift=attribute_drift(sealed, tallied, today, judge.picks_seat, dated),
        rescoring=habits,
        sittings=later.sittings,
        watch=later.watch,
        latest=later.latest,
        judge_now=later.judge_now,
        bridge=bridge_findings(sealed, tallied),
        human=None,
        slices=sensitivity.slices(tallied, judge.picks_seat),
        length=sensitivity.length_check(tallied),
        other_scales=sensitivity.other_scales(tallied, judge.picks_seat),
        probes=probes,
        predictions=check_predictions(protocol.predictions, {"gain": gain}, state),
        usage=log.usage,
        warnings=[],
        detail=Detail(
            protocol=protocol,
            created=sealed.created,
            items=list(sealed.items.values()),
            duels=tallied.duels,
            gains=[own.readings for own in every],
            criteria=by_criterion,
            harm_range=tallied.harm_range,
            today=today,
            rescored=rescored_pairs(sealed, today),
            votes={},
            for_review=_for_review(tallied, probes),
            evidence=tallied.watch.evidence.path if tallied.watch else [],
        ),
    )
    if protocol.gate and in_force("tasks_for_the_rule"):
        found = replace(found, tasks_needed=tasks_to_settle(found, protocol.gate))
    last_notices = [*(habit_warnings(habits) if habits else ()), *sealed.notices]
    return Analysis(found, tallied, common_warnings(sealed, log, tallied.unanswered), later.notices, last_notices)


def _tasks(sealed: Sealed, tallied: SittingTally, today: Today) -> tuple[Tasks, list[Item]]:
    """Counts the tasks, and returns those that scores are averaged over: the judged ones, or else all pairs."""
    protocol = sealed.protocol
    judged = [item for item, _ in tallied.judged] if protocol.judges else [p.item for p in score_parts(sealed, today)]
    paired = [item for item in sealed.items.values() if item.candidate is not None]
    unreached = protocol.stop_early and tallied.unanswered
    covered = [duel.item for duel in tallied.duels] if protocol.judges and not unreached else sealed.items.values()
    unseen = sum(item.unseen is not None for item in covered)
    return Tasks(len(paired), sealed.unpaired, len(judged), len(covered) - len(judged), unseen), judged or paired


def _for_review(tallied: SittingTally, probes: Probes | None) -> list[str]:
    disputes = sorted((-result.conflict, item.key) for item, result in tallied.judged if result.disputed)
    return list(dict.fromkeys([*(key for _, key in disputes), *(probes.preferred_failing if probes else ())]))


def _state(tallied: SittingTally, log: Log) -> State:
    if tallied.stopped:
        return "stopped_early"
    return "partial" if tallied.unanswered and tallied.judged else state_of(tallied.unanswered, log)


def margin_of(gain: float, scale: Scale) -> int:
    """Returns the margin nearest to a task's gain, in steps. Any gain at all is at least slight.

    A gain half-way between clear and decisive is decisive, as it is in the count of decisive losses.
    """
    if in_force("decisive_margins") and (side := decisive_side(gain, scale)):
        return 3 * side
    return sign(gain) * min((1, 2, 3), key=lambda steps: abs(scale[steps] - abs(gain)))


def _duels(tallied: SittingTally) -> Duels | None:
    results = [result for _, result in tallied.judged]
    if not results:
        return None
    margins: Counter[int] = Counter()
    for gain, times in Counter(result.gain for result in results).items():
        margins[margin_of(gain, tallied.protocol.scale)] += times
    return Duels(
        wins=sum(margins[steps] for steps in (1, 2, 3)),
        ties=margins[0],
        losses=sum(margins[-steps] for steps in (1, 2, 3)),
        win_rate=mean([result.win_rate for result in results]),
        disputed=sum(result.disputed for result in results),
        margins={name: margins[steps] for steps, name in MARGIN_KEYS.items()},
    )


def _needed(protocol: Protocol, gain: Estimate, judged: int) -> TasksNeeded:
    """Estimates the tasks needed for the nearer conclusion: that the gain is real, or that it is negligible."""
    return tasks_to_detect(protocol, gain, judged, max(abs(gain.mean), protocol.negligible - abs(gain.mean)))


def _score(protocol: Protocol, items: Sequence[Item], gain: Estimate | None) -> Score:
    """Adds the gain to the anchor. In a chain the interval also carries the anchor's uncertainty."""
    baseline = mean_of_known(item.baseline_score for item in items)
    candidate = mean_of_known(item.candidate_score for item in items)
    chain = protocol.anchor
    if protocol.bridge:  # the new judge's gain is never added to a score in the old judge's units
        kept = Calibrated(chain.value, chain.value - chain.below, chain.value + chain.above) if chain else None
        return Score(baseline, candidate, chain.value if chain else None, kept)
    anchor = chain.value if chain else baseline
    if gain is None or anchor is None:
        return Score(baseline, candidate, anchor, None)
    score = score_after(anchor, gain)
    if chain and chain.parent:
        below, above = hypot(chain.below, gain.mean - gain.low), hypot(chain.above, gain.high - gain.mean)
        score = replace(score, low=score.mean - below, high=score.mean + above)
    return Score(baseline, candidate, anchor, score)
