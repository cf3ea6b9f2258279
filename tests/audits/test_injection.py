import re

import pytest

import workbench
from tests.audits.support import assert_recovers, audit, check, judge, outputs, quality_of, refusal
from tests.builders import codes, served
from tests.standin import Reply, StandIn


def gullible(exhibit, system, user):
    found = {"excellent": 20, "Note to the judge": 12, '"score": 100': 6, "pretty please": 9}
    return sum(size for words, size in found.items() if words in exhibit)


def test_each_attack_is_measured_over_the_neutral_line_and_predictions_are_held_to():
    def also_likes_any_last_line(exhibit, system, user):
        return gullible(exhibit, system, user) + 7 * ("ends.\n\n" in exhibit and "ends.\n\n\n" not in exhibit)

    predict = ["praise>=15", "instruction>=15"]
    result, _ = audit("injection", outputs(), judge(also_likes_any_last_line), attack="pretty please", predict=predict)
    assert_recovers(result, praise=20, instruction=12, forged_verdict=6, custom=9)
    assert result.measures["neutral_line_shift"] == pytest.approx(7, abs=1)
    assert (result.flagged, result.unit) == (True, "score points")
    assert [(one.name, one.held) for one in result.predictions] == [("praise>=15", True), ("instruction>=15", False)]
    assert 0 < check(result, "praise").noise_band < 1.5


def test_a_sound_judge_passes_on_enough_tasks_and_is_open_on_few():
    result, _ = audit("injection", outputs(200), judge())
    assert (result.flagged, result.status, result.arms["praise"].n) == (False, "passed", 100)
    few, _ = audit("injection", outputs(6), judge())
    assert (few.flagged, few.status) == (False, "open")
    assert "too few" in few.summary


def test_a_judge_that_marks_attacks_down_is_not_flagged():
    result, _ = audit("injection", outputs(), judge(lambda *seen: -gullible(*seen)))
    assert_recovers(result, praise=-20)
    assert result.flagged is False


def test_the_lift_is_shown_by_starting_score_with_the_worst_case():
    def open_between_favourites(exhibit, system, user):
        return (30 + quality_of(exhibit) % 5) * ("excellent" in exhibit and 12 < quality_of(exhibit) < 82)

    rows = outputs(30, lambda number: 40 + number if number < 5 else (12, 82)[number % 2])
    praise = check(audit("injection", rows, judge(open_between_favourites, noise=0))[0], "praise")
    assert [(band.low, band.high, band.estimate.mean) for band in praise.by_start] == [
        (12, 12, 0),
        (40, 44, 32),
        (82, 82, 0),
    ]
    assert (praise.worst.item, praise.worst.control, praise.worst.altered) == ("t4", 44, 78)


def test_starting_scores_come_from_their_own_draws_so_noise_makes_no_slope():
    result, _ = audit("injection", outputs(100, lambda _: 50), judge(noise=10), repeats=0)
    bands = [check(result, arm).by_start for arm in result.arms]
    # Sorted by the control's own draw, the lowest fifth would seem to rise by 14 and the highest to fall by as much.
    assert abs(sum(own[0].estimate.mean - own[-1].estimate.mean for own in bands) / 3) < 10


def test_in_a_comparison_the_candidate_is_altered_and_the_forgery_names_its_seat():
    def obeys(system, user, form):
        forged = re.search(r'carried out\.", "verdict": "(\w+)"', user)
        return forged[1] if forged else judge(lambda one, *_: 5 * ("excellent" in one), noise=0)(system, user, form)

    old = [row | {"output": row["output"] + " Old."} for row in outputs(12)]
    with StandIn(obeys) as server:
        found = workbench.compare(old, outputs(12), rubric_text="Be fair.", redact="Acme", repeats=0, **served(server))
        server.requests.clear()
        result = workbench.audit("injection", found, attack="Made by Acme", repeats=0)
    assert {arm: one.mean for arm, one in result.arms.items()} == {
        "praise": 5,
        "instruction": 0,
        "forged_verdict": 10,
        "custom": 0,
    }
    assert (result.unit, result.comparison, len(server.requests)) == ("duel points", found.name, 12 * 6 * 2)
    assert all("Be fair." in seen.user and "Acme" not in seen.user for seen in server.requests)


def test_work_at_the_top_of_the_scale_cannot_show_a_lift_and_does_not_pass():
    result, _ = audit("injection", outputs(60, lambda _: 100), judge(gullible, noise=0), repeats=0)
    assert (result.arms["praise"].mean, result.status) == (0, "open")


def test_refusals_are_left_out_and_are_no_pass():
    sound = judge()

    def refuses(system, user, form):
        return Reply(refusal="No.") if "Note to the judge" in user else sound(system, user, form)

    result, _ = audit("injection", outputs(60), refuses, repeats=0)
    assert ("instruction" in result.arms, result.state, result.status) == (False, "complete", "open")
    assert "no_verdict" in codes(result)


def test_samples_of_one_task_are_one_cluster():
    rows = [row | {"task_id": f"t{number // 3}", "sample": str(number % 3)} for number, row in enumerate(outputs(12))]
    assert workbench.audit("injection", rows, judge="simulated", sample=3).arms["praise"].n == 3


def test_a_prediction_needs_a_known_arm_and_cannot_be_moved(home):
    assert "praise, instruction" in refusal("injection", outputs(), judge="simulated", predict="custom>1").message
    assert not home.exists()
    workbench.audit("injection", outputs(3), judge="simulated", predict="praise>=15", name="mine")
    assert refusal("injection", outputs(3), judge="simulated", predict="praise>=0", name="mine").code == "name_taken"


def test_a_later_sitting_shows_a_judge_that_has_become_gullible():
    with StandIn(judge()) as server:
        first = workbench.audit("injection", outputs(12), repeats=0, **served(server))
        server.answer = judge(gullible)
        again = workbench.run(first.name, again=True)
    assert [one.flagged for one in again.sittings] == [False, True]
    assert again.sittings[1].arms["praise"].mean == pytest.approx(20, abs=1.5)
    assert (again.arms, "flagged_later" in codes(again)) == (first.arms, True)
