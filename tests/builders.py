"""Small campaigns and verdicts for tests."""

import json

import workbench

G = [10, 5, 5, 5, 5, 2, -2, -2]
"""Six wins in eight, with a mean of 3.5."""

_SIZES = {2: "slight", 5: "clear", 10: "decisive"}


def campaign(word, size=8, scores=None, **fields):
    """Each of `fields` is a value, or a function of the task's number."""
    rows = []
    for number in range(len(scores) if scores else size):
        row = {"task_id": f"t{number}", "prompt": f"Question {number}?", "output": f"{word} answer {number}"}
        row |= {"score": scores[number]} if scores else {}
        rows.append(row | {name: value(number) if callable(value) else value for name, value in fields.items()})
    return rows


def verdict(task, points, first="baseline", draw=1, judge="recorded"):
    """The row for a draw that is worth these points to the candidate; None is an empty verdict."""
    margin = "" if points is None else "tie"
    if points:
        margin = f"{'A' if (points > 0) == (first == 'candidate') else 'B'}_{_SIZES[abs(points)]}"
    return {"task_id": f"t{task}", "first": first, "draw": draw, "judge": judge, "verdict": margin}


def verdicts(gains, judge="recorded"):
    sides = ("baseline", "candidate")
    return [verdict(task, gain, first, judge=judge) for task, gain in enumerate(gains) for first in sides]


def judged(gains, old=None, new=None, **settings):
    """A comparison whose tasks have these gains."""
    old, new = old or campaign("old", len(gains)), new or campaign("new", len(gains))
    return workbench.compare(old, new, verdicts=verdicts(gains), **settings)


def codes(result):
    return {warning.code for warning in result.warnings}


def ends(estimate):
    return estimate.low, estimate.high


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def likes(word):
    """A stand-in judge that gives a clear win, or the higher score, to the exhibit that holds the word."""

    def answer(system, user, form):
        if form == "score":
            return 80 if word in user else 60
        seat_a, seat_b = (word in part for part in user.split("<exhibit-A")[1].split("<exhibit-B"))
        return "tie" if seat_a == seat_b else "A_clear" if seat_a else "B_clear"

    return answer


def served(server):
    return {"judge": "openai-compatible:standin", "base_url": server.base_url}
