"""Simulates the product's own findings against synthetic judges: `python -m benchmarks.simulation [REPLICATIONS]`."""

import sys
from collections.abc import Callable, Iterator
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.sound_judges import AUDITS, GRADES, LEADS, TARGETS, blamed_on_coarse_scores, flagged_by_audit
from benchmarks.synthetic import (
    Numbers,
    SyntheticJudge,
    extended_to,
    findings,
    in_points,
    mu_for,
    sealed_for,
    true_gain,
    with_scores,
)
from workbench.stats.estimate import Estimate
from workbench.stats.interval import interval
from workbench.studies.comparison.review import REVIEW_SAMPLE, review_queue
from workbench.studies.shifts import Reading, shift_between
from workbench.trial import Label

TYPICAL = SyntheticJudge()
JUDGES = {
    "typical": TYPICAL,
    "tie-heavy": SyntheticJudge(cuts=(1.4, 2.1, 2.9)),
    "noisy": SyntheticJudge(noise=1.5),
    "seat-biased": SyntheticJudge(seat_bias=1.0),
}
SIZES = (8, 20, 50, 100, 200)
REPLICATIONS = 2000
_SCORE_POINTS_A_UNIT = 6
_SCORE_NOISE = 4


class Row(NamedTuple):
    check: str
    target: str
    measured: str
    met: bool


Random = np.random.Generator


def _draw(random: Random, judge: SyntheticJudge, mu: float, tasks: int, draws: int = 2) -> Numbers:
    return judge.steps(random, random.normal(mu, 1, tasks), draws)


def _covers(estimate: Estimate | None, truth: float) -> bool:
    return estimate is not None and estimate.low <= truth <= estimate.high


def coverage(random: Random, runs: int, judge: SyntheticJudge, tasks: int) -> float:
    mu = mu_for(judge, 1.5)
    return float(
        np.mean([_covers(findings(sealed_for(tasks), _draw(random, judge, mu, tasks)).gain, 1.5) for _ in range(runs)])
    )


def rare_loss_coverage(random: Random, runs: int, tasks: int) -> float:
    """95% ties and 5% decisive losses, where plain intervals do worst."""
    tables = (np.tile(-3 * (random.random((tasks, 1, 1)) < 0.05), (1, 2, 2)) for _ in range(runs))
    return float(np.mean([_covers(findings(sealed_for(tasks), steps).gain, -0.5) for steps in tables]))


def bias_under_uneven_failures(random: Random, runs: int) -> float:
    """Three draws; 40% of the calls fail in one order and 5% in the other."""
    judge, gains = JUDGES["seat-biased"], []
    for _ in range(runs):
        failed = random.random((100, 2, 3)) < np.array([0.05, 0.4])[None, :, None]
        gain = findings(sealed_for(100, draws=3), _draw(random, judge, 0, 100, 3), failed).gain
        gains += [gain.mean] if gain else []
    return float(np.mean(gains))


def power(random: Random, runs: int) -> float:
    mu = mu_for(TYPICAL, 1.5)
    verdicts = [findings(sealed_for(50), _draw(random, TYPICAL, mu, 50)).verdict for _ in range(runs)]
    return verdicts.count("candidate_better") / runs


def attribution(random: Random, runs: int, system: float, judge: float) -> tuple[float, float, float]:
    """How often the judge is named, the system, and both; `system` and `judge` are in score points."""
    named = []
    for _ in range(runs):
        quality, truth = random.normal(80, 6, 100), random.normal(system / _SCORE_POINTS_A_UNIT, 1, 100)
        exact = (quality, quality + judge + _SCORE_POINTS_A_UNIT * truth, quality + judge)
        sealed = with_scores(sealed_for(100, rescored=True), *(random.normal(one, _SCORE_NOISE) for one in exact))
        drift = findings(sealed, TYPICAL.steps(random, truth, 2)).drift
        named.append(
            (drift is not None and drift.judge_status == "moved", drift is not None and drift.system_status == "moved")
        )
    table = np.array(named)
    return float(table[:, 0].mean()), float(table[:, 1].mean()), float(table.all(axis=1).mean())


def early_stopping(random: Random, runs: int, gain: float) -> tuple[float, float]:
    """How often a side is called better, and the share of the 200 tasks saved."""
    mu = mu_for(TYPICAL, gain)
    results = (findings(sealed_for(200, stop_early=True), _draw(random, TYPICAL, mu, 200)) for _ in range(runs))
    table = np.array([(str(found.verdict).endswith("better"), 1 - found.tasks.judged / 200) for found in results])
    return float(table[:, 0].mean()), float(table[:, 1].mean())


def false_wins_in_four_looks(random: Random, runs: int) -> tuple[float, float]:
    """How often equal systems get a winner at any of four looks, and how often they would at 95% each time."""
    sizes, wins = (50, 100, 200, 400), []
    with TemporaryDirectory() as folder:
        looks = extended_to(sizes, Path(folder))
    for _ in range(runs):
        steps = _draw(random, TYPICAL, 0, sizes[-1])
        found = [findings(sealed, steps) for sealed in looks]
        plain = [interval([duel.tally.gain for duel in one.detail.duels if duel.tally], 10) for one in found]
        wins.append(
            (any(str(one.verdict).endswith("better") for one in found), any(one.low * one.high > 0 for one in plain))
        )
    allowed, unallowed = np.mean(wins, axis=0)
    return float(allowed), float(unallowed)


def reshuffles(random: Random, runs: int, shift: float, noise: float, movement: float = 0) -> float:
    """How often the test says that 100 twice-scored items moved apart."""

    def readings(centres: Numbers, deviation: float) -> dict[str, Reading]:
        table = random.normal(centres[:, None], deviation, (100, 2)).tolist()
        return {str(n): Reading(sum(draws) / 2, draws, str(n)) for n, draws in enumerate(table)}

    found = 0
    for _ in range(runs):
        quality = random.normal(70, 10, 100)
        moved = shift_between(
            readings(quality, _SCORE_NOISE), readings(random.normal(quality + shift, movement), noise), 25
        )
        found += bool(moved and moved.reshuffle and moved.reshuffle.found)
    return found / runs


def human_correction(random: Random, runs: int) -> tuple[float, float, float]:
    """A judge that leans to the candidate, and people who work through the review queue of 300 tasks.

    Gives the judge's bias, the corrected gain's, and its coverage.
    """
    people, sealed, rows = SyntheticJudge(seat_bias=0), sealed_for(300), []
    truth_gain = true_gain(people, 0.2)
    for _ in range(runs):
        truth = random.normal(0.2, 1, 300)
        steps, votes = TYPICAL.steps(random, truth + 0.3, 2), people.steps(random, truth, 1)[:, 0, 0].tolist()
        detail = findings(sealed, steps).detail
        queue = review_queue(sealed.protocol, detail.duels, detail.for_review, REVIEW_SAMPLE)
        found = findings(
            sealed, steps, labels=[Label(item=key, reviewer="synthetic", steps=votes[int(key)]) for key in queue]
        )
        corrected = found.human.corrected_gain if found.human else None
        if found.gain is None or corrected is None:
            raise RuntimeError("a full review queue must give a corrected gain")
        rows.append((found.gain.mean - truth_gain, corrected.mean - truth_gain, _covers(corrected, truth_gain)))
    judge_bias, bias, covered = np.mean(rows, axis=0).tolist()
    return judge_bias, bias, covered


def _coverage_row(name: str, measure: Callable[[int], float]) -> Row:
    shares = [measure(tasks) for tasks in SIZES]
    sizes = ", ".join(map(str, SIZES))
    return Row(
        f"Coverage at {sizes} tasks: {name}", "≥ 94%", ", ".join(f"{s:.1%}" for s in shares), min(shares) >= 0.94
    )


def _blame_row(check: str, shares_by_size: dict[int, list[float]]) -> Row:
    """Gives the worst case at each size."""
    worst = [max(shares) for shares in shares_by_size.values()]
    sizes = ", ".join(map(str, shares_by_size))
    return Row(f"{check}, at {sizes} tasks", "≤ 5%", ", ".join(f"{one:.1%}" for one in worst), max(worst) <= 0.05)


def coarse_score_row(name: str, runs: int) -> Row:
    """There are many cases, so each gets only a share of the runs."""
    random = np.random.default_rng(0)
    blamed = {
        tasks: [blamed_on_coarse_scores(random, ceil(runs / share), GRADES[name], tasks, lead) for lead in LEADS]
        for tasks, share in ((30, 10), (100, 10), (1000, 40))
    }
    return _blame_row(f"Unchanged judge blamed on scores of {name}", blamed)


def audit_row(kind: str, runs: int) -> Row:
    random = np.random.default_rng(0)
    flagged = {
        tasks: [flagged_by_audit(random, ceil(runs / share), kind, tasks, lead) for lead in TARGETS.values()]
        for tasks, share in ((5, 10), (20, 10), (100, 20))
    }
    return _blame_row(f"Sound judge flagged by the {kind} audit", flagged)


def rows(runs: int) -> Iterator[Row]:
    random = np.random.default_rng(0)
    for name, judge in JUDGES.items():
        yield _coverage_row(f"{name} judge", lambda tasks, judge=judge: coverage(random, runs, judge, tasks))  # type: ignore[misc]
    yield _coverage_row("95% ties, 5% decisive losses", lambda tasks: rare_loss_coverage(random, runs, tasks))
    bias = bias_under_uneven_failures(random, runs)
    yield Row(
        "Bias: seat-biased judge whose calls fail more in one order", "within ±0.05", f"{bias:+.3f}", abs(bias) <= 0.05
    )
    share = power(random, runs)
    yield Row("Power at a gain of 1.5, 50 tasks", "≥ 70%", f"{share:.1%}", share >= 0.7)
    judge_named, blamed, _ = attribution(random, runs, 0, -6)
    yield Row(
        "Judge alone stricter by 6, 100 tasks: judge named / system blamed",
        "≥ 95% / ≤ 6%",
        f"{judge_named:.1%} / {blamed:.1%}",
        judge_named >= 0.95 and blamed <= 0.06,
    )
    both = attribution(random, runs, 3.5, -9.8)[2]
    yield Row("System +3.5 and judge −9.8, 100 tasks: both named", "≥ 97%", f"{both:.1%}", both >= 0.97)
    false, saved = early_stopping(random, runs, 0)[0], early_stopping(random, runs, 2)[1]
    yield Row(
        "Early stopping, 200 tasks: false positives / tasks saved at a gain of 2",
        "≤ 5% / ≥ 65%",
        f"{false:.1%} / {saved:.1%}",
        false <= 0.05 and saved >= 0.65,
    )
    false, plain = false_wins_in_four_looks(random, runs)
    check = f"Four looks at 50, 100, 200 and 400 tasks: false wins ({plain:.1%} with 95% intervals throughout)"
    yield Row(check, "≤ 5%", f"{false:.1%}", false <= 0.05)
    shifted, noisier = reshuffles(random, runs, 5, _SCORE_NOISE), reshuffles(random, runs, 0, 2 * _SCORE_NOISE)
    check = "False reshuffles: under a pure shift / under twice the noise"
    yield Row(check, "≤ 6%", f"{shifted:.1%} / {noisier:.1%}", max(shifted, noisier) <= 0.06)
    judge_bias, bias, covered = human_correction(random, runs)
    yield Row(
        f"Corrected gain from 50 reviews, judge off by {judge_bias:+.2f}: bias / coverage",
        "within ±0.05 / ≥ 95%",
        f"{bias:+.3f} / {covered:.1%}",
        abs(bias) <= 0.05 and covered >= 0.95,
    )
    yield from (coarse_score_row(name, runs) for name in GRADES)
    yield from (audit_row(kind, runs) for kind in AUDITS)


def main(runs: int = REPLICATIONS) -> bool:
    """Prints a Markdown table, and says whether every target was met."""
    steps = _draw(np.random.default_rng(0), TYPICAL, 0, 100_000, 1)
    print(
        f"The typical judge: {(steps == 0).mean():.0%} ties, "
        f"gains with a deviation of {in_points(steps).mean(axis=(1, 2)).std():.1f}."
    )
    print(f"{runs:,} replications of each figure.\n\n| Check | Target | Measured |\n|---|---|---|")
    met = True
    for row in rows(runs):
        print(f"| {row.check} | {row.target} | {row.measured}{'' if row.met else ' (missed)'} |", flush=True)
        met &= row.met
    return met


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
