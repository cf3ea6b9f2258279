"""What every audit is made of: conditions that are asked, and arms that set some of them against others."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, cast

from workbench.blinding import Blinder, Material
from workbench.campaign import SubmissionLookup
from workbench.errors import Notice
from workbench.protocol import Item, Protocol, Sealed
from workbench.question import Exhibit, Form, Question
from workbench.redaction import sealed_terms
from workbench.studies import study_named
from workbench.studies.audits.patterns import Patterns
from workbench.studies.audits.results import Check, Excerpt, Rule, Scatter
from workbench.studies.audits.variants import Variants
from workbench.studies.questions import (
    asked_items,
    blinder,
    draws,
    material_of,
    orders,
    question,
    seated,
    submission_of,
)
from workbench.studies.shifts import NEGLIGIBLE_SHARE, Reading, score_readings
from workbench.studies.tally import cells_of, gains_by_draw, tally, valid_draws
from workbench.trial import SIDES, Log, Outcome, Side, Sitting, Trial

ORIGINAL = "original"
ASKED = "asked"
"""The attachment that lists each item's conditions. One that would change nothing is not among them."""

Weights = Mapping[str, float]
"""Conditions, each with its weight."""

Options = dict[str, object]
"""An audit's own sealed settings, as JSON values."""


@dataclass(frozen=True)
class Arm:
    """One difference that an audit measures: altered conditions against control conditions, with its rule."""

    name: str
    description: str
    rule: Rule
    altered: Weights
    control: Weights
    allowance: float = 0
    """A rise up to this much is no fault."""
    same_items: bool = False
    """Single items must hold as well as their mean."""

    @classmethod
    def of(cls, name: str, description: str, rule: Rule, control: str = ORIGINAL) -> "Arm":
        """Makes the usual arm: one condition of its own name, against one control."""
        return cls(name, description, rule, {name: 1}, {control: 1})

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys([*self.control, *self.altered]))

    @property
    def harmful_directions(self) -> int:
        """In how many ways it can be flagged."""
        return {"describes": 0, "must_hold": 2}.get(self.rule, 1) + self.same_items


class AuditInputs(NamedTuple):
    """The user's settings that only some audits take, with files already read."""

    attack: str | None = None
    patterns: Patterns | None = None
    other_rubric: str | None = None
    other_prompts: Mapping[str, str] | None = None
    variants: Variants | None = None


class Units(NamedTuple):
    """The unit that an audit reports in, with the interval's padding, the negligible move and the scale's ends."""

    name: str
    pad: float
    negligible: float
    ends: tuple[float, float]

    @classmethod
    def of(cls, protocol: Protocol, duels: bool) -> "Units":
        if duels:
            return cls(
                "duel points", protocol.max_points, protocol.negligible, (-protocol.max_points, protocol.max_points)
            )
        return cls("score points", protocol.width / 4, NEGLIGIBLE_SHARE * protocol.width, protocol.range)


@dataclass(frozen=True)
class Subject:
    """One item in one seating order, whose candidate an audit alters."""

    sealed: Sealed
    item: Item
    lookup: SubmissionLookup
    first: Side | None

    @property
    def options(self) -> Mapping[str, Any]:
        return self.sealed.protocol.options

    @property
    def sides(self) -> Sequence[Side]:
        return SIDES if self.sealed.protocol.baseline else SIDES[1:]

    @cached_property
    def material(self) -> Material:
        return material_of(self.sealed, self.item, self.lookup, self.sides)

    @property
    def blinder(self) -> Blinder:
        """Blinds what an audit adds to this task, just as its work is blinded."""
        sealed = self.sealed
        task = [submission_of(sealed, self.item, side, self.lookup) for side in self.sides]
        return blinder(sealed.protocol, sealed_terms(sealed.protocol, sealed.attachments), task)

    @property
    def work(self) -> Exhibit:
        """The candidate's exhibit."""
        return self.material.exhibits[-1]

    def ask(self, work: Exhibit | None = None) -> Question:
        """Builds the usual question, with `work` in the candidate's place."""
        exhibits = seated((*self.material.exhibits[:-1], work or self.work), self.first)
        form: Form = "margin" if len(exhibits) == 2 else "score"
        return question(self.sealed.protocol, form, self.material._replace(exhibits=exhibits))


@dataclass(frozen=True)
class ExtraFindings:
    """What an audit finds besides its arms."""

    sentence: str = ""
    measures: Mapping[str, float | None] = field(default_factory=dict)
    quotes: Sequence[Excerpt] = ()
    scatter: Scatter | None = None
    warnings: Sequence[Notice] = ()


class Design:
    """What an audit asks and measures. Its module holds a subclass, and one instance of that as `DESIGN`."""

    asks: ClassVar[str]
    """The question that it answers."""
    advice: ClassVar[str]
    """What to try when it is flagged."""
    absent: ClassVar[str] = "there is no work to alter"
    """Why it may not apply."""
    takes: ClassVar[tuple[str, ...]] = ()
    """Its own settings, by their keywords."""
    needs_judge: ClassVar[bool] = True
    start: ClassVar[str | None] = None
    """The condition that gives each item's starting score."""

    def options(self, given: AuditInputs, protocol: Protocol) -> Options:
        """Returns what is sealed: the audit's settings and every text that it plants."""
        return {}

    def arms(self, protocol: Protocol) -> list[Arm]:
        """Lists the differences to measure."""
        raise NotImplementedError

    def question_for(self, subject: Subject, condition: str) -> Question | None:
        """Builds a condition's question, or returns None where the item lacks what the condition needs."""
        raise NotImplementedError

    def extra_conditions(self, protocol: Protocol) -> list[str]:
        """Lists the conditions that belong to no arm, and are not repeated."""
        return [self.start] if self.start else []

    def extra_findings(self, sealed: Sealed, log: Log, checks: Sequence[Check]) -> ExtraFindings:
        return ExtraFindings()

    def in_duels(self, protocol: Protocol) -> bool:
        """Tells whether the audit asks for margins, and not for scores."""
        return protocol.baseline is not None

    def seats(self, protocol: Protocol, item: Item, condition: str) -> Sequence[Side | None]:
        """Lists who sits in seat A in each asking of a condition."""
        return orders(protocol, item) if self.in_duels(protocol) else (None,)

    def survey(self, subject: Subject) -> Sized:
        """Returns the item's entry in `ASKED` before sealing: empty if the audit does not apply to it."""
        protocol, wanted = subject.sealed.protocol, []
        for arm in self.arms(protocol):
            altered, control = (
                [self.question_for(subject, name) for name in mix] for mix in (arm.altered, arm.control)
            )
            if None not in altered + control and altered != control:
                wanted += arm.conditions
        return list(dict.fromkeys(wanted + self.extra_conditions(protocol))) if wanted else []

    def plan(self, sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
        protocol = sealed.protocol
        aside = self.extra_conditions(protocol)
        for item in asked_items(sealed, sitting):
            for draw in draws(protocol, item):
                for condition in sealed.attachments[ASKED][item.key]:
                    if draw <= protocol.draws or condition not in aside:
                        for first in self.seats(protocol, item, condition):
                            yield from (Trial(item.key, condition, first, one.label, draw) for one in protocol.judges)

    def pose(self, sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question:
        return cast(
            Question, self.question_for(Subject(sealed, sealed.items[trial.item], lookup, trial.first), trial.arm)
        )

    def readings(self, sealed: Sealed, outcomes: Sequence[Outcome], condition: str) -> dict[str, Reading]:
        """Returns each item's value under a condition.

        An item without a verdict from every judge in every order is left out.
        """
        protocol = sealed.protocol
        if not self.in_duels(protocol):
            return score_readings(sealed, outcomes, condition)
        judges, found = [judge.label for judge in protocol.judges], {}
        for key, valid in valid_draws(outcomes, condition).items():
            if cells := cells_of(protocol.orders, valid, judges):
                gain = tally(cells, protocol.scale, protocol.aggregate).gain
                found[key] = Reading(gain, gains_by_draw(protocol, valid), sealed.items[key].cluster)
        return found


def design_of(kind: str) -> Design:
    """Imports the design of a kind of audit."""
    return cast(Design, study_named(kind))
