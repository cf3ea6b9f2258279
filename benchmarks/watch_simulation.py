"""Simulates the product's own watch against synthetic judges: 20 of 100 tasks a night, with noise of sd 7."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.harness import marked, print_head, print_row, scratch
from benchmarks.synthetic import SyntheticJudge
from workbench.api.jobs import comparison_job, scoring_job
from workbench.protocol import Sealed
from workbench.question import MARGINS
from workbench.studies import study_of
from workbench.studies.watch.analysis import analyse_watch
from workbench.studies.watch.sittings import Held, next_plan
from workbench.trial import Outcome, Sitting, Trial

TASKS, SAMPLE, NIGHTS, NOISE, DROP, PATIENCE = 100, 20, 365, 7, 6, 7

_MARGIN_FOR_SEAT_A = {steps: name for name, steps in MARGINS.items()}


class Schedule(NamedTuple):
    """A sealed study, and what each of its sittings asks. No answer changes that, so it is worked out once."""

    sealed: Sealed
    sittings: list[tuple[Sitting, list[Trial]]]


def _sealed(folder: Path, comparison: bool) -> Sealed:
    old, new = (
        [{"task_id": str(task), "prompt": "Answer.", "output": f"{side} {task}"} for task in range(TASKS)]
        for side in ("a", "b")
    )
    if comparison:  # its first watch scores the baseline three times
        return comparison_job(old, new, folder, {"judge": "simulated"}).sealed
    return scoring_job(old, folder, {"judge": "simulated", "draws": 3}).sealed


@cache
def schedule(comparison: bool) -> Schedule:
    with scratch() as folder:
        sealed = _sealed(folder, comparison)
    sittings, held = [], list[Held]()
    for number in range(1, NIGHTS + 2):
        sitting = Sitting(str(number), number, "2026-01-01T00:00:00+00:00")
        if held:
            sitting = replace(sitting, watch=next_plan(sealed, held, SAMPLE, reset=False))
        trials = list(study_of(sealed).plan(sealed, sitting))
        sittings.append((sitting, trials))
        held.append(Held(sitting, [Outcome(*trial, None) for trial in trials], True))
    return Schedule(sealed, sittings)


def alarmed(random: np.random.Generator, comparison: bool, steady: int, stricter: int) -> bool:
    """Plays some steady nights and then some stricter ones, and tells whether the alarm is raised at the end."""
    sealed, sittings = schedule(comparison)
    judge, quality, lead = SyntheticJudge(), random.normal(65, 12, TASKS), random.normal(0.3, 1, TASKS)
    held = []
    for night, (sitting, trials) in enumerate(sittings[: 1 + steady + stricter]):
        tasks = [int(trial.item) for trial in trials]
        seats = np.array([1 if trial.first == "candidate" else -1 for trial in trials])
        scores = np.clip(
            np.round(quality[tasks] - DROP * (night > steady) + random.normal(0, NOISE, len(tasks))), 0, 100
        )
        for_seat_a = seats * lead[tasks] + judge.seat_bias + random.normal(0, judge.noise, len(tasks))
        steps = judge.cut(for_seat_a)
        answers = zip(trials, steps.tolist(), scores.tolist(), strict=True)
        outcomes = [
            Outcome(*trial, _MARGIN_FOR_SEAT_A[step] if trial.first else score) for trial, step, score in answers
        ]
        held.append(Held(sitting, outcomes, True))
    return analyse_watch(sealed, held).changed


def share(runs: int, comparison: bool, steady: int, stricter: int) -> float:
    """Returns how often the alarm is raised. The evidence never falls, so the last night speaks for all."""
    random = np.random.default_rng([comparison, steady, stricter])
    return sum(alarmed(random, comparison, steady, stricter) for _ in range(runs)) / runs


def main() -> bool:
    rare: tuple[str, Callable[[float], bool]] = ("≤ 5%", lambda value: value <= 0.05)
    usual: tuple[str, Callable[[float], bool]] = ("≥ 95%", lambda value: value >= 0.95)
    found = f"a drop of {DROP} found within {PATIENCE} nights"
    checks = [
        (f"Scoring: any alarm in {NIGHTS} steady nights", 600, False, NIGHTS, 0, rare),
        (f"Scoring: {found}, from the first night", 1000, False, 0, PATIENCE, usual),
        ("Scoring: the same, after 180 steady nights", 200, False, 180, PATIENCE, usual),
        (f"Comparison: any alarm in {NIGHTS} steady nights", 200, True, NIGHTS, 0, rare),
        (f"Comparison: {found}, from the night after its first watch", 500, True, 1, PATIENCE, usual),
    ]
    print_head("Check", "Runs", "Target", "Measured")
    met = True
    for check, runs, comparison, steady, stricter, (target, meets) in checks:
        value = share(runs, comparison, steady, stricter)
        print_row(check, f"{runs:,}", target, marked(f"{value:.1%}", meets(value)))
        met &= meets(value)
    return met
