import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import workbench
from tests.conftest import ROOT

NOBODY = 65534
# Permissions do not bind root, who therefore steps down, once the code has been imported from wherever it lies.
READER = f"""
import json, os, sys
from workbench.cli import run_command
def commands(folder, report):
    return [run_command([*words, "--workspace", folder]) for words in (
        ["list"], ["show", sys.argv[1]], ["gate", sys.argv[1]], ["report", sys.argv[1], "-o", report])]
usual = commands("writable", "usual.json")
if os.geteuid() == 0:
    os.setgid({NOBODY}), os.setuid({NOBODY})
print(json.dumps([usual, [commands(folder, folder + ".json") for folder in ("released", "current")]]))
"""


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_a_workspace_of_either_format_is_read_by_a_user_who_cannot_write_to_it():
    released = ROOT / "tests" / "fixtures" / "release-0.1"
    with tempfile.TemporaryDirectory() as name:
        (top := Path(name)).chmod(0o777)
        for folder in ("writable", "released", "current"):
            (top / folder).mkdir()
            shutil.copy(released / "workbench.db", top / folder)
        study = workbench.history(workspace=top / "current").chains[0].releases[0].comparison
        for folder in ("released", "current"):
            for path in (*(top / folder).iterdir(), top / folder):
                path.chmod(0o555)
        before = {path: path.read_bytes() for path in top.glob("[rc]*/*")}
        env = os.environ | {"PYTHONPATH": str(ROOT)}
        done = subprocess.run([sys.executable, "-c", READER, study], cwd=top, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        usual, statuses = json.loads(done.stdout.splitlines()[-1])
        assert 2 not in usual and statuses == [usual, usual], done.stderr
        assert len({(top / f"{one}.json").read_text() for one in ("usual", "released", "current")}) == 1
        assert {path: path.read_bytes() for path in top.glob("[rc]*/*")} == before
