import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from workbench.cli import run_command
from workbench.notices import KINDS, Notice

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
_VENDORS = ("OPENAI", "ANTHROPIC", "AZURE", "OLLAMA", "GEMINI", "GOOGLE", "OPENROUTER", "AWS", "CLOUD_ML")
_PRIVATE = tuple(f"{name}_" for name in (*_VENDORS, "WORKBENCH"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a workspace of its own, and none can reach a real key or judge."""
    for name in list(os.environ):
        if name.startswith(_PRIVATE):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "GOOGLE_APPLICATION_CREDENTIALS"):
        monkeypatch.setenv(name, str(tmp_path / "no-credentials"))
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / "workspace"))
    return tmp_path / "workspace"


@pytest.fixture(autouse=True)
def only_declared_warnings(monkeypatch):
    """Fails any test in which the source raises a warning whose code is not declared."""
    create = Notice.__init__

    def checked(self, code, message):
        caller = sys._getframe(1).f_globals["__name__"]
        if code not in KINDS and caller.startswith("workbench.") and caller != "workbench.notices":
            pytest.fail(f"{caller} raises the warning {code!r}. Declare it in workbench/notices.py.")
        create(self, code, message)

    monkeypatch.setattr(Notice, "__init__", checked)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets in ../shared/data are absent")
    return folder


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs the command in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = run_command([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run
