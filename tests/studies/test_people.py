"""The judge against people, and the corrected gain."""

from pytest import approx

import workbench
from tests.builders import campaign, codes, ends, judged, verdict, verdicts
from tests.reports.support import words, written

JUDGE = [5, 2, 0, -2] * 9
PEOPLE = [2, 2, 0, -2, 5, 0, 0, -5, 5, 2, 0, -2, 5, 2, 0, -2, 5, 2, -2, -2]


def label(task, points, reviewer="first reviewer"):
    winner = "tie" if points == 0 else "candidate" if points > 0 else "baseline"
    margin = {0: None, 2: "slight", 5: "clear"}[abs(points)]
    return {"task_id": f"t{task}", "reviewer": reviewer, "winner": winner, "margin": margin}


def with_four_disputes():
    disputes = [
        verdict(task, points, first) for task in range(4) for first, points in (("candidate", 5), ("baseline", -5))
    ]
    rows = disputes + verdicts([0] * 4 + JUDGE)[8:]
    return workbench.compare(campaign("old", 40), campaign("new", 40), verdicts=rows).name


def test_worked_correction_stands_beside_the_sealed_gain():
    name = with_four_disputes()
    disputes = workbench.labels(name, [label(task, points) for task, points in enumerate([5, -5, 2, 2])])
    assert disputes.human.corrected_gain is None
    assert "labels_disputed_only" in codes(disputes)
    found = workbench.labels(name, [label(task, points) for task, points in enumerate(PEOPLE, 4)], random_labels=True)
    corrected = found.human.corrected_gain
    assert (corrected.mean, *ends(corrected)) == approx((0.775, -0.7265, 2.2765), abs=1e-4)
    assert found.gain == disputes.gain


def test_labels_not_declared_random_correct_nothing():
    found = workbench.labels(with_four_disputes(), [label(task, points) for task, points in enumerate(PEOPLE, 4)])
    assert found.human.corrected_gain is None
    assert "--random-labels" in found.human.basis


def test_disputes_that_fell_into_a_random_sample_stay_part_of_it():
    sample = [label(0, 5)] + [label(task, JUDGE[task - 4]) for task in range(4, 23)]
    corrected = workbench.labels(with_four_disputes(), sample, random_labels=True).human.corrected_gain
    assert corrected.mean == approx(sum(JUDGE) / 40 + 5 / 20)


def test_where_every_task_is_labelled_people_s_own_gain_stands():
    found = judged([-5] * 8, labels=[label(task, 5) for task in range(8)])
    assert ends(found.human.corrected_gain) == approx((0.3059, 7.6941), abs=1e-4)
    assert (found.human.agreement, found.human.confusion["baseline"]["candidate"]) == (0, 16)
    assert "people_differ" in codes(found)


def test_no_majority_is_a_tie_and_both_bad_is_recorded_apart():
    both_bad = {"task_id": "t1", "reviewer": "first reviewer", "winner": "both_bad"}
    found = judged([0, 0], labels=[label(0, 5), label(0, -5, "second reviewer"), both_bad])
    assert (found.human.agreement, found.human.both_bad) == (1, 1)


def test_labels_imported_twice_count_once_and_unknown_tasks_are_named():
    name, rows = judged([5] * 4).name, [label(0, 5), label(99, 5)]
    once, twice = workbench.labels(name, rows), workbench.labels(name, rows)
    assert once.human == twice.human
    assert any("t99" in notice.message for notice in twice.warnings)


def test_people_can_be_the_judge():
    sealed = workbench.compare(campaign("old", 3), campaign("new", 3), judge="human")
    assert (sealed.state, sealed.gain) == ("sealed", None)
    assert workbench.labels(sealed.name, [label(0, 5), label(1, 2)]).state == "partial"
    found = workbench.labels(sealed.name, [label(2, 2)])
    assert (found.state, found.gain.mean, found.human.agreement) == ("complete", 3, None)


def test_reviewers_who_agree_with_the_judge_leave_a_clustered_gain_alone():
    gains = [5] * 200 + [-5] * 30
    old = campaign("old", 230, cluster=lambda number: f"c{number // 10}" if number < 200 else None)
    found = judged(gains, old, labels=[label(task, gains[task]) for task in range(0, 230, 4)], random_labels=True)
    assert (found.gain.mean, found.human.corrected_gain.mean) == approx((-1, -1))


def test_imported_votes_are_not_passed_off_as_blind_or_preregistered():
    old, new, votes = campaign("old"), campaign("new"), [label(task, 5) for task in range(8)]
    before = workbench.compare(old, new, judge="human", labels=votes, name="before")
    assert "imported" not in codes(workbench.seal(old, new, judge="human", name="after"))
    after = workbench.labels("after", votes)
    assert (before.preregistered, after.preregistered) == (False, True)
    for found in (before, after):
        said = words(written(found.name, ".html"))
        assert "imported" in codes(found) and "Imported." in said
        assert "unnamed" not in said and "sealed before any verdict" not in said


def test_labels_that_only_check_a_judge_leave_it_preregistered():
    found = workbench.compare(campaign("old"), campaign("new"), judge="simulated", labels=[label(0, 5)])
    assert found.preregistered and "imported" not in codes(found)
