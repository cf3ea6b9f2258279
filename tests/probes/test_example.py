import tomllib

import pytest

from tests.probes.support import ROOT
from workbench.campaign import Submission
from workbench.importers.folder import read_folder
from workbench.probes import Sandbox, run_probes
from workbench.protocol import Probe

EXAMPLE = ROOT / "data" / "codegen"


@pytest.mark.parametrize(
    ("release", "failures"),
    [
        ("v1", [("totals", "quoted-names", "failed")]),
        ("v2", [("todo", "keeps-data", "failed"), ("todo", "numbers-items", "failed")]),
    ],
)
def test_the_second_release_mends_one_project_and_breaks_another(bubblewrap, release, failures):
    probes = [Probe(**table) for table in tomllib.loads((EXAMPLE / "probes.toml").read_text("utf-8"))["probe"]]
    projects = read_folder(EXAMPLE / release, release).projects
    results = run_probes([Submission(task_id=task, files=files) for task, files in projects.items()], probes, Sandbox())
    assert all(len(own) >= 2 for own in results.values())
    statuses = [(task, result.name, result.status) for task, own in results.items() for result in own]
    assert [entry for entry in statuses if entry[2] != "passed"] == failures
