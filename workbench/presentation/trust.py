"""Words how far a comparison's judge can be trusted."""

from typing import NamedTuple

from workbench.phrases import coefficient, percent
from workbench.presentation.blocks import Tile
from workbench.stats.agreement import HIGH_ALPHA, LOW_ALPHA
from workbench.studies.comparison.agreement import WHY_NO_ALPHA, self_agreement
from workbench.studies.comparison.over_time import dating, present_judge
from workbench.studies.comparison.results import Comparison, Steadiness


class Trust(NamedTuple):
    """A grade in a few words, and the evidence in sentences, with any alpha that it rests on."""

    grade: str
    evidence: str

    @property
    def sentences(self) -> str:
        return f"{self.grade}. {self.evidence}" if self.grade else self.evidence

    @property
    def tile(self) -> Tile:
        return Tile("How far can the judge be trusted?", self.grade, self.evidence, "plain" if self.grade else "bad")


def trust(found: Comparison) -> Trust:
    """Grades the judge as it is now, and where that is not when the comparison was judged, says how it was then."""
    human = found.human
    if found.detail.protocol.by_people:
        kappa = coefficient(human.reviewer_kappa if human else None)
        return Trust("People judged these duels", f"Their agreement with each other (kappa): {kappa}.")
    people = "It has not been checked against people."
    if human and human.agreement is not None:
        people = f"It agrees with the reviewers {percent(human.agreement)} of the time."
    graded = _graded(present_judge(found), people, moved=found.latest is not None and found.latest.status == "changed")
    return graded._replace(evidence=f"{graded.evidence} {dating(found)}".strip())


def _graded(judge: Steadiness, people: str, moved: bool) -> Trust:
    """Grades a judge by its agreement with itself. One that picks a seat gets no grade."""
    if judge.picks_seat:
        return Trust("", "Not at all: it mostly picks by position, whatever the work.")
    habits = (("when the order is swapped", judge.order_agreement), ("when asked again", judge.repeat_agreement))
    told = " and ".join(f"{percent(share)} of the time {when}" for when, share in habits if share is not None)
    itself = (
        f"In a single verdict it names the same winner {told}" if told else "Its agreement with itself was not measured"
    )
    if (measured := self_agreement(judge)) is None:
        return Trust(itself, people)
    if measured.raw:
        return Trust(itself, f"{WHY_NO_ALPHA} {people}")
    alpha = measured.value
    grade = "low" if alpha < LOW_ALPHA else "moderate" if alpha < HIGH_ALPHA else "high"
    lead = "It has moved, though its self-agreement" if moved and alpha >= LOW_ALPHA else "Self-agreement"
    scores = f"It scores {coefficient(alpha)} on Krippendorff's alpha (1 is perfect, 0 is chance)."
    return Trust(f"{lead} is {grade}", f"{scores} {itself}. {people}")
