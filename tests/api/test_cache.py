"""The findings that the pages share while a study is being run."""

import threading
from types import SimpleNamespace

import pytest

import workbench
from tests.builders import campaign, served
from tests.standin import StandIn
from workbench.api import cache


@pytest.fixture
def going(home, monkeypatch):
    """A comparison that seems to be running. `calls(seconds)` asks four more, lets time pass, and reads the cache."""
    clock, status = [100.0], SimpleNamespace(running=True)
    monkeypatch.setattr(cache, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(cache, "runner", SimpleNamespace(status=lambda *_: status))

    def calls(seconds):
        workbench.run("going", max_calls=4)
        clock[0] += seconds
        before = set(threading.enumerate())
        found = cache.analysed(home, "going")
        for thread in set(threading.enumerate()) - before:
            thread.join()
        return found.usage.calls

    with StandIn() as server:
        workbench.seal(campaign("old"), campaign("new"), name="going", **served(server))
        yield SimpleNamespace(calls=calls, status=status)


def test_expired_findings_are_shown_once_more_while_newer_ones_are_computed(going):
    assert [going.calls(seconds) for seconds in (0, 1, 5, 0)] == [4, 4, 4, 12]


def test_old_findings_and_those_of_a_run_that_has_ended_are_never_shown(going):
    assert [going.calls(seconds) for seconds in (0, 60)] == [4, 8]
    going.status.running = False
    assert going.calls(0) == 12
