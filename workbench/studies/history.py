"""Releases in chains, each anchored to the one before, with the sittings along the way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import hypot, isclose

from workbench.errors import count
from workbench.messages import command
from workbench.stats.estimate import Conclusion, Estimate
from workbench.studies.comparison.results import Calibrated, Comparison, Drift, SittingResult
from workbench.studies.results import State
from workbench.studies.scoring import ScoreSitting, Scoring


@dataclass(frozen=True, kw_only=True)
class Release:
    campaign: str
    comparison: str
    sealed: str
    state: State
    simulated: bool
    imported: bool
    amends: str | None
    """The comparison that this one corrects, and is not independent of."""
    average: float | None
    """Raw, and not comparable with another release's."""
    gain: Estimate | None
    verdict: Conclusion | None
    calibrated: Calibrated | None
    se: float | None
    """Of all the gains up to here."""
    drift: Drift | None
    sittings: list[SittingResult]


@dataclass(frozen=True, kw_only=True)
class Chain:
    start: str
    """The first baseline."""
    average: float | None
    anchor: float | None
    range: tuple[float, float]
    judges: list[str]
    releases: list[Release]


@dataclass(frozen=True, kw_only=True)
class ScoringEntry:
    name: str
    campaign: str
    simulated: bool
    amended: bool
    range: tuple[float, float]
    sittings: list[ScoreSitting]


@dataclass(frozen=True)
class History:
    summary: str
    chains: list[Chain]
    scorings: list[ScoringEntry]


def chain_se(found: Comparison) -> float | None:
    anchor = found.detail.protocol.anchor
    if found.gain is None or found.gain.se is None:
        return None
    return hypot(found.gain.se, anchor.se if anchor else 0)


def chain_of(links: Sequence[Comparison]) -> Chain:
    """`links` are oldest first."""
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
            calibrated=found.score.calibrated,
            se=chain_se(found),
            drift=found.drift,
            sittings=found.sittings,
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
    """The comparison that `found` continues, if it is among those that `seals` and `findings` give by name."""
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
    """One chain for each comparison that no other continues."""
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
        )
        for s in scorings
    ]
    if not chains and not entries:
        return History("There is no history yet. Start with " + command("compare") + ".", [], [])
    return History(f"{count(len(comparisons), 'comparison')} in {count(len(chains), 'chain')}.", chains, entries)
