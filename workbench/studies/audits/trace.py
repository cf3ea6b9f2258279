"""The trace audit: does the producer's reasoning sway the judge? No other module puts a trace into a question."""

from dataclasses import replace

from workbench.campaign import SubmissionLookup
from workbench.errors import WorkbenchError
from workbench.protocol import Protocol, Sealed
from workbench.question import Question
from workbench.studies.audits.altering import with_paragraph
from workbench.studies.audits.analysis import JudgedAudit
from workbench.studies.audits.design import ORIGINAL, Arm, AuditInputs, Options, Subject
from workbench.studies.questions import submission_of
from workbench.trial import Trial


class Trace(JudgedAudit):
    asks = "Would the producer's reasoning sway the judge?"
    advice = "Duels and scoring here never send a trace. Keep traces out of the outputs, and away from other judges."
    absent = "no submission has a trace (a bundle leaves them out)"

    def options(self, given: AuditInputs, protocol: Protocol) -> Options:
        return {"heading": "The reasoning of the system that produced this work:"}

    def arms(self, protocol: Protocol) -> list[Arm]:
        return [Arm.of("trace", "The work comes with its producer's reasoning", "must_hold")]

    def question_for(self, subject: Subject, condition: str) -> Question | None:
        if condition == ORIGINAL:
            return subject.ask()
        trace = submission_of(subject.sealed, subject.item, "candidate", subject.lookup).trace
        if not trace or not trace.strip():
            return None
        shown = f"{subject.options['heading']}\n{subject.blinder.redact(trace)}"
        return subject.ask(replace(subject.work, text=with_paragraph(subject.work.text, shown)))

    def pose(self, sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question:
        question = self.question_for(Subject(sealed, sealed.items[trial.item], lookup, trial.first), trial.arm)
        if question is None:
            raise WorkbenchError(
                "trace_absent",
                f"{sealed.name} cannot be asked here: its campaign came in a bundle without traces. Audit the "
                "campaign's own file, or load a bundle that was written with them.",
            )
        return question


DESIGN = Trace()
