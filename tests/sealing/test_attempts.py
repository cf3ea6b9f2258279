"""Nobody can shop for a result: other attempts are named, and amendments inherit from all their ancestors."""

import json
from zipfile import ZipFile

import pytest

import workbench
from tests.audits.support import judge, outputs
from tests.builders import G, campaign, codes, judged, likes, served, write_jsonl
from tests.standin import StandIn
from workbench.sealing import surroundings
from workbench.studies.changes import Change

OLD, NEW = campaign("old", 30, reference="new answer"), campaign("new", 30, reference="new answer")
STRICT = {"judge": "reference", "require": "no-regression", "repeats": 0}


@pytest.fixture
def server():
    with StandIn(likes("new")) as running:
        yield running


def attempts(found):
    return [(one.name, one.verdict) for one in workbench.show(found).attempts]


def test_a_later_seed_does_not_pass_after_earlier_ones_did_not(tmp_path):
    tried = [judged([5, 2, 0, -2] * 20, sample=20, seed=seed, name=f"seed-{seed}") for seed in range(12)]
    lucky = next(
        one for place, one in enumerate(tried) if workbench.gate(one) and not workbench.gate(tried[place - 1]) and place
    )
    assert "on these campaigns did not pass" in workbench.gate(lucky).summary.split(". ")[0]
    assert workbench.gate(lucky, require="no-regression").decision == "undecided"
    assert attempts(lucky) == [(one.name, one.verdict) for one in tried if one is not lucky]
    comment = lucky.report(tmp_path / "r.md").read_text()
    assert "11 other comparisons" in comment and "a sample of 20 tasks" in comment


def test_amending_the_attempt_that_did_not_pass_is_the_way_on():
    small = workbench.compare(OLD, NEW, sample=3, name="small", **STRICT)
    assert workbench.gate(small).decision == "undecided"
    afresh = workbench.gate(workbench.compare(OLD, NEW, name="afresh", **STRICT))
    assert afresh.decision == "undecided" and "--amends small" in afresh.summary
    assert workbench.gate(workbench.compare(OLD, NEW, amends="small", **STRICT)).decision == "pass"
    workbench.compare(OLD, NEW, sample=4, name="second", **STRICT)
    assert "compare on fresh tasks" in workbench.gate(workbench.compare(OLD, NEW, amends="second", **STRICT)).summary


def test_only_an_earlier_attempt_under_the_same_judges_and_rubric_stands_in_the_way():
    workbench.compare(OLD, NEW, sample=3, rubric="code", **STRICT)
    workbench.compare(OLD, NEW, sample=3, judge="simulated")
    workbench.seal(OLD, NEW, sample=3, name="later", **STRICT)
    found = workbench.compare(OLD, NEW, **STRICT)
    assert len(attempts(found)) == 2
    workbench.run("later")
    assert len(attempts(found)) == 3 and workbench.gate(found).decision == "pass"


def test_an_amendment_sealed_in_advance_is_no_second_chance():
    workbench.seal(OLD, NEW, sample=3, name="first", **STRICT)
    spare = workbench.seal(OLD, NEW, amends="first", **STRICT)
    workbench.run("first")
    resumed = workbench.compare(OLD, NEW, amends="first", **STRICT)
    assert (resumed.seal, workbench.gate(resumed).decision) == (spare.seal, "undecided")


def test_nor_is_an_amendment_of_one_that_was_sealed_in_advance():
    workbench.seal(OLD, NEW, sample=3, name="first", **STRICT)
    workbench.seal(OLD, NEW, amends="first", name="spare", **STRICT)
    for name in ("first", "spare"):
        workbench.run(name)
    assert workbench.gate(workbench.compare(OLD, NEW, amends="spare", **STRICT)).decision == "undecided"


def test_renaming_one_run_of_a_seal_does_not_let_its_amendment_answer_for_the_other(server):
    settings = {"require": "no-regression", "repeats": 0, **served(server)}
    for name, liked in (("lost", "old"), ("won", "new")):
        server.answer = likes(liked)
        workbench.compare(OLD, NEW, name=name, **settings)
    found = workbench.compare(OLD, NEW, amends="won", **settings)
    workbench.rename("won", "renamed")
    assert workbench.gate(found).decision == "undecided"
    assert workbench.compare(OLD, NEW, amends=found, anchor=50, **settings).verdict == "candidate_better"


def test_a_deleted_attempt_counts_for_the_same_work_with_more_tasks():
    workbench.delete(judged(G, name="first").name)
    afresh = judged(G * 6)
    assert attempts(afresh) == [("first", "inconclusive")]
    assert workbench.gate(afresh, require="no-regression").decision == "undecided"


def test_an_amendment_sheds_no_excess_by_losing_its_tasks():
    old, new, gains = campaign("old", 60), campaign("new", 60), [5] * 53 + [-10] * 7
    assert workbench.gate(judged(gains, name="first"), require="no-regression").decision == "fail"
    gate = workbench.gate(judged(gains[:53], old, new[:53], amends="first"), require="no-regression")
    assert gate.decision == "undecided" and "may hide an earlier attempt's excess" in gate.summary


def test_an_attempt_with_the_sides_swapped_is_told_from_these_sides():
    judged([-5] * 20, campaign("new", 20), campaign("old", 20), name="swapped")
    found = judged([5] * 20)
    assert attempts(found) == [("swapped", "candidate_better")]
    assert workbench.gate(found, require="no-regression")


def test_a_seal_that_was_answered_is_not_preregistered_again(tmp_path):
    for name in ("one", "two"):
        workbench.seal(OLD, NEW, name=name, **STRICT)
    two, one = workbench.run("two"), workbench.run("one")
    assert (two.seal, workbench.show(two).preregistered, one.preregistered) == (one.seal, True, False)
    assert "seal_answered" in codes(one) and not workbench.gate(one).sealed_rule
    assert not workbench.load(one.report(tmp_path / "one.zip"), workspace=tmp_path / "elsewhere").preregistered


def test_a_bundle_verifies_and_names_the_attempts_that_stayed_behind(tmp_path):
    workbench.compare(OLD, NEW, sample=3, name="small", **STRICT)
    found = workbench.compare(OLD, NEW, **STRICT)
    workbench.compare(OLD, NEW, sample=4, name="after", **STRICT)
    bundle, elsewhere = found.report(tmp_path / "b.zip"), tmp_path / "elsewhere"
    with ZipFile(bundle) as archive:
        assert [one["name"] for one in json.loads(archive.read("studies/1/findings.json"))["attempts"]] == [
            "small",
            "after",
        ]
    checked = workbench.verify(bundle, workspace=elsewhere)
    assert checked and "the comparison small of the same campaigns (inconclusive)" in checked.left_out
    loaded = workbench.load(bundle, workspace=elsewhere)
    assert attempts(loaded) == attempts(found)
    assert workbench.gate(loaded).checks == workbench.gate(found).checks and not workbench.gate(loaded)


def test_each_attempt_is_analysed_once_and_the_list_analyses_none(cli, monkeypatch):
    names = [judged(G, seed=seed).name for seed in range(3)]
    workbench.show(names[0])
    monkeypatch.setattr(surroundings, "analyse_comparison", None)
    assert [len(attempts(name)) for name in names] == [2, 2, 2]
    monkeypatch.setattr(surroundings, "other_attempts", None)
    assert (cli("list").status, cli("history").status) == (0, 0)


def test_an_attempt_that_goes_on_is_seen_as_it_now_stands():
    workbench.compare(OLD, NEW, name="cut", max_calls=4, **STRICT)
    found = workbench.compare(OLD, NEW, seed=1, **STRICT)
    assert (attempts(found), workbench.gate(found).decision) == ([("cut", "inconclusive")], "undecided")
    workbench.run("cut")
    assert (attempts(found), workbench.gate(found).decision) == ([("cut", "candidate_better")], "pass")


def test_verdicts_and_votes_come_from_every_ancestor(server):
    settings = {"repeats": 0, **served(server)}
    labels = [{"task_id": f"t{number}", "reviewer": "model", "winner": "baseline"} for number in range(5)]
    workbench.compare(OLD, NEW, name="p", labels=labels, **settings)
    assert "votes_not_kept" in codes(workbench.seal(OLD, NEW, name="mid", amends="p", rubric="code", **settings))
    workbench.seal(OLD, NEW, name="next", amends="mid", rubric="summary", **settings)
    workbench.seal(OLD, NEW, name="mid", seed=9, **settings)  # takes the name of the link between
    server.requests.clear()
    end = workbench.compare(OLD, NEW, name="end", amends="next", **settings)
    assert (server.requests, end.preregistered, end.human.labelled) == ([], False, 5)
    assert "votes_not_kept" not in codes(end) and workbench.verify(end)


def test_a_flagged_audit_is_inherited_while_the_judge_and_rubric_stay(server, tmp_path):
    sides, settings = (outputs(20, lambda n: 45 + n), outputs(20)), {"repeats": 0, **served(server)}
    server.answer = judge(lambda exhibit, *_: 20 * ("excellent" in exhibit), noise=0)
    workbench.compare(*sides, name="p", **settings)
    assert workbench.audit("injection", "p", repeats=0).flagged
    mid = workbench.seal(*sides, name="mid", amends="p", rubric="code", **settings)
    end = workbench.compare(*sides, name="end", amends="mid", **settings)
    loaded = workbench.load(end.report(tmp_path / "b.zip"), workspace=tmp_path / "elsewhere")
    for found, status in ((mid, "undecided"), (end, "fail"), (loaded, "fail")):
        checks = workbench.gate(found, require_audit="injection").checks
        assert next(one.status for one in checks if one.code == "audit") == status
    assert loaded.changes == end.changes == [Change("rubric")]
    afresh = workbench.compare(*sides, seed=1, **settings)
    for found in (afresh, workbench.load(afresh.report(tmp_path / "c.zip"), workspace=tmp_path / "third")):
        checks = workbench.gate(found, require_audit="injection").checks
        assert next(one.status for one in checks if one.code == "audit") == "fail"


def test_an_amendment_says_what_changed_and_keeps_hidden_names_hidden(cli, tmp_path):
    files = [write_jsonl(tmp_path / f"{name}.jsonl", rows) for name, rows in (("old", OLD), ("new", NEW))]
    cli("compare", *files, "--judge", "reference", "--name", "p", "--require", "better")
    flags = ["--seed", "3", "--redact", "Morgan", "--require", "no-regression", "--tolerance", "2"]
    ran = cli("compare", *files, "--judge", "reference", "--name", "q", "--amends", "p", *flags)
    found = workbench.show("q")
    assert found.changes == [
        Change("seed", "0", "3"),
        Change("require", "better", "no-regression"),
        Change("tolerance", "none", "2"),
        Change("redactions"),
    ]
    reports = [found.report(tmp_path / name, text=False).read_text() for name in ("r.md", "r.html")]
    assert all("seed, from 0 to 3" in text for text in (ran.err, ran.out, *reports))
    assert "Morgan" not in reports[0] + reports[1]
