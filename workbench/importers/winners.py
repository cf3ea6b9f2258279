"""Reads who won and by how much from the words of a verdict or a label."""

from typing import NamedTuple

from workbench.importers.columns import Columns
from workbench.importers.fields import words
from workbench.importers.table import SourceRow
from workbench.importers.values import as_name, as_text, means_nothing, shown
from workbench.question import MARGIN_NAMES
from workbench.trial import Side

_CLEAR = MARGIN_NAMES.index("clear")
_STEPS = {"slight": 1, "slightly": 1, "clear": 2, "clearly": 2, "decisive": 3, "decisively": 3}
_WINNERS = {"a": "A", "b": "B", "baseline": "baseline", "candidate": "candidate"}
_TIES = frozenset({"tie", "tied", "draw", "equal", "same", "both", "bothgood", "tiebothgood"})
_BOTH_BAD = frozenset({"bothbad", "tiebothbad", "bothwrong", "neither"})
_FILLERS = frozenset({"model", "response", "output", "answer", "assistant", "is", "wins", "better"})


class Choice(NamedTuple):
    """The winner that a cell names, and the size of the win if it gives one."""

    winner: str | None
    """A seat (`A`, `B`), a campaign (`baseline`, `candidate`), or None for a tie."""
    steps: int | None = None
    both_bad: bool = False


_ARENA_HARD = {
    "A>>B": Choice("A", 2),
    "A>B": Choice("A", 1),
    "A=B": Choice(None),
    "B=A": Choice(None),
    "B>A": Choice("B", 1),
    "B>>A": Choice("B", 2),
    "A<B": Choice("B", 1),
    "A<<B": Choice("B", 2),
    "B<A": Choice("A", 1),
    "B<<A": Choice("A", 2),
}


def read_choice(value: object) -> Choice | None:
    """Reads words such as `B slightly better`, `tie` or `A>>B`. Returns None for anything else."""
    text = as_text(value)
    if choice := _ARENA_HARD.get(text.strip().strip("[]").replace(" ", "").upper()):
        return choice
    parts = [word for word in words(text) if word not in _FILLERS]
    if (joined := "".join(parts)) in _TIES or joined in _BOTH_BAD:
        return Choice(None, both_bad=joined in _BOTH_BAD)
    winners = [_WINNERS[word] for word in parts if word in _WINNERS]
    steps = [_STEPS[word] for word in parts if word in _STEPS]
    if len(winners) != 1 or len(steps) > 1 or len(parts) != 1 + len(steps):
        return None
    return Choice(winners[0], steps[0] if steps else None)


def read_side(value: object) -> Side | None:
    sides: dict[str, Side] = {"baseline": "baseline", "candidate": "candidate"}
    return sides.get("".join(words(as_text(value))))


def read_steps(columns: Columns, row: SourceRow, choice: Choice) -> int:
    """Returns the size of the win: from the choice itself, else from the `margin` column, else clear."""
    if choice.winner is None:
        return 0
    margin = columns.get(row.record, "margin")
    if choice.steps or means_nothing(margin):
        return choice.steps or _CLEAR
    name = (as_name(margin) or "").casefold()
    if name not in _STEPS:
        raise columns.fault(row, "margin", f"{shown(margin)} should be slight, clear or decisive, or empty for clear.")
    return _STEPS[name]
