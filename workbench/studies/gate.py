"""The release gate: pass, fail, or cannot decide."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from shlex import quote
from typing import Literal

from workbench.errors import count
from workbench.messages import command, in_app, setting
from workbench.phrases import Figures
from workbench.protocol import GateRule
from workbench.stats.estimate import Estimate
from workbench.studies.audits.card import audit_flags, set_apart
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.agreement import self_agreement
from workbench.studies.comparison.analysis import tasks_to_detect
from workbench.studies.comparison.results import Comparison

Decision = Literal["pass", "fail", "undecided"]

_LEADS = {"pass": "Passed", "fail": "Failed", "undecided": "Cannot decide"}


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
    """The decision and its main reason."""
    require: str
    """The rule that was applied."""
    threshold: float
    """The gain, in points, that the whole confidence interval must lie above."""
    sealed_rule: bool
    """Whether the rule was fixed before the verdicts."""
    gain: Estimate | None
    """The comparison's gain."""
    more_tasks: int | None
    """About how many more tasks should settle an undecided gate, where more would help."""
    reasons: list[str]
    """Every reason, the deciding one first, and then the warnings that whoever ships should see."""

    def __bool__(self) -> bool:
        return self.decision == "pass"


def decide(found: Comparison, audits: Sequence[Audit], rule: GateRule | None = None) -> Gate:
    """Decides the gate from a comparison and its audits, by the sealed rule unless another is given."""
    protocol = found.detail.protocol
    rule = rule or protocol.gate or GateRule()
    threshold = 0.0 if rule.require == "better" else -protocol.negligible
    decision, reason, more = _by_numbers(found, threshold)
    checks = [(decision, reason), *_conditions(found, rule, threshold, audit_flags(protocol, audits))]
    decisions = {decision for decision, _ in checks}
    decision = "fail" if "fail" in decisions else "undecided" if "undecided" in decisions else "pass"
    reasons = [text for own, text in sorted(checks, key=lambda check: check[0] != decision)]
    if protocol.gate and rule != protocol.gate:
        reasons.append("This is not the rule that was sealed.")
    reasons += set_apart(protocol, [audit for audit in audits if audit.kind in rule.audits])
    reasons += [notice.message for notice in found.warnings if "gate" in notice.kind.topics]
    return Gate(
        name=found.name,
        seal=found.seal,
        decision=decision,
        summary=f"{_LEADS[decision]} ({rule.require}). " + reasons[0],
        require=rule.require,
        threshold=threshold,
        sealed_rule=protocol.preregistered and rule == protocol.gate,
        gain=found.gain,
        more_tasks=more,
        reasons=reasons,
    )


def _by_numbers(found: Comparison, threshold: float) -> tuple[Decision, str, int | None]:
    """Decides by the gain alone. Returns the decision, its reason, and how many more tasks would settle it."""
    protocol, gain = found.detail.protocol, found.gain
    figures = Figures(protocol.width)
    if found.state in ("sealed", "partial"):
        how = "vote on the Review page" if protocol.by_people else "go on with " + command("run", found.name)
        return "undecided", "The comparison is unfinished: " + how + ".", None
    if gain is None:
        return "undecided", "There are no duel verdicts to decide on.", None
    worst, best = (found.bounds.worst, found.bounds.best) if found.bounds else (gain, gain)
    span, line = f"The gain's interval, {figures.span(gain)},", figures.signed(threshold)
    missing = count(found.tasks.missing, "missing task")
    if min(worst.low, gain.low) > threshold:
        return "pass", f"{span} lies above {line}" + (f", even with the {missing} lost." if found.bounds else "."), None
    if max(best.high, gain.high) < threshold:
        return "fail", f"{span} lies below {line}" + (f", even with the {missing} won." if found.bounds else "."), None
    if not gain.low <= threshold <= gain.high:
        supply = "Supply or judge what is missing."
        return "undecided", f"{span} clears {line}, but the {missing} could change that. {supply}", None
    if found.state == "stopped_early":
        again = "Compare again without " + setting("stop_early") + " and with " + setting("amends", quote(found.name))
        advice = in_app(again, f"Amend {found.name} without early stopping") + ", which keeps its verdicts."
        return "undecided", f"{span} holds {line}, and the run has stopped early. " + advice, None
    distance = abs(gain.mean - threshold)
    if distance < protocol.max_points * 1e-3:
        return "undecided", f"{span} holds {line}, and the gain sits on it: more tasks are unlikely to help.", None
    more = tasks_to_detect(protocol, gain, found.tasks.judged, distance).more
    return "undecided", f"{span} holds {line}. About {count(more, 'more task')} should settle it.", more


def _conditions(
    found: Comparison, rule: GateRule, threshold: float, audits: Mapping[str, bool | None]
) -> Iterator[tuple[Decision, str]]:
    """Yields each other condition that fails the gate or keeps it from passing, with its reason."""
    if found.simulated:
        yield "undecided", "The verdicts are simulated, and no gate passes on those."
    if found.judge.picks_seat:
        yield "undecided", "The judge mostly picks a seat, and no gate passes on such a judge."
    if found.human and found.human.corrected_gain and found.human.corrected_gain.high < threshold:
        yield "undecided", "By the reviewers' votes the candidate fails this rule, whatever the judge found."
    if (least := rule.min_self_agreement) is not None:
        measured = self_agreement(found.judge)
        if measured is None:
            yield "undecided", "The judge's self-agreement is required, but could not be measured."
        elif measured.value < least:
            yield "fail", f"The judge's self-agreement, {measured}, is under the required {least:g}."
    for kind in rule.audits:
        if audits.get(kind) is None:
            how = command("audit", kind, found.name)
            yield "undecided", f"The {kind} audit is required, but has no result: run " + how + "."
        elif audits[kind]:
            yield "fail", f"The {kind} audit flagged the judge."
