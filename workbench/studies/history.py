"""Releases in chains, each anchored to the one before, with the sittings along the way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isclose

from workbench.errors import count
from workbench.messages import command
from workbench.stats.estimate import Conclusion, Estimate
from workbench.studies.comparison.harm import Harm
from workbench.studies.comparison.results import Bridge, Calibrated, Comparison, Drift, SittingResult
from workbench.studies.lineage import Entry, Lineage, chain_se, instrument_changes, score_from
from workbench.studies.results import State
from workbench.studies.scoring import ScoreSitting, Scoring
from workbench.studies.watch.results import Latest, Watch


@dataclass(frozen=True, kw_only=True)
class Break:
    """A change of judge or rubric in a chain. The gains before and after it may be in different units."""

    changes: list[str]
    """What changed, in words."""
    judges: list[str]
    """The labels of the judges from here on."""
    bridge: Bridge | None
    """How far the old and the new agree. None where no bridge measured that."""


@dataclass(frozen=True, kw_only=True)
class DirectDuel:
    """A comparison of a release with its chain's first baseline, which replaces the sum of the gains."""

    comparison: str
    """Its name."""
    look: int
    """Its look, from 1."""
    gain: Estimate
    """The gain over the first baseline, in points."""
    summed: Calibrated | None
    """The calibrated score that the sum of the gains gave."""


@dataclass(frozen=True, kw_only=True)
class Release:
    """One link of a chain: a campaign, compared with the one before it. A bridge repeats the link before it."""

    campaign: str
    """The candidate's name."""
    comparison: str
    """The comparison's name."""
    sealed: str
    """When the comparison was sealed, in ISO 8601 and UTC."""
    state: State
    """How far the comparison has got."""
    look: int
    """Its look, from 1. A later one has wider intervals."""
    simulated: bool
    """Whether its verdicts are simulated."""
    imported: bool
    """Whether its verdicts were made elsewhere."""
    amends: str | None
    """The comparison that this one corrects, and is not independent of."""
    average: float | None
    """The campaign's raw average, which cannot be compared with another release's."""
    gain: Estimate | None
    """The gain over the release before, in points."""
    verdict: Conclusion | None
    """The conclusion from that gain."""
    harm: Harm | None
    """The decisive losses and wins against the release before."""
    calibrated: Calibrated | None
    """The score on the scale of the chain's first baseline."""
    se: float | None
    """The standard error of the sum of the gains up to here."""
    drift: Drift | None
    """How much of the change in the average is the system's, and how much the judge's."""
    sittings: list[SittingResult]
    """The comparison's sittings, oldest first."""
    watch: Watch | None = None
    """What the comparison's watch has found, or that on an earlier look or a direct duel, if there is one."""
    latest: Latest | None = None
    """Whether the judge has moved since the comparison's first sitting, if there is a later one."""
    chain_break: Break | None = None
    """The change of judge or rubric that begins with this link, if there is one."""
    direct: DirectDuel | None = None
    """The direct duel that `calibrated` and `se` come from, if there is one."""
    outdated_anchor: bool = False
    """Whether it was sealed on a score that a direct duel has replaced since."""

    @property
    def is_bridge(self) -> bool:
        """Whether it only judges the link before it again, so that its gain is no step of the chain."""
        return bool(self.chain_break and self.chain_break.bridge)


@dataclass(frozen=True, kw_only=True)
class Chain:
    """Releases in a row, each anchored to the one before."""

    start: str
    """The name of the first baseline."""
    average: float | None
    """The first baseline's raw average."""
    anchor: float | None
    """The score that the first gain is added to."""
    range: tuple[float, float]
    """The lowest and the highest score."""
    judges: list[str]
    """The labels of the first comparison's judges."""
    releases: list[Release]
    """The releases, oldest first."""

    @property
    def interval_name(self) -> str:
        """What to call the intervals of its scores, which add up gains that may be from different looks."""
        later = any(one.look > 1 or (one.direct and one.direct.look > 1) for one in self.releases)
        return "interval (95% or more)" if later else "95% interval"


@dataclass(frozen=True, kw_only=True)
class ScoringEntry:
    """A scoring, as the history lists it."""

    name: str
    """The scoring's name."""
    campaign: str
    """The name of the campaign that was scored."""
    simulated: bool
    """Whether its scores are simulated."""
    amended: bool
    """Whether it amends another scoring."""
    range: tuple[float, float]
    """The lowest and the highest score."""
    sittings: list[ScoreSitting]
    """Its sittings, oldest first."""
    latest: Latest | None = None
    """Whether the judge has moved since the first sitting, if there is a later one."""


@dataclass(frozen=True)
class History:
    """The releases and scorings of a workspace over time."""

    summary: str
    """How many comparisons and chains there are."""
    chains: list[Chain]
    """One chain for each comparison that no other continues."""
    scorings: list[ScoringEntry]
    """Every scoring."""


def chain_of(links: Sequence[Comparison], lineage: Lineage) -> Chain:
    """Builds a chain from its comparisons, oldest first."""
    first, releases = links[0], list[Release]()
    for before, found in zip([None, *links], links, strict=False):
        release = _release(found, before)
        if releases and (score := releases[-1].calibrated) and (anchor := found.score.anchor) is not None:
            release = replace(release, outdated_anchor=not isclose(score.mean, anchor, abs_tol=1e-9))
        if (duel := lineage.direct_duel(found.name)) and duel.gain:
            direct = DirectDuel(comparison=duel.name, look=duel.look, gain=duel.gain, summed=release.calibrated)
            release = replace(
                release,
                calibrated=score_from(duel, first.score.anchor),
                se=duel.gain.se,
                direct=direct,
                outdated_anchor=False,
                simulated=release.simulated or duel.simulated,
            )
        releases.append(_with_watch_of(release, [*map(lineage.findings, lineage.folded_into(found.name))]))
    return Chain(
        start=first.candidate if first.bridge else first.baseline,
        average=first.score.candidate if first.bridge else first.score.baseline,
        anchor=first.score.anchor,
        range=first.range,
        judges=[judge.label for judge in first.detail.protocol.judges],
        releases=releases,
    )


def _with_watch_of(release: Release, others: Sequence[Comparison]) -> Release:
    """Lets a link show the watch of a comparison that has no link of its own. An alarm comes first, then the latest."""

    def weight(latest: Latest | None) -> tuple[bool, bool, str]:
        return (latest.status == "changed", latest.status == "quiet", latest.opened) if latest else (False, False, "")

    watched = max((one for one in others if one.watch), key=lambda one: weight(one.latest), default=None)
    if watched is None or watched.latest is None or weight(watched.latest) <= weight(release.latest):
        return release
    description = f"{watched.latest.description} The watch is on {watched.name}.".strip()
    return replace(release, watch=watched.watch, latest=replace(watched.latest, description=description))


def _release(found: Comparison, before: Comparison | None) -> Release:
    protocol = found.detail.protocol
    changes = instrument_changes(before.detail.protocol, protocol) if before else []
    changes = list(protocol.bridge.changes) if protocol.bridge else changes
    judges = [judge.label for judge in protocol.judges]
    return Release(
        campaign=found.candidate,
        comparison=found.name,
        sealed=found.detail.created,
        state=found.state,
        look=found.look,
        simulated=found.simulated,
        imported=found.detail.imported,
        amends=protocol.amends.name if protocol.amends else None,
        average=found.score.candidate,
        gain=found.gain,
        verdict=found.verdict,
        harm=found.harm,
        calibrated=found.score.calibrated,
        se=chain_se(found),
        drift=found.drift,
        sittings=found.sittings,
        watch=found.watch,
        latest=found.latest,
        chain_break=Break(changes=changes, judges=judges, bridge=found.bridge) if changes else None,
    )


def chains_of(lineage: Lineage) -> list[Chain]:
    """Builds a chain for each comparison that no other continues or extends, and that is no chain's direct duel."""
    every = [lineage.links_to(lineage.findings(name)) for name in lineage.entries]
    inner = {link.name for links in every for link in links[:-1]}
    inner |= {duel.name for name in lineage.entries if (duel := lineage.direct_duel(name))}
    extended = {link.seal for entry in lineage.entries.values() if (link := entry.protocol.extends)}
    return [
        chain_of(links, lineage) for links in every if links[-1].name not in inner and links[-1].seal not in extended
    ]


def history_of(comparisons: Sequence[Comparison], scorings: Sequence[Scoring]) -> History:
    """Builds the history from a workspace's findings, oldest first."""
    named = {found.name: found for found in comparisons}
    chains = chains_of(
        Lineage((Entry(one.name, one.seal, one.detail.protocol) for one in comparisons), named.__getitem__)
    )
    entries = [
        ScoringEntry(
            name=s.name,
            campaign=s.campaign,
            simulated=s.simulated,
            amended=any(notice.code == "amended" for notice in s.warnings),
            range=s.range,
            sittings=s.sittings,
            latest=s.latest,
        )
        for s in scorings
    ]
    if not chains and not entries:
        return History("There is no history yet. Start with " + command("compare") + ".", [], [])
    return History(f"{count(len(comparisons), 'comparison')} in {count(len(chains), 'chain')}.", chains, entries)
