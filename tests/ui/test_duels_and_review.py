import html
import json
import re

import workbench
from tests.api.duelling import CLEAR_WIN, DISPUTE, SLIGHT_LOSS, campaign, compared, findings
from tests.standin import StandIn
from workbench.api.review import open_queue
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


def test_notes_are_gathered_under_agreement(visit, home):
    open_queue(home, compared(OUTCOMES)).vote("model", "lost", "tie", "<b>Invents</b> a policy")
    screen = visit("review").set("button_group", "View", "Agreement")
    assert "1 note lost model <b>Invents</b> a policy" in sheets(screen)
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
