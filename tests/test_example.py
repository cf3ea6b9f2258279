"""The examples that ship with the product."""

import json
import lzma
import runpy
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

import workbench
from tests.builders import codes
from workbench.api import examples
from workbench.api.browsing import listing, preview
from workbench.api.workspace import studies, workspace_folder

DATA = Path(__file__).parent.parent / "data"
RELEASED = Path(__file__).parent / "fixtures" / "example-0.1.db.xz"
"""The database that the first release's `workbench example` made."""


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    workbench.example(workspace=folder)
    return folder


@pytest.fixture
def here(loaded):
    """Puts a copy of the loaded examples in the test's own workspace."""
    return shutil.copytree(loaded, workspace_folder(None), dirs_exist_ok=True)


def findings(name):
    return examples.example_findings(workspace_folder(None), name)


def test_python_still_gets_the_first_releases_example(here, cli):
    found = workbench.example()
    assert (found.name, found.drift.judge_status, len(found.sittings)) == ("support-assistant", "moved", 2)
    assert found.preregistered and "example" in codes(found)
    assert cli("gate", "support-assistant", "--require", "no-regression").status == 0
    assert workbench.compare("spoke-1.4", "spoke-2.0", judge="simulated").gain


def test_every_study_is_whole_and_says_whether_it_is_simulated(here):
    held = listing()
    every = [*held.comparisons, *held.scorings, *held.audits]
    assert {study.kind for study in every} >= {"duel", "score", "injection", "scaffolding", "rewrite"}
    assert {study.state for study in every} == {"complete"}
    assert all(study.simulated == study.name.startswith("simulated-") for study in every)

    # The files beside the bundles are the campaigns that were judged.
    judged = {campaign["digest"] for campaign in held.campaigns}
    files = [DATA / folder / name for folder in ("support", "shop") for name in ("v1.jsonl", "v2.jsonl")]
    assert all(preview(file).campaigns[0]["digest"] in judged for file in files)


def test_the_app_and_the_terminal_lead_with_the_shop(here, cli):
    found, ran = findings("shop-assistant"), cli("example")
    assert studies(here, "comparison")[0].name == "shop-assistant"
    assert found.summary in ran.out and "example" in codes(found)
    assert "simulated-5.0" in ran.err and f"are in {DATA}." in ran.err
    assert len(workbench.explain("shop-assistant").themes) == 9
    assert workbench.compare("spoke-2.1", "spoke-3.0", judge="simulated", sample=5).gain


def test_the_second_time_loads_nothing(here, monkeypatch):
    held = listing()
    monkeypatch.setattr(examples, "load_bundle", lambda *_: pytest.fail("a bundle was loaded again"))
    assert workbench.example().name == "support-assistant"
    assert listing() == held


def test_a_workspace_with_the_first_releases_example_gains_the_others(loaded, cli):
    folder = workspace_folder(None)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "workbench.db").write_bytes(lzma.decompress(RELEASED.read_bytes()))
    ran = cli("example")
    assert ran.status == 0 and "shop-assistant" in ran.out
    assert [one.name for one in studies(folder)] == [one.name for one in studies(loaded)]
    assert workbench.verify("support-assistant").verified


def test_the_simulated_example_shows_what_it_was_made_to_show(here):
    watched, worse, stricter = (findings(f"simulated-{release}.0") for release in (2, 4, 5))
    assert len(watched.sittings) == 61 and "judge_changed" in codes(watched)
    assert worse.gain.high < 0 and worse.duels.disputed >= 3
    assert stricter.gain.low > 0 and stricter.drift.judge_status == "moved"
    assert findings("simulated-bridge").bridge.from_ == "simulated-5.0"


def test_the_script_makes_the_simulated_example_again(tmp_path):
    again = tmp_path / "again.zip"
    runpy.run_path(str(DATA / "simulate.py"))["make"](again, nights=range(8, 10))
    assert list(stated_gains(again)) == pytest.approx(list(stated_gains(DATA / "simulated.zip")))


def stated_gains(bundle):
    with ZipFile(bundle) as archive:
        for number in range(1, 7):
            yield json.loads(archive.read(f"studies/{number}/findings.json"))["gain"]["low"]
