"""The findings that the pages share."""

import threading
from dataclasses import fields
from types import SimpleNamespace

import pytest

import workbench
from tests.builders import campaign, judged, served
from tests.standin import StandIn
from workbench.api import cache
from workbench.api.review import open_queue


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


def test_a_vote_keeps_the_judges_part_and_gives_the_findings_of_a_fresh_analysis(home):
    judged([5, 2, -2, 0] * 3, name="mine")
    before = cache.analysed(home, "mine")
    queue = open_queue(home, before)
    queue.vote("ann", queue.order[0], "A_clear")
    after = cache.analysed(home, "mine")
    assert (before.human, after.human.labelled) == (None, 1)
    assert after.detail.duels is before.detail.duels
    fresh = workbench.show("mine")
    assert all(getattr(after, field.name) == getattr(fresh, field.name) for field in fields(after))
