"""System or judge, sittings, scores and chains."""

import itertools

import pytest
from pytest import approx

import workbench
from tests.builders import G, campaign, codes, ends, judged, likes, served, verdict, verdicts
from tests.standin import Reply, StandIn

A0 = [95, 92, 96, 90, 94, 93, 91, 95]
A1 = [86, 82, 88, 80, 83, 85, 81, 84]
B1 = [93, 86, 92, 85, 88, 86, 80, 83]


def scored(times):
    return [campaign(word, scores=scores * times) for word, scores in (("old", A0), ("new", B1), ("old", A1))]


@pytest.mark.parametrize(
    ("times", "by_duels", "judge", "system", "status"),
    [
        (1, (-39.8561, 3.6224), (-16.6478, 1.2478), (-6.2844, 11.0844), "open"),
        (5, (-32.8521, -4.2836), (-11.0363, -7.2970), (0.9244, 4.7899), "moved"),
    ],
)
def test_worked_attribution(times, by_duels, judge, system, status):
    old, new, again = scored(times)
    alone = judged(G * times, old, new).drift
    assert (alone.judge.mean, alone.system.mean, alone.judge_status) == (None, 3.5, status)
    assert ends(alone.judge) == approx(by_duels, abs=1e-4)
    drift = judged(G * times, old, new, rescored=again).drift
    assert (drift.observed.mean, drift.system.mean, drift.judge.mean) == (-6.625, 3, -9.625)
    assert (*ends(drift.judge), *ends(drift.system)) == approx((*judge, *system), abs=1e-4)
    assert (drift.system_status, drift.judge_status, drift.conflict) == (status, status, False)


def test_scores_alone_need_no_judge_and_give_one_sentence():
    old, new, again = scored(5)
    found = workbench.compare(old, new, rescored=[{"task_id": row["task_id"], "score": row["score"]} for row in again])
    assert (found.state, found.duels, found.gain, found.verdict) == ("complete", None, None, None)
    assert found.summary == (
        "The average score fell 6.6 points. The judge now scores the same work 9.6 points lower. "
        "The scores show that the new release is better by 3.0 points."
    )
    assert "rescored_unchecked" in codes(found)
    assert "not comparable" in repr(found)


def test_rescores_must_be_of_the_sealed_outputs():
    old, new, again = scored(1)
    again[0]["output"] += " \n"
    again[3]["output"] = "Another answer."
    with pytest.raises(workbench.WorkbenchError, match=r"differ in 1 task: t3\."):
        workbench.compare(old, new, rescored=again)


def test_scores_that_fall_while_the_duels_are_won_are_a_conflict():
    old = campaign("old", scores=A0 * 5)
    found = judged(G * 5, old, campaign("new", scores=A1 * 5), rescored=old)
    assert (found.drift.conflict, found.drift.judge_status) == (True, "stable")
    assert "The duels show that the new release is better by 3.5 points." in found.drift.summary


def test_a_seat_picker_s_duels_blame_nobody():
    old, new, _ = scored(8)
    rows = [
        verdict(task, points, first) for task in range(64) for first, points in (("candidate", 5), ("baseline", -5))
    ]
    drift = workbench.compare(old, new, verdicts=rows).drift
    assert (drift.system_status, drift.judge_status) == ("open", "open")


def test_rescoring_by_another_judge_widens_the_judge_s_part():
    old, new = campaign("old", scores=[70] * 40), campaign("new", scores=[80] * 40)
    with StandIn(likes("new answer")) as server:
        other = workbench.compare(old, new, rescore=True, **served(server)).drift
        same = workbench.compare(old, new, rescore=True, same_judge=True, **served(server)).drift
        unscored = workbench.compare(old, campaign("new", 40), rescore_sample=30, **served(server)).drift
    assert (other.system.mean, other.judge.mean, other.judge_status) == (20, -10, "open")
    assert other.noise_band == 0  # the stand-in never differs from itself
    assert other.judge.low < -45 and other.judge.high > 3
    assert (same.judge.mean, same.judge_status, same.assumption) == (-10, "moved", None)
    assert (unscored.observed.mean, unscored.judge.mean, unscored.judge.n) == (10, -10, 30)


def test_a_later_sitting_asks_afresh_and_never_replaces_the_finding():
    liked = likes("new answer")
    turned = []
    with StandIn(lambda *asked: Reply("tie", model="standin-2") if turned else liked(*asked)) as server:
        first = workbench.compare(campaign("old", 40), campaign("new", 40), repeats=5, **served(server))
        turned.append(True)
        later = workbench.run(first.name, again=True, sample=20)
        assert len(server.requests) == (40 + 5) * 2 + (20 + 5) * 2
    assert later.gain == first.gain
    assert (later.sittings[0].shift, later.sittings[1].shift.mean, later.sittings[1].shift.n) == (None, -5, 20)
    assert {"judge_shifted", "model_changed"} <= codes(later)


def test_strictness_that_cancels_in_duels_shows_in_scores():
    liked, strictness = likes("new answer"), [0]

    def judge(system, user, form):
        return liked(system, user, form) - strictness[0] if form == "score" else liked(system, user, form)

    with StandIn(judge) as server:
        name = workbench.compare(campaign("old", 30), campaign("new", 30), rescore=True, **served(server)).name
        strictness[0] = 12
        sitting = workbench.run(name, again=True).sittings[1]
    assert (sitting.shift.mean, sitting.score_shift.mean, sitting.score_reshuffle.found) == (0, -12, False)


def test_the_median_of_three_scores_can_be_sealed_as_a_baseline():
    draws = itertools.cycle([70, 10, 72])
    with StandIn(lambda *_: next(draws)) as server:
        scoring = workbench.score(
            campaign("old"), draws=3, aggregate="median", concurrency=1, save_as="old-scored", **served(server)
        )
    assert {one.score for one in scoring.scores} == {70}
    assert scoring.judge.retest.large_shift_share == approx(2 / 3)
    assert judged(G, old="old-scored").score.calibrated.mean == 73.5


def test_simulated_scores_mark_whatever_is_built_on_them():
    workbench.score(campaign("old"), judge="simulated", save_as="old-scored")
    found = judged(G, old="old-scored")
    assert found.simulated and found.summary.startswith("Simulated")


def test_many_submissions_for_one_task_are_scored_apart_and_count_as_one_cluster():
    people = [{"task_id": "call", "sample": n, "prompt": "Calm the client.", "output": f"Try {n}"} for n in range(30)]
    scoring = workbench.score(people, judge="simulated")
    assert (len(scoring.scores), scoring.score.n) == (30, 1)


def test_a_chain_adds_gains_and_its_uncertainty_grows():
    releases = [campaign(word, scores=[60] * 24) for word in ("a", "b", "c", "d")]
    links = []
    for number, (old, new) in enumerate(itertools.pairwise(releases)):
        links.append(judged(G * 3, old, new, name=f"link{number}", anchor=f"link{number - 1}" if number else None))
    assert [link.score.calibrated.mean for link in links] == [63.5, 67, 70.5]
    widths = [link.score.calibrated.high - link.score.calibrated.low for link in links]
    assert widths == approx([widths[0] * count**0.5 for count in (1, 2, 3)])
    assert ["long_chain" in codes(link) for link in links] == [False, False, True]
    (chain,) = workbench.history().chains
    assert chain.releases[-1].se == approx(links[0].gain.se * 3**0.5)


@pytest.mark.parametrize(
    ("first", "second", "why"),
    [
        ({"stop_early": True}, {}, "stopped early"),
        ({}, {"scale": "0,1,2,3"}, "another range or scale"),
        ({}, {"verdicts": verdicts([5] * 40, "another")}, "different judges"),
        ({}, {"baseline": campaign("z", 40)}, "is not this baseline"),
    ],
)
def test_what_cannot_be_chained_is_refused(first, second, why):
    judged([5] * 40, campaign("a", scores=[60] * 40), campaign("b", 40), name="first", **first)
    arguments = {"baseline": campaign("b", 40), "candidate": campaign("c", 40), "verdicts": verdicts([5] * 40)}
    with pytest.raises(workbench.WorkbenchError, match=why):
        workbench.compare(**arguments | second, anchor="first")


def test_the_chain_is_suggested_where_the_baseline_was_a_candidate():
    judged(G, campaign("a", scores=[60] * 8), campaign("b"), name="first")
    assert "anchor_suggested" in codes(judged(G, campaign("b"), campaign("c")))


def test_drift_over_part_of_the_tasks_says_so():
    old, new = campaign("old", scores=[90] * 60), campaign("new", scores=[90] * 45 + [10] * 15)
    assert judged([0] * 45 + [None] * 15, old, new).drift.summary.endswith("That is over 45 of the 60 tasks.")


def test_scores_in_other_units_are_pointed_out():
    assert "score_units" in codes(judged(G, campaign("old", scores=[0.9] * 8), campaign("new", scores=[90] * 8)))
