"""What each release stored must open in every later one. Never edit a fixture: add the next release's beside it."""

import json
import shutil
from pathlib import Path

import pytest

import workbench
from tests.builders import campaign
from workbench.bundles.checks import check_study
from workbench.store import Store


@pytest.fixture(params=sorted((Path(__file__).parent / "fixtures").glob("release-*")), ids=lambda path: path.name)
def release(request, home):
    home.mkdir()
    shutil.copy(request.param / "workbench.db", home)
    return request.param


def test_every_study_verifies_and_gives_the_figures_that_it_gave(release, home):
    stated = json.loads((release / "findings.json").read_text())
    with Store(home) as store:
        assert {entry.name for entry in store.studies()} == set(stated)
        for name, findings in stated.items():
            assert list(check_study(store, store.sealed(name), findings)) == []
    assert all(map(workbench.verify, stated))


def test_unfinished_work_resumes(release):
    assert workbench.run("unfinished").state == "complete"
    assert workbench.run("exported", import_replies=release / "replies.jsonl").state == "complete"
    assert len(workbench.run("whole", again=True).sittings) == 3


def test_its_bundle_loads_and_its_protocol_file_and_campaigns_seal(release, tmp_path):
    assert workbench.load(release / "bundle.zip", workspace=tmp_path / "new").gain == workbench.show("whole").gain
    assert workbench.seal("scored", campaign("newer", 3), protocol=release / "protocol.toml").tasks.paired == 3
