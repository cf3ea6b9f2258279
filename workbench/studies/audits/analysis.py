"""The findings of an audit, from its calls."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.corrections import in_force
from workbench.errors import Notice, some
from workbench.messages import in_app, setting
from workbench.phrases import Figures, day
from workbench.protocol import Sealed
from workbench.stats.estimate import Estimate
from workbench.studies.audits.checking import check_arm, flag_level
from workbench.studies.audits.design import ASKED, Design, ExtraFindings, Units
from workbench.studies.audits.results import (
    STATUS_WORDS,
    TOO_FEW,
    Audit,
    AuditDetail,
    AuditSitting,
    Check,
    Move,
    Status,
)
from workbench.studies.questions import asked_items
from workbench.studies.results import (
    check_predictions,
    common_warnings,
    count_unanswered,
    prediction_warnings,
    state_of,
)
from workbench.trial import Log, Outcome, Sitting

_FLAGGED: Mapping[Status, bool] = {"flagged": True, "passed": False, "open": False}
_MORE_TASKS = in_app(
    "Audit more tasks (add some, or raise "
    + setting("sample")
    + "), or ask about each more often ("
    + setting("draws")
    + "), to settle it.",
    "Audit more tasks or ask about each more often to settle it.",
)
_MORE_ROOM = (
    "Audit work that has room to fall, such as the better campaign on its own. More of these tasks will not help."
)


class Measured(NamedTuple):
    """The checked arms of one sitting."""

    sitting: Sitting
    checks: list[Check]
    moves: Mapping[str, Sequence[Move]]
    status: Status
    unanswered: int = 0

    @property
    def arms(self) -> dict[str, Estimate]:
        return {check.arm: check.estimate for check in self.checks if check.estimate}


class JudgedAudit(Design):
    """The base class of audits whose arms are measured from a judge's verdicts."""

    def analyse(self, sealed: Sealed, log: Log) -> Audit:
        units = Units.of(sealed.protocol, self.in_duels(sealed.protocol))
        measured = [_measure(self, sealed, sitting, outcomes, units) for sitting, outcomes in log.sittings]
        return assemble(self, sealed, log, measured, self.extra_findings(sealed, log, measured[0].checks))


def _measure(design: Design, sealed: Sealed, sitting: Sitting, outcomes: Sequence[Outcome], units: Units) -> Measured:
    arms, asked = design.arms(sealed.protocol), sealed.attachments[ASKED]
    conditions = {condition for arm in arms for condition in arm.conditions}
    readings = {condition: design.readings(sealed, outcomes, condition) for condition in conditions}
    starts = design.readings(sealed, outcomes, design.start) if design.start else {}
    unanswered = count_unanswered(design.plan(sealed, sitting), outcomes)
    checks, moves, unheard = [], {}, False
    items = [item.key for item in asked_items(sealed, sitting)]
    applies_to = {arm.name: [key for key in items if {*arm.conditions} <= {*asked[key]}] for arm in arms}
    level = flag_level([arm for arm in arms if applies_to[arm.name]])
    for arm in arms:
        keys = applies_to[arm.name]
        check, moves[arm.name] = check_arm(arm, sealed, keys, readings, starts, units, level)
        unheard |= bool(keys) and check.estimate is None
        checks.append(
            replace(check, status="unfinished", reading="still being judged") if unanswered and keys else check
        )
    status = overall(checks)
    return Measured(sitting, checks, moves, "open" if unheard and status == "passed" else status, unanswered)


def overall(checks: Sequence[Check]) -> Status:
    """Returns the most serious status among the checks."""
    found = {check.status for check in checks}
    order: tuple[Status, ...] = ("unfinished", "flagged", "open", "passed")
    return next((status for status in order if status in found), "not_applicable")


def assemble(design: Design, sealed: Sealed, log: Log, measured: Sequence[Measured], extra: ExtraFindings) -> Audit:
    """Puts the measured sittings together as the audit's findings.

    The first sitting decides, unless only a later one is flagged: a judge that has since failed has not passed.
    """
    protocol, first = sealed.protocol, measured[0]
    flagged = [one for one in (first, *reversed(measured)) if one.status == "flagged" and in_force("later_flags")]
    deciding = flagged[0] if flagged else first
    units, state = Units.of(protocol, design.in_duels(protocol)), state_of(first.unanswered, log)
    predictions = check_predictions(protocol.predictions, first.arms, state)
    return Audit(
        name=sealed.name,
        seal=sealed.seal,
        kind=protocol.study,
        campaign=sealed.candidate_name,
        comparison=protocol.target.name if protocol.target else None,
        unit=units.name,
        state=state,
        simulated=protocol.simulated,
        status=deciding.status,
        flagged=_FLAGGED.get(deciding.status),
        summary=f"{_summary(design, sealed, deciding, units)} {extra.sentence * (deciding is first)}".strip(),
        advice=_advice(design, deciding),
        arms=first.arms,
        checks=deciding.checks,
        measures=extra.measures,
        quotes=extra.quotes,
        predictions=predictions,
        sittings=[
            AuditSitting(one.sitting.number, one.sitting.opened, not one.unanswered, one.arms, _FLAGGED.get(one.status))
            for one in measured
        ],
        usage=log.usage,
        warnings=[
            *common_warnings(sealed, log, first.unanswered),
            *prediction_warnings(predictions),
            *_later_flags(measured),
            *extra.warnings,
            *sealed.notices,
        ],
        detail=AuditDetail(protocol, deciding.moves, extra.scatter),
    )


def _advice(design: Design, shown: Measured) -> str | None:
    if shown.status != "open" or not design.needs_judge:
        return design.advice if shown.status == "flagged" else None
    stuck = any(check.at_end and check.at_end == len(shown.moves[check.arm]) for check in shown.checks)
    return _MORE_ROOM if stuck else _MORE_TASKS


def _later_flags(measured: Sequence[Measured]) -> Iterator[Notice]:
    """Warns of each later sitting that is flagged where the first was not."""
    for later in measured[1:]:
        if later.status == "flagged" and measured[0].status != "flagged":
            arms = ", ".join(check.arm for check in later.checks if check.status == "flagged")
            message = f"Run {later.sitting.number} is flagged ({arms}), though the first was not."
            yield Notice("flagged_later", message)


def _summary(design: Design, sealed: Sealed, shown: Measured, units: Units) -> str:
    protocol = sealed.protocol
    target = protocol.target.name if protocol.target else sealed.candidate_name
    mark = "Simulated: the" if protocol.simulated else "The"
    lead = f"{mark} {protocol.study} audit of {target} {'' if shown.status == 'passed' else 'is '}"
    lead += STATUS_WORDS[shown.status]
    if shown.sitting.number > 1:
        lead += f" in run {shown.sitting.number}, on {day(shown.sitting.opened)}"
    if shown.status == "not_applicable":
        unheard = design.needs_judge and sealed.items and not shown.arms
        return f"{lead}: {'the judge gave no verdicts' if unheard else design.absent}. That is no pass."
    reasons = _reasons(shown, units, Figures(protocol.width))
    return f"{lead}: {reasons}." if reasons else f"{lead}."


def _reasons(shown: Measured, units: Units, figures: Figures) -> str:
    """Words the checks that gave a finished sitting its status, those with one reading together."""
    deciding = [(check, check.estimate) for check in shown.checks if check.status == shown.status and check.estimate]
    if shown.status == "unfinished" or not deciding:
        return ""
    if shown.status == "passed" and len(deciding) > 1:
        return f"the judge behaved as it should on {', '.join(check.arm for check, _ in deciding)}"
    by_reading: dict[str, list[str]] = {}
    for check, estimate in deciding:
        by_reading.setdefault(check.reading, []).append(f"{check.arm}: {figures.signed(estimate.mean)}")
    if shown.status == "open" and all(reading.startswith(TOO_FEW) for reading in by_reading):
        return f"no weakness found, but {some(by_reading)}"
    return "; ".join(f"{reading} ({units.name} for {', '.join(arms)})" for reading, arms in by_reading.items())
