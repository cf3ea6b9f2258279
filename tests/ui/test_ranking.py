import json

import workbench
from tests.builders import campaign, verdicts


def as_file(name):
    return f"{name}.jsonl", "\n".join(map(json.dumps, campaign(name, 12))).encode(), "application/octet-stream"


def test_a_ranking_is_sealed_in_the_app_and_shown_as_it_is_run(visit):
    screen = visit("ranking").set("file_uploader", "Files, each", [as_file(name) for name in ("old", "a", "b")])
    screen.set("selectbox", "Judge", "simulated").set("text_input", "Name", "r").click("Seal the ranking")
    assert "has no result yet" in screen.text
    assert screen.all("button", "Start the run")
    found = workbench.run("r")
    assert found.summary in visit("ranking", ranking="r").text
    assert found.summary in visit("overview").text


def test_the_top_two_fill_the_form(visit):
    sources = [campaign(word, 12) for word in ("old", "a", "b", "c")]
    workbench.rank(*sources, verdicts=[verdicts([gain] * 12) for gain in (2, -5, 5)], name="r")
    assert visit("ranking").all("button", "Duel the top two")
    form = visit("new", top="r")
    assert [one.value for one in form.all("selectbox", "Stored")] == ["candidate-1", "candidate-3"]
    visit("report", of="ranking", name="r")


def test_start_again_restores_the_form_for_the_top_two(visit):
    sources = [campaign(word, 12) for word in ("old", "a", "b")]
    workbench.rank(*sources, verdicts=[verdicts([gain] * 12) for gain in (2, 5)], name="r")
    form = visit("new", top="r").set("selectbox", "Stored baseline", "baseline").click("Start again")
    assert [one.value for one in form.all("selectbox", "Stored")] == ["candidate-1", "candidate-2"]
