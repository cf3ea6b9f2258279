"""Words what a comparison's mean can hide: its criteria, and its decisive losses."""

from collections.abc import Iterator

from workbench.errors import count
from workbench.phrases import CONCLUSIONS, Figures, percent
from workbench.presentation.blocks import Detail, Fact, Section, Table, Tile
from workbench.presentation.common import figures_of
from workbench.presentation.shortening import shortened
from workbench.studies.comparison.harm import Harm, decisive_gain
from workbench.studies.comparison.results import Comparison, CriterionResult
from workbench.studies.comparison.wording import conclusion_words, decisive_counts

LARGEST_LOSSES = "Largest losses"
"""The title of the report's group of duels that holds the decisive losses."""

_MOST_CHARACTERS = 600


def harm_counts(harm: Harm) -> str:
    return f"{harm.decisive_losses:,} lost, {harm.decisive_wins:,} won"


def harm_sentence(harm: Harm) -> str:
    return f"{decisive_counts([harm])}."


def verdict_sentence(found: Comparison) -> str:
    return f"Verdict: {conclusion_words(found.verdict, found.any_excess)}."


def _harm_words(found: Comparison, harm: Harm) -> str:
    interval = " to ".join(percent(end, decimals=1) for end in (harm.low, harm.high))
    text = (
        f"A duel is decisive if it is won or lost by {decisive_gain(found.scale):g} points or more. Such losses are "
        f"{percent(harm.rate, decimals=1)} of the judged tasks "
        f"({found.detail.protocol.confidence} interval {interval})."
    )
    if harm.excess:
        text += " They outnumber the wins by more than chance."
    return text


def harm_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.harm:
        fact = "Decisive duels", f"{harm_counts(found.harm)}. {_harm_words(found, found.harm)}"
        yield fact if found.harm.excess else Detail(*fact)


def _conclusion(one: CriterionResult) -> str:
    return CONCLUSIONS[one.verdict] + " on average" * (one.verdict == "equivalent")


def criteria_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.gain:
        for one in found.criteria:
            missing = f"; missing for {count(one.missing, 'task')}" if one.missing else ""
            yield "Criterion", f"{one.name}: {figures.estimate(one.gain)}, {_conclusion(one)}{missing}"


def breakdown_tiles(found: Comparison) -> Iterator[Tile]:
    """Yields the tiles for the decisive losses and for the criteria."""
    if (harm := found.harm) is None:
        return
    tile = Tile(
        "Decisive duels", harm_counts(harm), _harm_words(found, harm), "bad" if harm.excess else "plain", "tests"
    )
    yield tile._replace(deck=LARGEST_LOSSES) if harm.decisive_losses else tile
    if found.criteria:
        figures = figures_of(found)
        text = "; ".join(f"{one.name} {figures.signed(one.gain.mean if one.gain else None)}" for one in found.criteria)
        worse, unsure = (
            [one.name for one in found.criteria if one.verdict in verdicts]
            for verdicts in (("baseline_better",), ("inconclusive", None))
        )
        text = f"Gain in points: {text}." + (f" Inconclusive: {', '.join(unsure)}." if unsure else "")
        settled = f"Unclear on {', '.join(unsure)}" if unsure else "None is worse"
        value = f"Worse on {', '.join(worse)}" if worse else settled
        yield Tile("Criteria", value, text, "bad" if worse else "plain", "tests")


def criteria_section(found: Comparison) -> Section:
    figures = figures_of(found)
    rows = [
        (one.name, figures.estimate(one.gain), _conclusion(one), f"{one.missing:,}", shortened(text, _MOST_CHARACTERS))
        for one, (_, text) in zip(found.criteria, found.detail.protocol.criteria or (), strict=True)
    ]
    return Section(
        title="Criteria",
        lead="The judge gave each criterion a margin in the same call as its overall verdict, which is not their sum. "
        "The intervals in brackets are widened for the number of criteria.",
        tables=[Table("", ("Criterion", "Gain", "Verdict", "Tasks missing", "What was asked"), rows)] if rows else [],
    )


def criterion_gains(found: Comparison, key: str) -> dict[str, float | None]:
    """Returns one duel's gain on each criterion, or None where it has no result on it."""
    return {name: detail.gains.get(key) for name, detail in found.detail.criteria.items()}


def criteria_line(found: Comparison, key: str) -> str:
    """Words one duel's gain on each criterion."""
    figures = figures_of(found)
    gains = criterion_gains(found, key).items()
    return " · ".join(f"{name} {'missing' if gain is None else figures.signed(gain)}" for name, gain in gains)


def criterion_column(name: str) -> str:
    """Names a criterion's column in an export. The prefix keeps it apart from the other columns."""
    return f"criterion_{name}"
