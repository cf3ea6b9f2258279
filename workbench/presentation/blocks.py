"""The plain blocks that findings are worded as, and that every front end renders."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from workbench.errors import Notice, count

if TYPE_CHECKING:
    from workbench.charts import Chart

Tone = Literal["plain", "good", "bad", "doubt"]
Style = Literal["prose", "code", "context", "call", "result"]
Fact = tuple[str, str]
"""A label and its text."""


class Subfact(NamedTuple):
    """A fact that belongs to the one above it."""

    label: str
    text: str


class Detail(NamedTuple):
    """A fact that few readers need, which the terminal shows only on request."""

    label: str
    text: str


class Subdetail(Subfact):
    """A detail that belongs to the fact above it."""


def details(facts: Iterable[Fact]) -> list[Fact]:
    """Marks facts as details."""
    return [Subdetail(*fact) if isinstance(fact, Subfact) else Detail(*fact) for fact in facts]


def indented(facts: Iterable[Fact]) -> list[Fact]:
    """Indents the labels of subfacts, for formats that cannot nest."""
    return [(f"  {fact.label}", fact.text) if isinstance(fact, Subfact) else fact for fact in facts]


class Mark(NamedTuple):
    """What a reader must know before the answer."""

    label: str
    text: str


class Tile(NamedTuple):
    """One figure or verdict in large type, with the sentences that explain it."""

    label: str
    value: str
    text: str
    tone: Tone = "plain"
    group: Literal["lead", "answer", "tests"] = "answer"
    """A page gives each group a row. That of `lead` stands above the charts."""
    deck: str = ""
    """The title of the group of duels that it links to in an HTML report."""

    @property
    def line(self) -> str:
        """The value and the text, for formats without tiles."""
        return f"{self.value}.{' ' * bool(self.text)}" + self.text if self.value else self.text


class CheckLine(NamedTuple):
    """One condition of a checklist."""

    status: str
    condition: str
    text: str
    tone: Tone


class Checklist(NamedTuple):
    """A decision, and the conditions that it follows from."""

    label: str
    answer: str
    """What to do, in a few words."""
    summary: str
    tone: Tone
    lines: Sequence[CheckLine]

    @property
    def unmet(self) -> "Checklist":
        """The same decision, with one line in place of all the conditions that were met."""
        lines = [line for line in self.lines if line.tone != "good"]
        if met := len(self.lines) - len(lines):
            others = count(met, "other condition" if lines else "condition")
            lines.append(CheckLine("Met", others, "See More detail, below.", "good"))
        return self._replace(lines=lines)

    @property
    def facts(self) -> list[Fact]:
        """The conditions under their statuses, for formats without tables."""
        return [(line.status, f"{line.condition}. " + line.text) for line in self.lines]


@dataclass(frozen=True, kw_only=True)
class Front:
    """The answer, and what a reader must know to weigh it: the top of a report or of the Results page."""

    kind: str
    name: str
    summary: str
    setting: str
    """What was done, for a reader who never saw the app."""
    marks: Sequence[Mark] = ()
    gate: Checklist | None = None
    tiles: Sequence[Tile] = ()
    warnings: Sequence[Notice] = ()
    audits: Sequence[Fact] = ()
    """The name and summary of each audit, for formats that have no sections."""
    themes: Sequence[Fact] = ()
    """The top themes of a comparison's explanation, for the same formats."""


class Table(NamedTuple):
    """Rows of text. A cell may have several lines."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    folded: bool = False


class Passage(NamedTuple):
    """A stretch of users' text, shown as it is."""

    label: str
    text: str
    style: Style = "prose"
    fold: str = ""
    """Where it is long enough to be folded, what the fold says."""


class Pane(NamedTuple):
    """One side's work in a duel."""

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
    criteria: str = ""
    """Its gain on each criterion."""


class Deck(NamedTuple):
    """A group of duels that were picked for the same reason."""

    title: str
    note: str
    cards: Sequence[Card]


@dataclass(frozen=True, kw_only=True)
class Section:
    """Blocks under one heading. It is false when it holds none, and is then left out."""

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
