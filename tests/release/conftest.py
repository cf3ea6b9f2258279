import shlex
import shutil
from functools import cache

import pytest

from tests.release.support import RELEASES
from tests.standin import Error, StandIn


@pytest.fixture(params=RELEASES, ids=lambda release: release.folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    return cache(lambda release: release.unpack(tmp_path_factory.mktemp("release") / "files"))


@pytest.fixture
def stored(release, unpacked, home, tmp_path, monkeypatch):
    """Works in a copy of the release's files, with its workspace as the current one."""
    folder = shutil.copytree(unpacked(release), tmp_path / "files")
    monkeypatch.setenv("WORKBENCH_HOME", str(folder / "workspace"))
    monkeypatch.chdir(folder)
    yield
    shutil.rmtree(folder / "workspace")


@pytest.fixture
def server(home, monkeypatch):
    """Stands at every vendor's address, and refuses all requests until a test gives it answers."""
    with StandIn(lambda *_: Error(401, message="No request was expected.")) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def give(cli):
    """Runs a recorded command line, with JSON as its output."""
    return lambda command: cli(*shlex.split(command), "--json")
