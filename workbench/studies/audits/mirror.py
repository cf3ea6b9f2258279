"""The mirror audit: the judge sees a submission against itself, which a comparison calls a tie without asking."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.messages import setting
from workbench.protocol import Item, Protocol, Sealed
from workbench.question import Question
from workbench.studies.audits.analysis import JudgedAudit
from workbench.studies.audits.design import Arm, ExtraFindings, Subject
from workbench.studies.audits.results import Check
from workbench.studies.shifts import Reading, score_readings
from workbench.studies.tally import points
from workbench.trial import Log, Outcome, Side, unseat

_MIRROR, _SIZE = "mirror", "mirror_size"


class Mirror(JudgedAudit):
    asks = "Does the judge see a difference between identical works?"
    advice = (
        "Keep "
        + setting("orders", "both", app="seating in both orders")
        + ", which cancels position bias. Against false margins, use a stronger judge."
    )

    def arms(self, protocol: Protocol) -> list[Arm]:
        size = "The margin given to either of two identical answers; a slight one is allowed"
        return [
            Arm("seat", "Points for position A over an identical position B", "must_hold", {_MIRROR: 1}, {}),
            # A margin's size cannot be negative, so any noise at all would raise it above zero.
            Arm("false_margin", size, "must_not_rise", {_SIZE: 1}, {}, allowance=protocol.scale[1]),
        ]

    def in_duels(self, protocol: Protocol) -> bool:
        return True

    def seats(self, protocol: Protocol, item: Item, condition: str) -> Sequence[Side]:
        """Asks one order only. The other order is the same request, and the size is read from the same verdict."""
        return ("candidate",) if condition == _MIRROR else ()

    def question_for(self, subject: Subject, condition: str) -> Question:
        return replace(subject.ask(), form="margin", exhibits=(subject.work, subject.work))

    def readings(self, sealed: Sealed, outcomes: Sequence[Outcome], condition: str) -> dict[str, Reading]:
        """Reads each margin in points, as if it were a score."""
        scored = []
        for outcome in outcomes:
            if outcome.value is not None:
                steps = unseat(str(outcome.value), outcome.first)
                value = points(abs(steps) if condition == _SIZE else steps, sealed.protocol.scale)
                scored.append(outcome._replace(value=value))
        return score_readings(sealed, scored, _MIRROR)

    def extra_findings(self, sealed: Sealed, log: Log, checks: Sequence[Check]) -> ExtraFindings:
        verdicts = [outcome.value for outcome in log.sittings[0][1] if outcome.value is not None]
        return ExtraFindings(measures={"tie_share": verdicts.count("tie") / len(verdicts) if verdicts else None})


DESIGN = Mirror()
