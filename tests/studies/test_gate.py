import pytest

import workbench
from tests.builders import G, campaign, judged, verdict, verdicts, write_jsonl


@pytest.mark.parametrize(
    ("gains", "require", "decision"),
    [
        (G * 3, "better", "pass"),
        (G, "not-worse", "undecided"),
        ([0] * 50, "not-worse", "pass"),
        ([0] * 50, "better", "undecided"),
        ([-2, 0, 0, 0] * 100, "not-worse", "pass"),
        ([-2, 0, 0, 0] * 100, "better", "fail"),
        ([-5] * 20, "not-worse", "fail"),
        (G * 3 + [None] * 2, "better", "pass"),
        (G * 3 + [None] * 3, "better", "undecided"),
        ([-5] * 20 + [None] * 5, "not-worse", "undecided"),
        ([None] * 5, "not-worse", "undecided"),
    ],
)
def test_decisions(gains, require, decision):
    assert workbench.gate(judged(gains).name, require=require).decision == decision


def test_an_undecided_gate_says_how_many_tasks_would_help():
    first = judged(G)
    more = workbench.gate(first).more_tasks
    assert 0 < more <= 12
    assert workbench.gate(judged((G * 3)[: 8 + more], extends=first)).decision == "pass"


def test_no_gate_passes_on_simulated_verdicts():
    old, new = campaign("old", 40, reference="the right words"), campaign("the right words", 40)
    found = workbench.compare(old, new, judge="simulated")
    assert found.verdict == "candidate_better"
    assert workbench.gate(found.name).decision == "undecided"


def test_no_gate_passes_on_a_judge_that_picks_a_seat():
    rows = [
        verdict(task, points, first) for task in range(60) for first, points in (("candidate", 10), ("baseline", -2))
    ]
    found = workbench.compare(campaign("old", 60), campaign("new", 60), verdicts=rows)
    assert found.gain.low > 0
    assert workbench.gate(found.name).decision == "undecided"


def test_an_unfinished_comparison_is_undecided():
    old, new = campaign("old", 60, reference="the right words"), campaign("the right words", 60)
    found = workbench.compare(old, new, judge="reference", repeats=0, max_calls=118)
    assert (found.state, found.verdict, found.fragile) == ("partial", "candidate_better", False)
    assert workbench.gate(found.name).decision == "undecided"


def test_a_sealed_rule_holds_and_a_changed_one_is_named():
    old, new = campaign("old", 50, reference="words"), campaign("new", 50, reference="words")
    name = workbench.compare(old, new, judge="reference", require="better").name
    assert (workbench.gate(name).decision, workbench.gate(name).sealed_rule) == ("undecided", True)
    loosened = workbench.gate(name, require="not-worse")
    assert (loosened.decision, loosened.sealed_rule) == ("pass", False)
    assert "This is not the rule that was sealed, which is: better." in loosened.reasons


def test_a_rule_chosen_after_the_verdicts_is_not_called_sealed(tmp_path):
    old, new = campaign("old"), campaign("new")
    workbench.compare(old, new, judge="simulated", require="better", name="first")
    amended = workbench.compare(old, new, judge="simulated", require="not-worse", amends="first")
    for found, why in ((amended, "amends first"), (judged(G, require="better"), "made elsewhere")):
        gate = workbench.gate(found)
        assert not gate.sealed_rule and why in " ".join(gate.reasons)
        assert "sealed rule" not in found.report(tmp_path / "r.md").read_text()


def test_a_least_self_agreement_can_be_required():
    rows = [row for row in verdicts([10, 0] * 20) if row["first"] == "baseline"]
    rows += [row for row in verdicts([0, 10] * 20) if row["first"] == "candidate"]
    name = workbench.compare(campaign("old", 40), campaign("new", 40), verdicts=rows).name
    assert (workbench.gate(name).decision, workbench.gate(name, min_self_agreement=0.5).decision) == ("pass", "fail")
    assert workbench.gate(judged(G * 3).name, min_self_agreement=0.5).decision == "pass"


def test_only_a_gate_that_passed_is_true():
    assert [bool(workbench.gate(judged(gains).name)) for gains in (G * 3, G, [-5] * 20)] == [True, False, False]


def test_a_stop_that_came_too_soon_for_the_gate_gets_advice_that_works():
    stopped = judged([-5] * 100, stop_early=True).name
    assert f"--amends {stopped}" in workbench.gate(stopped).summary
    assert workbench.gate(judged([-5] * 100, amends=stopped).name).decision == "fail"


def test_no_gate_passes_against_the_reviewers():
    against = [{"task_id": f"t{task}", "reviewer": "first reviewer", "winner": "baseline"} for task in range(30)]
    assert workbench.gate(judged([5] * 30, labels=against).name).decision == "undecided"


def test_a_campaign_against_itself_passes_but_says_so():
    gate = workbench.gate(workbench.compare(campaign("old", 50), campaign("old", 50), judge="offline:m").name)
    assert gate and "the same after blinding" in gate.reasons[1]


def test_where_people_judge_the_next_step_is_the_review_page(cli, tmp_path):
    files = [write_jsonl(tmp_path / f"{word}.jsonl", campaign(word)) for word in ("old", "new")]
    for said in (cli("seal", *files, "--judge", "human", "--name", "votes").out, workbench.gate("votes").summary):
        assert "Review page" in said and "workbench run" not in said
