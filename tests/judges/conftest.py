import pytest

from tests.standin import StandIn


@pytest.fixture
def server(monkeypatch):
    with StandIn() as standin:
        for name, value in standin.environment.items():
            monkeypatch.setenv(name, value)
        yield standin
