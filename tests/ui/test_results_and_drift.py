import re

import pytest
from streamlit.testing.v1 import AppTest

import workbench
from tests.builders import G, campaign, judged, served, verdicts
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
    for part in (
        found.summary,
        "Calibrated score 93.5",
        "Sealed gain +3.5",
        "Corrected gain −5.0",
        "Failed You predicted a gain of more than 9",
    ):
        assert part in screen.text
    gate = workbench.gate("release")
    assert gate.summary in screen.text and all(check.finding in screen.text for check in gate.checks)
    assert all(screen.text.count(check.advice) == 1 for check in gate.checks if check.advice)
    assert all(notice.message in screen.text for notice in gate.warnings)
    assert screen.app.code[0].value == found.seal
    assert screen.all("expander", "1 remark")
    screen.app.session_state["sealed settings"] = True
    assert "tie 0, slight 2, clear 5, decisive 10" in screen.run().text


def leaves(block):
    children = getattr(block, "children", None)
    return [block] if children is None else [leaf for child in children.values() for leaf in leaves(child)]


@pytest.mark.parametrize("calls", [None, 12], ids=["finished", "unfinished"])
def test_results_has_at_most_four_things_above_its_first_chart(visit, calls):
    workbench.compare(OLD, NEW, judge="simulated", predict="gain>9", max_calls=calls)
    blocks = list(visit("results").app.main.children.values())
    kinds = [{leaf.type for leaf in leaves(block)} for block in blocks]
    picker, chart = (next(i for i, own in enumerate(kinds) if kind in own) for kind in ("selectbox", "plotly_chart"))
    above = [
        "".join(one.proto.body for one in leaves(block) if one.type == "html") for block in blocks[picker + 1 : chart]
    ]
    assert sum(max(1, thing.count("<section")) for thing in above) <= 4
    assert "wb-headline" in above[0] and "simulated verdicts" in above[-1]


def test_two_numbers_of_further_tasks_never_appear_unexplained(visit):
    found = judged([5, -2, 0, 2, -5, 2] * 3)
    gate = workbench.gate(found)
    assert gate.more_tasks != found.tasks_needed.more
    assert f"differ at all is another question, which takes about {found.tasks_needed.more:,} more" in gate.summary
    for text in (repr(found), visit("results").text, visit("drift").text):
        assert f"About {found.tasks_needed.more:,} more tasks should show whether the two versions differ" in text
        assert f"is no worse, which takes about {gate.more_tasks:,} more" in text


def test_every_headline_sizes_the_systems_change_by_the_duels(visit):
    found = judged(G * 3, OLD, NEW, rescored=campaign("old", scores=[70] * 24))
    assert (found.gain.mean, found.drift.system.mean) == (3.5, 15)
    assert "by 3.5 points" in found.summary and "better by 3.5 points" in found.drift.summary
    assert "15.0" not in visit("results").text
    assert "The system's gain in the duels +3.5" in visit("drift").text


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


def test_results_say_which_judge_agrees_best_with_people(visit):
    labels = [{"task_id": f"t{number}", "reviewer": "model", "winner": "candidate"} for number in range(24)]
    workbench.compare(OLD, NEW, verdicts=verdicts([5] * 24, "x") + verdicts([-2] * 24, "y"), labels=labels)
    assert "Which judge? x agrees with people most often" in visit("results").text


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
