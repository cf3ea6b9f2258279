"""Words an explanation: each theme with its counts, and the judge's own words for it."""

from collections.abc import Iterator

from workbench.errors import count
from workbench.presentation.blocks import Fact, Section, Subfact, Table
from workbench.presentation.shortening import shortened
from workbench.studies.explain.results import Explanation, Theme, ThemeQuote

TITLE = "Why duels were won and lost"
READING = (
    "Each theme is a fault that lost duels. Its losses are the duels where the candidate had that fault, and its wins "
    "are those where the baseline had it."
)
_TOP, _QUOTES, _QUOTE_LENGTH = 5, 2, 300


def theme_counts(theme: Theme) -> str:
    return f"{count(theme.baseline_wins, 'loss', 'losses')}, {count(theme.candidate_wins, 'win')}"


def theme_quotes(theme: Theme, most: int = _QUOTES) -> list[str]:
    return [
        f"“{shortened(_with_sides(one), _QUOTE_LENGTH)}” ({shortened(one.duel, 80)})" for one in theme.quotes[:most]
    ]


def _with_sides(quote: ThemeQuote) -> str:
    """Fills a quote's placeholders with the sides, which the model that picked it was not told."""
    loser = "baseline" if quote.winner == "candidate" else "candidate"
    return quote.shown.replace("[winner]", f"[the {quote.winner}]").replace("[loser]", f"[the {loser}]")


def theme_blame(theme: Theme) -> str:
    """Says which side had a theme's fault, and how often."""
    return (
        f"The candidate had this fault in {count(theme.baseline_wins, 'duel')}, "
        f"and the baseline in {theme.candidate_wins:,}."
    )


def coverage(found: Explanation) -> str:
    return (
        f"{count(found.losses + found.wins, 'duel')} had a winner: the candidate lost {found.losses:,} and won "
        f"{found.wins:,}. Without a theme: {found.untagged:,}. A duel may have several."
    )


def explanation_facts(found: Explanation) -> Iterator[Fact]:
    for number, theme in enumerate(found.themes, 1):
        yield f"Theme {number}", f"{theme.title}: {theme_counts(theme)}"
        yield from (Subfact("Quote", quote) for quote in theme_quotes(theme, 1))
    if found.themes:
        yield "How to read", READING
    yield "Duels", coverage(found)
    yield "Comparison", found.comparison


def top_themes(found: Explanation) -> list[Theme]:
    """Picks the largest themes, and the largest among the candidate's losses, which its many wins could crowd out."""
    losing = sorted((theme for theme in found.themes if theme.baseline_wins), key=lambda theme: -theme.baseline_wins)
    return [theme for theme in found.themes if theme in found.themes[:_TOP] or theme in losing[:3]]


def top_theme_facts(found: Explanation | None) -> Iterator[Fact]:
    """Lists the top themes for a comparison's report in a format that has no sections."""
    if found and found.themes:
        yield TITLE, f"Model-labelled by {found.model}, and exploratory. {READING}"
        yield from (Subfact(theme.title, theme_counts(theme)) for theme in top_themes(found))


def themes_section(found: Explanation | None) -> Section:
    """Shows the top themes in a comparison's report."""
    if not found or not found.themes:
        return Section(title=TITLE)
    top = top_themes(found)
    rows = [
        (
            f"{one.title}\n{one.description}",
            f"{one.baseline_wins:,}",
            f"{one.candidate_wins:,}",
            "\n".join(theme_quotes(one)),
        )
        for one in top
    ]
    rest = f" The report on {found.name} has all {len(found.themes)} themes." if len(top) < len(found.themes) else ""
    return Section(
        title=TITLE,
        lead=f"{found.summary} {READING}",
        tables=[
            Table(
                "",
                ("Theme", "Candidate's fault (losses)", "Baseline's fault (wins)", "In the judge's words"),
                rows,
                coverage(found) + rest,
            )
        ],
        points=[notice.message for notice in found.warnings if notice.code != "simulated"],
    )
