"""Words the choice among a jury's judges."""

from collections.abc import Iterator

from workbench.errors import count, some
from workbench.phrases import NOT_MEASURED, coefficient, dollars, percent
from workbench.presentation.blocks import Fact, Section, Subfact, Table
from workbench.presentation.common import figures_of
from workbench.studies.comparison.agreement import self_agreement
from workbench.studies.comparison.choice import contenders
from workbench.studies.comparison.results import Comparison, Juror, Jury

_TITLE = "Which judge?"
_COLUMNS = ("Judge", "Agrees with people", "Kappa", "With itself", "Position bias", "1,000 duels", "Could be best")


def judges_section(found: Comparison) -> Section:
    """Sets the judges side by side. It is empty unless a jury has people's votes."""
    if not (jury := found.jury) or not any(juror.human for juror in jury.judges):
        return Section(title=_TITLE)
    jurors = sorted(jury.judges, key=lambda juror: -juror.human.agreement if juror.human else 1)
    rows = [_row(found, juror) for juror in jurors]
    return Section(title=_TITLE, lead=_choice(found, jury), tables=[Table("", _COLUMNS, rows)])


def choice_facts(found: Comparison) -> Iterator[Fact]:
    """Gives the same section as facts."""
    section = judges_section(found)
    for table in section.tables:
        yield _TITLE, section.lead
        for label, people, kappa, itself, seat, price, _ in table.rows:
            told = f"with people {people}, kappa {kappa}; with itself {itself}; position bias {seat}"
            yield Subfact(label, f"{told}; 1,000 duels: {price}")


def _row(found: Comparison, juror: Juror) -> tuple[str, ...]:
    human = juror.human
    return (
        juror.label,
        f"{percent(human.agreement)} ({percent(human.low)} to {percent(human.high)})" if human else NOT_MEASURED,
        coefficient(human.kappa if human else None),
        str(self_agreement(juror.judge) or NOT_MEASURED),
        figures_of(found).estimate(juror.judge.seat_bias)
        + ", and it mostly picks by position" * juror.judge.picks_seat,
        "price unknown" if juror.cost_per_1000 is None else dollars(juror.cost_per_1000),
        NOT_MEASURED if human is None else "yes" if human.could_be_best else "no",
    )


def _choice(found: Comparison, jury: Jury) -> str:
    could = contenders(jury.judges)
    duels = count(max(juror.human.n for juror in jury.judges if juror.human), "labelled duel")
    if not could:
        return "The judges answered different duels, and each is behind another. Label duels that all have judged."
    if len(could) == 1:
        text = f"{could[0].label} agrees with people most often, and is the only one that could be best on {duels}."
    else:
        text = f"On {duels}, any of {some([juror.label for juror in could])} could agree best with people. "
        unpriced = some([juror.label for juror in could if juror.cost_per_1000 is None])
        text += f"{jury.choice} is the cheapest of them." if jury.choice else f"The price of {unpriced} is unknown."
    if pickers := [juror.label for juror in could if juror.judge.picks_seat]:
        text += f" Do not use {some(pickers)}: mostly the same position wins, whatever the work."
    if any(notice.code == "labels_disputed_only" for notice in found.warnings):
        text += " Only disputed duels are labelled, so label a random sample before you choose."
    return text
