import sqlite3
import sys
from contextlib import closing

import pytest

import workbench
from tests.builders import campaign, judged, served
from tests.housekeeping.support import SECRET, TASK, dump, holding, kill_at, quoting
from tests.standin import StandIn
from workbench.api.cache import analysed
from workbench.runner.control import RunFiles
from workbench.store import Store, database


@pytest.fixture(autouse=True)
def deleted_bytes_stay(monkeypatch):
    """Debian's SQLite zeroes what is deleted, which would hide a missing sweep. Most builds do not."""
    connect = database.connect

    def careless(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA secure_delete = OFF")
        return db

    monkeypatch.setattr(database, "connect", careless)


@pytest.fixture
def server():
    with StandIn(quoting) as running:
        yield running


def figures(name):
    return {key: value for key, value in workbench.show(name).to_dict().items() if key not in ("warnings", "quotes")}


def names():
    held = workbench.listing()
    return [one.name for one in (*held.comparisons, *held.scorings, *held.audits, *held.explanations)]


def test_no_byte_of_the_task_is_left_and_the_figures_stand(home, server, files, tmp_path):
    old, new, newer = files
    first = workbench.compare(old, new, name="first", **served(server))
    workbench.compare(new, newer, name="second", anchor="first", **served(server))
    workbench.score(newer, name="scored", save_as="copy", **served(server))
    workbench.labels("first", [{"task_id": TASK, "winner": "candidate", "note": SECRET}])
    workbench.audit("archive", "first", name="archive")
    workbench.audit("scaffolding", "first", name="helped")
    workbench.explain("first")
    bundle = first.report(tmp_path / "first.zip", withheld=True)
    (home / "runs" / "stale.log").write_text(SECRET)
    kept = ["first", "second", "scored", "archive", "helped"]
    before = [figures(name) for name in kept]
    assert SECRET in str(analysed(home, "archive").quotes)

    with closing(sqlite3.connect(home / "workbench.db")) as other:  # an open app keeps the WAL from being removed
        other.execute("SELECT 1 FROM calls").fetchall()
        workbench.labels("first", [{"task_id": TASK, "winner": "candidate", "note": f"{SECRET} again"}])
        assert "workbench.db-wal" in holding(home)
        done = workbench.forget("old", task=TASK)
        assert holding(home) == []
    assert "vendor" in str(done) and "4 campaigns" in str(done)
    assert holding(home, "new answer 4")
    assert [figures(name) for name in kept] == before
    assert SECRET not in str(analysed(home, "archive").quotes)
    for name in names():
        checked = workbench.verify(name)
        assert checked and f"their text: {TASK}" in str(checked.unchecked), (name, checked)
    assert "forgotten" in repr(workbench.show("first", duel=TASK))
    assert "new answer 4" in first.report(tmp_path / "after.html").read_text()
    for number, (subject, text) in enumerate([(first, False), (workbench.history(), True)]):
        assert workbench.verify(subject.report(tmp_path / f"after-{number}.zip", text=text)).problems == []

    workbench.load(bundle)
    workbench.labels("first", [{"task_id": TASK, "winner": "candidate", "note": SECRET}])
    assert holding(home) == []
    assert workbench.verify("first")
    assert workbench.explain("first").themes
    assert holding(home) == []


def test_later_work_neither_stores_the_task_nor_sends_it(home, server, files):
    old, new, newer = files
    gain = workbench.compare(old, new, name="first", **served(server)).gain
    workbench.forget("new", task=TASK)
    asked = len(server.requests)
    assert workbench.compare(old, new, name="first", **served(server)).gain == gain
    assert len(server.requests) == asked
    later = [
        workbench.compare(new, newer, name="next", anchor="first", **served(server)),
        workbench.compare("old", "new", name="amended", amends="first", scale="0,1,2,3", **served(server)),
        workbench.bridge("first", rubric_text="Another rubric."),
    ]
    assert [(one.state, one.gain.n) for one in later] == [("complete", 7)] * 3  # missing, and never a tie
    workbench.run("first", again=True)
    assert not workbench.watch("first").changed
    workbench.audit("padding", "first")
    workbench.score("new", save_as="copy", **served(server))
    for name in names():
        assert workbench.verify(name)
    workbench.delete("copy")
    assert SECRET not in str(server.requests[asked:])
    assert holding(home) == []


def test_probe_logs_go_and_the_other_tasks_can_still_be_asked(home):
    old, new = (campaign(word, reference="r", output=lambda n, w=word: f"{w} {SECRET * (n == 3)}{n}") for word in "ab")
    probe = {"probe": {"show": "cat *"}, "unsandboxed": True, "allow_probes": True, "judge": "simulated"}
    if sys.platform == "win32":
        pytest.skip("the probe needs a POSIX shell")
    found = workbench.compare(old, new, name="probed", **probe)
    with Store(home) as store:
        assert SECRET in str(store.sealed("probed").attachments["probes"])
    workbench.forget("baseline", task=TASK)
    assert holding(home) == []
    assert workbench.show("probed").probes == found.probes
    workbench.run("probed", again=True)
    assert workbench.compare(old, new, name="probed", **probe).seal == found.seal
    assert workbench.verify("probed") and holding(home) == []


def test_a_campaign_without_ids_is_followed_by_its_prompts_and_an_unrelated_one_is_spared(home):
    old, new = (campaign(word, prompt=lambda n: f"{SECRET * (n == 3)} {n}?", reference="r") for word in ("old", "new"))
    bare = [{name: value for name, value in row.items() if name != "task_id"} for row in new]
    workbench.compare(old, bare, judge="simulated", sample=2)
    judged([5] * 8, campaign("other"), campaign("another"), name="unrelated")
    with Store(home) as store:
        name = store.campaigns()[0].reference
    workbench.forget(name, task=TASK)
    assert holding(home) == [] and holding(home, "other answer 3")


def test_it_asks_first_and_refuses_bad_input_and_a_running_study(home, cli, files):
    workbench.compare(*files[:2], name="first", judge="simulated")
    before = dump(home)
    asked = cli("forget", "old", "--task", TASK)
    assert asked.status == 2 and "What this cannot reach" in asked.err and "--yes" in asked.err
    assert "has no task 't99'" in cli("forget", "old", "--task", "t99", "--yes").err
    assert "No campaign is named" in cli("forget", "first", "--task", TASK, "--yes").err
    assert "one task at a time" in cli("forget", "old", "--task", "t1", "--task", "t2", "--yes").err
    with Store(home) as store, RunFiles(store, store.sealed("first")).exclusive():
        assert cli("forget", "old", "--task", TASK, "--yes", "--json").json["error"]["code"] == "already_running"
    assert dump(home) == before
    assert cli("forget", "old", "--task", TASK, "--yes", "--json").json["done"]
    with closing(sqlite3.connect(home / "workbench.db")) as db:
        for statement in ("DELETE FROM calls", "UPDATE calls SET value = 'tie'", "DELETE FROM attachments"):
            with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
                db.execute(statement)


def test_a_kill_leaves_the_workspace_whole_and_forgetting_again_finishes(home, files):
    found = workbench.compare(*files[:2], name="first", judge="simulated")
    before, code = dump(home), f"workbench.forget('old', task='{TASK}')"
    kill_at("erase_item", code)
    assert dump(home) == before
    kill_at("sweep", code)
    assert SECRET not in str(dump(home))
    assert workbench.verify("first") and workbench.show("first").gain == found.gain
    workbench.forget("old", task=TASK)
    assert holding(home) == []


def test_the_app_sees_a_run_end_that_had_only_a_forgotten_task_left(home, files):
    workbench.compare(*files[:2], name="first", judge="simulated", repeats=0, max_calls=14)
    with Store(home) as store:
        sealed = store.sealed("first")
        (left,) = sealed.items.keys() - {one.item for one in store.outcomes(store.sittings(sealed)[0].id)}
    workbench.forget("old", task=left)
    assert analysed(home, "first").state == "partial"
    assert workbench.run("first").state == analysed(home, "first").state == "complete"


def test_a_ranking_of_files_that_hold_the_task_leaves_no_byte_of_it(home, files):
    workbench.compare(*files[:2], name="first", judge="simulated")
    workbench.forget("old", task=TASK)
    workbench.rank(*files, judge="simulated", max_calls=0)
    assert holding(home) == []
