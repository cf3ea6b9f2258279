"""What release 0.2 could newly store opens, verifies and resumes, and its names are all still there."""

import json
import lzma
import re
import shutil
from functools import partial

import pytest

import workbench
from tests.release import support
from tests.standin import steady
from workbench.notices import KINDS

FOLDER = support.FIXTURES / "release-0.2"
ANSWERS = json.loads(lzma.decompress((FOLDER / "answers.json.xz").read_bytes()))
differences = partial(support.differences, method_version=2)


@pytest.fixture
def second(tmp_path, home, monkeypatch):
    shutil.unpack_archive(FOLDER / "workspace.tar.xz", tmp_path / "files", filter="data")
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "files" / "workspace"))
    monkeypatch.chdir(tmp_path / "files")


def test_every_study_gives_its_figures_and_verifies(second, give):
    for name, released in ANSWERS["studies"].items():
        assert differences(released, workbench.show(name).to_dict(), name) == []
        assert workbench.verify(name).problems == []
    assert differences(ANSWERS["history"], give("history").json, "history") == []
    assert differences(ANSWERS["gate"], give("gate agent").json, "gate") == []


@pytest.mark.parametrize("bundle", ["history.zip", "no-text.zip"])
def test_a_history_loads_with_its_figures(bundle):
    workbench.load(FOLDER / bundle)
    assert differences(ANSWERS["history"], workbench.history().to_dict(), "history") == []


def test_the_commands_that_sealed_its_studies_find_them_and_ask_only_what_is_open(second, give, server):
    for command in ANSWERS["sealing"]:
        found = give(command).json
        assert differences(ANSWERS["studies"][found["name"]], found, found["name"]) == []
    assert server.requests == []
    server.answer = steady
    finished = give(ANSWERS["unfinished"]).json
    assert (finished["state"], finished["seal"]) == ("complete", ANSWERS["studies"]["half"]["seal"])
    assert len(server.requests) == finished["usage"]["calls"] - ANSWERS["studies"]["half"]["usage"]["calls"]


def test_its_watch_goes_on(second, server):
    server.answer = steady
    assert not workbench.watch("agent", sample=3).changed
    assert workbench.verify("agent").problems == []


def test_its_flags_names_and_warning_codes_remain(cli):
    for command, flags in ANSWERS["flags"].items():
        assert set(flags) <= set(re.findall(r"(?<![\w-])--?[\w-]+", cli(command, "--help").out)), command
    assert set(ANSWERS["python"]) <= set(workbench.__all__)
    assert set(ANSWERS["warning_codes"]) <= set(KINDS)
