"""Ctrl-C, kill -9, a full disk and a second runner."""

import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

from tests.runner.conftest import codes
from tests.standin import DROP, HANG, HTML, Error, Reply, steady
from workbench import runner
from workbench.errors import WorkbenchError
from workbench.runner import RunOptions
from workbench.store import Store

RUN = """
import sys
from workbench import runner, store
with store.Store(store.workspace_folder()) as opened:
    sealed = opened.sealed(sys.argv[1])
    runner.run(opened, sealed, opened.sittings(sealed)[0], runner.RunOptions(concurrency=8))
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_soak_with_mixed_faults_and_a_kill_ends_like_a_clean_run(study, server):
    clean, soaked = study("openai:m", tasks=100), study("openai:m", tasks=100)
    clean.run()
    chance, good = random.Random(0), Counter()

    def flaky(system, user, form):
        if chance.random() < 0.2:
            return chance.choice([Error(429), Error(500), Error(503), DROP, HTML, "junk", Reply(stop="length")])
        good[user] += 1
        if good.total() == 80:
            child.kill()
        return steady(system, user, form)

    server.answer = flaky
    child = subprocess.Popen([sys.executable, "-c", RUN, soaked.sealed.name])
    assert child.wait() == -signal.SIGKILL
    wait_until(lambda: not server.in_flight)
    assert good.total() - len(soaked.outcomes) <= 8  # Only the calls in flight are lost.
    state = runner.status(soaked.store, soaked.sealed)
    assert (state.running, "cut off" in state.messages[0]) == (False, True)

    server.answer = lambda *request: HANG if chance.random() < 0.02 else flaky(*request)
    assert any(soaked.run(timeout=0.3).finished for _ in range(3))
    assert soaked.outcomes == clean.outcomes


@pytest.fixture
def ctrl_c_works():
    """A shell makes its background jobs ignore Ctrl-C, and the tests may be one."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_keeps_the_replies_that_were_on_their_way(study, server, ctrl_c_works):
    def answer(*_):
        if len(server.requests) == 6:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return Reply("tie", delay=0.02)

    server.answer, made = answer, study("openai:m", tasks=200)
    result = made.run(concurrency=4)
    assert (result.finished, result.interrupted) == (False, True)
    assert 6 <= len(made.outcomes) == len(server.requests) < 400


def test_a_second_runner_is_refused_and_a_second_stop_does_not_wait_for_a_hang(study, server, home):
    server.answer, made = lambda *_: HANG, study("openai:m")
    seen = []

    def meddle(_):
        if server.requests and not seen:
            with Store(home) as other:
                seen.append(runner.status(other, made.sealed))
                with pytest.raises(WorkbenchError, match="being run already"):
                    runner.run(other, made.sealed, made.sitting, RunOptions())
                runner.request_stop(other, made.sealed)
                runner.request_stop(other, made.sealed)

    assert codes(made.run(progress=meddle)) == ["interrupted"]
    assert (seen[0].running, seen[0].progress.total) == (True, 8)
    assert runner.status(made.store, made.sealed).messages[0].startswith("Stopped on request")
    server.answer = steady
    assert made.run().finished


def test_a_full_disk_stops_the_run_and_the_workspace_still_opens(study, home):
    made = study("simulated", tasks=100)
    pages = made.store.db.execute("PRAGMA page_count").fetchone()[0]
    made.store.db.execute(f"PRAGMA max_page_count = {pages + 50}")
    result = made.run()
    assert (result.finished, codes(result)) == (False, ["disk_full"])
    with Store(home) as reopened:
        kept = len(reopened.outcomes(made.sitting.id))
        assert 0 < kept < 200
        assert made._replace(store=reopened).run().calls == 200 - kept
