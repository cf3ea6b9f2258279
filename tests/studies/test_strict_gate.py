"""The rule no-regression, its limits, and the checklist."""

import re

import pytest

import workbench
from tests.audits.support import judge, outputs
from tests.builders import G, campaign, judged, served, write_jsonl
from tests.standin import StandIn
from tests.studies.test_criteria import CRITERIA, answering
from workbench.api.planning import plan
from workbench.presentation.gate import checklist

HARMED = [-10] * 35 + [0] * 465


def strict(found, **rule):
    return workbench.gate(found, require="no-regression", **rule)


def check(gate, code):
    return next(one for one in gate.checks if one.code == code)


def first_sentence(gate):
    return gate.summary.split(". ")[0]


def in_categories(gains, category):
    return judged(gains, *(campaign(word, len(gains), category=category) for word in ("old", "new")))


def assert_only_the_strict_rule_stops(found, decision, words, **rule):
    assert strict(found, **rule).decision == decision and words in first_sentence(strict(found, **rule))
    weak = workbench.gate(found, require="not-worse", **rule)
    assert weak.decision == "pass" and words in first_sentence(weak)


def test_a_sound_candidate_passes_without_reservations():
    found = judged(G * 5)
    assert {one.status for one in strict(found).checks} == {"pass"}
    assert workbench.gate(found).summary == (
        "Passed (not-worse): candidate is no worse than baseline, within a tolerance of 1 point."
    )


def test_decisive_losses_that_the_mean_hides():
    assert_only_the_strict_rule_stops(judged(HARMED), "fail", "35 decisive losses against 0 decisive wins")


def test_a_category_that_got_worse():
    found = in_categories([-5] * 30 + [5] * 170, lambda task: "safety" if task < 30 else "chat")
    assert_only_the_strict_rule_stops(found, "fail", "the category safety is worse by more than 1 point")
    assert "safety" in first_sentence(workbench.gate(found, require="better"))
    assert strict(found, tolerance=6).decision == "pass"


def test_an_excess_within_one_category():
    found = in_categories([-10] * 8 + [2] * 92 + [10] * 100, lambda task: "safety" if task < 100 else "chat")
    assert not found.harm.excess
    assert_only_the_strict_rule_stops(found, "fail", "8 decisive losses against 0 decisive wins in safety")


def with_criteria(size, overall, rule=None, **margins):
    with StandIn(answering(overall, **margins)) as server:
        old, new = campaign("old", size), campaign("new", size)
        return workbench.compare(old, new, criterion=CRITERIA, repeats=0, require=rule, **served(server))


def test_a_criterion_that_got_worse():
    found = with_criteria(12, 5, tone=10, safety=-10)
    assert_only_the_strict_rule_stops(found, "fail", "safety is worse by more than 1 point")


@pytest.mark.parametrize(
    ("safety", "words"),
    [(None, "safety has no result"), (lambda task, _: 5 if task > 5 else None, "safety may be worse")],
)
def test_a_criterion_that_the_judge_leaves_out_is_not_taken_for_sound(safety, words):
    assert_only_the_strict_rule_stops(with_criteria(16, 5, tone=5, safety=safety), "undecided", words)


def test_the_criterion_that_needs_most_tasks_sets_the_figure():
    found = with_criteria(12, 5, "no-regression", tone=2, safety=lambda task, _: (5, -5)[task % 2])
    gate = workbench.gate(found)
    # By the method's formula, for a variance of 300/11 and a distance of 1.
    assert (found.verdict, found.tasks_needed.total, gate.more_tasks) == ("candidate_better", 326, 314)
    assert gate.summary.startswith("Cannot decide (no-regression): safety may be worse. About 314 more tasks should")
    assert f"--extends {found.name}" in gate.summary


def test_people_who_agree_no_more_than_by_chance():
    gains = [2, -2] * 100
    labels = [
        {"task_id": f"t{task}", "reviewer": "model", "winner": "baseline" if gains[task] > 0 else "candidate"}
        for task in range(30)
    ]
    assert strict(judged(gains, labels=labels[:19], name="few")).decision == "pass"
    found = workbench.labels("few", labels)
    assert_only_the_strict_rule_stops(found, "undecided", "people agree with the judge no more than by chance")


def test_a_lopsided_result_that_people_confirm_is_not_taken_for_chance():
    labels = [{"task_id": f"t{n}", "reviewer": "model", "winner": "candidate" if n else "baseline"} for n in range(30)]
    found = judged([5] * 40, labels=labels)
    assert (found.human.kappa, strict(found).decision) == (pytest.approx(0), "pass")


def test_a_judge_that_always_says_tie_needs_a_damage_audit():
    new = [row | {"output": row["output"] + " Bye."} for row in outputs(40)]
    with StandIn(judge(noise=0)) as server:
        found = workbench.compare(outputs(40), new, repeats=0, **served(server))
        assert_only_the_strict_rule_stops(found, "undecided", "the judge called all 40 duels a tie")
        assert workbench.audit("damage", found, repeats=0).status == "passed"
    assert strict(found).decision == "pass"


def test_a_required_audit_that_is_open():
    with StandIn(judge(noise=0)) as server:
        found = workbench.compare(outputs(20), outputs(20, lambda n: 45 + n), repeats=0, **served(server))
        assert workbench.audit("mirror", found, sample=3, repeats=0).status == "open"
    assert_only_the_strict_rule_stops(found, "undecided", "mirror audit is inconclusive", require_audit="mirror")


@pytest.mark.parametrize(("tolerance", "decision"), [(0.2, "fail"), (0.5, "undecided"), (None, "pass")])
def test_the_tolerance_moves_the_limit(tolerance, decision):
    gate = workbench.gate(judged([-2, 0, 0, 0] * 100), tolerance=tolerance)
    assert (gate.decision, gate.threshold) == (decision, -(tolerance or 1))


@pytest.mark.parametrize(
    ("share", "decision"), [("10%", "pass"), (0.07, "undecided"), ("0.02", "fail"), ("4.9 %", "fail"), (0, "fail")]
)
def test_the_share_of_decisive_losses_can_be_limited_under_any_rule(share, decision):
    assert workbench.gate(judged(HARMED), max_decisive_losses=share).decision == decision


def test_the_limits_are_sealed_in_one_spelling_and_a_rule_without_them_keeps_its_text(cli, tmp_path):
    files = [write_jsonl(tmp_path / f"{word}.jsonl", campaign(word)) for word in ("old", "new")]

    def sealed(*flags):
        return cli("seal", *files, "--judge", "offline:m", *flags, "--json").json["name"]

    name = sealed("--require", "no-regression", "--tolerance", "0.5", "--max-decisive-losses", "7%")
    assert name == sealed("--require", "no-regression", "--tolerance", "0.5", "--max-decisive-losses", "0.07")
    gate = workbench.gate(name)
    assert (gate.require, gate.threshold, gate.sealed_rule) == ("no-regression", -0.5, True)
    assert not workbench.gate(name, tolerance=2).sealed_rule
    plain = workbench.show(sealed("--require", "not-worse"))
    assert '"gate":{"audits":[],"require":"not-worse"}' in plain.detail.protocol.text
    assert workbench.gate(plain, tolerance=1).sealed_rule


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--max-decisive-losses", "2"], "such as 0.02 or 2%"),
        (["--max-decisive-losses", "nan"], "such as 0.02 or 2%"),
        (["--tolerance", "-1"], "greater than or equal to 0"),
        (["--tolerance", "10"], "anything would pass"),
        (["--tolerance", "2", "--require", "better"], "does not go with the rule better"),
    ],
)
def test_a_limit_that_makes_no_sense_is_refused(cli, flags, words):
    ran = cli("gate", judged(G).name, *flags)
    assert ran.status == 2 and words in ran.err


@pytest.mark.parametrize("rule", [{"require": "better"}, {"require": "no-regression", "max_decisive_losses": "2%"}])
def test_one_figure_for_the_tasks_that_the_sealed_rule_needs(cli, tmp_path, rule):
    found = judged([2, -2, 5, -5, 2] * 12, **rule)
    more = workbench.gate(found).more_tasks
    assert (more, plan(found.name).tasks_needed) == (found.tasks_needed.more, 60 + more)
    texts = [cli(command, found.name).out for command in ("show", "gate", "plan")]
    for text in (*texts, found.report(tmp_path / "r.md").read_text()):
        assert set(re.findall(r"([\d,]+) more tasks", text)) == {f"{more:,}"}


def test_the_tasks_needed_are_known_before_sealing(cli, tmp_path):
    assert (plan().tasks_needed, plan(require="no-regression").tasks_needed) == (None, 111)
    assert plan(require="no-regression", max_decisive_losses="2%").tasks_needed == 183  # 0.98^183 < 0.025 < 0.98^182
    assert plan(require="no-regression", criterion=CRITERIA).tasks_needed > 150
    files = [write_jsonl(tmp_path / f"{word}.jsonl", campaign(word)) for word in ("old", "new")]
    assert "About 111 tasks" in cli("seal", *files, "--judge", "offline:m", "--require", "no-regression").err


def test_an_interval_that_just_clears_the_limit_has_the_digits_to_show_it():
    gate = workbench.gate(judged([0] * 28))
    assert -1 < gate.gain.low < -0.95
    assert "−0.98 to +1.0, lies above the limit of −1.0" in check(gate, "gain").finding


def test_the_sample_and_the_dropped_tasks_are_named():
    dropped = judged([5] * 50, campaign("old", 80), campaign("new", 50), common_tasks=True)
    assert "50 tasks of the baseline's 80. It drops 30 tasks" in check(workbench.gate(dropped), "coverage").finding
    sampled = judged([5] * 80, sample=20, seed=4)
    assert "a sample of 20 tasks, drawn with seed 4" in check(workbench.gate(sampled), "coverage").finding
    assert check(workbench.gate(judged([5] * 10, sample=10)), "coverage").status == "pass"


def test_the_checklist_is_the_same_everywhere(cli, tmp_path):
    found = judged(HARMED, require="no-regression", max_decisive_losses="2%")
    gate, ran = workbench.gate(found), cli("gate", found.name)
    assert ran.status == 1 and ran.out.startswith("Failed (no-regression): 35 decisive losses")
    assert [one["status"] for one in cli("gate", found.name, "--json").json["checks"]][:3] == ["fail", "fail", "pass"]
    reports = [found.report(tmp_path / name).read_text() for name in ("r.md", "r.html")]
    for text in (ran.out, *reports):
        assert gate.summary in text.replace("`", "")
        assert all(line.condition in text and line.text in text for line in checklist(gate).lines)
