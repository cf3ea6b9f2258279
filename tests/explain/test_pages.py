import workbench
from tests.explain.support import by_files, imported
from tests.ui.conftest import Screen
from workbench.api.browsing import listing


def test_the_panel_shows_the_themes_as_text_and_each_opens_its_duels(tmp_path):
    def model(system, user, form):
        if "T1 |" not in user:
            return "<b>Rude | Rude.\nLate | Late."
        return "D1 | T1 | is rude\nD2 | T2\nD3 | none"

    imported(["B is rude."] * 3)
    found = by_files("release", tmp_path, model)
    assert "faults are “<b>Rude”, “Late”, each in 1 of its 3 losses" in found.summary
    screen = Screen("results", {"comparison": "release"}, None)
    assert "<b>Rude: 1 loss, 0 wins" in screen.text
    assert "model-labelled exploratory" in screen.text
    assert "<b>Rude" not in "".join(one.proto.body for one in screen.app.get("html"))
    listed = Screen("duels", {"comparison": "release", "theme": "Late"}, None)
    assert listed.app.session_state["duel_table"].themes["Late"] == found.themes[1].duels
    assert "has no theme" not in listed.text
    assert "has no theme 'Other'" in Screen("duels", {"comparison": "release", "theme": "Other"}, None).text
    for step in listing().explanations:  # `Screen` fails on any error
        Screen("report", {"of": "audit", "name": step.name}, None)
    for page, query in (("audits", {"campaign": ""}), ("audits", {"audit": found.name}), ("overview", {})):
        Screen(page, query, None)


def test_the_panel_quotes_both_steps_and_prepares_the_run():
    imported(["B is rude."] * 3)
    screen = Screen("results", {"comparison": "release"}, None).set("toggle", "Find the themes", True)
    screen.set("selectbox", "Judge", "offline").set("text_input", "Model", "m")
    assert "To ask: 2 calls" in screen.text
    screen.click("Prepare the explanation")
    (step,) = listing().explanations
    assert f"workbench run {step.name} --export-requests" in screen.app.code[0].value
    assert workbench.show(step.name).state == "sealed"
