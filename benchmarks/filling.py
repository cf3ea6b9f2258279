"""Answers a sealed comparison without a server: `python -m benchmarks.filling WORKSPACE`.

The rows are those of a live run: the real requests, the stand-in's replies, and the product's reading of them.
"""

import json
import sys
from pathlib import Path

from benchmarks.harness import NAME
from tests.standin import MARGINS, Seen, response_body, steady
from workbench.digest import seeded
from workbench.judges.dialects import CHAT_PATH, read_body, to_json
from workbench.runner import RunOptions
from workbench.runner.state import RunState
from workbench.store import Store

_SAVE_EVERY = 5000


def fill(workspace: Path) -> None:
    with Store(workspace) as store:
        sealed = store.sealed(NAME)
        state = RunState(store, sealed, store.sittings(sealed)[0], RunOptions(price=(0.1, 0.5)))
        for number, trial in enumerate(list(state.unanswered), 1):
            asked = state.request_for(trial)
            body, user = asked.body(), asked.request.user
            answer, names = steady("", f"{user} {trial.draw}", "margin"), asked.question.criterion_names
            if names:
                criteria = {name: MARGINS[seeded(name, trial) % len(MARGINS)] for name in names}
                answer = {"justification": "The stand-in's verdict.", "criteria": criteria, "verdict": answer}
            raw = json.dumps(response_body(Seen(CHAT_PATH, {}, body, "", user, "margin"), answer))
            reply = read_body("chat", raw, "margin", sealed.protocol.range, names)
            state.record(asked, asked.key(state.sitting), to_json(body), reply, "live")
            if number % _SAVE_EVERY == 0:
                state.save()
        state.save()


if __name__ == "__main__":
    fill(Path(sys.argv[1]))
