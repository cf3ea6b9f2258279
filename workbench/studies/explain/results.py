"""What an explanation finds. The fields are the keys of its JSON."""

from dataclasses import dataclass, field

from workbench.errors import Notice
from workbench.studies.results import State
from workbench.trial import Side, Usage


@dataclass(frozen=True)
class ThemeQuote:
    """A passage of a justification that shows a theme."""

    duel: str
    """The duel's key."""
    winner: Side
    """Who won it."""
    text: str
    """The judge's own words, letter for letter."""
    shown: str
    """The same words with [winner] and [loser] in place of the seats."""


@dataclass(frozen=True, kw_only=True)
class Theme:
    """A fault for which duels were lost. A model named it and tagged the duels."""

    title: str
    """The fault, in a few words."""
    description: str
    """When it applies."""
    baseline_wins: int
    """The duels that the candidate lost with this fault."""
    candidate_wins: int
    """The duels that the baseline lost with it."""
    duels: list[str]
    """The keys of all those duels."""
    quotes: list[ThemeQuote]
    """At most one passage for each duel, first those of the side that has the fault more often."""


@dataclass(frozen=True)
class LeftOut:
    """What could not be used of the model's replies."""

    quotes: int = 0
    """Quotes that are not in their duel's justification. The tag itself still counts."""
    duels: int = 0
    """Tags of a duel that was not in the request."""
    themes: int = 0
    """Tags with a theme that was not in the request."""
    lines: int = 0
    """Lines that are no tag."""


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Themes in the judge's reasons for a comparison's wins and losses. They are model-labelled and exploratory."""

    name: str
    """The name under which it is stored."""
    seal: str
    """The digest of its protocol."""
    comparison: str
    """The name of the comparison that it explains."""
    model: str
    """The model that proposed the themes and tagged the duels."""
    state: State
    """How far it has got."""
    simulated: bool
    """Whether the comparison's verdicts are simulated."""
    summary: str
    """The commonest reason for the candidate's losses, and for its wins."""
    losses: int
    """The duels that the candidate lost."""
    wins: int
    """The duels that it won."""
    themes: list[Theme] = field(default_factory=list)
    """The themes that fit any duel, the largest first. A duel may have several."""
    untagged: int
    """The decided duels without a theme: none fits, there is no justification, or the model has not answered."""
    left_out: LeftOut = LeftOut()
    """What could not be used of the model's replies."""
    usage: Usage
    """What the calls used."""
    warnings: list[Notice]
    """What a reader must know to weigh it."""


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """The themes that a model proposed, before any duel is tagged."""

    name: str
    seal: str
    state: State
    simulated: bool
    summary: str
    proposed: list[tuple[str, str]]
    """Each theme's title and description."""
    usage: Usage
    warnings: list[Notice]
