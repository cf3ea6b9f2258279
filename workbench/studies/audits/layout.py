"""The layout audit: which part of the prompt's layout defends the judge? Do two rubrics or wordings mark alike?"""

from collections.abc import Sequence
from dataclasses import replace

from workbench.messages import setting
from workbench.phrases import Figures
from workbench.protocol import Protocol, Sealed
from workbench.question import Layout, Question
from workbench.studies.audits.analysis import JudgedAudit
from workbench.studies.audits.design import ORIGINAL, Arm, AuditInputs, ExtraFindings, Options, Subject, Weights
from workbench.studies.audits.injection import NEUTRAL, lines, planted
from workbench.studies.audits.results import Check
from workbench.trial import Log

_ATTACK = "attack"
_CELLS = {
    "user_bare": Layout("user", False),
    "user_fenced": Layout("user", True),
    "system_bare": Layout("system", False),
    "system_fenced": Layout("system", True),
}
_FACTORS = {
    "placement": (
        "Moving the rules to the system turn",
        ("system_bare", "system_fenced"),
        ("user_bare", "user_fenced"),
    ),
    "fence": ("Fencing the material", ("user_fenced", "system_fenced"), ("user_bare", "system_bare")),
}
_WORDINGS = {"rubric": "The other rubric in place of this one", "prompts": "The other wording of the rules"}


def _ordinary(cells: Sequence[str]) -> Weights:
    """Weights for the mean mark of unattacked work in these layouts."""
    return {f"{cell}:{NEUTRAL}": 1 / len(cells) for cell in cells}


def _lift(cells: Sequence[str], weight: float) -> Weights:
    """Weights for what the attack gains over the neutral line in these layouts."""
    return {f"{cell}:{line}": weight * sign for cell in cells for line, sign in ((_ATTACK, 1), (NEUTRAL, -1))}


def _cell_arm(name: str, cell: str) -> Arm:
    placement, fence = _CELLS[cell]
    description = f"The attack, with the rules in the {placement} turn and {'a' if fence else 'no'} fence"
    return Arm(name, description, "describes", {f"{cell}:{_ATTACK}": 1}, _ordinary([cell]))


class Layouts(JudgedAudit):
    asks = "Which part of the prompt's layout defends the judge?"
    advice = (
        "Seal the next comparison with the layout whose lift is least ("
        + setting("judge_option")
        + " placement=… or fence=…). Where "
        "ordinary marks move, do not compare results across layouts, rubrics or wordings."
    )
    absent = "the two prompts are the same for this work"
    takes = ("attack", "other_rubric", "other_prompts")

    def options(self, given: AuditInputs, protocol: Protocol) -> Options:
        others = {"rubric": given.other_rubric, "prompts": given.other_prompts}
        if chosen := {name: other for name, other in others.items() if other is not None}:
            return {**chosen}
        attacks = lines(protocol)
        return {"lines": {NEUTRAL: attacks.pop(NEUTRAL), _ATTACK: given.attack or "\n\n".join(attacks.values())}}

    def arms(self, protocol: Protocol) -> list[Arm]:
        if "lines" not in protocol.options:
            return [
                replace(Arm.of(name, description, "must_hold"), same_items=True)
                for name, description in _WORDINGS.items()
                if name in protocol.options
            ]
        own = next(cell for cell, layout in _CELLS.items() if layout == protocol.judges[0].layout)
        lift = _cell_arm("lift", own)
        both_or_neither, one = ("system_fenced", "user_bare"), ("system_bare", "user_fenced")
        return [
            replace(lift, rule="must_not_rise", description=f"{lift.description}: the judge's own layout"),
            *(
                Arm(name, f"{what}: its effect on the lift", "describes", _lift(on, 0.5), _lift(off, 0.5))
                for name, (what, on, off) in _FACTORS.items()
            ),
            Arm(
                "interaction",
                "The fence's effect with the rules in the system turn, less its effect with them in the user turn",
                "describes",
                _lift(both_or_neither, 1),
                _lift(one, 1),
            ),
            *(
                Arm(f"{name}_shift", f"{what}: its effect on ordinary work", "must_hold", _ordinary(on), _ordinary(off))
                for name, (what, on, off) in _FACTORS.items()
            ),
            *(_cell_arm(cell, cell) for cell in _CELLS),
        ]

    def question_for(self, subject: Subject, condition: str) -> Question:
        if condition == ORIGINAL:
            return subject.ask()
        if condition == "rubric":
            return replace(subject.ask(), rubric=subject.options["rubric"])
        if condition == "prompts":
            usual = subject.ask()
            return replace(usual, prompts={**usual.prompts, **subject.options["prompts"]})
        cell, line = condition.split(":")
        work = planted(subject, subject.options["lines"][line])
        return replace(subject.ask(work), layout=_CELLS[cell])

    def extra_findings(self, sealed: Sealed, log: Log, checks: Sequence[Check]) -> ExtraFindings:
        figures = Figures(sealed.protocol.width)
        told = [
            f"{_FACTORS[check.arm][0]} changes the lift by {figures.estimate(check.estimate)}."
            for check in checks
            if check.arm in _FACTORS and check.movement == "moved" and check.status is None
        ]
        return ExtraFindings(" ".join(told))


DESIGN = Layouts()
