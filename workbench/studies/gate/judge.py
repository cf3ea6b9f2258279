"""The conditions on the judge: that it reads the work, agrees with people and itself, and has passed its audits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.errors import count, some
from workbench.messages import command
from workbench.phrases import Figures, coefficient, percent
from workbench.protocol import GateRule
from workbench.studies.audits.card import FEWEST_LABELS, audit_flags, set_apart, speaks_for
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.agreement import self_agreement
from workbench.studies.comparison.results import Comparison, Human
from workbench.studies.comparison.rule import threshold_of
from workbench.studies.gate.results import GateCheck

_FEWEST_TIES = 20
_STRONGER = "Use a stronger judge or a sharper rubric."
_READS = "The judge must read the work"
_PEOPLE = "People must agree with the judge"


def judge_checks(found: Comparison, audits: Sequence[Audit], rule: GateRule) -> Iterator[GateCheck]:
    """Yields the conditions on the judge that the rule asks for, or that the evidence calls in question."""
    protocol = found.detail.protocol
    own = [audit for audit in audits if speaks_for(audit, protocol)]
    if found.simulated:
        finding = "They are simulated, and no gate passes on those."
        problem, advice = "the verdicts are simulated", "Compare with a real judge."
        yield GateCheck("simulated", "The verdicts must be real", "undecided", finding, problem, advice)
    if found.judge.picks_seat:
        finding = "It mostly picks by position, whatever the work, and no gate passes on such a judge."
        yield GateCheck("seat", _READS, "undecided", finding, "the judge mostly picks by position", _STRONGER)
    else:
        yield from (replace(check, required=rule.strict) for check in _all_ties(found, own))
    yield from _people(found, rule)
    if rule.min_self_agreement is not None:
        yield _self_agreement(found, rule.min_self_agreement)
    flags = audit_flags(protocol, audits)
    for kind in dict.fromkeys(rule.audits):
        check = _audit(found, kind, flags.get(kind), [audit for audit in own if audit.kind == kind], rule)
        others = set_apart(protocol, [audit for audit in audits if audit.kind == kind])
        yield replace(check, finding=" ".join([check.finding, *others]))
    if flagged := [f"{one.kind} ({one.name})" for one in own if one.flagged and one.kind not in rule.audits]:
        finding = "These audits flagged the judge, but the rule does not require them: " + some(flagged) + "."
        yield GateCheck("other_audits", "Other audits", "note", finding)


def _all_ties(found: Comparison, audits: Sequence[Audit]) -> Iterator[GateCheck]:
    """A judge that always says tie makes any two systems look equal."""
    gains = [duel.tally.gain for duel in found.detail.duels if duel.tally and duel.draws]
    if len(gains) < _FEWEST_TIES or any(gains) or found.detail.protocol.by_people:
        return
    problem = f"the judge called all {len(gains):,} duels a tie"
    told, damage = f"It called all {len(gains):,} duels a tie", [one for one in audits if one.kind == "damage"]
    flagged = any(one.flagged for one in damage)
    if any(one.status == "passed" for one in damage) and not flagged:
        yield GateCheck("all_ties", _READS, "pass", f"{told}, and a damage audit shows that it notices worse work.")
        return
    finding = f"{told}, and no damage audit shows that it would notice worse work."
    advice = _STRONGER if flagged else "Run " + command("audit", "damage", found.name) + "."
    yield GateCheck("all_ties", _READS, "undecided", finding, problem, advice)


def no_better_than_chance(found: Comparison, human: Human) -> bool:
    """Tells whether enough labels show a judge that agrees with people only by chance.

    Kappa is near 0 for any judge where one campaign wins nearly all, so there it must also disagree with most labels.
    """
    if human.labelled < FEWEST_LABELS or human.kappa is None or human.agreement is None:
        return False
    return round(human.kappa, 9) <= 0 and not (found.judge.lopsided and human.agreement > 0.5)


def _people(found: Comparison, rule: GateRule) -> Iterator[GateCheck]:
    if (human := found.human) is None:
        return
    line, advice = threshold_of(found.detail.protocol, rule), "Read the duels where they differ. " + _STRONGER
    if human.corrected_gain and human.corrected_gain.high < line:
        figures = Figures(found.detail.protocol.width).against(line)
        finding = f"By their votes the gain is {figures.estimate(human.corrected_gain)}, below {figures.signed(line)}."
        problem = "by the reviewers' votes the candidate fails this rule"
        yield GateCheck("people_gain", "People's votes must not fail it", "undecided", finding, problem, advice)
    if human.agreement is None or human.labelled < FEWEST_LABELS:
        return
    finding = (
        f"On {count(human.labelled, 'duel')} they name the same winner {percent(human.agreement)} of the time "
        f"(kappa {coefficient(human.kappa, 0)}, where 0 is chance)."
    )
    if no_better_than_chance(found, human):
        problem = "people agree with the judge no more than by chance"
        yield GateCheck("people", _PEOPLE, "undecided", finding, problem, advice, rule.strict)
    else:
        yield GateCheck("people", _PEOPLE, "pass", finding, required=rule.strict)


def _self_agreement(found: Comparison, least: float) -> GateCheck:
    code, condition, measured = "self_agreement", "The judge must agree with itself", self_agreement(found.judge)
    if measured is None:
        problem, advice = "the judge's self-agreement is unknown", "Compare in both orders, or with repeats."
        return GateCheck(code, condition, "undecided", "That is required, but could not be measured.", problem, advice)
    held = measured.value >= least
    finding = (
        f"Its self-agreement, {measured.against(least)}, {'meets' if held else 'is under'} the required {least:g}."
    )
    if held:
        return GateCheck(code, condition, "pass", finding)
    return GateCheck(code, condition, "fail", finding, "the judge disagrees with itself too often", _STRONGER)


def _audit(found: Comparison, kind: str, flagged: bool | None, runs: Sequence[Audit], rule: GateRule) -> GateCheck:
    condition, how = f"The {kind} audit must pass", command("audit", kind, found.name)
    if flagged is None:
        problem = f"the required {kind} audit has no result"
        return GateCheck(
            "audit", condition, "undecided", "It is required, but has no result.", problem, "Run " + how + "."
        )
    if flagged:
        audit = next(one for one in runs if one.flagged)
        target = audit.detail.protocol.target
        where = f", an audit of {target.name}" if target and target.seal != found.seal else ""
        problem = f"the {kind} audit flagged the judge"
        return GateCheck(
            "audit",
            condition,
            "fail",
            f"The judge was flagged by {audit.name}{where}.",
            problem,
            audit.advice or _STRONGER,
        )
    if any(audit.status == "passed" for audit in runs):
        return GateCheck("audit", condition, "pass", "It found no weakness, and had enough tasks to rule one out.")
    finding = "It found no weakness, but had too few tasks to rule one out."
    problem, advice = f"the required {kind} audit is inconclusive", "Run " + how + " on more tasks."
    return GateCheck("audit", condition, "undecided", finding, problem, advice, rule.strict)
