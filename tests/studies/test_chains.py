"""Chains across a change of rubric or judge, and direct duels."""

import itertools
import json

import pytest
from pytest import approx

import workbench
from tests.builders import G, campaign, codes, ends, judged, likes, served, write_jsonl
from tests.standin import StandIn, answer_file
from workbench.api.duels import DuelTable, Filters
from workbench.api.texts import open_texts
from workbench.stats.interval import interval

RUBRIC = "Prefer the shorter answer of the two."
A, B, C, D, E = (campaign(word, scores=[60] * 8) for word in ("ant", "bee", "cat", "dog", "eel"))


def protocol(found):
    return found.detail.protocol


def said(found, code):
    (message,) = [one.message for one in found.warnings if one.code == code]
    return message


@pytest.fixture
def first():
    return workbench.compare(A, B, judge="simulated", judge_option={"noise": 2}, rubric=RUBRIC, name="first")


def test_the_judge_and_rubric_carry_over(first):
    second = workbench.compare(B, C, anchor="first")
    assert (protocol(second).judges, protocol(second).rubric) == (protocol(first).judges, RUBRIC)
    assert "chain_break" not in codes(second)
    assert [one.chain_break for one in workbench.history().chains[0].releases] == [None, None]


def test_what_the_judge_sees_carries_over_unless_it_is_chosen(cli, tmp_path):
    files = [
        write_jsonl(tmp_path / f"by-{word}.jsonl", campaign(word, scores=[60] * 8, context="A passage."))
        for word in ("ant", "bee", "cat")
    ]
    workbench.compare(*files[:2], judge="simulated", show="context", name="first")
    assert cli("compare", *files[1:], "--anchor", "first", "--name", "second").status == 0
    second = workbench.show("second")
    assert protocol(second).show == ("context",) and "chain_break" not in codes(second)
    hidden = workbench.compare(*files[1:], anchor="first", withhold="context")
    assert not protocol(hidden).show and "chain_break" in codes(hidden)


def test_another_rubric_is_a_marked_break_that_names_the_bridge(first):
    second = workbench.compare(B, C, anchor="first", rubric="code")
    assert "workbench bridge first --rubric" in said(second, "chain_break")
    history = workbench.history()
    assert history.chains[0].releases[1].chain_break.changes == ["another rubric"]
    assert "no bridge" in repr(history)


@pytest.mark.parametrize("other", [{"judge": "offline:next"}, {"judge_option": "noise=9"}])
def test_another_judge_is_sent_to_the_bridge(first, other):
    with pytest.raises(workbench.WorkbenchError, match="workbench bridge first --judge") as refused:
        workbench.seal(B, C, anchor="first", **other)
    assert "Give a number" not in str(refused.value)


def test_a_bridge_measures_agreement_and_the_chain_keeps_its_uncertainty(home, cli, tmp_path):
    old = judged(G, A, B, name="first")
    with StandIn(likes("bee")) as server:
        bridge = workbench.bridge("first", name="span", **served(server))
        assert workbench.bridge(old, name="span", **served(server)).usage.calls == bridge.usage.calls == 16
        later = workbench.compare(B, C, anchor=bridge, name="second")
    told = bridge.to_dict()["bridge"]
    assert (told["from"], told["agreement"], told["shift"]["mean"]) == ("first", 0.75, 1.5)
    assert ends(bridge.bridge.shift) == approx(ends(interval([5 - gain for gain in G], 10)))
    assert sorted(DuelTable(bridge, open_texts(home, "span")).select(Filters("bridge"))) == ["t6", "t7"]
    assert "t6: gain −2.0 before, +5.0 now" in cli("show", "span").out
    assert (later.score.anchor, later.score.calibrated.mean) == (63.5, 58.5)
    below = ((old.gain.mean - old.gain.low) ** 2 + (later.gain.mean - later.gain.low) ** 2) ** 0.5
    assert later.score.calibrated.low == approx(58.5 - below)
    (chain,) = workbench.history().chains
    assert [(one.comparison, one.is_bridge) for one in chain.releases] == [("first", 0), ("span", 1), ("second", 0)]
    assert "chain_break" not in codes(later)
    assert "75% of 8 tasks" in workbench.history().report(tmp_path / "history.html").read_text()
    assert workbench.verify(bridge.report(tmp_path / "span.zip"))


def test_a_bridge_that_shifts_the_gain_says_that_the_units_differ():
    judged([-5] * 8, A, B, name="first")
    with StandIn(likes("bee")) as server:
        assert "not in the same units" in said(workbench.bridge("first", **served(server)), "bridge_shifted")
    assert "not in the same units" in repr(workbench.history())


def test_a_bridge_to_another_rubric_keeps_the_judge_and_the_seats(first):
    bridge = workbench.bridge(first, rubric="code")
    assert (protocol(bridge).judges, bridge.detail.items) == (protocol(first).judges, first.detail.items)
    assert protocol(workbench.seal(B, C, anchor=bridge)).rubric == protocol(bridge).rubric != RUBRIC


def test_a_bridge_works_by_file(first, cli, tmp_path):
    command, asked, replies = ("bridge", "first", "--judge", "offline:next"), tmp_path / "q.jsonl", tmp_path / "a.jsonl"
    assert cli(*command, "--export-requests", asked, "--yes").status == 3
    lines = answer_file(asked.read_text().splitlines(), likes("bee"))
    replies.write_text("".join(json.dumps(line) + "\n" for line in lines))
    done = cli(*command, "--import-replies", replies, "--yes", "--json")
    assert (done.status, done.json["gain"]["mean"], done.json["bridge"]["tasks"]) == (0, 5, 8)


def test_a_bridge_works_by_batch(first, monkeypatch):
    with StandIn(likes("bee")) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        for _ in range(5):
            bridge = workbench.bridge(first, judge="openai:next", batch=True, wait=False)
    assert (bridge.state, bridge.gain.mean) == ("complete", 5)


def test_what_cannot_be_bridged_is_refused(first):
    workbench.seal(B, C, judge="simulated", name="waiting")
    judged([5] * 40, name="early", stop_early=True)
    for name, settings, why in (
        ("first", {}, "needs another judge or rubric"),
        ("first", {"judge": "human"}, "asks a model"),
        ("first", {"judge": "simulated", "seed": 3}, "does not apply"),
        ("waiting", {"rubric": "code"}, "unfinished"),
        ("early", {"judge": "simulated"}, "stopped early"),
    ):
        with pytest.raises(workbench.WorkbenchError, match=why):
            workbench.bridge(name, **settings)


def three_links(start=None):
    for number, (old, new) in enumerate(itertools.pairwise([A, B, C, D]), 1):
        last = judged(G, old, new, name=f"link{number}", anchor=f"link{number - 1}" if number > 1 else start)
    return last


@pytest.mark.parametrize("start", [None, 40])
@pytest.mark.parametrize(("anchor", "after"), [(None, "direct"), (None, "link3"), ("link3", "link3")])
def test_a_direct_duel_replaces_the_sum_and_starts_no_chain(start, anchor, after):
    assert "long_chain" in codes(three_links(start))
    direct, origin = judged([5] * 8, A, D, name="direct", anchor=anchor), start or 60
    (chain,) = workbench.history().chains
    last = chain.releases[-1]
    assert (last.calibrated.mean, last.direct.summed.mean) == (origin + 5, origin + 10.5)
    assert last.calibrated.low == approx(origin + direct.gain.low)
    assert codes(workbench.show("link3")) & {"long_chain", "direct_duel"} == {"direct_duel"}
    later = judged(G, D, E, anchor=after, name="link4")
    assert (later.score.calibrated.mean, "long_chain" in codes(later)) == (origin + 8.5, False)
    (chain,) = workbench.history().chains
    assert [one.comparison for one in chain.releases] == ["link1", "link2", "link3", "link4"]


def test_a_link_sealed_before_the_direct_duel_still_resumes_and_is_marked():
    three_links()
    before = judged(G, D, E, anchor="link3", name="link4")
    judged([5] * 8, A, D, name="direct")
    assert judged(G, D, E, anchor="link3", name="link4").seal == before.seal
    assert workbench.history().chains[0].releases[-1].outdated_anchor


def test_a_duel_under_another_rubric_replaces_nothing():
    three_links()
    judged([5] * 8, A, D, rubric="code")
    assert len(workbench.history().chains) == 2
