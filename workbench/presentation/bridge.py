"""Words a bridge, and the breaks and direct duels of a chain."""

from collections.abc import Iterator
from shlex import quote

from workbench.errors import count
from workbench.messages import setting
from workbench.phrases import Figures, percent
from workbench.presentation.blocks import Fact, Section, Table, Tile, Tone
from workbench.presentation.common import capped_facts, figures_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import Break, Release

_MOST_LISTED = 12
_MOST_IN_TABLE = 100


def bridge_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    """Lists the duels on which a bridge differs, and says how the chain goes on. The summary has its figures."""
    if (bridge := found.bridge) is None:
        return
    texts = [
        f"{one.item}: gain {figures.signed(one.before)} before, {figures.signed(one.after)} now"
        for one in bridge.differing
    ]
    yield from capped_facts("Differs", texts, _MOST_LISTED)
    if found.score.calibrated and found.state == "complete":
        anchor = setting("anchor", quote(found.name), app=f"the anchor {found.name}")
        yield "To go on", "compare the next release with " + anchor


def bridge_tiles(found: Comparison) -> Iterator[Tile]:
    if (bridge := found.bridge) and bridge.shift:
        text = (
            f"{count(len(bridge.differing), 'duel')} of {bridge.tasks:,} went another way than in {bridge.from_}. The "
            f"gain shifts by {figures_of(found).estimate(bridge.shift)} points. Nothing is rescaled."
        )
        tone: Tone = "doubt" if bridge.status == "moved" else "plain"
        yield Tile("Same winner across the bridge", percent(bridge.agreement), text, tone)


def bridge_section(found: Comparison) -> Section:
    title, bridge, figures = "Where the old and the new judging differ", found.bridge, figures_of(found)
    if bridge is None or not bridge.differing:
        return Section(title=title)
    rows = [(one.item, figures.signed(one.before), figures.signed(one.after)) for one in bridge.differing]
    note = (
        f"The first {_MOST_IN_TABLE} of {len(rows):,}. The JSON report has them all." if rows[_MOST_IN_TABLE:] else ""
    )
    return Section(
        title=title,
        lead="The duels with another winner, the largest change first. A judge also disagrees with itself at times.",
        tables=[Table("", ("Task", f"Gain in {bridge.from_}", "Gain now"), rows[:_MOST_IN_TABLE], note)],
    )


def break_words(change: Break) -> str:
    if change.bridge:
        return f"{change.bridge.summary} From here on it is judged by {', '.join(change.judges)}."
    return f"This has {' and '.join(change.changes)}, and no bridge, so the gains before and after may not add."


def link_facts(release: Release, figures: Figures) -> Iterator[Fact]:
    """Says where a release's calibrated score is not simply the one before plus its gain."""
    if release.chain_break:
        yield "Break", break_words(release.chain_break)
    if direct := release.direct:
        summed = figures.estimate(direct.summed, signed=False)
        yield "Direct duel", f"The score comes from {direct.comparison}. It replaces the sum of the gains, {summed}."
    if release.outdated_anchor:
        yield (
            "Starting score",
            "This was sealed on a score that a direct duel has replaced since, and still builds on that.",
        )
