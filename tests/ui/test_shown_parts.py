"""What reviewers, the operator and reports see of tool calls, passages, instructions and task rubrics."""

import json
import re

import pytest

import workbench
from tests.builders import served
from tests.reports.support import everything_in, written
from tests.standin import StandIn
from tests.ui.test_duels_and_review import review, sheets

MARKERS = {
    "system": {"MARKSYSTEM"},
    "context": {"MARKSHARED", "MARKOWN"},
    "tool-calls": {"MARKTOOL", "MARKARGUMENT", "MARKRESULT", "MARKEND"},
    "task-rubric": {"MARKRUBRIC"},
}
WORK = {"MARKBRIEF", "MARKANSWER"}
EVERY = WORK.union(*MARKERS.values())


def agent(side, steps=1):
    call = {"name": "MARKTOOL", "arguments": json.dumps({"id": f"MARKARGUMENT {side}"})}
    messages = [{"role": "system", "content": "MARKSYSTEM"}, {"role": "user", "content": "MARKBRIEF"}]
    for step in map(str, range(steps)):
        messages += [
            {"role": "assistant", "tool_calls": [{"id": step, "type": "function", "function": call}]},
            {"role": "tool", "tool_call_id": step, "content": f"<b>MARKRESULT</b> {side} {'row ' * 150}MARKEND"},
        ]
    messages.append({"role": "assistant", "content": f"<think>MARKTHOUGHT</think>MARKANSWER {side}"})
    parts = {"contexts": ["MARKSHARED", f"MARKOWN {side}"], "task_rubric": "MARKRUBRIC"}
    return [{"task_id": "t", "messages": messages, **parts}]


def compared(show, steps=1):
    """Returns the markers that reached the judge."""
    with StandIn(lambda system, user, form: "A_clear") as server:
        workbench.compare(agent("x", steps), agent("y", steps), show=show, name="demo", repeats=0, **served(server))
        return marks(server.requests[0].user)


def marks(text):
    return set(re.findall("MARK[A-Z]+", text))


@pytest.mark.parametrize("show", [(), ("tool-calls", "task-rubric"), ("system", "context")])
def test_reviewers_and_reports_get_what_the_judge_got_and_the_operator_sees_the_rest_apart(visit, show):
    seen = compared(show)
    assert seen == WORK.union(*(MARKERS[part] for part in show))
    assert marks(sheets(review(visit))) == marks(everything_in("demo", ".html")) == seen
    judged, _, withheld = sheets(visit("duels", duel="t")).partition("Withheld from the judge")
    assert marks(judged) == seen and marks(withheld) >= EVERY - seen | {"MARKTHOUGHT"}
    titles = {"system": "System instructions", "context": "Retrieved passages", "tool-calls": "Tool calls"}
    assert {part for part in titles if f"{titles[part]} · not shown" not in withheld} == titles.keys() & set(show)


def test_reports_fold_long_results_as_text_and_without_text_hold_no_part(visit):
    assert compared(list(MARKERS)) == EVERY
    page = written("demo", ".html").decode()
    assert re.search(r'<details class="fold"><summary[^>]*>\d+ characters: &lt;b&gt;MARKRESULT', page)
    assert "<b>MARKRESULT" not in page
    for suffix in (".html", ".md", ".json", ".csv", ".xlsx"):
        assert not marks(everything_in("demo", suffix, text=False)) & EVERY
    for found in ("markargument Y", "MARKEND", "markown x"):
        assert "1 duel" in sheets(visit("duels", search=found))


def test_a_report_keeps_the_answer_of_a_long_run():
    compared("tool-calls", steps=60)
    page = written("demo", ".html").decode()
    assert "MARKANSWER x" in page and "[shortened: 22 more parts]" in page


def test_a_scoring_shows_its_parts(visit):
    workbench.score(agent("x"), show="tool-calls,context", judge="simulated")
    judged, _, withheld = sheets(visit("drift")).partition("System instructions · not shown")
    assert marks(judged) == WORK | MARKERS["tool-calls"] | MARKERS["context"] and "MARKRUBRIC" in withheld
