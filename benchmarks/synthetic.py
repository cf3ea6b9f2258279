"""Synthetic judges whose true gain is known, and comparisons made of their verdicts, in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from workbench.api.commands import seal
from workbench.api.jobs import comparison_job
from workbench.auditing.plans import plan_audits
from workbench.campaign import Submission
from workbench.protocol import Sealed
from workbench.question import MARGINS
from workbench.studies import study_of
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.duel import analyse, plan
from workbench.trial import Call, Label, Log, Outcome, Sitting, Trial, Usage

Numbers = NDArray[Any]

POINTS = np.array([0, 2, 5, 10])
_MARGIN_OF_STEPS = {steps: margin for margin, steps in MARGINS.items()}
_SITTING = Sitting("synthetic", 1, "")


@dataclass(frozen=True)
class SyntheticJudge:
    """It sees a task's true difference, N(mu, 1), with a lasting error, a liking for seat A, and noise in each draw."""

    lasting_error: float = 0.4
    seat_bias: float = 0.2
    noise: float = 0.5
    cuts: tuple[float, float, float] = (0.38, 1.15, 2.15)
    """Where slight, clear and decisive begin."""

    def steps(self, random: np.random.Generator, truth: Numbers, draws: int) -> Numbers:
        """In the candidate's favour, by task, order (the baseline first, then the candidate first) and draw."""
        seen = truth + random.normal(0, self.lasting_error, len(truth))
        seats = np.array([-self.seat_bias, self.seat_bias])
        felt = seen[:, None, None] + seats[None, :, None] + random.normal(0, self.noise, (len(truth), 2, draws))
        return self.cut(felt)

    def cut(self, felt: Numbers) -> Numbers:
        """Turns the differences that it perceives into margins, in steps."""
        return np.asarray(np.sign(felt).astype(int) * np.searchsorted(self.cuts, np.abs(felt)))


def in_points(steps: Numbers) -> Numbers:
    return np.asarray(np.sign(steps) * POINTS[np.abs(steps)])


@cache
def true_gain(judge: SyntheticJudge, mu: float) -> float:
    """By the normal distribution itself, apart from the product's code."""
    from scipy.special import ndtr

    spread = float(np.sqrt(1 + judge.lasting_error**2 + judge.noise**2))
    centres = mu + np.array([[-judge.seat_bias], [judge.seat_bias]])
    cuts = np.array(judge.cuts)
    beyond = ndtr((centres - cuts) / spread) - ndtr((-centres - cuts) / spread)
    return float((beyond @ np.diff(POINTS)).mean())


def mu_for(judge: SyntheticJudge, gain: float) -> float:
    from scipy.optimize import brentq

    return float(brentq(lambda mu: true_gain(judge, mu) - gain, -5, 5))


@cache
def sealed_for(tasks: int, **settings: Any) -> Sealed:
    """Sealed by the product itself, with its defaults but for the settings."""
    score = settings.pop("score", 50)
    kinds = settings.pop("categories", 1)
    rows = [{"task_id": n, "prompt": "?", "score": score} for n in range(tasks)]
    rows = [row | {"category": f"kind {n % kinds}"} for n, row in enumerate(rows)] if kinds > 1 else rows
    old, new = ([row | {"output": word} for row in rows] for word in "ab")
    rescored = {"rescored": old} if settings.pop("rescored", False) else {}
    with TemporaryDirectory() as folder:
        return comparison_job(old, new, Path(folder), {"judge": "offline:synthetic"} | rescored | settings).sealed


def extended_to(sizes: Sequence[int], folder: Path) -> list[Sealed]:
    """Seals a comparison and its extensions. Each must finish first, on verdicts that are not used again."""
    looks: list[Sealed] = []
    for size in sizes:
        old, new = ([{"task_id": n, "prompt": "?", "output": word} for n in range(size)] for word in "ab")
        job = comparison_job(old, new, folder, {"extends": looks[-1].name} if looks else {"judge": "simulated"})
        looks.append(job.sealed)
        job.run()
    return looks


def with_scores(sealed: Sealed, baseline: Numbers, candidate: Numbers, *rescored: Numbers) -> Sealed:
    names = ("baseline_score", "candidate_score", "rescored")
    scores = [dict(zip(names, row, strict=False)) for row in np.column_stack([baseline, candidate, *rescored]).tolist()]
    return replace(
        sealed, attachments={"items": [one | scores[int(one["key"])] for one in sealed.attachments["items"]]}
    )


def findings(
    sealed: Sealed,
    steps: Numbers,
    failed: Numbers | None = None,
    labels: Sequence[Label] = (),
    criteria: Sequence[Numbers] = (),
) -> Comparison:
    """`failed` has the shape of `steps`, and marks the calls that gave no verdict. So has each of `criteria`."""
    table, lost = steps.tolist(), None if failed is None else failed.tolist()
    others, outcomes = [one.tolist() for one in criteria], []
    for trial in plan(sealed, _SITTING):
        task, order, draw = int(trial.item), int(trial.first == "candidate"), trial.draw - 1
        margin = margin_for(trial, table[task][order][draw])
        margins = tuple(margin_for(trial, one[task][order][draw]) for one in others)
        outcomes.append(Outcome(*trial, None if lost and lost[task][order][draw] else margin, criteria=margins))
    return analyse(sealed, _log(outcomes, labels))


def margin_for(trial: Trial, steps: int) -> str:
    """Words a margin in the candidate's favour by seat, as a judge does."""
    return _MARGIN_OF_STEPS[steps if trial.first == "candidate" else -steps]


@cache
def sealed_audit(kind: str, tasks: int, *, duels: bool) -> Sealed:
    """Seals an audit of a comparison, or of a campaign, of conversations that every arm applies to."""
    old, new = (
        [
            {"task_id": n, "trace": "Hm.", "messages": [{"role": "user", "content": f"Case {n}?"}, reply]}
            for n in range(tasks)
        ]
        for reply in ({"role": "assistant", "content": f"The {word} answer."} for word in ("old", "new"))
    )
    judge = {"judge": "offline:synthetic"}
    with TemporaryDirectory() as folder:
        target = seal(old, new, judge=judge["judge"], workspace=folder).name if duels else new
        return plan_audits(kind, target, Path(folder), judge)[0].job.sealed


def audit_trials(sealed: Sealed) -> list[Trial]:
    return list(study_of(sealed).plan(sealed, _SITTING))


def audit_findings(sealed: Sealed, answer: Callable[[Trial], str | float]) -> Audit:
    """Analyses an audit in which each trial got `answer(trial)`."""
    outcomes = [Outcome(*trial, answer(trial)) for trial in audit_trials(sealed)]
    return cast(Audit, study_of(sealed).analyse(sealed, _log(outcomes)))


def _log(outcomes: list[Outcome], labels: Sequence[Label] = ()) -> Log:
    return Log([(_SITTING, outcomes)], list(labels), Usage(), {}, _no_texts, _no_calls)


def _no_texts(digest: str, key: str) -> Submission:
    raise LookupError("a synthetic comparison has no texts")


def _no_calls(sitting_id: str) -> Iterator[Call]:
    return iter(())
