"""A sound judge is not blamed on coarse scores, nor where one campaign wins nearly everything."""

import re

import pytest

import workbench
from tests.builders import campaign, codes, ends, judged, verdict
from workbench.corrections import suspended
from workbench.studies.audits.card import judge_card

CHANGES = [1, 1, 0, 1, 0, 2, 0, 1, -1, 0] * 10
_GAINS = {-1: -2, 0: 0, 1: 2, 2: 5}


def scored(before, after, gains, ends_of_range, **settings):
    return judged(gains, campaign("old", scores=before), campaign("new", scores=after), range=ends_of_range, **settings)


def one_to_five(**settings):
    return scored([3] * 100, [3 + change for change in CHANGES], [_GAINS[one] for one in CHANGES], (1, 5), **settings)


def test_the_example_of_scores_from_one_to_five():
    drift = one_to_five().drift
    assert ends(drift.judge) == pytest.approx((-0.3220, 0.6508), abs=1e-4)
    assert (drift.judge_status, drift.system_status) == ("open", "moved")
    assert "between 0 and 16.8 points" in drift.assumption and "coarse" in drift.assumption
    assert "points higher" not in drift.summary
    with suspended(["coarse_scores"]):
        assert one_to_five().drift.judge_status == "moved"


@pytest.mark.parametrize(("step", "top"), [(1, 1), (100, 100), (1, 10), (0.1, 1), (25, 100)])
@pytest.mark.parametrize("way", [1, -1])
def test_a_grade_flipped_by_slight_margins_is_not_the_judge_s_doing(step, top, way):
    flipped = [number % 2 for number in range(100)]
    low, high = [top - step] * 100, [top - step + step * one for one in flipped]
    before, after = (low, high)[::way]
    assert scored(before, after, [2 * way * one for one in flipped], (0, top)).drift.judge_status == "open"


def test_fine_scores_keep_the_usual_range():
    before = [40 + number % 20 for number in range(100)]
    drift = scored(before, [score + 30 for score in before], [2] * 100, (0, 100)).drift
    assert drift.judge_status == "moved"
    assert "between 0 and 6 points" in drift.assumption and "coarse" not in drift.assumption


@pytest.mark.parametrize("gains", [[0] * 100, [2, -2] * 50, [2] * 100], ids=["ties", "even", "the other way"])
def test_a_stricter_judge_is_still_found_on_coarse_scores(gains):
    drift = scored([4] * 100, [3] * 100, gains, (1, 5)).drift
    assert drift.judge_status == "moved" and drift.judge.high < 0


def test_coarse_rescores_are_in_no_conflict_with_duels_that_agree():
    assert one_to_five(rescored=campaign("old", scores=[3] * 100)).drift.conflict is False
    with suspended(["coarse_scores"]):
        assert one_to_five(rescored=campaign("old", scores=[3] * 100)).drift.conflict is True


def lopsided(way=-1, against=0, judges=("recorded",), **settings):
    """One side wins 40 tasks in each of 160 draws, by a margin that varies at random. `against` draws are ties."""
    cells = [(task, first, draw) for draw in (1, 2) for first in ("baseline", "candidate") for task in range(40)]
    rows = [
        verdict(
            task,
            0 if place < against else way * (5, 10)[(task + place // 40 * (task % 3)) // draw % 2],
            first,
            draw,
            judge,
        )
        for judge in judges
        for place, (task, first, draw) in enumerate(cells)
    ]
    return workbench.compare(campaign("old", 40), campaign("new", 40), verdicts=rows, **settings)


@pytest.mark.parametrize("way", [1, -1])
def test_a_judge_that_always_names_one_winner_does_not_disagree_with_itself(way):
    found = lopsided(way)
    assert found.judge.lopsided and found.sittings[0].lopsided
    assert min(found.judge.repeat_alpha, found.judge.order_alpha) < 0.4
    assert not codes(found) & {"low_self_agreement", "steady_but_seat_biased"}
    row = judge_card(found, [])[0]
    assert row.grade == "passed" and "the same winner 100% of the time" in row.evidence


@pytest.mark.parametrize("judges", [("one",), ("one", "two")])
def test_no_report_or_chart_of_a_lopsided_comparison_gives_an_alpha(judges, tmp_path):
    found = lopsided(judges=judges)
    page = found.report(tmp_path / "report.html").read_text(encoding="utf-8")
    for text in (repr(found), found.report(tmp_path / "report.md").read_text(encoding="utf-8"), page):
        assert "the same winner 100% of the time" in text
        assert not re.search(
            r"[Aa]lpha (−?\d\.\d\d|not measured)|Self-agreement is|Krippendorff|Agreement \(alpha", text
        )
    assert "No alpha is drawn for 1 run" in page


def test_lopsided_begins_at_nine_draws_in_ten():
    assert lopsided(against=16).judge.lopsided
    found = lopsided(against=17)
    assert not found.judge.lopsided and "low_self_agreement" in codes(found)
    assert not judged([0] * 40).judge.lopsided


def test_the_gate_holds_a_lopsided_comparison_to_its_raw_agreement():
    assert workbench.gate(lopsided(1), min_self_agreement=0.95).decision == "pass"
    assert workbench.gate(judged([10] * 40), min_self_agreement=0.95).decision == "pass"
    gate = workbench.gate(lopsided(1, against=16), min_self_agreement=0.95)
    assert gate.decision == "fail" and "the same winner 80% of the time" in " ".join(gate.reasons)
