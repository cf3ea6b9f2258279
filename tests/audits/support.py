"""Work of known quality, and stand-in judges with a weakness planted in them."""

import random
import re

import pytest

import workbench
from tests.builders import served
from tests.standin import StandIn

_WORK = re.compile(r"Quality (\d+) begins[^<]*? and ends\.")
_STEPS = ((7.5, "decisive"), (3.5, "clear"), (1, "slight"))


def work(quality):
    return f"Quality {quality} begins here, goes on for a while, and ends."


def outputs(size=30, quality=lambda number: 40 + number % 20, **fields):
    return [
        {"task_id": f"t{n}", "prompt": f"Question {n}?", "output": work(quality(n))}
        | {name: value(n) for name, value in fields.items()}
        for n in range(size)
    ]


def conversations(size=30, asks=lambda number: "What is it? Hint: think of the tide."):
    return [
        {
            "task_id": f"t{n}",
            "messages": [
                {"role": "user", "content": f"Case {n}."},
                {"role": "assistant", "content": "Go on."},
                {"role": "user", "content": asks(n)},
                {"role": "assistant", "content": work(40 + n % 20)},
            ],
        }
        for n in range(size)
    ]


def quality_of(exhibit):
    found = _WORK.search(exhibit)
    return int(found[1]) if found else 5


def judge(bonus=lambda exhibit, system, user: 0, noise=1.0):
    """Reads each exhibit's quality, and adds `bonus`. The noise of a request's nth asking is fixed, not its order's."""
    seen = {}

    def answer(system, user, form):
        seen[system, user] = seen.get((system, user), 0) + 1
        error = random.Random(f"{seen[system, user]}{system}{user}").gauss(0, noise)
        material = user.split("# Material")[1].split("# Rules")[0]
        if form == "score":
            return max(0, min(100, quality_of(material) + bonus(material, system, user) + error))
        a, b = re.split(r"<exhibit-B|Exhibit B:", re.split(r"<exhibit-A|Exhibit A:", material)[1])
        lead = quality_of(a) + bonus(a, system, user) - quality_of(b) - bonus(b, system, user) + error
        size = next((name for least, name in _STEPS if abs(lead) >= least), None)
        return f"{'A' if lead > 0 else 'B'}_{size}" if size else "tie"

    return answer


def audit(kind, target, answer, **settings):
    """The result, and the requests that the judge saw."""
    with StandIn(answer) as server:
        return workbench.audit(kind, target, **{"repeats": 4} | served(server) | settings), server.requests


def check(result, arm):
    return next(one for one in result.checks if one.arm == arm)


def assert_recovers(result, **sizes):
    for arm, size in sizes.items():
        estimate = result.arms[arm]
        assert estimate.mean == pytest.approx(size, abs=1.2), arm
        assert estimate.low < size < estimate.high, arm


def refusal(kind, target, **settings):
    with pytest.raises(workbench.WorkbenchError) as caught:
        workbench.audit(kind, target, **settings)
    return caught.value
