import pytest

from tests.runner.test_survival import wait_until
from tests.standin import Reply
from workbench import runner
from workbench.errors import WorkbenchError
from workbench.runner import RunOptions


def test_a_detached_run_gets_a_typed_key_is_watched_and_stops_on_request(study, server, home, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    server.answer, made = lambda *_: Reply("tie", delay=0.1), study("openai:m", tasks=400)
    where = (made.store, made.sealed)
    options = RunOptions(keys={"openai:m": "typed-secret"}, concurrency=2, max_calls=700, budget=50, price=(1, 2))
    runner.start_detached(*where, options)
    try:
        assert runner.status(*where).running
        with pytest.raises(WorkbenchError, match="being run already"):
            runner.start_detached(*where, options)
        wait_until(lambda: not (now := runner.status(*where)).running or (now.progress and now.progress.done))
    finally:
        runner.request_stop(*where)
        wait_until(lambda: not runner.status(*where).running)
    ended = runner.status(*where)
    assert ended.messages[0].startswith("Stopped on request")
    assert 0 < ended.progress.done == len(made.outcomes) < 700
    assert ended.progress.spend > 0
    assert (server.most_in_flight, server.requests[0].headers["authorization"]) == (2, "Bearer typed-secret")
    assert not any(b"typed-secret" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_detached_run_that_cannot_begin_says_why(study):
    made = study("simulated")
    runner.start_detached(made.store, made.sealed, RunOptions(), "again", sample=2)
    wait_until(lambda: not runner.status(made.store, made.sealed).running)
    assert "no verdicts yet" in " ".join(runner.status(made.store, made.sealed).messages)
