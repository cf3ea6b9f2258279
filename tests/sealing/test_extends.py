"""More tasks for a comparison, and the looks that they count as."""

import re
import shlex

import pytest
from pytest import approx

import workbench
from tests.builders import G, campaign, codes, ends, judged, likes, served, verdicts
from tests.standin import StandIn
from workbench.stats.interval import interval


def both(size, **fields):
    return campaign("old", size, **fields), campaign("new", size, **fields)


def test_the_second_look_of_the_method(tmp_path):
    first = judged(G, name="first")
    second = judged(G * 3, extends=first)
    assert (first.look, second.look, second.tasks.judged) == (1, 2, 24)
    assert ends(second.gain) == approx((0.6329, 5.8287), abs=1e-4)
    assert ends(judged(G * 4, extends=second).gain) == approx(ends(interval(G * 4, 10, alpha=0.02 / 6)))
    assert "99% confidence interval +0.6 to +5.8" in second.summary
    assert "99% interval, +0.6 to +5.8" in repr(workbench.gate(second)) + second.report(tmp_path / "a.html").read_text()
    assert not re.search(r"95% (confidence )?interval,? \+0\.6", (tmp_path / "a.html").read_text())
    assert [[one.look for one in chain.releases] for chain in workbench.history().chains] == [[3]]


def test_every_interval_of_the_gain_is_at_the_looks_level():
    kinds = {"category": lambda number: "ab"[number // 8 % 2]}
    judged(G, *both(8, **kinds), name="first")
    found = judged(G * 4, *both(32, **kinds), extends="first")
    assert ends(found.slices[0].gain) == approx(ends(interval(G * 2, 10, alpha=0.005)))
    signs = [1 if gain > 0 else -1 for gain in G * 4]
    assert ends(found.other_scales[0].gain) == approx(ends(interval(signs, 1, alpha=0.01, clip=True)))
    assert ends(found.judge.seat_bias) == approx(ends(interval([0] * 32, 10)))


@pytest.mark.parametrize("start", [0, 10], ids=["all tasks", "only the new ones"])
def test_only_new_tasks_are_paid_for_and_the_same_command_resumes(start, tmp_path):
    with StandIn(likes("new")) as server:
        first = workbench.compare(*both(10), orders="random", repeats=4, redact="Ada", name="first", **served(server))
        more = [rows[start:] for rows in both(25)]
        second = workbench.compare(*more, extends="first", name="second")
        assert workbench.compare(*more, extends="first", name="second", **served(server)).usage.calls == 15
        amended = workbench.compare(*both(25), amends=second, orders="random", repeats=4, anchor=50, **served(server))
    assert (second.detail.items[:10], second.tasks.judged, second.preregistered) == (first.detail.items, 25, True)
    assert (amended.look, amended.usage.calls) == (2, 0)
    assert workbench.verify(second.report(tmp_path / "second.zip"))


def test_the_printed_command_brings_the_rest_of_a_sample(cli):
    first = workbench.compare(*both(400), judge="simulated", sample=5, name="first")
    (command,) = set(re.findall(r"`workbench (compare [^`]*--extends[^`]*)`", cli("show", "first").out))
    second = cli(*shlex.split(command), "--json").json
    assert (second["look"], second["tasks"]["judged"]) == (2, min(first.tasks_needed.total, 400))


def test_what_is_no_next_look_is_refused():
    judged(G, name="first")
    judged([5] * 40, campaign("a", 40), campaign("b", 40), stop_early=True, name="early")
    workbench.seal(*both(8), judge="simulated", name="waiting")
    old, new = both(16)
    usual = {"baseline": old, "candidate": new, "verdicts": verdicts(G * 2), "extends": "first"}
    for changes, why in (
        ({"candidate": [new[0] | {"output": "Better now."}, *new[1:]]}, r"1 task of it changed \(t0\)"),
        ({"baseline": old[1:], "candidate": new[1:]}, "lack 1 task"),
        ({"baseline": old[:8], "candidate": new[:8]}, "no new task"),
        ({"verdicts": verdicts([5] * 16)}, "verdicts on its tasks changed"),
        ({"verdicts": None}, "Give the new ones"),
        ({"extends": "early"}, "stopped early"),
        ({"extends": "waiting"}, "unfinished"),
        ({"amends": "first"}, "not both"),
        ({"seed": 3, "rubric": "code"}, "seed and rubric would change"),
        ({"require": "better"}, "require would change"),
        ({"probe": "a=true"}, "probes must be its own"),
    ):
        with pytest.raises(workbench.WorkbenchError, match=why):
            workbench.compare(**usual | changes)
    workbench.compare(**usual, name="second")
    with pytest.raises(workbench.WorkbenchError, match="second follows it as look 2"):
        judged(G * 3, extends="first")


def test_an_amendment_that_draws_again_is_the_next_look():
    def compare(**settings):
        return workbench.compare(*both(12), judge="simulated", **settings)

    first = compare(sample=6)
    assert compare(sample=6, amends=first, anchor=50).look == 1
    assert [compare(sample=6, amends=first, seed=seed).look for seed in (1, 2, 1)] == [2, 3, 2]
    assert compare(amends=first).look == 4
    with pytest.raises(workbench.WorkbenchError, match="only for a first look"):
        compare(amends=first, seed=9, stop_early=True)
    unrun = workbench.seal(*both(12), judge="simulated", seed=20)
    assert compare(amends=unrun, seed=21).look == 1


def test_a_deleted_look_still_counts_and_earlier_commands_still_resume():
    second = judged(G * 2, extends=judged(G, name="first"))
    third = judged(G * 3, extends=second)
    workbench.delete(third.name)
    assert judged(G * 2, extends="first").seal == second.seal
    workbench.delete(second.name)
    assert judged(G * 4, extends="first").look == 4


def test_a_scoring_between_two_amendments_does_not_restart_the_looks():
    first = workbench.compare(*both(8), judge="simulated")
    between = workbench.score(both(8)[1], judge="simulated", amends=first.name)
    assert workbench.compare(*both(8), judge="simulated", seed=1, amends=between.name).look == 2


@pytest.mark.parametrize("start", [0, 8], ids=["all tasks", "only the new ones"])
def test_a_forgotten_task_is_no_changed_task(start):
    first = workbench.compare(*both(8), judge="simulated")
    workbench.forget("baseline", task="t3")
    second = workbench.compare(*(rows[start:] for rows in both(12)), extends=first)
    assert (second.state, second.tasks.judged, second.tasks.missing) == ("complete", 11 if start else 12, bool(start))
    assert workbench.verify(second)


def test_the_gate_accepts_an_extension_but_remembers_what_its_parent_set_aside():
    def attempts(found):
        checks = workbench.gate(found, require="no-regression").checks
        return next(check.status for check in checks if check.code == "attempts")

    assert workbench.gate(judged(G, name="first"), require="no-regression").decision == "undecided"
    assert workbench.gate(judged(G * 6, extends="first"), require="no-regression").decision == "pass"
    afresh = judged(G, seed=1)
    assert attempts(judged(G * 7, extends=afresh)) == "undecided"


def test_starting_afresh_on_grown_campaigns_is_warned_of():
    judged(G, name="first")
    assert "extension_suggested" in codes(judged(G * 2))
