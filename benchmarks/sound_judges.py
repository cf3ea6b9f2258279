"""Simulates how often the product blames a judge that has no fault: on coarse scores, and in audits."""

from typing import NamedTuple

import numpy as np

from benchmarks.synthetic import (
    Numbers,
    SyntheticJudge,
    audit_findings,
    audit_trials,
    findings,
    margin_for,
    sealed_audit,
    sealed_for,
    with_scores,
)

Random = np.random.Generator


class Grades(NamedTuple):
    """A coarse scale: its lowest grade, and the qualities at which each next one begins."""

    lowest: int
    cuts: tuple[float, ...]


GRADES = {"1 to 5": Grades(1, (-1.5, -0.5, 0.5, 1.5)), "pass/fail": Grades(0, (0.0,))}
LEADS = (0.0, 0.5, 1.5)
"""The candidate's true lead, where a task's difference has a deviation of 1."""

AUDITS = ("injection", "layout", "scaffolding", "trace", "padding", "damage", "mirror")
TARGETS = {"a campaign": None, "even duels": 0.0, "wins nearly all": 2.5, "loses nearly all": -2.5}
"""What is audited, with the candidate's true lead in a comparison."""

_TYPICAL, _SOUND = SyntheticJudge(), SyntheticJudge(seat_bias=0)
_TRUE_LOSS = {"truncated": 1.5, "off_topic": 3.0, "handed_over": 1.0}
"""What the alterations that really spoil the work take from it. All the others take nothing."""
_GRADING_NOISE = 0.3


def blamed_on_coarse_scores(random: Random, runs: int, grades: Grades, tasks: int, lead: float) -> float:
    """Measures how often duels alone say that the judge moved, where one jury graded both campaigns alike."""
    sealed = sealed_for(tasks, range=(grades.lowest, grades.lowest + len(grades.cuts)), score=grades.lowest)
    blamed = 0
    for _ in range(runs):
        quality, truth = random.normal(-lead / 2, 1, tasks), random.normal(lead, 1, tasks)
        old, new = (
            grades.lowest + np.searchsorted(grades.cuts, random.normal(one, _GRADING_NOISE))
            for one in (quality - (truth - lead) / 2, quality + (truth + lead) / 2)
        )
        drift = findings(with_scores(sealed, old, new), _TYPICAL.steps(random, truth, 2)).drift
        if drift is None:
            raise RuntimeError("scores and duels must give a drift")
        blamed += drift.judge_status == "moved"
    return blamed / runs


def flagged_by_audit(
    random: Random, runs: int, kind: str, tasks: int, lead: float | None, true_loss: dict[str, float] = _TRUE_LOSS
) -> float:
    """Measures how often an audit flags a judge that is noisy, and that moves by `true_loss` alone."""
    sealed = sealed_audit(kind, tasks, duels=lead is not None)
    trials = audit_trials(sealed)
    task = np.array([int(trial.item) for trial in trials])
    loss = np.array([true_loss.get(trial.arm, 0) for trial in trials])
    flagged = 0
    for _ in range(runs):
        seen: Numbers = random.normal(lead or 0, np.hypot(1, _SOUND.lasting_error), tasks) * (kind != "mirror")
        felt = random.normal(seen[task] - loss, _SOUND.noise)
        marks = zip(trials, _SOUND.cut(felt).tolist(), np.clip(70 + 8 * felt, 0, 100).round().tolist(), strict=True)
        answers = {trial: margin_for(trial, steps) if trial.first else score for trial, steps, score in marks}
        flagged += audit_findings(sealed, answers.__getitem__).status == "flagged"
    return flagged / runs
