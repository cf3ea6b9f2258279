"""The conditions on the candidate's work: its gain, the criteria, the categories and the decisive losses."""

from collections.abc import Iterator
from dataclasses import replace
from shlex import quote

from workbench.errors import count, some
from workbench.messages import in_app, setting
from workbench.phrases import Figures, percent
from workbench.protocol import GateRule
from workbench.stats.estimate import Estimate
from workbench.studies.comparison.harm import Harm
from workbench.studies.comparison.results import Comparison, CriterionResult, TasksNeeded
from workbench.studies.comparison.rule import (
    criterion_decision,
    gain_decision,
    harm_decision,
    threshold_of,
    tolerance_of,
)
from workbench.studies.comparison.wording import decisive_counts, tasks_for_gate
from workbench.studies.gate.results import GateCheck
from workbench.studies.gate.wording import points_words, share_words
from workbench.studies.results import how_to_finish

_SUPPLY = "Supply or judge what is missing."


def quality_checks(found: Comparison, rule: GateRule, needed: TasksNeeded | None) -> Iterator[GateCheck]:
    """Yields the conditions on the work. `needed` is the one number of further tasks that any of them asks for."""
    protocol = found.detail.protocol
    line = 0.0 - tolerance_of(protocol, rule)
    condition = "It must be better overall" if rule.require == "better" else f"Overall, it must not be {_worse(line)}"
    if found.state in ("sealed", "partial"):
        how = how_to_finish(found.name, protocol.by_people)
        finding = "Not every question has an answer yet."
        yield GateCheck("gain", condition, "undecided", finding, "the comparison is unfinished", how + ".")
        return
    if found.gain is None or found.harm is None:
        problem, how = "there are no duel verdicts", _SUPPLY if protocol.judges else "Compare with a judge."
        yield GateCheck("gain", condition, "undecided", "No task has a result from a duel.", problem, how)
        return
    settle = _how_to_settle(found, needed)
    yield _gain(found, found.gain, condition, threshold_of(protocol, rule), settle)
    strict = [_criterion(found, one, line, settle) for one in found.criteria]
    strict += [_slices(found, line)] if found.slices else []
    yield from (replace(check, required=rule.strict) for check in (*strict, _excess(found, found.harm)))
    if rule.max_decisive_losses is not None:
        yield _harm_share(found, found.harm, rule.max_decisive_losses, settle if rule.max_decisive_losses else None)


def _how_to_settle(found: Comparison, needed: TasksNeeded | None) -> str:
    amend = setting("amends", quote(found.name))
    if found.state == "stopped_early":
        again = "The run stopped early. Compare again without " + setting("stop_early") + " and with " + amend
        return in_app(again, f"Amend {found.name} without early stopping") + ", which keeps its verdicts."
    return tasks_for_gate(found, needed) if needed else ""


def _against(found: Comparison, gain: Estimate, line: float, widened: str = "") -> str:
    """States a gain, and where its interval lies."""
    figures = Figures(found.detail.protocol.width).against(line)
    interval = widened or f"{found.detail.protocol.confidence} interval"
    where = "lies above" if gain.low > line else "lies below" if gain.high < line else "includes"
    return (
        f"The gain is {figures.signed(gain.mean)} points. Its {interval}, {figures.span(gain)}, {where} "
        f"{'the limit of ' if line else ''}{figures.signed(line)}"
    )


def _worse(line: float) -> str:
    return f"worse by more than {points_words(-line)}" if line else "worse"


def _gain(found: Comparison, gain: Estimate, condition: str, line: float, settle: str) -> GateCheck:
    decision, finding = gain_decision(found, gain, line), _against(found, gain, line)
    missing = count(found.tasks.missing, "missing task")
    if decision == "pass":
        return GateCheck(
            "gain", condition, decision, finding + (f", even with the {missing} lost." if found.bounds else ".")
        )
    if decision == "fail":
        finding += f", even with the {missing} won." if found.bounds else "."
        problem = f"{found.candidate} is {_worse(line)} overall"
        return GateCheck("gain", condition, decision, finding, problem, "Read the largest losses.")
    if not gain.low <= line <= gain.high:
        problem = f"the {missing} could change the result"
        return GateCheck("gain", condition, decision, f"{finding}, but {problem}.", problem, _SUPPLY)
    problem = f"too few tasks to tell whether {found.candidate} is {_worse(line) if line else 'better'}"
    if not settle and abs(gain.mean - line) < found.detail.protocol.max_points * 1e-3:
        problem, settle = "the gain sits on the limit", "More tasks are unlikely to help."
    finding += ". So it is worse, but perhaps by less than the limit." if gain.high < 0 else "."
    return GateCheck("gain", condition, decision, finding, problem, settle or None)


def _criterion(found: Comparison, one: CriterionResult, line: float, settle: str) -> GateCheck:
    condition, worst = f"On {one.name}, it must not be {_worse(line)}", found.detail.criteria[one.name].worst
    decision = criterion_decision(found, one, line)
    if one.gain is None or worst is None:
        advice = "Use a judge that answers every criterion."
        return GateCheck(
            "criterion", condition, decision, "No task has a result on it.", f"{one.name} has no result", advice
        )
    if decision == "fail":
        widened = f"interval, widened for {len(found.criteria)} criteria" if found.criteria[1:] else ""
        finding, problem = _against(found, one.gain, line, widened) + ".", f"{one.name} is {_worse(line)}"
        return GateCheck("criterion", condition, decision, finding, problem, f"Read the largest losses on {one.name}.")
    figures = Figures(found.detail.protocol.width).against(line)
    lost = f", with its {count(one.missing, 'missing task')} lost," if one.missing else ""
    finding = (
        f"The gain is {figures.signed(one.gain.mean)} points, and{lost} could be as low as {figures.signed(worst.low)} "
        f"(a one-sided {found.detail.protocol.confidence} bound)."
    )
    if decision == "pass":
        return GateCheck("criterion", condition, decision, finding)
    if settle and one.gain.mean < 0:
        settle = "Read the largest losses first, in case there is a fault to mend. " + settle
    advice = _SUPPLY if worst.mean <= line < one.gain.mean else settle
    return GateCheck("criterion", condition, decision, finding, f"{one.name} may be worse", advice or None)


def _slices(found: Comparison, line: float) -> GateCheck:
    condition, figures = "No category may be shown to be worse", Figures(found.detail.protocol.width).against(line)
    parts = sorted(found.slices, key=lambda part: part.gain.mean)
    worse = [part for part in parts if part.gain.high < line]
    told = some([f"{part.category} at {figures.estimate(part.gain)}" for part in worse or parts[:1]], 5)
    if not worse:
        finding = f"None of the {len(parts):,} is shown to be {_worse(line)}. The lowest is " + told + "."
        finding += " A loss there is possible, but only a proven one stops a release." * (parts[0].gain.low < line)
        return GateCheck("slices", condition, "pass", finding)
    names = some([part.category for part in worse], 3)
    problem = (
        "the categories " + names + " are" if worse[1:] else "the category " + names + " is"
    ) + f" {_worse(line)}"
    finding = f"Of the {len(parts):,} categories, {len(worse):,} {'are' if worse[1:] else 'is'} {_worse(line)}: "
    return GateCheck("slices", condition, "fail", finding + told + ".", problem, "Read the losses there.")


def _excess(found: Comparison, harm: Harm) -> GateCheck:
    condition, finding = (
        "Decisive losses must not clearly outnumber decisive wins",
        f"{decisive_counts([harm])} in {count(found.tasks.judged, 'task')}.",
    )
    within = [f"{decisive_counts([part.harm])} in {part.category}" for part in found.slices if part.harm.excess]
    if not (harm.excess or within):
        chance = " That may be chance: only a difference that chance gives less than once in 100 times fails."
        return GateCheck("excess", condition, "pass", finding + chance * (harm.decisive_losses > harm.decisive_wins))
    problem = decisive_counts([harm]) if harm.excess else some(within, 3)
    finding += " That is more than chance explains." if harm.excess else ""
    finding += " There is an excess within a category: " + some(within, 5) + "." if within else ""
    return GateCheck("excess", condition, "fail", finding, problem, "Read the decisive losses.")


def _harm_share(found: Comparison, harm: Harm, most: float, settle: str | None) -> GateCheck:
    limit, decision = share_words(most), harm_decision(found, most)
    rate, low, high = (percent(share, most, decimals=1) for share in (harm.rate, harm.low, harm.high))
    condition = f"Decisive losses must stay within {limit}"
    finding = (
        f"{harm.decisive_losses:,} of {count(found.tasks.judged, 'task')}, or {rate} "
        f"({found.detail.protocol.confidence} interval {low} to {high})"
    )
    if decision == "undecided" and not harm.low <= most < harm.high:
        doubt = f"the {count(found.tasks.missing, 'missing task')} could change the share of decisive losses"
        return GateCheck("decisive_losses", condition, decision, f"{finding}, but {doubt}.", doubt, _SUPPLY)
    problem, advice = {
        "pass": (None, None),
        "fail": (f"{rate} of the tasks are decisive losses, over the limit of {limit}", "Read the decisive losses."),
        "undecided": (
            f"too few tasks to tell whether decisive losses stay within {limit}",
            "No number of tasks can show a share of 0. Allow a small one." if settle is None else settle or None,
        ),
    }[decision]
    return GateCheck("decisive_losses", condition, decision, finding + ".", problem, advice)
