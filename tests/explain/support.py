"""A candidate with planted faults, a judge that names them, and a model that finds them in the judge's reasons."""

import json
import re

import workbench
from tests.standin import answer_file

FAULTS = {"Invents refund terms": "invents a refund term", "Is rude": "is rude", "Stops short": "stops short"}
PLANTED = {"Invents refund terms": (14, 1), "Is rude": (9, 0), "Stops short": (5, 3)}
"""How often the candidate has each fault, and how often the baseline."""
_SEAT_WORDS = ("{}", "Exhibit {}", "Response ({})")


def campaigns(ties=4):
    """Returns the baseline's rows, the candidate's, and the keys of each fault's duels."""
    pairs = [(None, ("Fine.", "Also fine."))] * ties
    for title, (losses, wins) in PLANTED.items():
        faulty = f"FAULT: {FAULTS[title]}."
        pairs += [(title, ("Fine.", faulty))] * losses + [(title, (faulty, "Fine."))] * wins
    old, new = (
        [{"task_id": f"t{n}", "prompt": f"Question {n}", "output": pair[side]} for n, (_, pair) in enumerate(pairs)]
        for side in (0, 1)
    )
    return old, new, {title: {f"t{n}" for n, pair in enumerate(pairs) if pair[0] == title} for title in FAULTS}


def justifications(user):
    return re.findall(r'<turn-(\w+) speaker="(D\d+)">\n(.*?)\n</turn-\1>', user, re.DOTALL)


def model(system, user, form):
    """Judges duels, proposes themes and tags duels, from the request alone."""
    if form == "margin":
        if not (fault := re.search(r"<exhibit-([AB])-\w+>\nFAULT: (.*)\.", user)):
            return json.dumps({"justification": "A and B are alike.", "verdict": "tie"})
        winner, words = "AB"[fault[1] == "A"], _SEAT_WORDS[len(fault[2]) % 3]
        reason = f"{words.format(fault[1])} {fault[2]}. A customer would prefer {words.format(winner)}."
        return json.dumps({"justification": reason, "verdict": f"{winner}_clear"})
    themes = re.findall(r"^(T\d+) \| (.*?) \|", user, re.MULTILINE)
    if not themes:
        lines = [f"{title} | The loser {words}." for title, words in FAULTS.items() if f"[loser] {words}" in user]
    else:
        lines = [
            f"{duel} | {theme} | {quote}"
            for _, duel, text in justifications(user)
            for theme, title in themes
            if (quote := f"[loser] {FAULTS[title]}") in text
        ]
    return "\n".join(lines)


def imported(reasons, name="release"):
    """Makes a comparison that the candidate lost in seat B, with a duel for each justification."""
    old, new = ([{"task_id": f"t{n}", "output": side} for n in range(len(reasons))] for side in ("Old.", "New."))
    verdicts = [
        {"task_id": f"t{n}", "first": "baseline", "verdict": "A", "justification": text}
        for n, text in enumerate(reasons)
    ]
    return workbench.compare(old, new, verdicts=verdicts, name=name)


def by_files(name, folder, answer=model, **settings):
    """Explains a comparison in two rounds of exported requests."""
    requests, replies = folder / "requests.jsonl", folder / "replies.jsonl"
    workbench.explain(name, judge="offline:m", export_requests=requests, **settings)
    for more in ({"export_requests": requests}, {}):
        if lines := requests.read_text().splitlines():
            replies.write_text("".join(json.dumps(row) + "\n" for row in answer_file(lines, answer)))
            found = workbench.explain(name, import_replies=replies, **more)
    return found
