"""Simulates rankings of five candidates: `python -m benchmarks.ranking [REPLICATIONS]`."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.synthetic import SyntheticJudge, findings, mu_for
from workbench.api.ranking import ranking_job
from workbench.protocol import Sealed
from workbench.studies.ranking import rank_comparisons

REPLICATIONS = 500
CASES = {
    "All equal to the baseline, 100 tasks": ((0, 0, 0, 0, 0), 100),
    "All equal to the baseline, 20 tasks": ((0, 0, 0, 0, 0), 20),
    "Gains of 0.3, 0, 0, 0 and 0, 50 tasks": ((0.3, 0, 0, 0, 0), 50),
    "Gains of 2, 1, 0, 0 and −1, 100 tasks": ((2, 1, 0, 0, -1), 100),
}
"""The first candidate is the true best. Where all are equal, that is the hardest case for keeping it."""
_JUDGE = SyntheticJudge()


@cache
def _sealed(candidates: int, tasks: int) -> tuple[Sealed, list[Sealed]]:
    sources = [
        [{"task_id": task, "prompt": "?", "output": f"Answer {version}"} for task in range(tasks)]
        for version in range(candidates + 1)
    ]
    with TemporaryDirectory() as folder:
        job = ranking_job(sources, [], Path(folder), {"judge": "offline:synthetic", "repeats": 0})
    return job.sealed, [replace(draft.sealed, name=str(place)) for place, draft in enumerate(job.drafts)]


def rates(random: np.random.Generator, runs: int, gains: Sequence[float], tasks: int) -> tuple[float, float, float]:
    """Returns how often the true best could be best, how often a false winner is named, and how many could be best."""
    ranking, comparisons = _sealed(len(gains), tasks)
    centres, totals = [mu_for(_JUDGE, gain) for gain in gains], np.zeros(3)
    for _ in range(runs):
        steps = (_JUDGE.steps(random, random.normal(mu, 1, tasks), 1) for mu in centres)
        found = rank_comparisons(ranking, list(map(findings, comparisons, steps)))
        rows = sorted(found.candidates, key=lambda row: int(row.comparison))
        false = any(row.verdict == "candidate_better" and gain <= 0 for row, gain in zip(rows, gains, strict=True))
        totals += (rows[0].could_be_best, false, sum(row.could_be_best for row in rows))
    kept, false_winners, contenders = totals / runs
    return kept, false_winners, contenders


def main(runs: int = REPLICATIONS) -> bool:
    """Prints a Markdown table, and says whether both targets were met in every row."""
    random, met = np.random.default_rng(0), True
    print(f"{runs:,} replications.\n\n| Candidates | True best kept | Any false winner | Could be best, of 5 |")
    print("|---|---|---|---|")
    for name, case in CASES.items():
        kept, false, contenders = rates(random, runs, *case)
        print(f"| {name} | {kept:.1%} | {false:.1%} | {contenders:.1f} |", flush=True)
        met &= kept >= 0.95 and false <= 0.05
    return met


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
