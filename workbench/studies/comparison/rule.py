"""Sets a comparison's figures against a gate's rule, and estimates the tasks that the rule needs."""

from bisect import bisect_left
from math import ceil, sqrt
from statistics import NormalDist
from typing import Literal

from workbench.corrections import in_force
from workbench.protocol import GateRule, Protocol
from workbench.stats.binomial import clopper_pearson, effective_size
from workbench.stats.estimate import Estimate
from workbench.stats.interval import ALPHA, POWER, alpha_of_look, tasks_needed
from workbench.studies.comparison.results import Comparison, CriterionResult, TasksNeeded

Decision = Literal["pass", "fail", "undecided"]

TYPICAL_SPREAD = 0.35
"""The standard deviation of gains, as a share of the largest point value, to assume until it is measured."""

_MOST_TASKS = 10**7


def tolerance_of(protocol: Protocol, rule: GateRule) -> float:
    return protocol.negligible if rule.tolerance is None else rule.tolerance


def threshold_of(protocol: Protocol, rule: GateRule) -> float:
    """Returns the gain that the whole confidence interval must lie above."""
    return 0.0 if rule.require == "better" else 0.0 - tolerance_of(protocol, rule)


def lowest_gain(found: Comparison, gain: Estimate) -> float:
    """Returns the lower end of the gain's interval with every missing task lost."""
    return min(gain.low, found.bounds.worst.low) if found.bounds else gain.low


def gain_decision(found: Comparison, gain: Estimate, threshold: float) -> Decision:
    """Passes only what would pass with every missing task lost, and fails only what would fail with every one won."""
    if lowest_gain(found, gain) > threshold:
        return "pass"
    return "fail" if max(gain.high, found.bounds.best.high if found.bounds else gain.high) < threshold else "undecided"


def criterion_decision(found: Comparison, criterion: CriterionResult, threshold: float) -> Decision:
    """Fails by the widened interval, since any criterion may fail the gate. Passes by the plain one, since all must."""
    worst = found.detail.criteria[criterion.name].worst
    if criterion.gain and criterion.gain.high < threshold:
        return "fail"
    return "pass" if criterion.gain and worst and worst.low > threshold else "undecided"


def harm_decision(found: Comparison, most: float) -> Decision:
    """Sets the share of decisive losses against its limit, allowing for missing tasks as `gain_decision` does."""
    low, high = found.detail.harm_range
    return "pass" if high <= most else "fail" if low > most else "undecided"


def _next_alpha(protocol: Protocol) -> float:
    """Returns the chance of error allowed once more tasks are added."""
    alpha = alpha_of_look((protocol.look or 1) + 1) if in_force("tasks_for_the_next_look") else ALPHA
    return alpha / (protocol.ranked_among or 1)


def tasks_to_detect(protocol: Protocol, gain: Estimate, judged: int, distance: float) -> TasksNeeded:
    """Estimates how many tasks would detect a gain of `distance` 80% of the time, at the next look."""
    spread = (TYPICAL_SPREAD * protocol.max_points) ** 2 if gain.se is None else gain.se**2 * gain.n
    units = tasks_needed(spread, distance, protocol.max_points, alpha=_next_alpha(protocol))
    total = max(ceil(units * judged / gain.n), judged + 1)
    return TasksNeeded(total, total - judged, distance)


def tasks_to_settle(found: Comparison, rule: GateRule) -> TasksNeeded | None:
    """Returns the most tasks that any undecided condition of the rule needs.

    None where the figures have decided the rule, and where more tasks would not decide it.
    """
    protocol, gain, judged = found.detail.protocol, found.gain, found.tasks.judged
    threshold, needs = threshold_of(protocol, rule), []
    if gain is None or found.judge.picks_seat or found.state == "stopped_early" or _has_failed(found, gain, rule):
        return None
    for estimate in _unsettled(found, gain, threshold, rule.strict):
        if (distance := abs(estimate.mean - threshold)) < protocol.max_points * 1e-3:
            return None
        needs.append(tasks_to_detect(protocol, estimate, judged, distance))
    most = rule.max_decisive_losses
    if most is not None and found.harm and found.harm.low <= most < found.harm.high:
        if (units := _tasks_for_share(found.harm.rate, most, _next_alpha(protocol))) is None:
            return None
        size = effective_size(duel.item.cluster for duel in found.detail.duels if duel.tally)
        total = max(ceil(units * judged / size), judged + 1)
        needs.append(TasksNeeded(total, total - judged, abs(gain.mean - threshold)))
    return max(needs, key=lambda need: need.total, default=None)


def _has_failed(found: Comparison, gain: Estimate, rule: GateRule) -> bool:
    threshold, most = threshold_of(found.detail.protocol, rule), rule.max_decisive_losses
    failed = [
        gain_decision(found, gain, threshold) == "fail",
        most is not None and harm_decision(found, most) == "fail",
    ]
    if rule.strict:
        failed += [criterion_decision(found, one, threshold) == "fail" for one in found.criteria]
        failed += [found.any_excess, *(part.gain.high < threshold for part in found.slices)]
    return any(failed)


def _unsettled(found: Comparison, gain: Estimate, threshold: float, strict: bool) -> list[Estimate]:
    """Lists the estimates that more tasks would move off the threshold. Missing results need supplying instead."""
    estimates = [gain] if gain.low <= threshold <= gain.high else []
    for one in found.criteria if strict else ():
        worst = found.detail.criteria[one.name].worst
        if one.gain and worst and criterion_decision(found, one, threshold) == "undecided":
            estimates += [one.gain] if one.gain.mean <= threshold else [worst] if worst.mean > threshold else []
    return estimates


def tasks_to_pass(protocol: Protocol, rule: GateRule, criteria: int) -> tuple[int, float] | None:
    """Estimates before any verdict the tasks, or clusters, with which a sound candidate passes 80% of the time.

    Returns them with the true gain that they assume, or None where no number would do. It assumes a typical judge,
    independent criteria, and no decisive losses.
    """
    gain = protocol.negligible if rule.require == "better" else 0.0
    distance, most = gain - threshold_of(protocol, rule), rule.max_decisive_losses
    for_harm = 0 if most is None else _tasks_for_share(0, most, protocol.alpha)
    if not distance or for_harm is None:
        return None
    each = POWER ** (1 / (1 + criteria * rule.strict))  # all must pass together
    spread = (TYPICAL_SPREAD * protocol.max_points) ** 2
    return max(tasks_needed(spread, distance, protocol.max_points, each, protocol.alpha), for_harm), gain


def _tasks_for_share(rate: float, most: float, alpha: float) -> int | None:
    """Returns the independent tasks with which the interval of a share near `rate` clears `most` 80% of the time."""
    luck = NormalDist().inv_cdf(POWER) * sqrt(rate * (1 - rate)) * (1 if rate < most else -1)

    def clears(tasks: int) -> bool:
        low, high = clopper_pearson(min(max(round(rate * tasks + luck * sqrt(tasks)), 0), tasks), tasks, alpha)
        return high <= most if rate <= most else low > most

    tasks = bisect_left(range(_MOST_TASKS), True, lo=1, key=clears)
    return tasks if tasks < _MOST_TASKS else None
