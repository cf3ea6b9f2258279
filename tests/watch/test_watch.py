import json

import pytest

import workbench
from tests.builders import G, campaign, codes, judged, served, write_jsonl
from tests.standin import Error, Reply, StandIn, answer_file, steady
from tests.watch.support import compared, night, scored, watched
from workbench.errors import WorkbenchError
from workbench.store import Store


def plans(home):
    with Store(home) as store:
        return [sitting.watch for sitting in store.sittings(store.sealed("nightly"))[1:]]


@pytest.mark.parametrize("study", [compared, scored])
def test_a_judge_that_turns_stricter_is_found_after_that_night_and_not_before(study, cli):
    study()
    quiet = watched(range(1, 9), sample=20)
    assert not any(one.changed for one in quiet)
    assert (quiet[-1].kind, quiet[-1].since, quiet[-1].sittings, quiet[-1].sees_strictness) == (None, None, 9, True)
    limit = max(-quiet[-1].score_shift.low, quiet[-1].score_shift.high)
    assert f"The last 7 runs rule out a shift of more than {limit:.1f} points" in quiet[-1].summary

    found = watched([9, 10], stricter=8, sample=20)[-1]
    assert (found.changed, found.kind, found.since, found.threshold) == (True, "level", 10, 20)
    assert found.score_shift.low < -8 < found.score_shift.high < 0
    assert "since about 10 Mar 2026" in found.summary
    assert f"scores the same work {-found.score_shift.mean:.1f} points lower" in found.summary

    ran = cli("watch", "nightly", "--sample", 5, "--json")
    assert (ran.status, ran.json["changed"]) == (1, True)
    assert ran.json["evidence"] >= found.evidence
    assert "judge_changed" in {warning["code"] for warning in ran.json["warnings"]}


def test_the_alarm_shows_at_the_gate_of_a_later_release_with_the_same_judge():
    scored(judge_option={"noise": 2})
    assert watched([1, 2], stricter=15)[-1].changed
    for noise, shown in ((2, True), (1, False)):
        later = workbench.compare(campaign("new"), campaign("newer"), judge="simulated", judge_option={"noise": noise})
        assert ("The watch on nightly has raised its alarm" in repr(workbench.gate(later))) == shown


def test_a_reset_accepts_the_new_judge(cli, home):
    compared()
    watched([1])
    assert watched([2, 3], stricter=15)[-1].changed
    (reset,) = watched([4], stricter=15, reset=True)
    assert (reset.changed, reset.evidence, reset.sittings) == (False, 0, 1)
    with Store(home) as store:
        assert len(store.outcomes(store.sittings(store.sealed("nightly"))[-1].id)) == 30 * 3 * 3
    with night(5, stricter=15):
        assert cli("watch", "nightly").status == 0
    assert watched([6, 7], stricter=0)[-1].score_shift.low > 10


def test_the_first_watch_scores_the_baseline_and_each_sample_is_fresh(home):
    compared(120)
    first, second = watched([1, 2], sample=10)
    assert first.score_shift is None
    assert "the next watch can also see a change in strictness" in first.summary
    assert second.score_shift.n == 10
    one, two = plans(home)
    assert (len(one.duels), len(one.scores), len(two.duels), len(two.scores)) == (10, 100, 10, 10)
    assert set(two.scores) < set(one.scores)
    assert set(one.duels) != set(two.duels)


def test_a_comparison_that_scores_needs_no_companion(home):
    compared(rescore=True, rescore_sample=12)
    (found,) = watched([1], sample=10)
    assert (found.score_shift.n, plans(home)[0].opens_scores) == (10, False)


def test_a_watch_never_stops_early():
    def answer(system, user, form):
        return (
            70
            if form == "score"
            else "A_decisive"
            if user.find("new answer") < user.find("old answer")
            else "B_decisive"
        )

    with StandIn(answer) as server:
        found = compared(80, **served(server), stop_early=True, concurrency=1)
        assert found.state == "stopped_early"
        (later,) = watched([1])
    assert later.state == "complete"
    assert found.tasks.judged <= later.gain_shift.n < 80


def test_a_jury_has_a_higher_threshold_and_the_judge_that_changed_is_named():
    with StandIn() as server:
        compared(judge=["simulated", {"spec": "openai-compatible:standin", "base_url": server.base_url}])
        watched([1])
        found = watched([2, 3], stricter=12)[-1]
    assert (found.threshold, found.judge, found.kind) == (40, "simulated", "level")
    assert found.score_shift.mean == pytest.approx(-12, abs=1.5)
    assert "judge simulated has changed" in found.summary


def test_a_new_model_is_a_change_at_once():
    with StandIn() as server:
        scored(8, **served(server))
        assert not watched([1])[0].changed
        server.answer = lambda *asked: Reply(steady(*asked), model="standin-2")
        (found,) = watched([2])
        assert (found.changed, found.kind, found.since) == (True, "model", 3)
        assert "standin-2" in found.summary
        watched([3], reset=True)
        assert not watched([4])[0].changed


def test_an_unfinished_sitting_is_resumed_and_does_not_count(cli, home):
    with StandIn() as server:
        compared(10, **served(server))
        server.requests.clear()
        ran = cli("watch", "nightly", "--max-calls", 25, "--yes", "--json")
        assert "50 calls" in ran.err  # ten duels in two orders, and ten scores three times
        assert (ran.status, ran.json["sittings"], ran.json["evidence"]) == (3, 1, 0)
        assert len(server.requests) <= 25
        ran = cli("watch", "nightly", "--sample", 2, "--yes", "--json")
    assert (ran.status, ran.json["sittings"], len(server.requests), len(plans(home))) == (0, 2, 50, 1)


def test_a_reset_gets_past_a_sitting_that_cannot_finish(home):
    with StandIn() as server:
        scored(4, **served(server))
        server.answer = lambda *_: Error(401)
        assert [one.state for one in watched([1, 2])] == ["partial", "partial"]
        assert [one.state for one in watched([3, 4], reset=True)] == ["partial", "partial"]
        server.answer = steady
        assert watched([5])[0].state == "complete"
    assert [plan.reset for plan in plans(home)] == [False, True]


def test_by_batch_with_one_quote(cli, monkeypatch, home):
    with StandIn() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        compared(6, judge="openai:standin")
        assert cli("watch", "nightly").status == 2
        assert plans(home) == []
        server.hold_batches = True
        assert cli("watch", "nightly", "--batch", "--no-wait", "--yes").status == 3
        server.hold_batches = False
        assert cli("watch", "nightly", "--batch", "--no-wait", "--yes").status == 0
    assert (len(server.batches), len(plans(home))) == (1, 1)


def test_by_file(cli, tmp_path, home):
    requests, replies = tmp_path / "requests.jsonl", tmp_path / "replies.jsonl"

    def answer():
        return write_jsonl(replies, answer_file(requests.read_text().splitlines()))

    compared(6, judge="offline:model", export_requests=requests)
    workbench.run("nightly", import_replies=answer())
    assert cli("watch", "nightly", "--export-requests", requests).status == 3
    assert cli("watch", "nightly", "--import-replies", answer()).status == 0
    assert cli("watch", "nightly", "--import-replies", replies).status == 0
    assert len(plans(home)) == 1


def test_a_bundle_carries_the_watch_and_loading_merges_it(tmp_path, home):
    found, elsewhere = compared(12), tmp_path / "elsewhere"
    watched([1], sample=5)
    workbench.load(found.report(tmp_path / "early.zip"), workspace=elsewhere)
    watched([2], reset=True)
    watched([3], sample=5)
    workbench.load(found.report(tmp_path / "late.zip"), workspace=elsewhere)
    assert plans(elsewhere) == plans(home)
    here, there = (watched([4], stricter=20, workspace=folder)[0] for folder in (home, elsewhere))
    assert json.dumps(here.to_dict()) == json.dumps(there.to_dict())


def test_what_cannot_be_watched_is_refused(cli):
    assert "no judge that could be asked" in cli("watch", judged(G).name).err
    sealed = workbench.seal(campaign("old"), campaign("new"), judge="simulated")
    assert "no verdicts to watch" in cli("watch", sealed.name).err
    found = compared(6)
    assert cli("watch", workbench.audit("mirror", found).name).status == 2
    with pytest.raises(WorkbenchError, match="1 or more"):
        workbench.watch(found, sample=0)
    assert "judge_changed" not in codes(workbench.watch(found))
