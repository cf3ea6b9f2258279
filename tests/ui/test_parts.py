"""The forms have a box for each part that the files hold."""

import workbench
from tests.builders import campaign
from tests.ui.test_new_comparison import sealed_in, with_files

OLD, NEW = (campaign(word, 3, system="Be kind.", tool_calls=[{"name": f"{word}_tool"}]) for word in ("old", "new"))


def boxes(screen):
    return [one.label for one in screen.app.checkbox if " show " in (one.key or "")]


def test_the_form_offers_the_parts_that_it_found_and_an_amendment_begins_with_them(visit, home):
    screen = with_files(visit("new"), OLD, NEW).set("selectbox", "Judge", "simulated")
    assert boxes(screen) == ["System instructions", "Tool calls"]
    assert "does not see the system instructions (3 tasks) and tool calls" in screen.text
    assert "--show" not in screen.text and "new_tool" not in screen.app.code[-1].value

    screen.set("checkbox", "Tool calls", True).set("toggle", "Keep hidden on purpose", True)
    assert "(hidden on purpose); tool calls in 3 tasks (shown)" in screen.text and "does not see" not in screen.text
    assert "new_tool" in screen.app.code[-1].value
    screen.click("Seal the comparison")
    (sealed,) = sealed_in(home)
    assert (sealed.protocol.show, sealed.protocol.withhold) == (("tool-calls",), ("system",))
    assert "(hidden on purpose); tool calls in 3 tasks (shown)" in visit("new", amends=sealed.name).text


def test_the_audit_of_a_campaign_offers_them_too(visit, home):
    workbench.score(NEW, judge="simulated")
    screen = visit("audits", campaign="", start="damage").set("selectbox", "Judge", "simulated")
    assert boxes(screen) == ["System instructions", "Tool calls"]
    screen.set("checkbox", "Tool calls", True).click("Seal the audit")
    assert sealed_in(home)[-1].protocol.show == ("tool-calls",)


def test_a_chains_next_form_begins_with_what_its_judge_saw(visit):
    workbench.compare(OLD, NEW, judge="simulated", show="tool-calls", withhold="system", anchor=50, name="first")
    later = campaign("next", 3, system="Be kind.", tool_calls=[{"name": "next_tool"}])
    screen = with_files(visit("new"), NEW, later).set("checkbox", "Continue that", True)
    screen.set("text_input", "Name", "second").click("Seal the comparison")
    protocol = workbench.show("second").detail.protocol
    assert (protocol.show, protocol.withhold) == (("tool-calls",), ("system",))
