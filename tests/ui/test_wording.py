"""A page names its controls where the terminal names flags, and never rewrites what users or judges wrote."""

import json
import re

import pytest

import workbench
from tests.builders import campaign, judged, served, verdicts
from tests.standin import StandIn
from tests.ui.test_duels_and_review import sheets
from tests.ui.test_new_comparison import with_files
from workbench.messages import flag_of
from workbench.settings import label, settings_of

OUR_WORDS = "Use more --draws. --budget needs a price (--rescore)"
"""Text of a user's that happens to read like the workbench's own advice."""


def test_a_justification_that_holds_a_flag_reaches_the_page_unchanged(visit):
    rows = [row | {"justification": OUR_WORDS} for row in verdicts([5, 5])]
    workbench.compare(campaign("old", 2), campaign("new", 2), verdicts=rows)
    assert OUR_WORDS in sheets(visit("duels", duel="t0"))


def test_a_scores_justification_and_a_url_reach_the_page_unchanged(visit):
    reply = json.dumps({"justification": OUR_WORDS, "faults": [], "score": 70})
    with StandIn(lambda system, user, form: reply) as server:
        workbench.score(campaign("new", 2), name="scored", **served(server))
    assert OUR_WORDS in visit("drift", scoring="scored", submission="t0").text
    judged([5, 5])
    assert f"There is no comparison named “{OUR_WORDS}”" in visit("duels", comparison=OUR_WORDS).text


def test_an_error_names_the_control_and_keeps_the_users_words(visit):
    screen = with_files(visit("new")).set("selectbox", "Judge", "simulated", run=False)
    screen.set("text_area", label("predict"), OUR_WORDS)
    assert f"“{label('predict')}”" in screen.text and "--predict" not in screen.text
    assert OUR_WORDS in screen.text


@pytest.mark.parametrize("page", ["results", "audits", "new"])
def test_a_page_names_no_flag_for_which_the_app_has_a_control(visit, page):
    old, new = campaign("old", scores=[8] * 12), campaign("new", scores=[7] * 10)
    found = workbench.compare(old, new, verdicts=verdicts([5, 2] * 5))
    assert "--common-tasks" in " ".join(one.message for one in found.warnings)
    controlled = {flag_of(one.name) for one in settings_of("compare") if one.option.label}
    assert controlled.isdisjoint(re.findall(r"--[a-z-]+", visit(page, comparison=found.name).text))
