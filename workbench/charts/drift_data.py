"""Gathers what the drift chart shows, from a chain of releases or from a scoring."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from workbench.charts.canvas import inert
from workbench.charts.time_axis import Event
from workbench.errors import count
from workbench.phrases import percent
from workbench.stats.betting import THRESHOLD
from workbench.stats.estimate import Estimate, Span
from workbench.studies.comparison.results import SittingResult
from workbench.studies.history import Chain, Release
from workbench.studies.scoring import ScoreSitting, Scoring
from workbench.studies.shifts import own_band
from workbench.studies.watch.results import Watch

_IN_SCORES = "<b>Shift in scores</b>  below 0 is stricter"
_IN_DUELS = "<b>Shift in duel points</b>  above 0 favours the candidate"


class Dot(NamedTuple):
    """The judge's shift on one occasion, and what its noise explains. One that others are set against has no shift."""

    at: str
    name: str
    """As escaped text."""
    shift: Estimate | Span | None
    band: float | None


class Series(NamedTuple):
    """The shifts in one unit."""

    heading: str
    runs: list[list[Dot]]
    """Each begins with the sitting that the rest are set against."""
    releases: list[Dot]
    """The judge's part in each release's change of score."""
    changes: list[tuple[str, str, Estimate]]
    """The first and last time of each change that a watch has found, and its size."""

    @property
    def followed(self) -> bool:
        """Whether any sitting has been set against an earlier one."""
        return any(run[-1].shift for run in self.runs)


class Record(NamedTuple):
    """All that is known of a judge over time."""

    times: list[str]
    series: list[Series]
    """The more telling first, and none that is empty."""
    agreement: dict[str, list[tuple[str, float]]]
    events: list[Event]
    remarks: list[str]
    simulated: bool


def record_of_chain(chain: Chain) -> Record:
    """Follows the judge through the finished sittings of all of a chain's releases."""
    sittings = sorted((one for release in chain.releases for one in _shown(release)), key=lambda one: one.opened)
    watches = [release.watch for release in chain.releases if release.watch]
    scores = Series(_IN_SCORES, _chain_runs(chain, duels=False), [], _changes(watches, "level"))
    duels = Series(_IN_DUELS, _chain_runs(chain, duels=True), [], _changes(watches, "lean"))
    if not scores.followed:  # these are far wider than the shifts of sittings, and would flatten them
        scores.releases.extend(filter(None, (_judges_part(one) for one in chain.releases if not one.is_bridge)))
    duels_lead = any(watch.kind in ("lean", "seat") for watch in watches) or (duels.followed and not scores.followed)
    releases = [
        Event("release", one.sittings[0].opened, "Bridge" if one.is_bridge else one.campaign) for one in chain.releases
    ]
    return Record(
        times=[one.opened for one in sittings],
        series=[one for one in ((duels, scores) if duels_lead else (scores, duels)) if one.runs or one.releases],
        agreement=_alphas(sittings),
        events=[*releases, *_events(sittings, watches)],
        remarks=list(_without_alpha(sittings)),
        simulated=any(release.simulated for release in chain.releases),
    )


def _shown(release: Release) -> list[SittingResult]:
    return [one for one in release.sittings if one.finished or one.number == 1]


def _chain_runs(chain: Chain, *, duels: bool) -> list[list[Dot]]:
    """Returns the runs that have a later sitting or, where none has, the last one's band."""
    runs = []
    for release in chain.releases:
        dots = []
        for one in _shown(release):
            shift, band = (one.shift, one.noise_band) if duels else (one.score_shift, one.score_noise_band)
            dots.append(Dot(one.opened, f"{inert(release.comparison)}, run {one.number}", shift, band))
        runs += _runs(dots)
    return [run for run in runs if run[-1].shift] or runs[-1:]


def record_of_scoring(found: Scoring) -> Record:
    """Follows the judge through a scoring's finished sittings."""
    sittings = [one for one in found.sittings if one.finished or one.number == 1]
    watches, band = [found.watch] if found.watch else [], own_band([one.draws for one in found.scores])
    runs = _runs(
        Dot(one.opened, f"Run {one.number}", one.shift, one.noise_band if one.shift else band) for one in sittings
    )
    alphas = [(one.opened, one.repeat_alpha) for one in sittings if one.repeat_alpha is not None]
    return Record(
        times=[one.opened for one in sittings],
        series=[Series(_IN_SCORES, runs, [], _changes(watches, "level"))] if runs else [],
        agreement={"Scored again": alphas} if alphas else {},
        events=list(_events(sittings, watches)),
        remarks=[],
        simulated=found.simulated,
    )


def _runs(dots: Iterable[Dot]) -> list[list[Dot]]:
    """Splits sittings at each one that later ones are set against, and leaves out those with nothing to show."""
    runs: list[list[Dot]] = []
    for dot in dots:
        if dot.shift and runs:
            runs[-1].append(dot)
        elif dot.shift or dot.band is not None:  # a shift comes first where the first sitting had no repeats
            runs.append([dot])
    return runs


def _judges_part(release: Release) -> Dot | None:
    if release.drift is None or release.drift.judge is None:
        return None
    name = f"{inert(release.campaign)}, against the baseline's sealed scores"
    return Dot(release.sittings[0].opened, name, release.drift.judge, release.drift.noise_band)


def _changes(watches: Sequence[Watch], kind: str) -> list[tuple[str, str, Estimate]]:
    """Lists the changes of one kind. A juror's is left out, since the dots are those of the whole jury."""
    return [
        (watch.detail.measured[0].opened, watch.detail.measured[-1].opened, shift)
        for watch in watches
        if watch.kind == kind
        and watch.threshold == THRESHOLD
        and (shift := watch.score_shift if kind == "level" else watch.gain_shift)
    ]


def _events(sittings: Sequence[SittingResult | ScoreSitting], watches: Sequence[Watch]) -> Iterator[Event]:
    seen: set[str] = set()
    for sitting in sittings:
        if seen:
            yield from (Event("model", sitting.opened, f"Model {name}") for name in sitting.models if name not in seen)
        seen.update(sitting.models)
        if sitting.reset:
            yield Event("reset", sitting.opened, "Reset")
    for watch in watches:
        raised = (*watch.detail.earlier_alarms, watch.detail.alarm)
        yield from (Event("alarm", sitting.opened, "Alarm") for sitting in raised if sitting)


def _alphas(sittings: Sequence[SittingResult]) -> dict[str, list[tuple[str, float]]]:
    varied = [one for one in sittings if not one.lopsided]
    every = {
        "Asked again": [(one.opened, one.repeat_alpha) for one in varied if one.repeat_alpha is not None],
        "Order swapped": [(one.opened, one.order_alpha) for one in varied if one.order_alpha is not None],
        "Scored again": [(one.opened, one.score_alpha) for one in sittings if one.score_alpha is not None],
    }
    return {name: points for name, points in every.items() if points}


def _without_alpha(sittings: Sequence[SittingResult]) -> Iterator[str]:
    """Gives the raw agreement of the sittings that are too lopsided for alpha, and so are not drawn in its panel."""
    lopsided = [one for one in sittings if one.lopsided]
    if shares := [
        share for one in lopsided for share in (one.repeat_agreement, one.order_agreement) if share is not None
    ]:
        yield (
            f"No alpha is drawn for {count(len(lopsided), 'run')} in which one campaign won nearly every verdict. "
            f"There the judge named the same winner at least {percent(min(shares))} of the time."
        )
