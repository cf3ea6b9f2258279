import json

import workbench
from tests.builders import campaign, judged
from tests.housekeeping.support import holding
from tests.ui.conftest import Screen
from workbench.api import cache
from workbench.api.overview import rows_by_chain, standings
from workbench.ui import comparison_table


def release(old, new, gain=5, **settings):
    rows = (campaign(word, scores=[50] * 8) for word in (old, new))
    return judged([gain] * 8, *rows, name=settings.pop("name", new), **settings)


def test_rows_go_by_chain_with_amendments_under_their_parents_and_the_gate_s_decisions(home):
    release("v1", "v2")
    release("x", "alone", -10)
    release("v2", "v3", anchor="v2")
    release("v1", "v2", name="mended", amends="v2", scale="0,1,2,3")
    workbench.rename("v2", "second")
    rows = rows_by_chain(home)
    assert [(row.entry.name, bool(row.chain), row.parent) for row in rows] == [
        ("v3", True, None),
        ("second", True, None),
        ("mended", True, "second"),
        ("alone", False, None),
    ]
    assert [row.entry.name for row in rows_by_chain(home, "V2")] == ["second"]
    decided = {name: one.gate.decision for name, one in standings(home, ["second", "alone"]).items()}
    assert decided == {name: workbench.gate(name).decision for name in decided} == {"second": "pass", "alone": "fail"}


def test_the_overview_analyses_only_the_page_that_it_shows_and_names_stay_text(home, monkeypatch):
    monkeypatch.setattr(comparison_table, "PAGE_SIZE", 2)
    for name in ("one", "two", "<img src=x>", "four"):
        release(f"{name} old", name)
    (table,) = Screen("overview", {}, None).app.get("bidi_component")
    html = json.loads(table.proto.json)["html"]
    assert "Passed" in html and "page 1 of 2" in html and "&lt;img" in html and "<img" not in html
    assert {name for folder, name in cache._entries if folder == home} == {"four", "<img src=x>"}
    assert "No comparison matches" in Screen("overview", {"search": "zebra"}, None).text


def test_the_operator_renames_forgets_and_deletes(home):
    judged([5] * 8, name="first")
    screen = Screen("overview", {}, None).unfold("housekeeping").set("selectbox", "What to rename", "first")
    assert "first is now spring" in screen.set("text_input", "New name", "spring").click("Rename").text
    assert Screen("results", {"comparison": "first"}, None).app.query_params["comparison"] == "spring"

    screen.set("selectbox", "A campaign that has", "baseline").set("text_input", "Task id", "t3")
    assert "vendor" in screen.text and screen.all("button", "Forget")[0].disabled
    assert "is erased" in screen.set("checkbox", "I understand", True).click("Forget").text
    assert holding(home, "answer 3") == []
    assert "forgotten" in str([one.proto for one in Screen("duels", {"duel": "t3"}, None).app.get("bidi_component")])
    for page in ("duels", "review", "report", "audits"):
        assert "was forgotten." not in Screen(page, {}, None).text

    assert "spring depends on it" in screen.set("selectbox", "What to delete", "campaign / baseline").text
    screen.set("selectbox", "What to delete", "spring").set("checkbox", "I understand", True).click("Delete")
    assert "Deleted the study spring" in screen.text and not workbench.listing().comparisons


def test_a_link_to_a_renamed_scoring_still_opens():
    workbench.score(campaign("old", reference="r"), judge="simulated", name="before")
    workbench.rename("before", "after")
    screen = Screen("drift", {"scoring": "before"}, None)
    assert screen.app.query_params["scoring"] == "after" and "no scoring named" not in screen.text
