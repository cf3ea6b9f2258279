"""A comparison whose verdicts are given, so that every duel's outcome is known."""

import workbench

CLEAR_WIN = ("B_clear", "A_clear")
"""With the baseline in seat A, then with the candidate there."""
SLIGHT_LOSS = ("A_slight", "B_slight")
DISPUTE = ("A_decisive", "A_clear")


def campaign(word, tasks):
    return [
        {
            "task_id": key,
            "prompt": f"Question {number}",
            "output": f"{word} answer {number}",
            "category": f"c{number % 2}",
        }
        for number, key in enumerate(tasks)
    ]


def verdicts(outcomes, judge="judge"):
    return [
        {"task_id": key, "judge": judge, "first": first, "verdict": verdict, "justification": f"{first} sat first"}
        for key, pair in outcomes.items()
        for first, verdict in zip(("baseline", "candidate"), pair, strict=True)
    ]


def compared(outcomes, name="old-vs-new", **settings):
    settings = settings or {"verdicts": verdicts(outcomes)}
    return workbench.compare(campaign("old", outcomes), campaign("new", outcomes), name=name, **settings)


def findings(name="old-vs-new"):
    return workbench.show(name)
