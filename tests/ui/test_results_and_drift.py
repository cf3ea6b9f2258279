import re

import pytest
from streamlit.testing.v1 import AppTest

import workbench
from tests.builders import G, campaign, judged, served
from tests.standin import StandIn
from tests.ui.test_duels_and_review import sheets
from workbench.api.review import open_queue

OLD, NEW = campaign("old", scores=[90] * 24, reference="new answer"), campaign("new", scores=[85] * 24)


def by_people(home):
    found = workbench.seal(campaign("old", 2), campaign("new", 2), judge="human")
    open_queue(home, (found)).vote("model", "t0", "tie")


STATES = {
    "sealed": (lambda _: workbench.seal(OLD, NEW, judge="simulated"), "Ready to run", "Ready to run"),
    "partial": (
        lambda _: workbench.compare(OLD, NEW, judge="simulated", max_calls=12),
        "The run is unfinished",
        "The run is unfinished",
    ),
    "stopped early": (
        lambda _: workbench.compare(OLD, NEW, judge="reference", stop_early=True),
        "Evidence for stopping early",
        "Stopped early",
    ),
    "scores only": (
        lambda _: workbench.compare(OLD, NEW, rescored=campaign("old", scores=[80] * 24)),
        "The judge's part −10.0",
        "Scores alone cannot say",
    ),
    "people": (by_people, "What people found", "the judge's part is unknown"),
    "one task": (lambda _: judged([5]), "One task", "Imported verdicts cannot be asked again"),
    "all ties": (lambda _: judged([0] * 50), "are equivalent", "same winner 100%"),
}


@pytest.mark.parametrize("state", STATES)
def test_both_pages_cope_with_every_state(visit, home, state):
    make, on_results, on_drift = STATES[state]
    make(home)
    assert on_results in visit("results").text
    assert on_drift in visit("drift").text


def test_results_give_the_answer_the_gate_and_the_peoples_figure(visit):
    labels = [{"task_id": f"t{number}", "reviewer": "model", "winner": "baseline"} for number in range(24)]
    found = judged(G * 3, OLD, NEW, labels=labels, predict="gain>9", name="release")
    screen = visit("results")
    for part in (found.summary, "Calibrated score 93.5", "Sealed gain +3.5", "Corrected gain −5.0", "gain>9 Failed"):
        assert part in screen.text
    assert all(reason in screen.text for reason in workbench.gate("release").reasons)
    assert screen.app.code[0].value == found.seal
    assert screen.all("expander", "1 remark")
    screen.app.session_state["sealed settings"] = True
    assert "tie 0, slight 2, clear 5, decisive 10" in screen.run().text


def test_drift_offers_the_missing_evidence_until_it_is_there(visit):
    workbench.compare(OLD, NEW, judge="simulated", name="first")
    screen = visit("drift")
    assert "Duels alone give only a range" in screen.text and "Does the judge drift over time?" in screen.text
    assert screen.all("button", "Watch now") and screen.all("page_link", "Re-score")
    workbench.compare(
        NEW, campaign("newer", scores=[80] * 24), judge="simulated", anchor="first", rescore=True, name="next"
    )
    workbench.run("next", again=True, sample=10)
    screen = visit("drift", comparison="next")
    assert "Does the judge drift over time?" not in screen.text and not screen.all("page_link", "Re-score")
    assert "noise explains ±" in screen.text and "The chain of releases" in screen.text


def test_drift_warns_where_the_scores_may_be_in_other_units(visit):
    judged(G, campaign("old", scores=[80] * 8), campaign("new", scores=[0.8] * 8))
    assert "If their units differ, the drift is wrong." in visit("drift").text


def test_a_bundle_s_server_is_not_offered_a_run(visit, tmp_path):
    with StandIn() as server:
        found = workbench.compare(OLD, NEW, **served(server), max_calls=4, workspace=tmp_path / "theirs")
    workbench.load(found.report(tmp_path / "theirs.zip"))
    screen = visit("results")
    assert "until you give the address yourself" in screen.text
    assert not screen.all("button", "Resume")


def test_a_scoring_shows_each_verdict_beside_the_work_and_its_trace(visit):
    def answer(system, user, form):
        score = 20 if "answer 1" in user else 80
        return f'{{"justification": "<b>Worth {score}</b>", "faults": ["too short"], "score": {score}}}'

    with StandIn(answer) as server:
        workbench.score(campaign("new", 3, trace=lambda number: f"thought {number}"), name="marks", **served(server))
    screen = visit("drift")
    assert "t1: 20.0" in screen.text and "<b>Worth 20</b>" in screen.text and "Fault too short" in screen.text
    assert "new answer 1 Trace · not shown to the judge thought 1" in sheets(screen)
    assert "Worth 80" in visit("drift", scoring="marks", submission="t2").text
    assert "has no submission 'gone'" in visit("drift", scoring="marks", submission="gone").text
    assert "no scoring named" in visit("drift", scoring="gone").text


def test_grave_warnings_come_first_and_none_is_lost():
    def page():
        from workbench.errors import Notice
        from workbench.ui import panels

        codes = ["renamed", "new_a", "new_b", *["judge_shifted"] * 3, "fragile"]
        panels.warnings([Notice(code, f"<{number}>") for number, code in enumerate(codes)])

    app = AppTest.from_function(page).run()
    assert [re.search(r"&lt;(.)", one.proto.body)[1] for one in app.get("html")] == list("4561230")
    (fold,) = app.get("expander")
    assert (fold.label, len(fold.get("html"))) == ("2 more warnings and 1 remark", 3)
