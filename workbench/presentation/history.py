"""Words the history: chains of releases, and scorings over time."""

from collections.abc import Iterator

from workbench.errors import some
from workbench.presentation.blocks import Fact, Front, Mark, Section, Subdetail, Subfact, Table, Tile
from workbench.presentation.bridge import link_facts
from workbench.presentation.common import (
    figures_of,
    sitting_facts,
)
from workbench.presentation.watch import latest_facts
from workbench.studies.comparison.wording import conclusion_words, decisive_counts
from workbench.studies.history import Chain, History, Release, ScoringEntry

_MARKS = ("simulated", "imported", "unfinished", "stopped early", "amended")


def _release_marks(release: Release) -> list[str]:
    earned = {
        "simulated": release.simulated,
        "imported": release.imported,
        "unfinished": release.state in ("sealed", "partial"),
        "stopped early": release.state == "stopped_early",
        "bridge" if release.is_bridge else "break": release.chain_break is not None,
        f"look {release.look}": release.look > 1,
        "score from a direct duel": release.direct is not None,
        f"amends {release.amends}": release.amends is not None,
    }
    return [mark for mark, on in earned.items() if on]


def _scoring_marks(scoring: ScoringEntry) -> list[str]:
    earned = {
        "simulated": scoring.simulated,
        "unfinished": not scoring.sittings[0].finished,
        "amended": scoring.amended,
    }
    return [mark for mark, on in earned.items() if on]


def front(history: History) -> Front:
    earned = {
        one.comparison: _release_marks(one) + ["amended"] * (one.amends is not None)
        for chain in history.chains
        for one in chain.releases
    } | {one.name: _scoring_marks(one) for one in history.scorings}
    kinds = {mark.capitalize(): [name for name, own in earned.items() if mark in own] for mark in _MARKS}
    tiles = []
    for chain in history.chains:
        last, figures = chain.releases[-1], figures_of(chain)
        if last.calibrated:
            text = (
                f"Calibrated score, {chain.interval_name} {figures.span(last.calibrated, signed=False)}. "
                f"{chain.start} started at {figures.plain(chain.anchor)}."
            )
            tiles.append(Tile(f"{last.campaign} ({last.comparison})", figures.plain(last.calibrated.mean), text))
    return Front(
        kind="History",
        name="",
        summary=history.summary,
        setting="Each release was duelled against the one before. Its calibrated score is that one's score plus its "
        "gain, so the scores in one chain can be compared even where the judge has changed.",
        marks=[Mark(label, f"This goes for {some(names)}.") for label, names in kinds.items() if names],
        tiles=tiles[-6:],
    )


def chain_facts(chain: Chain) -> Iterator[Fact]:
    figures = figures_of(chain)
    start = "no starting score" if chain.anchor is None else f"starts at {figures.plain(chain.anchor)}"
    yield chain.start, f"{start}; judged by {', '.join(chain.judges) or 'scores alone'}"
    for release in chain.releases:
        name = ", ".join([release.comparison, *_release_marks(release)])
        harm = f"{decisive_counts([release.harm])}; " if release.harm else ""
        score = f"calibrated {figures.estimate(release.calibrated, signed=False)}; " if release.calibrated else ""
        raw = "" if release.average is None else f"raw average {figures.plain(release.average)} (not comparable); "
        text = f"{score}gain {figures.estimate(release.gain)}; {harm}{raw}".removesuffix("; ") + f" [{name}]"
        yield f"{'=' if release.is_bridge else '→'} {release.campaign}", text
        later = (*link_facts(release, figures), *latest_facts(release.latest))
        yield from (Subfact(label.lower(), text) for label, text in later)
        yield from (Subdetail(label.lower(), text) for label, text in sitting_facts(release.sittings, figures))


def scorings_facts(history: History) -> Iterator[Fact]:
    for scoring in history.scorings:
        figures, name = figures_of(scoring), ", ".join([scoring.name, *_scoring_marks(scoring)])
        yield scoring.campaign, f"scored {figures.estimate(scoring.sittings[0].score, signed=False)} [{name}]"
        yield from (Subfact(label.lower(), text) for label, text in latest_facts(scoring.latest))
        yield from (Subdetail(label.lower(), text) for label, text in sitting_facts(scoring.sittings, figures))


def releases_table(chain: Chain) -> Table:
    figures = figures_of(chain)
    rows = [(chain.start, figures.plain(chain.anchor), "—", figures.plain(chain.average), "—")]
    for one in chain.releases:
        gain = f"{figures.estimate(one.gain)}\n{conclusion_words(one.verdict, bool(one.harm and one.harm.excess))}"
        gain += f"\n{decisive_counts([one.harm])}" if one.harm else ""
        name = f"{one.comparison}\n" + "; ".join([one.sealed[:10], *_release_marks(one)])
        score = figures.estimate(one.calibrated, signed=False)
        rows.append((one.campaign + ", judged again" * one.is_bridge, score, gain, figures.plain(one.average), name))
    return Table("", ("Release", "Calibrated score", "Gain", "Raw average (not comparable)", "Comparison"), rows)


def chain_notes(chain: Chain) -> list[Fact]:
    """Lists a chain's breaks and direct duels."""
    figures = figures_of(chain)
    return [(f"{label}, {one.comparison}", text) for one in chain.releases for label, text in link_facts(one, figures)]


def chain_section(chain: Chain) -> Section:
    figures = figures_of(chain)
    anchor = "with no score" if chain.anchor is None else f"at {figures.plain(chain.anchor)}"
    facts = chain_notes(chain)
    facts += [(one.campaign, one.drift.summary) for one in chain.releases if one.drift and not one.is_bridge]
    for one in chain.releases:
        facts += [(f"{one.comparison}, {label.lower()}", text) for label, text in latest_facts(one.latest)]
        facts += sitting_facts(one.sittings, figures, f"{one.comparison}, run")
    return Section(
        title=f"From {chain.start} to {chain.releases[-1].campaign}",
        lead=f"{chain.start} starts {anchor}. Judged by {', '.join(chain.judges) or 'scores alone'}.",
        tables=[releases_table(chain)],
        facts=facts,
    )
