"""Simulates the rule no-regression: `python -m benchmarks.strict_gate [REPLICATIONS]`."""

import sys
from collections import Counter

import numpy as np

from benchmarks.synthetic import SyntheticJudge, findings, mu_for, sealed_for
from workbench.api.planning import plan
from workbench.studies.gate import decide

CRITERIA = tuple(f"c{number}=Quality {number}." for number in range(5))
REPLICATIONS = 1000
_JUDGE = SyntheticJudge()


def decisions(random: np.random.Generator, runs: int, tasks: int, worse_by: float = 0) -> Counter[str]:
    """Counts the decisions on systems that are equal but for `worse_by` points on one criterion, in ten slices.

    The overall verdict and the criteria are independent, so the mean gives no hint of the one that is worse.
    """
    sealed = sealed_for(tasks, categories=10, criterion=CRITERIA, require="no-regression", repeats=0)
    centres = [0, mu_for(_JUDGE, -worse_by), *[0] * (len(CRITERIA) - 1)]
    counts: Counter[str] = Counter()
    for _ in range(runs):
        overall, *criteria = (_JUDGE.steps(random, random.normal(mu, 1, tasks), 1) for mu in centres)
        counts[decide(findings(sealed, overall, criteria=criteria), []).decision] += 1
    return counts


def main(runs: int = REPLICATIONS) -> bool:
    """Prints a Markdown table, and says whether both targets were met."""
    random, planned = np.random.default_rng(0), plan(require="no-regression", criterion=CRITERIA).tasks_needed or 0
    cases = {
        "Equal, 500 tasks": (500, 0),
        "One criterion 3 points worse, 500 tasks": (500, 3),
        f"Equal, the {planned} tasks that `plan` asks for": (planned, 0),
    }
    print(f"{runs:,} replications.\n\n| Systems | Passed | Failed | Cannot decide |\n|---|---|---|---|")
    counted = []
    for name, case in cases.items():
        counted.append(counts := decisions(random, runs, *case))
        shares = " | ".join(f"{counts[decision] / runs:.1%}" for decision in ("pass", "fail", "undecided"))
        print(f"| {name} | {shares} |", flush=True)
    return counted[0]["fail"] <= 0.05 * runs and counted[1]["pass"] <= 0.01 * runs


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
