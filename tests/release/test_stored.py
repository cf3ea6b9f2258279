"""What a release stored opens, verifies and resumes in every later one."""

import json
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pytest

import workbench
from tests.release.support import by_command, differences, each
from tests.standin import Error, steady

pytestmark = pytest.mark.usefixtures("stored")


def request_digest(system, user):
    return sha256((system + user).encode()).hexdigest()


def test_every_study_gives_its_released_figures(release):
    studies = release.answers["studies"]
    assert [one for name in studies for one in differences(studies[name], workbench.show(name).to_dict(), name)] == []


def test_every_study_verifies(release):
    checked = {name: workbench.verify(name) for name in release.answers["studies"]}
    assert {name: result.problems for name, result in checked.items() if not result.verified} == {}


@each(lambda release: by_command(release.answers["queries"]))
def test_the_list_the_history_and_the_gates_are_as_released(give, name, case):
    ran = give(name)
    assert differences(case["json"], ran.json, name) == []
    assert ran.status == case["status"]


@each(lambda release: release.answers["bundles"])
def test_a_bundle_verifies_and_loads_with_its_released_figures(release, tmp_path, name, case):
    bundle, elsewhere = release.folder / "bundles" / f"{name}.zip", tmp_path / "elsewhere"
    assert differences(case, workbench.verify(bundle, workspace=elsewhere).to_dict(), name) == []
    workbench.load(bundle, workspace=elsewhere)
    for study in (one["name"] for one in case["studies"]):
        loaded = workbench.show(study, workspace=elsewhere).to_dict()
        assert differences(release.answers["studies"][study], loaded, study) == []


def test_a_bundle_adds_nothing_to_the_workspace_that_it_came_from(release, give):
    before = give("list").json
    loaded = workbench.load(release.folder / "bundles" / "first.zip")
    assert differences(release.answers["studies"]["first"], loaded.to_dict(), "first") == []
    assert give("list").json == before


@pytest.mark.parametrize("name", ["first", "projects"])
def test_a_released_study_makes_a_new_bundle_that_verifies(name):
    checked = workbench.verify(workbench.show(name).report("new.zip"))
    assert checked.verified, checked.problems


def ways_to_resume(release):
    ways = {}
    for name, study in release.answers["unfinished"].items():
        ways[f"run {name}"] = study | {"command": f"run {name}"}
        if study["command"]:
            ways[f"the command that sealed {name}"] = study
    return ways


@each(ways_to_resume)
def test_an_unfinished_study_asks_only_what_the_release_would_have_asked(give, server, name, case):
    unexpected = Error(401, message="The release did not ask this.")
    server.answer = lambda system, user, form: case["replies"].get(request_digest(system, user), unexpected)
    ran = give(f"{case['command']} {case['flags']}".replace("BASE_URL", server.base_url))
    assert ran.status == 0, ran.out
    assert ran.json["seal"] == case["json"]["seal"]
    assert Counter(request_digest(one.system, one.user) for one in server.requests) == case["calls"]
    assert differences(case["json"], ran.json, ran.json["name"]) == []
    assert workbench.verify(ran.json["name"]).problems == []


def test_a_new_export_holds_only_the_requests_that_have_no_reply():
    def ids(name):
        return sorted(json.loads(line)["custom_id"] for line in Path(name).read_text(encoding="utf-8").splitlines())

    workbench.run("half-exported", export_requests="requests.jsonl")
    assert ids("requests.jsonl") == ids("other-replies.jsonl")


def test_the_command_that_sealed_a_finished_study_finds_it_and_asks_nothing(release, give, server):
    found = []
    for step in release.answers["finished"]:
        ran = give(step["command"])
        if ran.status != 0 or seals_in(ran.json) != seals_in(step["json"]):
            found.append((step["command"], ran.json.get("error") or seals_in(ran.json)))
    assert found == []
    assert server.requests == []
    for name, released in release.answers["seal_files"].items():
        written = json.loads(Path(name).read_text(encoding="utf-8"))
        assert (written["protocol"], differences(released, written, name)) == (released["protocol"], [])


def seals_in(result):
    return {study["name"]: study["seal"] for study in result.get("audits", [result])}


def test_a_released_study_takes_a_new_sitting_and_continues_its_chain(release, server):
    assert len(workbench.run("samples", again=True).sittings) == 2
    assert workbench.verify("samples").problems == []
    server.answer = steady
    later = workbench.compare(
        "answers-3.jsonl", "answers-1.jsonl", judge="openai:stand-in", anchor="chained", repeats=0
    )
    assert later.score.anchor == pytest.approx(release.answers["studies"]["chained"]["score"]["calibrated"]["mean"])
