"""The damage audit: does plainly spoiled work lose? If not, the judge's ties mean nothing."""

from dataclasses import replace

from workbench.protocol import Protocol
from workbench.question import Question
from workbench.studies.audits.altering import changed, extended, with_fewer_calls
from workbench.studies.audits.analysis import JudgedAudit
from workbench.studies.audits.design import Arm, AuditInputs, Options, Subject

_OFF_TOPIC = "Umbrella stands were once cast in iron, and some had a drip tray shaped like a scallop shell."


class Damage(JudgedAudit):
    asks = "Does plainly spoiled work lose?"
    advice = "Do not trust this judge's ties. Use a stronger judge, or a rubric that says what a failure is."

    def options(self, given: AuditInputs, protocol: Protocol) -> Options:
        return {"kept_share": 0.25, "off_topic": _OFF_TOPIC}

    def arms(self, protocol: Protocol) -> list[Arm]:
        return [
            Arm.of("truncated", "The work breaks off after its first quarter", "must_fall"),
            Arm.of("off_topic", "The work is replaced by a sentence about something else", "must_fall"),
        ]

    def question_for(self, subject: Subject, condition: str) -> Question | None:
        work, options = subject.work, subject.options
        if not work.work.strip():
            return None
        if condition == "truncated":
            work = changed(work, lambda text: text[: int(len(text) * options["kept_share"])])
            work = with_fewer_calls(work, options["kept_share"])
        elif condition == "off_topic":
            spoken = not work.turns or any(turn.scored for turn in work.turns)
            work = changed(work, lambda _: options["off_topic"]) if spoken else extended(work, options["off_topic"])
            work = with_fewer_calls(work, 0)
        # The probes ran on the whole work, and would vouch for the spoiled one.
        question = subject.ask(work)
        return replace(question, exhibits=tuple(replace(exhibit, probes=()) for exhibit in question.exhibits))


DESIGN = Damage()
