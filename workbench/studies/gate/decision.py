"""Puts the checklist together, and decides by it."""

from collections.abc import Sequence

from workbench.messages import joined
from workbench.protocol import GateRule, Protocol
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.rule import Decision, tasks_to_settle, threshold_of, tolerance_of
from workbench.studies.gate.judge import judge_checks
from workbench.studies.gate.quality import quality_checks
from workbench.studies.gate.record import attempts_check, coverage_check
from workbench.studies.gate.results import DECISION_WORDS, UNFIT_JUDGE, Gate, GateCheck
from workbench.studies.gate.wording import aim_words, rule_words


def decide(found: Comparison, audits: Sequence[Audit], rule: GateRule | None = None) -> Gate:
    """Decides the gate from a comparison and its audits, by the sealed rule unless another is given."""
    protocol = found.detail.protocol
    rule = rule or protocol.gate or GateRule()
    needed = None if found.state == "partial" else tasks_to_settle(found, rule)
    checks = [*quality_checks(found, rule, needed), *judge_checks(found, audits, rule)]
    checks += [attempts_check(found, rule), coverage_check(found)]
    as_sealed = protocol.gate is not None and _in_effect(protocol, rule) == _in_effect(protocol, protocol.gate)
    if protocol.gate and not as_sealed:
        finding = f"This is not the rule that was sealed, which is: {rule_words(protocol, protocol.gate)}."
        checks.append(GateCheck("rule", "Rule changed", "note", finding))
    checks.sort(key=_urgency)
    statuses = {check.status for check in checks if check.required}
    decision: Decision = "fail" if "fail" in statuses else "undecided" if "undecided" in statuses else "pass"
    warnings = [notice for notice in found.warnings if "gate" in notice.kind.topics]
    return Gate(
        name=found.name,
        seal=found.seal,
        decision=decision,
        summary=_summary(found, rule, decision, checks),
        require=rule.require,
        threshold=threshold_of(protocol, rule),
        sealed_rule=found.preregistered and as_sealed,
        gain=found.gain,
        more_tasks=needed.more if needed else None,
        checks=checks,
        warnings=warnings,
        reasons=[*_reasons(checks, decision), *(notice.message for notice in warnings)],
    )


def _reasons(checks: Sequence[GateCheck], decision: Decision) -> list[str]:
    """Words the gain's condition and all that were not met, the deciding ones first."""
    told = [check for check in checks if check.status != "pass" or check.code == "gain"]
    return [check.text for check in sorted(told, key=lambda check: not (check.required and check.status == decision))]


def _in_effect(protocol: Protocol, rule: GateRule) -> GateRule:
    """Writes a rule so that two which ask the same are equal."""
    return rule.model_copy(update={"tolerance": tolerance_of(protocol, rule), "audits": sorted(set(rule.audits))})


def _urgency(check: GateCheck) -> tuple[int, bool, bool, bool]:
    """Orders the checklist. A judge on which no gate passes comes before the doubts that more tasks would settle."""
    group = {"note": 1, "pass": 2}.get(check.status, 0)
    return group, not (group or check.required), check.status != "fail", check.code not in UNFIT_JUDGE


def _summary(found: Comparison, rule: GateRule, decision: Decision, checks: Sequence[GateCheck]) -> str:
    lead = f"{DECISION_WORDS[decision]} ({rule.require})"
    if decision != "pass":
        deciding = [check for check in checks if check.required and check.status == decision]
        advice = deciding[0].advice if decision == "undecided" else None
        return f"{lead}: " + _problems(deciding) + "." + (" " + advice if advice else "")
    claim = f"{found.candidate} is {aim_words(found.detail.protocol, rule, found.baseline)}"
    if doubts := [check for check in checks if check.problem]:
        return (
            f"{lead}, but the strict rule no-regression would stop it: " + _problems(doubts) + f". On average {claim}."
        )
    return f"{lead}: {claim}{', and no regression was found' if rule.strict else ''}."


def _problems(checks: Sequence[GateCheck]) -> str:
    return joined("; ", (check.problem for check in checks if check.problem))
