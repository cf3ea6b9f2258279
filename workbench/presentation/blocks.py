"""The parts of a report, before they are written as HTML or Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from workbench.errors import Notice
from workbench.presentation.facts import Fact

if TYPE_CHECKING:
    from workbench.charts import Chart

Tone = Literal["plain", "good", "bad", "doubt"]


class Mark(NamedTuple):
    """What a reader must know before the answer."""

    label: str
    text: str


class Tile(NamedTuple):
    label: str
    value: str
    text: str
    tone: Tone = "plain"

    @property
    def line(self) -> str:
        return f"{self.value}. {self.text}".strip() if self.value else self.text


@dataclass(frozen=True, kw_only=True)
class Front:
    """The first screen."""

    kind: str
    name: str
    summary: str
    setting: str
    """What was done, for a reader who never saw the app."""
    marks: Sequence[Mark] = ()
    tiles: Sequence[Tile] = ()
    warnings: Sequence[Notice] = ()


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    folded: bool = False


class Passage(NamedTuple):
    label: str
    text: str
    style: Literal["prose", "code", "context"] = "prose"


class Pane(NamedTuple):
    side: str
    title: str
    passages: Sequence[Passage]


class Opinion(NamedTuple):
    """A judge's verdict or a reviewer's vote."""

    side: str
    """The winner, for its colour."""
    result: str
    source: str
    reason: str


class Card(NamedTuple):
    """One duel."""

    key: str
    outcome: str
    side: str
    opinions: Sequence[Opinion]
    more: int
    """Opinions that are not shown."""
    glimpse: str = ""
    briefs: Sequence[Passage] = ()
    panes: Sequence[Pane] = ()


class Deck(NamedTuple):
    title: str
    note: str
    cards: Sequence[Card]


@dataclass(frozen=True, kw_only=True)
class Section:
    title: str
    lead: str = ""
    tiles: Sequence[Tile] = ()
    charts: Sequence["Chart"] = ()
    facts: Sequence[Fact] = ()
    tables: Sequence[Table] = ()
    points: Sequence[str] = ()
    decks: Sequence[Deck] = ()
    texts: Sequence[Passage] = ()
    """Shown folded."""
    parts: Sequence["Section"] = ()
    appendix: bool = False
    """Printed last, being long."""

    def __bool__(self) -> bool:
        return any((self.tiles, self.charts, self.facts, self.tables, self.points, self.decks, self.texts, self.parts))
