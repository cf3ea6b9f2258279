import json
import threading
from zipfile import ZipFile

import numpy as np
import pytest
from pytest import approx

import workbench
from benchmarks.ranking import rates
from tests.builders import G, campaign, codes, ends, likes, served, verdicts, write_jsonl
from tests.standin import DROP, StandIn, answer_file
from workbench.api import running
from workbench.stats.interval import interval
from workbench.stats.selection import could_be_best


def ranked(*gains, **settings):
    size = len(gains[0])
    candidates = [campaign(f"new{place}", size) for place in range(len(gains))]
    return workbench.rank(campaign("old", size), *candidates, verdicts=[verdicts(own) for own in gains], **settings)


@pytest.fixture
def files(tmp_path):
    words = {"old": "Ant", "fair": "Bee", "great": "Zebra", "poor": "Cow"}
    return [write_jsonl(tmp_path / f"{name}.jsonl", campaign(word, 12)) for name, word in words.items()]


def test_each_gain_is_at_a_share_of_alpha_and_the_rows_fall():
    found = ranked([-2] * 24, G * 3, [5] * 24)
    assert [(one.name, one.verdict, one.could_be_best) for one in found.candidates] == [
        ("candidate-3", "candidate_better", True),
        ("candidate-2", "candidate_better", True),
        ("candidate-1", "baseline_better", False),
    ]
    assert ends(found.candidates[1].gain) == approx(ends(interval(G * 3, 10, alpha=0.05 / 3)))
    assert "candidate-2 could also be best" in found.summary
    assert "leader_picked" in codes(found)
    assert workbench.show(found.name).to_dict() == found.to_dict()


def test_a_rival_is_ruled_out_at_a_tenth_over_the_others_on_common_tasks():
    tasks = {str(task): str(task) for task in range(40)}
    lead, level = dict(zip(tasks, G * 2, strict=False)), dict.fromkeys(tasks, 0)
    assert interval(G * 2, 10, alpha=0.1).low > 0 > interval(G * 2, 10, alpha=0.1 / 19).low
    assert could_be_best([level, lead], tasks, 10) == [False, True]
    assert all(could_be_best([level, lead, *[{}] * 18], tasks, 10))


def test_a_comparison_that_was_one_of_several_is_no_surer_alone_at_the_gate_or_amended():
    gains, old, new = G * 2, campaign("old", 16), campaign("new0", 16)
    row = next(one for one in ranked(gains, *[[0] * 16] * 9).candidates if one.name == "candidate-1")
    own = workbench.show(row.comparison)
    assert (own.gain, own.verdict) == (row.gain, "inconclusive")
    assert "99.5% confidence interval" in own.summary
    gate = workbench.gate(own, require="better")
    assert (gate.decision, "one of 10" in repr(gate)) == ("undecided", True)
    assert workbench.compare(old, new, verdicts=verdicts(gains), amends=own, name="again").gain == row.gain
    assert interval(gains, 10).low > 0


def test_missing_tasks_and_other_judges_are_told():
    rows = [verdicts([5] * 20), verdicts([2] * 24, "another")]
    found = workbench.rank(campaign("old", 24), [campaign("a", 24), campaign("b", 24)], verdicts=rows)
    assert {"tasks_differ", "judges_differ"} <= codes(found)
    assert "4 missing tasks" in found.summary
    assert (found.candidates[0].gain.n, found.detail.lead.n) == (20, 20)


def test_one_consent_and_one_limit_cover_all_and_the_top_two_are_one_step_away(cli, files):
    with StandIn(likes("Zebra")) as server:
        flags = ["--judge", "openai-compatible:m", "--base-url", server.base_url, "--repeats", 0, "--rubric", "code"]
        command = ["rank", *files, *flags, "--name", "r", "--json"]
        refused = cli(*command)
        assert "72 calls" in refused.json["error"]["message"]
        assert cli("list", "--json").json["comparisons"] == []
        part = cli(*command, "--yes", "--max-calls", 30)
        assert (part.status, part.json["state"], len(server.requests)) == (3, "partial", 30)
        assert cli("compare", "r", "--json").json["error"]["code"] == "no_top_two"
        whole = cli("run", "r", "--yes", "--json")
        assert (whole.status, len(server.requests)) == (0, 72)
        assert [one["could_be_best"] for one in whole.json["candidates"]] == [True, False, False]
        assert cli(*command).json == whole.json
        duel = cli("compare", "r", "--yes", "--json").json
    assert (duel["baseline"], duel["candidate"], duel["verdict"]) == ("fair", "great", "candidate_better")
    direct, first = (workbench.show(name).detail.protocol for name in (duel["name"], "r-1-fair"))
    assert (direct.instrument, direct.ranked_among) == (first.instrument, None)
    assert [one["name"] for one in cli("list", "--json").json["rankings"]] == ["r"]
    assert (
        cli("rank", *files[:3], "--judge", "simulated", "--name", "r", "--json").json["error"]["code"] == "name_taken"
    )


def test_one_budget(files):
    with StandIn(likes("Zebra")) as server:
        found = workbench.rank(*files, **served(server), repeats=0, price=(100, 0), budget=2.5)
    assert found.state == "partial"
    assert found.usage.calls > 24
    assert found.usage.cost <= 2.5


def test_by_file(files, tmp_path):
    requests, replies = tmp_path / "requests.jsonl", tmp_path / "replies.jsonl"
    first = workbench.rank(*files, judge="offline:m", repeats=0, export_requests=requests)
    assert (first.state, len(requests.read_text().splitlines())) == ("sealed", 72)
    write_jsonl(replies, answer_file(requests.read_text().splitlines(), likes("Zebra")))
    found = workbench.run(first, import_replies=replies)
    assert (found.state, found.candidates[0].name, "unknown_replies" in codes(found)) == ("complete", "great", False)


def test_all_batches_are_out_at_once(files, monkeypatch):
    with StandIn(likes("Zebra")) as server:
        monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        server.hold_batches = True
        settings = {"judge": "openai:m", "repeats": 0, "batch": True}
        assert workbench.rank(*files, **settings, wait=False).state != "complete"
        assert len(server.batches) == 3
        server.hold_batches = False
        assert (workbench.rank(*files, **settings).state, len(server.batches)) == ("complete", 3)


def test_batches_that_are_out_are_not_quoted_again_and_a_limit_does_not_strand_them(files, monkeypatch, cli, home):
    failures = iter([DROP])
    with StandIn(lambda *_: next(failures, "tie")) as server:
        monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
        monkeypatch.setenv("OPENAI_BASE_URL", server.base_url)
        server.hold_batches = True
        name = workbench.rank(*files, judge="openai:m", repeats=0, batch=True, wait=False).name
        server.hold_batches = False
        said = cli("run", name, "--max-calls=0", "--yes").err
    assert "To collect: a batch of 72 requests" in said and "No calls are needed" in said
    left = running.next_run(name, home, {})
    assert (left.batched, left.quote.calls) == (0, 1)


def test_stopping_the_ranking_stops_its_comparisons(files, home):
    seen, asked = [], threading.Event()

    def progress(now):
        seen.append(now.total)
        if now.done and not asked.is_set():
            asked.set()
            running.stop("r", home)

    with StandIn(latency=0.05) as server:
        found = workbench.rank(*files, **served(server), repeats=0, name="r", concurrency=1, progress=progress)
    assert ("interrupted" in codes(found), set(seen)) == (True, {72})
    assert found.usage.calls < 48


def test_a_ranking_without_verdicts_can_be_sealed_anew_under_its_name_but_not_amended(files):
    workbench.rank(*files[:3], judge="offline:m", name="r")
    again = workbench.rank(*files[:2], files[3], judge="offline:m", name="r")
    assert [one.name for one in again.candidates] == ["fair", "poor"]
    with pytest.raises(workbench.WorkbenchError, match="is a ranking"):
        workbench.compare(*files[:2], judge="simulated", amends="r")


def test_one_file_may_stand_for_all(tmp_path):
    rows = [row for name in "abc" for row in campaign(name, campaign=name)]
    path = write_jsonl(tmp_path / "all.jsonl", rows)
    for sources, names in (([path], "abc"), ([f"{path}#b"], "bac"), ([f"{path}#c", path], "cab")):
        found = workbench.rank(*sources, judge="simulated")
        assert found.baseline + "".join(sorted(one.name for one in found.candidates)) == names


def test_candidates_share_one_scale_whatever_their_own_scores():
    sources = [campaign(word, scores=[top] * 8) for word, top in (("old", 8), ("a", 9), ("b", 50))]
    assert {one.range for one in workbench.rank(*sources, judge="simulated").detail.comparisons} == {(0, 100)}


@pytest.mark.parametrize(
    ("count", "settings", "told"),
    [
        (1, {}, "2 to 20"),
        (21, {}, "not 21"),
        (2, {"verdicts": verdicts(G), "judge": None}, "once for each candidate"),
        (2, {"stop_early": True}, "tell the candidates apart"),
    ],
)
def test_refusals(count, settings, told):
    sources = [campaign(f"v{place}") for place in range(count + 1)]
    with pytest.raises(workbench.WorkbenchError, match=told):
        workbench.rank(*sources, **{"judge": "simulated"} | settings)


def test_reports_and_a_bundle_that_keeps_its_own_comparisons_under_other_names(tmp_path):
    found = ranked([5] * 12, [-2] * 12, name="r")
    for suffix in ("html", "md", "csv"):
        assert "r-2-candidate-2" in found.report(tmp_path / f"r.{suffix}", text=False).read_text()
    found.report(tmp_path / "r.xlsx")
    assert json.loads(found.report(tmp_path / "r.json").read_text()) == found.to_dict()
    bundle, elsewhere = found.report(tmp_path / "r.zip"), tmp_path / "elsewhere"
    assert len(workbench.verify(bundle).studies) == 3
    assert len(workbench.verify(found.report(tmp_path / "bare.zip", text=False)).studies) == 3
    ranked([0] * 12, [2] * 12, name="r", workspace=elsewhere)
    loaded = workbench.load(bundle, workspace=elsewhere)
    assert (loaded.name, [one.gain.mean for one in loaded.candidates]) == ("r-2", [5, -2])


def test_a_report_or_bundle_without_text_leaves_out_what_the_comparisons_warn_of(tmp_path):
    old = [*campaign("old"), {"task_id": "private-id", "prompt": "?", "output": "x"}]
    found = workbench.rank(old, campaign("a"), campaign("b"), judge="simulated", common_tasks=True)
    assert "private-id" in repr(found)
    assert "private-id" not in found.report(tmp_path / "r.json", text=False).read_text()
    with ZipFile(found.report(tmp_path / "r.zip", text=False)) as bundle:
        assert not any(b"private-id" in bundle.read(name) for name in bundle.namelist() if "findings" in name)


def test_the_simulation_keeps_the_best_and_names_few_false_winners():
    kept, false, contenders = rates(np.random.default_rng(0), 60, (2, 0, 0, 0, -1), 40)
    assert (kept >= 0.95, false <= 0.05, contenders < 3) == (True, True, True)
