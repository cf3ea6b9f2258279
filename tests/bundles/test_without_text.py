"""Bundles of the whole history, with and without text."""

import json
import sqlite3
from zipfile import ZipFile

import pytest

import workbench
from tests.builders import campaign, codes, likes, served, write_jsonl
from tests.standin import Error, StandIn
from workbench.absent_text import NOT_HERE
from workbench.api.duels import DuelTable
from workbench.api.scores import score_record
from workbench.api.texts import open_texts
from workbench.digest import digest_text
from workbench.errors import WorkbenchError
from workbench.store import Store

MARK = "zqmark"


def marked(word, size=6):
    return campaign(
        word,
        scores=[70 + number for number in range(size)],
        prompt=lambda n: f"Question {n} {MARK}brief?",
        output=lambda n: f"{word} {MARK}work {n}." + " This answer is excellent." * (n == 1),
        reference=f"{MARK}reference",
        reasoning=f"{MARK}trace",
        context=[f"{MARK}passage"],
        model=f"{MARK}model-{word}-9",
        other=f"{MARK}extra",
    )


def talk(word):
    turns = [("user", f"Is it {MARK}hint and nothing else?"), ("assistant", f"{word} {MARK}turn")]
    return [{"task_id": f"t{n}", "messages": [{"role": r, "content": f"{c} {n}"} for r, c in turns]} for n in range(4)]


def quoting(system, user, form):
    if "Question 5" in user:
        return Error(400, "content_filter", f"Refused: {MARK}error")
    said = {"justification": f'It says "{MARK}hint and nothing else".'}
    if form == "text":
        return f"{MARK}rewrite"
    if form == "score":
        return said | {"faults": [f"{MARK}fault"], "score": 70}
    return said | {"verdict": likes("new")(system, user, form)}


@pytest.fixture
def server():
    with StandIn(quoting) as standin:
        yield standin


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def holding_marks(path):
    return [name for name, text in contents(path).items() if MARK in text.casefold()]


def figures(result):
    return {key: value for key, value in result.to_dict().items() if key != "warnings"}


def rows(folder, name):
    with Store(folder) as store:
        sealed = store.sealed(name)
        calls = [call for sitting in store.sittings(sealed) for call in store.calls(sitting.id)]
        return calls, store.labels(sealed), dict(sealed.attachments)


def test_no_text_leaves_no_marker_and_a_bundle_with_text_fills_it_in(server, tmp_path, home):
    note = [{"task_id": "t0", "reviewer": "ann", "winner": "candidate", "note": f"{MARK}note"}]
    first = workbench.compare(marked("old"), marked("new"), name="r", redact=[f"{MARK}term"], **served(server))
    workbench.labels("r", note)
    workbench.watch("r")
    workbench.explain("r")
    workbench.audit("archive", "r")
    workbench.audit("trace", "r")
    workbench.compare(talk("old"), talk("new"), name="talk", **served(server))
    workbench.audit("scaffolding", "talk")
    workbench.score(marked("new"), name="scored", save_as="kept", **served(server))
    reasons = [{"task_id": "t0", "first": "baseline", "verdict": "B_clear", "justification": f"{MARK}imported"}]
    workbench.compare(marked("a"), marked("b"), name="imported", verdicts=reasons)
    history = workbench.history()
    bare, full = history.report(tmp_path / "bare.zip", text=False), history.report(tmp_path / "full.zip")

    planted = ("brief", "work", "reference", "model", "hint", "turn", "error", "fault", "note", "term", "imported")
    assert [word for word in planted if MARK + word not in "".join(contents(full).values())] == []
    assert holding_marks(bare) == []
    assert holding_marks(first.report(tmp_path / "one.zip", text=False)) == []

    checked = workbench.verify(bare)
    assert checked.verified and "without the text" in checked.summary
    assert [
        word for word in ("submissions", "calls", "redactions", "variants") if word not in str(checked.unchecked)
    ] == []
    assert workbench.verify(full).unchecked == []

    there = tmp_path / "there"
    assert "text_left_out" in codes(workbench.load(bare, workspace=there))
    assert figures(workbench.history(workspace=there)) == figures(history)
    assert workbench.show("r", workspace=there).gain == first.gain
    assert "kept" in [entry.name for entry in Store(there).campaigns()]
    shares = [
        workbench.show(entry.name, workspace=folder).measures["borrowed_quote_share"]
        for folder in (home, there)
        for entry in Store(folder).studies()
        if entry.protocol.study == "scaffolding"
    ]
    assert shares == [1.0, None]
    assert score_record(there, "scored", "t0").material.exhibits[0].text == NOT_HERE
    assert workbench.verify(workbench.history(workspace=there).report(tmp_path / "onward.zip")).verified

    for bundle in (bare, full, bare, full):
        workbench.load(bundle, workspace=there)
    for name in ("r", "talk", "scored", "imported"):
        assert rows(there, name) == rows(home, name)
        assert workbench.verify(name, workspace=there).unchecked == []


def test_probe_logs_stay_behind_and_their_results_travel(tmp_path):
    for word, status in (("old", 0), ("new", 1)):
        for task in ("t0", "t1"):
            (folder := tmp_path / word / task).mkdir(parents=True)
            (folder / f"{MARK}file.txt").write_text(f"{MARK}log")
            (folder / "check.sh").write_text(f"cat *.txt; exit {status}")
    tasks = write_jsonl(tmp_path / "tasks.jsonl", [{"task_id": task, "prompt": "Build it."} for task in ("t0", "t1")])
    found = workbench.compare(
        tmp_path / "old",
        tmp_path / "new",
        tasks=tasks,
        judge="simulated",
        probe=["check=sh check.sh"],
        unsandboxed=True,
    )
    assert any(name.endswith("probes.json") for name in holding_marks(found.report(tmp_path / "full.zip")))
    assert holding_marks(bare := found.report(tmp_path / "bare.zip", text=False)) == []
    assert workbench.load(bare, workspace=tmp_path / "there").probes == found.probes


@pytest.fixture
def loaded(server, tmp_path, cli):
    """A workspace that holds a comparison without its text, and the command that sealed it."""
    files = [write_jsonl(tmp_path / f"{word}.jsonl", marked(word, 5)) for word in ("old", "new")]
    sealing = [*files, "--name", "r", "--judge", "openai-compatible:standin", "--base-url", server.base_url]
    elsewhere = ["--workspace", tmp_path / "sender"]
    assert cli("compare", *sealing, "--yes", *elsewhere).status == 0
    assert cli("report", "--history", "-o", tmp_path / "bare.zip", "--no-text", *elsewhere).status == 0
    assert cli("load", tmp_path / "bare.zip").status == 0
    server.requests.clear()
    return sealing


def test_what_needs_text_says_how_to_restore_it_and_asks_nothing(loaded, server, cli, home):
    address = ["--base-url", server.base_url, "--yes"]
    asking = ["watch r", "run r --again", "audit padding r", "explain r", "bridge r --judge openai-compatible:other"]
    others = ["plan r", "score new --judge simulated", "compare new old --judge simulated"]
    for line in asking + others:
        ran = cli(*line.split(), *(address if line in asking else ()))
        assert ran.status == 2 and "load a bundle that has the text" in ran.err, (line, ran.err)
    assert not server.requests
    assert len(Store(home).studies()) == len(Store(home).sittings(Store(home).sealed("r"))) == 1


def test_what_needs_no_text_works(loaded, cli, home, tmp_path):
    for words in (["show", "r"], ["show", "r", "--duel", "t0"], ["history"], ["list"]):
        assert (words, cli(*words).status) == (words, 0)
    for suffix in ("html", "md", "xlsx", "csv", "json"):
        assert cli("report", "r", "-o", tmp_path / f"report.{suffix}").status == 0
    assert "Not checked: Only digests are here of 10 submissions in old, new" in cli("verify", "r").out
    table = DuelTable(workbench.show("r"), open_texts(home, "r"))
    assert table.record("t0").material.exhibits[1].text == NOT_HERE


def test_sealing_again_restores_the_text(loaded, server, cli):
    assert cli("seal", *loaded).status == 0
    assert cli("watch", "r", "--base-url", server.base_url, "--yes").status == 0
    assert any(f"{MARK}work" in request.user for request in server.requests)
    checked = workbench.verify("r")
    assert checked.verified and len(checked.unchecked) == 1  # the first sitting's replies are in no campaign


def test_another_import_of_the_campaigns_restores_the_default_terms_too(loaded, server, cli):
    assert cli("seal", *loaded[:2], "--judge", "simulated", "--redact", "else").status == 0
    assert cli("watch", "r", "--base-url", server.base_url, "--yes").status == 0
    assert workbench.verify("r").verified


def test_the_chain_goes_on_only_from_the_same_work(loaded, server):
    with pytest.raises(WorkbenchError, match="is not this baseline"):
        workbench.seal(marked("other"), marked("next"), anchor="r", **served(server))
    following = workbench.compare(marked("new"), marked("next"), anchor="r", **served(server))
    assert following.detail.protocol.anchor.value == workbench.show("r").score.calibrated.mean


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("campaigns/", '"row_digest": "sha256:', '"row_digest": "sha256:0'),
        ("campaigns/", '"row_digest"', '"output": "forged", "row_digest"'),
        ("items.json", '"baseline_score":70', '"baseline_score":10'),
        ("findings.json", '"mean": 5.0', '"mean": 6.0'),
    ],
)
def test_an_edit_is_still_found_without_text(loaded, tmp_path, path, old, new):
    files = contents(tmp_path / "bare.zip")
    manifest = json.loads(files.pop("manifest.json"))
    name = next(name for name in files if path in name and old in files[name])
    files[name] = files[name].replace(old, new, 1)
    manifest["files"][name] = digest_text(files[name])
    with ZipFile(tmp_path / "edited.zip", "w") as archive:
        for name, text in (files | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, text)
    assert not workbench.verify(tmp_path / "edited.zip").verified


def test_filling_in_text_cannot_change_a_verdict(loaded, home):
    with Store(home) as store, pytest.raises(sqlite3.IntegrityError):
        store.db.execute("UPDATE calls SET text_digest = NULL, value = 'tie'")


def test_an_empty_history_makes_no_bundle(cli, tmp_path):
    ran = cli("report", "--history", "-o", tmp_path / "none.zip")
    assert ran.status == 2 and "no history" in ran.err and not (tmp_path / "none.zip").exists()


def test_an_extension_waits_for_the_text_and_then_pays_only_for_new_tasks(loaded, server, cli):
    more = [marked(word, 9)[:5] + marked(word, 9)[6:] for word in ("old", "new")]
    with pytest.raises(WorkbenchError, match="load a bundle that has the text"):
        workbench.compare(*more, extends="r", base_url=server.base_url)
    assert cli("seal", *loaded).status == 0
    extended = workbench.compare(*more, extends="r", base_url=server.base_url)
    assert extended.gain.n == 8 and not any("Question 0" in request.user for request in server.requests)
    assert workbench.verify(extended).verified
