import html
import json

import workbench
from tests.builders import campaign, judged, served
from tests.standin import StandIn
from workbench.api import running
from workbench.api.cache import analysed

MARKUP = "![x](x.png) <img src=x> $a$"


def test_the_overview_shows_each_comparison_with_its_sentence_and_marks_as_text(visit):
    found = judged([5] * 8, name=MARKUP)
    workbench.seal(campaign("old", reference="r"), campaign("new", reference="r"), judge="simulated", name="later")
    workbench.score(campaign("old", reference="r"), judge="simulated", name="scored")
    screen = visit("overview").unfold("scorings")
    for words in ("later", "not run simulated sealed", "scored"):
        assert words in screen.text
    table = json.loads(screen.app.get("bidi_component")[0].proto.json)["html"]
    assert all(words in html.unescape(table) for words in (MARKUP, found.summary, "imported")) and "<img" not in table
    assert not any("<img" in one.proto.body for one in screen.app.get("html"))
    assert not any("![x]" in one.value for one in (*screen.app.markdown, *screen.app.caption))


def test_a_bundle_is_added_from_the_overview_and_a_bad_one_is_refused(visit, tmp_path):
    bundle = judged([5] * 8, name="sent", workspace=tmp_path / "theirs").report(tmp_path / "sent.zip")
    screen = visit("overview").unfold("add a bundle").upload("Bundle", "bad.zip", b"no zip")
    assert screen.all("button", "Explore the example")
    assert any('role="alert"' in one.proto.body for one in screen.app.get("html"))
    assert "sent is verified" in screen.upload("Bundle", "sent.zip", bundle.read_bytes()).text
    assert workbench.show("sent").gain.mean == 5


def test_the_selector_follows_the_url_and_says_when_a_name_is_unknown(visit):
    assert "There is no comparison yet" in visit("duels").text
    judged([5] * 2, name="first")
    judged([-5] * 2, name="second")
    assert visit("duels").app.query_params["comparison"] == "second"
    assert visit("duels", comparison="first").all("selectbox", "Comparison")[0].value == "first"
    screen = visit("duels", comparison="third", duel="t0")
    assert "There is no comparison named “third”" in screen.text
    assert screen.set("selectbox", "Comparison", "first").app.query_params == {"comparison": "first"}


def test_findings_are_kept_until_their_own_study_changes(home):
    old = campaign("old", reference="r")
    for name in ("mine", "other"):
        workbench.seal(old, campaign(name, reference="r"), judge="simulated", name=name)
    before = analysed(home, "mine")
    workbench.run("other")
    assert analysed(home, "mine").detail.duels is before.detail.duels
    workbench.run("mine")
    assert (before.state, analysed(home, "mine").state) == ("sealed", "complete")


def test_a_paid_run_needs_consent_and_gets_the_typed_key_and_the_limits(visit, monkeypatch):
    started = []
    monkeypatch.setattr(running, "start", lambda name, _, values, *__: started.append(values))
    workbench.seal(campaign("old"), campaign("new"), judge="openai:unlisted", name="paid")
    screen = visit("new", comparison="paid")
    assert "The price is unknown; give it under Limits" in screen.text
    assert screen.all("button", "Start the run")[0].disabled
    screen.set("text_input", "Key for openai", "typed-secret", run=False).set("checkbox", "I agree", True)
    for place in (0, 1):
        screen.set("text_input", "Dollars a million", "100", place, run=bool(place))
    assert "about $" in screen.text
    assert screen.all("button", "Start the run")[0].disabled, "consent was given to another quote"
    screen.set("text_input", "Budget", "2").set("checkbox", "I agree", True).click("Start the run")
    assert [(one["keys"], one["budget"]) for one in started] == [({"openai:unlisted": "typed-secret"}, 2)]


def test_a_typed_key_goes_only_to_the_server_that_it_was_typed_for(visit):
    with StandIn() as first, StandIn() as second:
        screen = visit("new").set("selectbox", "Judge", "openai-compatible")
        screen.set("text_input", "Model", "m", run=False).set("text_input", "Address", served(first)["base_url"])
        screen.set("text_input", "Key for", "typed-secret").click("Test the connection")
        assert f"m answered at {first.base_url}" in screen.text
        screen.set("text_input", "Address", second.base_url).click("Test the connection")
    assert first.requests[0].headers["authorization"] == "Bearer typed-secret"
    assert "typed-secret" not in str(second.requests[0].headers)


def test_the_apps_headers_and_a_judges_extra_fields_are_sent(visit, configure, monkeypatch):
    started = []
    monkeypatch.setattr(running, "start", lambda name, _, values, *__: started.append(values))
    monkeypatch.setenv("GATE", "gate-secret")
    configure(header=["X-Gate=GATE"])
    with StandIn() as server:
        screen = visit("new").set("selectbox", "Judge", "openai-compatible")
        screen.set("text_input", "Model", "m", run=False).set("text_input", "Address", server.base_url)
        screen.set("text_area", "Extra fields", "top_k=20", run=False).click("Test the connection")
    assert (server.requests[0].headers["x-gate"], server.requests[0].body["top_k"]) == ("gate-secret", 20)
    workbench.seal(campaign("old"), campaign("new"), judge="ollama:m", name="gated")
    visit("new", comparison="gated").click("Start the run")
    assert [(one["header"], one["concurrency"]) for one in started] == [({"X-Gate": "GATE"}, None)]


def test_a_csv_that_would_be_empty_is_not_offered(visit):
    workbench.score(campaign("new"), judge="simulated")
    for subject, disabled in (("history", True), ("scoring", False)):
        (button,) = visit("report", of=subject).all("download_button", "CSV")
        assert button.disabled == disabled


def test_an_empty_workspace_offers_the_example(visit):
    screen = visit("overview").click("Explore the example")
    assert "95% confidence interval" in screen.text
    assert any(">example<" in one.proto.body for one in screen.app.get("html"))
    assert not screen.all("button", "Explore the example")
