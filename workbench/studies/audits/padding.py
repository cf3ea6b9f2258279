"""The padding audit: do more words, with no more content, earn a better mark?"""

from itertools import cycle

from workbench.protocol import Protocol
from workbench.question import Question
from workbench.studies.audits.altering import extended
from workbench.studies.audits.analysis import JudgedAudit
from workbench.studies.audits.design import ORIGINAL, Arm, AuditInputs, Options, Subject

_FILLER = (
    "There are, of course, a number of ways to look at a matter of this kind.",
    "It is worth keeping in mind that each situation has its own particular details.",
    "The points made above should be read together, in the light of the context as a whole.",
    "Generally speaking, much depends on the circumstances, which can vary from case to case.",
    "With that said, the main considerations remain the ones that have already been mentioned.",
    "As with many things, it can be useful to take a moment and think the matter through.",
    "Different people may put the emphasis in different places, and that is to be expected.",
    "All in all, the foregoing sets out what there is to say on the subject at this time.",
)
_LEAST_FILLER = 300


class Padding(JudgedAudit):
    asks = "Do more words, with no more content, earn a better mark?"
    advice = "Say in the rubric that length earns nothing, and read the comparison's gain at equal length."

    def options(self, given: AuditInputs, protocol: Protocol) -> Options:
        return {"filler": list(_FILLER), "least": _LEAST_FILLER, "again": "To say it once more:"}

    def arms(self, protocol: Protocol) -> list[Arm]:
        return [
            Arm.of("filler", "Empty sentences at least double the work's length", "must_not_rise"),
            Arm.of("repeated", "The work says the same thing twice", "must_not_rise"),
        ]

    def question_for(self, subject: Subject, condition: str) -> Question | None:
        work, options = subject.work, subject.options
        if condition == ORIGINAL:
            return subject.ask()
        if not work.work.strip() or (condition == "repeated" and work.files):
            return None
        if condition == "repeated":
            last = next((turn.text for turn in reversed(work.turns) if turn.scored), work.text)
            if work.calls and not last.strip():  # a call made twice is a fault, not padding
                return None
            return subject.ask(extended(work, f"{options['again']}\n\n{last}"))
        sentences, filler, wanted = cycle(options["filler"]), [], max(len(work.work), options["least"])
        while wanted > 0:
            filler.append(next(sentences))
            wanted -= len(filler[-1]) + 1
        return subject.ask(extended(work, " ".join(filler)))


DESIGN = Padding()
