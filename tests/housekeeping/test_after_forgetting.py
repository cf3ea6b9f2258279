"""Commands that are given again, and bundles that are written, after a task was forgotten."""

import json
from zipfile import ZipFile

import pytest

import workbench
from tests.builders import campaign, codes, served
from tests.housekeeping.support import SECRET, TASK, dump, holding, quoting
from tests.standin import StandIn
from workbench.api.cache import analysed
from workbench.api.review import open_queue
from workbench.store import Store


def answer(system, user, form):
    """Answers as `quoting` does, and also in the layout audit's other forms."""
    return "tie" if form == "margin" and "<exhibit-A" not in user else quoting(system, user, form)


@pytest.fixture
def server():
    with StandIn(answer) as running:
        yield running


def studies(home):
    return [line for line in dump(home) if line.startswith(('INSERT INTO "studies"', 'INSERT INTO "campaign_names"'))]


def test_people_need_not_vote_on_a_forgotten_task(home, files, tmp_path):
    votes = [{"task_id": f"t{n}", "winner": "candidate"} for n in range(8) if f"t{n}" != TASK]
    assert workbench.compare(*files[:2], name="first", judge="human", labels=votes).state == "partial"
    workbench.forget("old", task=TASK)
    found = workbench.run("first")
    assert (found.state, found.gain.n, found.tasks.missing) == ("complete", 7, 1)
    progress = open_queue(home, analysed(home, "first")).progress("ann")
    assert (progress.unjudged, progress.total, progress.beyond) == (0, 7, 0)
    for text in (True, False):
        bundle = found.report(tmp_path / f"{text}.zip", text=text)
        assert workbench.load(bundle, workspace=tmp_path / str(text)).state == "complete"


def test_a_reviewers_random_sample_goes_on_past_a_forgotten_task(home):
    workbench.compare(campaign("old", 40), campaign("new", 40), name="first", judge="simulated")
    workbench.forget("baseline", task=open_queue(home, analysed(home, "first")).order[0])
    queue = open_queue(home, analysed(home, "first"))
    for key in queue.progress("ann").waiting:
        queue.vote("ann", key, "tie")
    assert workbench.show("first").human.corrected_gain


@pytest.mark.parametrize(("target", "sample"), [("first", None), ("first", 7), ("new", 7)])
def test_audits_resume(home, server, files, target, sample):
    workbench.compare(*files[:2], name="first", **served(server))
    workbench.audit("all", target, sample=sample, **served(server))
    workbench.forget("old", task=TASK)
    before, asked = studies(home), len(server.requests)
    workbench.audit("all", target, sample=sample, **served(server))
    assert (studies(home), len(server.requests)) == (before, asked)
    workbench.audit("padding", target, sample=3, **served(server))
    assert len(server.requests) > asked and holding(home) == []


@pytest.mark.parametrize("name", [None, "mine"])
@pytest.mark.parametrize("command", ["compare", "rank", "score"])
def test_stored_names_resume_what_the_files_began(home, server, files, command, name):
    used = files[: {"score": 1, "compare": 2, "rank": 3}[command]]
    settings = served(server) | {"name": name} | ({"save_as": "copy"} if command == "score" else {})
    first = getattr(workbench, command)(*used, **settings)
    workbench.forget("old", task=TASK)
    before, asked = studies(home), len(server.requests)
    for sources in ([one.stem for one in used], used):
        assert getattr(workbench, command)(*sources, **settings).name == first.name
    assert (studies(home), len(server.requests)) == (before, asked)
    assert holding(home) == []


def test_stored_names_resume_an_extension_a_bridge_and_probes(home):
    probe = {"probe": {"show": "echo fine"}, "unsandboxed": True, "allow_probes": True, "judge": "simulated"}
    workbench.compare(campaign("old", 6), campaign("new", 6), name="first", **probe)
    grown = probe | {"extends": "first", "name": "grown"}
    workbench.compare(campaign("old"), campaign("new"), **grown)
    workbench.bridge("grown", rubric_text="Another rubric.")
    with Store(home) as store:
        before, held = studies(home), [one.reference for one in store.campaigns()]
    workbench.forget("baseline", task=TASK)
    workbench.compare(*held[:2], name="first", **probe)
    workbench.compare(*held[2:], **grown)
    workbench.bridge("grown", rubric_text="Another rubric.")
    assert studies(home) == before


def test_other_choices_are_still_another_study(files):
    workbench.compare(*files[:2], name="first", judge="simulated")
    rows = [{"task_id": f"t{n}", "first": "baseline", "verdict": "A_clear"} for n in range(8)]
    workbench.compare(*files[:2], name="imported", verdicts=rows)
    workbench.forget("old", task=TASK)
    assert workbench.compare("old", "new", name="imported", verdicts=rows).gain.n == 8
    for changed in (
        {"name": "first", "judge": "simulated", "seed": 5},
        {"name": "first", "judge": "simulated", "redact": "answer"},
        {"name": "imported", "verdicts": [rows[0] | {"verdict": "tie"}, *rows[1:]]},
    ):
        with pytest.raises(workbench.WorkbenchError, match="sealed with other settings"):
            workbench.compare("old", "new", **changed)


def test_a_watch_goes_on_from_bundle_to_bundle(server, files, tmp_path):
    workbench.compare(*files[:2], name="first", **served(server))
    workbench.audit("scaffolding", "first")
    workbench.forget("old", task=TASK)
    bundle, asked = workbench.history().report(tmp_path / "0.zip"), len(server.requests)
    for night in (1, 2):
        there = tmp_path / f"night-{night}"
        assert "text_left_out" not in codes(workbench.load(bundle, workspace=there))
        assert not workbench.watch("first", workspace=there, base_url=server.base_url).changed
        bundle = workbench.history(workspace=there).report(tmp_path / f"{night}.zip")
    assert workbench.explain("first", workspace=there, **served(server)).themes
    workbench.score(files[2], workspace=there, **served(server))  # a later release, with the same prompt
    assert holding(there) == [] and SECRET not in str(server.requests[asked:])


def test_a_bundle_erases_no_text_that_the_workspace_holds(files, tmp_path):
    found, there = workbench.compare(*files[:2], name="first", judge="simulated"), tmp_path / "there"
    workbench.score(files[2], judge="simulated", workspace=there)
    workbench.forget("old", task=TASK)
    loaded = workbench.load(bundle := found.report(tmp_path / "after.zip"), workspace=there)
    (said,) = (one.message for one in loaded.warnings if one.code in ("forgotten_elsewhere", "text_left_out"))
    assert f"forget newer --task {TASK}" in said and holding(there)
    workbench.forget("newer", task=TASK, workspace=there)
    assert holding(there) == []
    workbench.load(bundle, workspace=there)
    assert workbench.watch("first", workspace=there)


def test_a_bundle_cannot_call_a_task_forgotten_that_it_holds(files, tmp_path):
    bundle = workbench.compare(*files[:2], judge="simulated").report(tmp_path / "whole.zip")
    with ZipFile(bundle) as old, ZipFile(tmp_path / "edited.zip", "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        manifest["forgotten"] = [{"task_id": TASK, "campaigns": [manifest["campaigns"][0]["digest"]], "marks": []}]
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "manifest.json" else old.read(name))
    assert "but its text is here" in str(workbench.verify(tmp_path / "edited.zip").problems)


@pytest.mark.parametrize("tool", ["same", "other"])
@pytest.mark.parametrize("lost", ["bundled", "forgotten"])
def test_an_attempt_without_text_is_matched_by_its_tool_calls(home, tmp_path, lost, tool):
    def agent(word, size, name="same"):
        return campaign(word, size, tool_calls=[{"name": name, "arguments": {}}])

    first = workbench.compare(agent("old", 8), agent("new", 8), name="first", judge="simulated")
    if lost == "bundled":
        workbench.load(first.report(tmp_path / "first.zip", text=False), workspace=(home := tmp_path / "there"))
    else:
        workbench.forget("baseline", task=TASK)
    grown = workbench.compare(agent("old", 9), agent("new", 9, tool), judge="simulated", workspace=home)
    assert [one.name for one in grown.attempts] == ["first"] * (tool == "same")
