"""Criteria and decisive losses in the app."""

import workbench
from tests.builders import campaign, judged
from tests.ui.test_new_comparison import sealed_in, with_files


def test_the_form_seals_ready_and_own_criteria_and_an_amendment_begins_with_them(visit, home):
    screen = with_files(visit("new")).set("selectbox", "Judge", "simulated", run=False)
    screen.set("pills", "Criteria", ["clarity", "correctness"], run=False)
    screen.set("text_area", "Criteria of your own", "safety=It does no harm.\n").click("Seal the comparison")
    (sealed,) = sealed_in(home)
    assert sealed.protocol.criterion_names == ["correctness", "clarity", "safety"]
    screen = visit("new", amends=sealed.name)
    assert screen.all("pills", "Criteria")[0].value == ["correctness", "clarity"]
    assert screen.all("text_area", "Criteria of your own")[0].value == "safety=It does no harm."


def test_the_pages_show_criteria_and_decisive_losses(visit):
    workbench.compare(campaign("old"), campaign("new"), judge="simulated", criterion="tone=Calm.", name="asked")
    assert "By criterion" in visit("results", comparison="asked").text
    visit("duels", comparison="asked", criterion="tone")
    visit("duels", comparison="asked", duel="t0")
    judged([-10] * 8 + [10] + [0] * 3, name="harmed")
    assert "Decisive duels 8 lost, 1 won" in visit("results", comparison="harmed").text
