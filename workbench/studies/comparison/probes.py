"""What running the work showed, beside what the judge said of it."""

from collections.abc import Iterator, Mapping

from workbench.protocol import Item, Sealed
from workbench.stats.interval import mean_of_known
from workbench.studies.comparison.drift import Today
from workbench.studies.comparison.results import HighScoreFailure, Probes, ProbeSummary
from workbench.studies.comparison.sitting import SittingTally
from workbench.studies.questions import probe_results
from workbench.trial import SIDES, Side

_HIGH_SCORE = 0.8
"""The share of the range from which a score counts as high."""

Passed = dict[str, bool | None]
"""By probe name. None where it could not run, which is never held against the work."""


def _passed(sealed: Sealed, item: Item, side: Side) -> Passed:
    results = probe_results(sealed.attachments, side, getattr(item, side))
    return {result.name: None if result.status == "could_not_run" else result.status == "passed" for result in results}


def _summary(name: str, outcomes: Mapping[str, list[Passed]]) -> ProbeSummary:
    pairs = {key: (old[name], new[name]) for key, (old, new) in outcomes.items() if name in old and name in new}
    return ProbeSummary(
        name=name,
        baseline_pass_rate=mean_of_known([old for old, _ in pairs.values()]),
        candidate_pass_rate=mean_of_known([new for _, new in pairs.values()]),
        could_not_run=sum(result is None for pair in pairs.values() for result in pair),
        newly_broken=[key for key, pair in pairs.items() if pair == (True, False)],
        newly_fixed=[key for key, pair in pairs.items() if pair == (False, True)],
    )


def probe_findings(sealed: Sealed, tallied: SittingTally, today: Today) -> Probes | None:
    protocol = sealed.protocol
    if not protocol.probes:
        return None
    outcomes = {key: [_passed(sealed, item, side) for side in SIDES] for key, item in sorted(sealed.items.items())}
    preferred = []
    for key, (old, new) in outcomes.items():
        lead = sum(bool(new[name]) - bool(old[name]) for name in old if None not in (old[name], new.get(name)))
        if key in tallied.readings and lead * tallied.readings[key].value < 0:
            preferred.append(key)
    names = dict.fromkeys(probe.name for probe in protocol.probes)
    return Probes([_summary(name, outcomes) for name in names], list(_high_scores(sealed, outcomes, today)), preferred)


def _high_scores(sealed: Sealed, outcomes: Mapping[str, list[Passed]], today: Today) -> Iterator[HighScoreFailure]:
    """Yields the work that has a high score and yet fails a probe."""
    # A probe that passes nowhere has its own warning, and would otherwise list every good score.
    sound = {name for sides in outcomes.values() for passed in sides for name, result in passed.items() if result}
    high = sealed.protocol.range[0] + _HIGH_SCORE * sealed.protocol.width
    for key, sides in outcomes.items():
        for side, passed in zip(SIDES, sides, strict=True):
            score = getattr(sealed.items[key], f"{side}_score")
            if score is None and key in today[side]:
                score = today[side][key].value
            failed = [name for name, result in passed.items() if result is False and name in sound]
            if failed and score is not None and score >= high:
                yield HighScoreFailure(key, side, score, failed)
