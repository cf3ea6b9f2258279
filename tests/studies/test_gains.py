"""From verdicts to a gain, an interval and a verdict."""

import json
import random

import pytest
from pytest import approx

import workbench
from tests.builders import G, campaign, codes, ends, judged, verdict, verdicts


def compare(rows, size, **settings):
    return workbench.compare(campaign("old", size), campaign("new", size), verdicts=rows, **settings)


@pytest.mark.parametrize(
    ("candidate_first", "baseline_first", "gain", "seat_bias", "disputed", "conflict"),
    [
        ([5, 0, 2], [2, 2, 10], 3.5, -1.1667, False, 0),
        ([5, 5, 5], [-5, -5, None], 0, 5, True, 2),
        ([2], [-2], 0, 2, False, 1),
    ],
)
def test_worked_tasks(candidate_first, baseline_first, gain, seat_bias, disputed, conflict):
    orders = {"candidate": candidate_first, "baseline": baseline_first}
    rows = [verdict(0, points, first, draw) for first, own in orders.items() for draw, points in enumerate(own, 1)]
    row = compare(rows, 1).duels_frame().iloc[0]
    assert (row.gain, row.seat_bias, row.conflict) == approx((gain, seat_bias, conflict), abs=1e-4)
    assert row.disputed == disputed


def test_a_task_that_lacks_an_order_is_missing_and_no_tie():
    found = compare([*verdicts([5]), verdict(1, 10, "candidate"), verdict(1, None)], 2)
    assert (found.state, found.tasks.judged, found.tasks.missing, found.duels.ties) == ("complete", 1, 1, 0)
    assert "no_verdict" in codes(found)


def test_the_median_is_taken_within_each_order():
    orders = {"candidate": [10, 10, 2], "baseline": [-2]}
    rows = [verdict(0, points, first, draw) for first, own in orders.items() for draw, points in enumerate(own, 1)]
    assert compare(rows, 1, aggregate="median").gain.mean == 4


@pytest.mark.parametrize(("lacking", "fragile"), [(2, False), (3, True)])
def test_tasks_that_the_candidate_lacks_can_make_the_verdict_fragile(lacking, fragile):
    found = judged(G * 3, old=campaign("old", 24 + lacking))
    assert (found.verdict, found.tasks.missing, found.fragile) == ("candidate_better", lacking, fragile)
    assert ("could change that" in found.summary) == fragile
    assert judged(G * 3, old=campaign("old", 24 + lacking), common_tasks=True).tasks.missing == 0


def test_slight_and_decisive_wins_differ():
    assert (judged([2] * 8).gain.mean, judged([10] * 8).gain.mean) == (2, 10)


def test_the_calibrated_score_is_the_judged_tasks_mean_plus_the_gain_and_is_not_clipped():
    found = judged([10, 10, None], old=campaign("old", scores=[99, 95, 10]))
    assert (found.score.baseline, found.score.calibrated.mean) == (97, 107)
    assert found.score.calibrated.low == approx(97 + found.gain.low)
    assert "beyond_range" in codes(found)


def test_a_small_real_gain_is_better_by_less_than_matters():
    found = judged([2, 0, 0, 0] * 100)
    assert found.verdict == "candidate_better"
    assert "which is inside your tolerance of 1" in found.summary


def test_an_inconclusive_result_says_how_it_leans_and_how_many_tasks_would_settle_it():
    found = judged(G)
    assert found.summary.startswith("No clear winner: candidate leads") and "too few to be sure" in found.summary
    b = 11.68 * 16.285714
    assert found.tasks_needed.total == approx((b + (b * b + 8 * 11.68 * 100 * 3.5**2) ** 0.5) / (2 * 3.5**2), abs=1)


def test_a_judge_that_picks_a_seat_is_never_equivalent():
    rows = [
        verdict(task, points, first) for task in range(60) for first, points in (("candidate", 5), ("baseline", -5))
    ]
    found = compare(rows, 60)
    assert (found.gain.mean, found.judge.seat_bias.mean, found.verdict) == (0, 5, "inconclusive")
    assert "seat_bias" in codes(found)


def test_one_seat_picker_taints_a_jury():
    seats = (("candidate", 2), ("baseline", -2))
    picker = [verdict(task, points, first, judge="picker") for task in range(60) for first, points in seats]
    found = compare(picker + verdicts([0] * 60), 60)
    assert (found.verdict, found.judge.picks_seat) == ("inconclusive", True)


def test_a_jury_averages_its_judges_whatever_their_number_of_draws():
    second_draws = [row | {"draw": 2} for row in verdicts([10] * 8, "keen")]
    found = compare(verdicts([10] * 8, "keen") + second_draws + verdicts([-2] * 8, "sour"), 8)
    assert found.gain.mean == 4
    assert [(juror.label, juror.gain.mean) for juror in found.jury.judges] == [("keen", 10), ("sour", -2)]
    assert found.jury.agreement == 0


def test_a_steady_but_seat_biased_judge_is_pointed_out():
    def rows(draw):
        for task, gain in enumerate([2, -2] * 10):
            yield verdict(task, 10 if task % 4 < 2 else gain, "candidate", draw)
            yield verdict(task, -10 if task % 4 < 2 else gain, "baseline", draw)

    assert "steady_but_seat_biased" in codes(compare([*rows(1), *rows(2)], 20))


def test_samples_of_one_task_are_one_cluster():
    old, new = ([row | {"sample": sample} for row in campaign(word) for sample in (1, 2, 3)] for word in ("old", "new"))
    found = workbench.compare(old, new, verdicts=[row | {"sample": s} for row in verdicts(G) for s in (1, 2, 3)])
    assert (found.tasks.judged, found.gain.n) == (24, 8)
    assert ends(found.gain) == approx((-1.5553, 7.1553), abs=1e-4)


def test_shuffled_rows_give_the_same_seal_and_numbers(tmp_path):
    parts = (campaign("old", 24), campaign("new", 24), verdicts(G * 3))
    results = []
    for seed in range(2):
        old, new, rows = (random.Random(seed).sample(part, len(part)) for part in parts)
        result = workbench.compare(old, new, verdicts=rows, workspace=tmp_path / str(seed)).to_dict()
        results.append(result | {"sittings": None})
    assert results[0] == results[1]


def test_twelve_null_slices_give_no_headline_but_a_real_regression_does():
    def sliced(gains):
        return judged(gains, old=campaign("old", len(gains), category=lambda number: f"c{number % 12}"))

    draw = random.Random(1)
    noise = [draw.choice([-5, -2, 0, 2, 5]) for _ in range(360)]
    assert {part.verdict for part in sliced(noise).slices} == {"inconclusive"}
    found = sliced([-10 if number % 12 == 3 else 5 for number in range(360)])
    assert found.verdict == "candidate_better"
    (warning,) = [notice for notice in found.warnings if notice.code == "slice_worse"]
    assert "c3" in warning.message


def test_a_gain_that_is_all_length_is_gone_at_equal_length():
    gains = [-5 if number % 5 == 0 else 5 for number in range(100)]
    old = campaign("old", 100, output="x" * 199)
    found = judged(gains, old, campaign("new", 100, output=lambda number: "y" * (399 if gains[number] > 0 else 99)))
    assert found.length.equal_length_gain.mean == approx(0, abs=1e-6)
    assert "length_sensitive" in codes(found)
    assert "30 tasks" in judged(G).length.reason


@pytest.mark.parametrize("way", [1, -1])
def test_a_gain_that_is_reversed_at_equal_length_is_warned_of(way):
    gains = [way * (-5 if number % 5 == 0 else 5) for number in range(100)]
    old = campaign("old", 100, output="x" * 199)
    found = judged(gains, old, campaign("new", 100, output=lambda number: "y" * (799 if number % 5 else 189)))
    level = found.length.equal_length_gain
    assert found.gain.mean * way > 0 and max(level.low * way, level.high * way) < 0
    assert "length_sensitive" in codes(found)


def test_a_verdict_that_rests_on_the_scale_is_flagged():
    found = judged([10, 10, -2, -2, -2] * 12)
    assert found.verdict == "candidate_better"
    assert [other.verdict for other in found.other_scales] == ["equivalent", "candidate_better", "candidate_better"]
    assert "scale_sensitive" in codes(found)


def test_an_early_stop_counts_only_its_prefix():
    found = judged([5] * 100, stop_early=True)
    assert (found.state, found.tasks.judged, found.tasks.missing) == ("stopped_early", 21, 0)
    assert ends(found.gain) == approx((0.1183, 6.6272), abs=1e-4)


def test_a_file_sorted_by_outcome_does_not_stop_early_and_ends_on_a_wider_interval():
    gains = [10] * 40 + [-10] * 40
    found = judged(gains, stop_early=True)
    assert (found.state, found.verdict) == ("complete", "inconclusive")
    assert found.gain.high > judged(gains).gain.high


def test_failed_tasks_count_against_an_early_stop():
    assert judged([5, 5, None] * 40, stop_early=True).state == "complete"


def test_predictions_are_held_or_failed():
    found = judged(G, predict=["gain>=3.5", "gain>4"])
    assert [(one.name, one.held) for one in found.predictions] == [("gain>=3.5", True), ("gain>4", False)]


@pytest.mark.parametrize("gains", [[5], [0] * 8, [None] * 3])
def test_findings_without_their_inputs_say_what_is_missing(gains):
    found = judged(gains)
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["drift"] is None
    assert (found.score.calibrated, found.judge.repeat_alpha, found.human) == (None, None, None)
    assert codes(found) & {"no_anchor", "no_verdict"}
    assert found.summary in repr(found)
