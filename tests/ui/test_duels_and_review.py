import html
import json
import re
import time

import pytest

import workbench
from tests.api.duelling import CLEAR_WIN, DISPUTE, SLIGHT_LOSS, campaign, compared, findings, verdicts
from tests.standin import StandIn
from workbench.api.review import open_queue, seat_a
from workbench.shipped import shipped
from workbench.store import Store
from workbench.ui import login
from workbench.ui.navigation import SCREENS
from workbench.ui.sharing import PASSWORD_VARIABLES

OUTCOMES = {"won": CLEAR_WIN, "lost": SLIGHT_LOSS, "torn": DISPUTE}


def sheets(screen):
    """The text of what the page drew from templates."""
    drawn = (json.loads(one.proto.json).get("html", "") for one in screen.app.main.get("bidi_component"))
    return html.unescape(re.sub(r"\s*(<[^>]*>\s*)+", " ", " ".join(drawn)))


def review(visit, **options):
    return visit("review", **options).set("text_input", "Your name", "model", run=False).click("Start reviewing")


def test_filters_come_from_the_url_and_go_back_to_it(visit):
    compared(OUTCOMES)
    screen = visit("duels", margin="baseline_slight", category="c1")
    assert re.findall("won|lost|torn", sheets(screen)) == ["lost"]
    screen.set("text_input", "Search", "absent")
    assert "No duel matches" in screen.text
    assert "search" in screen.app.query_params


def test_bad_links_are_explained(visit):
    compared(OUTCOMES)
    screen = visit("duels", duel="gone", page="99")
    assert "has no duel 'gone'" in screen.text
    assert "3 duels" in sheets(screen)
    assert "show cannot be 'best'" in visit("duels", show="best").text


def test_a_duel_shows_requests_unreadable_replies_scores_and_traces(visit):
    replies = iter(["I cannot decide."])
    new = [row | {"trace": "private thoughts"} for row in campaign("new", "a")]
    with StandIn(lambda system, user, form: next(replies, "A_clear") if form == "margin" else 71) as server:
        judge = {"judge": "openai-compatible:standin", "base_url": server.base_url}
        workbench.compare(campaign("old", "a"), new, rescore=True, repeats=0, **judge)
    shown = sheets(visit("duels", duel="a"))
    for part in ("Unreadable reply", "I cannot decide.", "# Rubric\n", "score for candidate 71", "private thoughts"):
        assert part in shown


def test_a_reviewer_gets_no_names_no_figures_and_no_reveal(visit, home, monkeypatch):
    queue = open_queue(home, compared(OUTCOMES))
    queue.vote("model", "won", "tie")
    assert review(visit).all("button", "Reveal last")
    for role, variable in PASSWORD_VARIABLES.items():
        monkeypatch.setenv(variable, f"{role} password")
    screen = review(visit, password="reviewer password", comparison="old-vs-new")
    assert "answer" in sheets(screen)
    assert not screen.all("button", "Reveal last") + screen.all("button_group", "View")
    assert (
        "old-vs-new" not in f"{screen.text}{sheets(screen)}{screen.app.query_params}{screen.app.selectbox[0].options}"
    )


def test_after_the_queue_come_skipped_duels_and_a_larger_sample(visit, home):
    queue = open_queue(home, compared({f"t{number}": CLEAR_WIN for number in range(60)}))
    skipped, *others = queue.progress("model").waiting
    queue.skip("model", skipped)
    for key in others:
        queue.vote("model", key, "tie")
    assert f"Question {skipped[1:]} " in sheets(review(visit).click("Return to 1 skipped duel"))
    screen = review(visit).click("Review 10 more")
    assert screen.app.get("progress")[0].proto.text.startswith("50 of 60 done, 1 skipped")


def test_uploaded_labels_stand_beside_the_finding(visit):
    compared(OUTCOMES)
    screen = visit("review").set("button_group", "View", "Agreement")
    screen.upload("Labels", "bad.csv", "task_id,reviewer,winner\nwon,model,A\n", run=False).click("Add labels")
    assert "should be baseline, candidate" in screen.text
    rows = [{"task_id": key, "reviewer": "model", "winner": "candidate"} for key in OUTCOMES]
    screen.upload("Labels", "labels.jsonl", rows, run=False).click("Add labels")
    assert [metric.value for metric in screen.app.metric] == ["+0.2", "+5.0", "3"]
    assert "same winner as the reviewers in 50%" in sheets(screen)
    assert findings().human.labelled == 3


def test_agreement_has_every_note_with_its_seats_and_leads_to_the_overruled_duels(visit, home):
    queue = open_queue(home, compared(OUTCOMES))
    queue.skip("model", "torn", "A is cut off")
    screen = visit("review", view="agreement")
    first = seat_a(queue.sealed, "model", "torn")
    assert re.search(f"1 note torn model Skipped A {first} B \\w+ A is cut off", sheets(screen))
    queue.vote("model", "torn", "tie")
    queue.vote("model", "lost", "both_bad", "<b>Invents</b> a policy")
    shown = sheets(screen.run())
    assert re.search("2 notes lost model Both bad A .* <b>Invents</b> a policy torn model Skipped", shown)
    assert "people disagree 2 duels lost The judge Baseline, slight model Both bad" in shown
    assert "random sample" in screen.text and "--random-labels" not in screen.text


def test_the_view_comes_from_the_url_and_goes_back_to_it(visit):
    compared(OUTCOMES)
    screen = visit("review", view="agreement")
    assert screen.all("file_uploader", "Labels")
    screen.set("button_group", "View", "Vote")
    assert screen.all("text_input", "Your name") and "view" not in screen.app.query_params


def test_comparisons_with_nothing_to_show_say_so(visit):
    workbench.seal(campaign("old", "ab"), campaign("new", "ab"), judge="simulated")
    assert "has not been asked yet" in visit("duels").text
    assert "given no verdict" in sheets(visit("duels", duel="a"))
    assert "nothing to review yet" in review(visit).text


def go(screen, path, **query):
    screen.app.switch_page(str(shipped("pages") / SCREENS[path].file))
    screen.app.query_params.update(query)
    return screen.run()


def named(screen, name):
    return go(screen, "review").set("text_input", "Your name", name, run=False).click("Start reviewing")


def seen_by(home):
    with Store(home) as store:
        return [(one.reviewer, one.item) for one in store.labels(store.sealed("old-vs-new")) if one.action == "seen"]


@pytest.mark.parametrize("leaving", ["signs out", "expires"])
def test_the_operator_reads_duels_in_a_browser_that_reviewers_use(visit, home, monkeypatch, leaving):
    compared(OUTCOMES)
    hours = [0]
    monkeypatch.setattr(login, "_throttle", login.LoginThrottle(lambda: time.monotonic() + 3600 * hours[0]))
    for role, variable in PASSWORD_VARIABLES.items():
        monkeypatch.setenv(variable, role)
    screen = named(visit("review", password="reviewer"), "Ann")
    browser = screen.app.session_state["visitor"]

    def next_comes(role):
        hours[0] += 13 * (leaving == "expires")
        screen.run() if leaving == "expires" else screen.click("Sign out")
        assert not sheets(screen)
        screen.app.session_state["visitor"] = browser  # as its cookie would
        screen.set("text_input", "Password", role, run=False).click("Sign in")

    next_comes("operator")
    assert "answer" in sheets(go(screen, "duels", duel="won"))
    next_comes("reviewer")
    if leaving == "expires":
        screen.click("I am someone else")
    assert "answer" in sheets(named(screen, "Bob"))
    assert seen_by(home) == []


def test_without_passwords_people_say_when_the_browser_changes_hands(visit, home):
    compared(OUTCOMES)
    screen = go(visit("duels", duel="won"), "review").set("checkbox", "Someone else opened the 1 duel", True, run=False)
    screen.set("text_input", "Your name", "Ann", run=False).click("Start reviewing")
    assert "count as seen by Ann" in go(screen, "duels", duel="lost").text
    go(screen.click("I am someone else"), "duels", duel="torn")
    assert seen_by(home) == [("Ann", "lost")]


def test_a_lone_operator_who_revealed_and_voted_again_is_shown_a_way_on(visit, home):
    queue = open_queue(home, compared("a", judge="human"))
    queue.vote("model", "a", "both_bad")
    screen = review(visit).click("Reveal last")
    assert "You: Both bad" in sheets(screen)
    assert screen.app.selectbox[0].options == ["old-vs-new"]
    queue.undo("model", "a")
    queue.vote("model", "a", "A_clear")
    assert "still needs a blind vote on 1 duel" in screen.run().text
    assert screen.all("button", "Let someone else vote here")
    assert "You have finished" in screen.click("Restore 1 blind vote").text
    assert (findings().state, findings().human.both_bad) == ("complete", 1)


def test_an_imported_verdict_shows_as_it_was_said(visit):
    compared("a", verdicts=verdicts({"a": ("A", "baseline")}))
    shown = sheets(visit("duels", duel="a"))
    assert "said A → Baseline" in shown and "said baseline → Baseline" in shown and "_clear" not in shown
