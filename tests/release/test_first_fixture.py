"""The small fixture of release 0.1, which has a layout of its own."""

import json
import shutil

import pytest

import workbench
from tests.builders import campaign
from tests.release.support import FIXTURES, differences

FOLDER = FIXTURES / "release-0.1"


@pytest.fixture(autouse=True)
def small_workspace(home):
    home.mkdir()
    shutil.copy(FOLDER / "workbench.db", home)


def test_every_study_verifies_and_gives_the_figures_that_it_gave(cli):
    stated, listed = json.loads((FOLDER / "findings.json").read_text()), cli("list", "--json").json
    assert {one["name"] for family in ("comparisons", "scorings", "audits") for one in listed[family]} == set(stated)
    for name, findings in stated.items():
        assert differences(findings, workbench.show(name).to_dict(), name) == []
        assert workbench.verify(name)


def test_unfinished_work_resumes():
    assert workbench.run("unfinished").state == "complete"
    assert workbench.run("exported", import_replies=FOLDER / "replies.jsonl").state == "complete"
    assert len(workbench.run("whole", again=True).sittings) == 3


def test_its_bundle_loads_and_its_protocol_file_and_campaigns_seal(tmp_path):
    assert workbench.load(FOLDER / "bundle.zip", workspace=tmp_path / "new").gain == workbench.show("whole").gain
    assert workbench.seal("scored", campaign("newer", 3), protocol=FOLDER / "protocol.toml").tasks.paired == 3
