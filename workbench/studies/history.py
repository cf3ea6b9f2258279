"""Releases in chains, each anchored to the one before, with the sittings along the way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import hypot, isclose

from workbench.errors import count
from workbench.messages import command
from workbench.stats.estimate import Conclusion, Estimate
from workbench.studies.comparison.harm import Harm
from workbench.studies.comparison.results import Calibrated, Comparison, Drift, SittingResult
from workbench.studies.results import State
from workbench.studies.scoring import ScoreSitting, Scoring
from workbench.studies.watch.results import Latest, Watch


@dataclass(frozen=True, kw_only=True)
class Release:
    """One link of a chain: a campaign, compared with the one before it."""

    campaign: str
    """The candidate's name."""
    comparison: str
    """The comparison's name."""
    sealed: str
    """When the comparison was sealed, in ISO 8601 and UTC."""
    state: State
    """How far the comparison has got."""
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
    """What the comparison's watch has found, if it has one."""
    latest: Latest | None = None
    """Whether the judge has moved since the comparison's first sitting, if there is a later one."""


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


def chain_se(found: Comparison) -> float | None:
    """Returns the standard error of the sum of the gains along a chain, up to this comparison."""
    anchor = found.detail.protocol.anchor
    if found.gain is None or found.gain.se is None:
        return None
    return hypot(found.gain.se, anchor.se if anchor else 0)


def chain_of(links: Sequence[Comparison]) -> Chain:
    """Builds a chain from its comparisons, oldest first."""
    first = links[0]
    releases = [
        Release(
            campaign=found.candidate,
            comparison=found.name,
            sealed=found.detail.created,
            state=found.state,
            simulated=found.simulated,
            imported=found.detail.imported,
            amends=amends.name if (amends := found.detail.protocol.amends) else None,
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
        )
        for found in links
    ]
    return Chain(
        start=first.baseline,
        average=first.score.baseline,
        anchor=first.score.anchor,
        range=first.range,
        judges=[judge.label for judge in first.detail.protocol.judges],
        releases=releases,
    )


def parent_of(found: Comparison, seals: Mapping[str, str], findings: Callable[[str], Comparison]) -> Comparison | None:
    """Finds the comparison that `found` continues, among those that `seals` and `findings` give by name."""
    anchor = found.detail.protocol.anchor
    if anchor is None or (link := anchor.parent) is None:
        return None
    # Loading can rename a study, and one seal can be run twice with other verdicts: only the score tells which it was.
    names = sorted((name for name, seal in seals.items() if seal == link.seal), key=lambda name: name != link.name)
    for other in map(findings, names):
        if (score := other.score.calibrated) and isclose(score.mean, anchor.value, abs_tol=1e-9):
            return other
    return None


def history_of(comparisons: Sequence[Comparison], scorings: Sequence[Scoring]) -> History:
    """Builds the history, with one chain for each comparison that no other continues."""
    named, seals = {found.name: found for found in comparisons}, {found.name: found.seal for found in comparisons}
    parents = {found.name: parent_of(found, seals, named.__getitem__) for found in comparisons}
    continued = {parent.name for parent in parents.values() if parent}
    chains = []
    for last in comparisons:
        if last.name not in continued:
            links = [last]
            while parent := parents[links[0].name]:
                links.insert(0, parent)
            chains.append(chain_of(links))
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
