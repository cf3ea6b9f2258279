"""Stop, Ctrl-C and SIGTERM keep what was paid for, and count what was lost."""

import io
import json
import os
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from tests.builders import write_jsonl
from tests.runner.conftest import codes
from tests.standin import HANG, Reply
from workbench import runner
from workbench.cli import prepare_streams
from workbench.errors import Terminated
from workbench.runner import RunOptions, batch, control, running
from workbench.store import Store


def stopper(made, server, ways):
    """Returns a progress callback that stops the run in each way in turn, once four calls are in flight."""

    def progress(now):
        progress.seen.append(now)
        if len(server.requests) == 4 and ways:
            if (way := ways.pop(0)) != "stop":
                raise way
            with Store(made.store.folder) as other:
                runner.request_stop(other, made.sealed)

    progress.seen = []
    return progress


@pytest.fixture(autouse=True)
def short_graces(monkeypatch):
    monkeypatch.setattr(running, "_REPORT_EVERY", 0.01)
    monkeypatch.setattr(running, "TERMINATION_GRACE", 0.01)


@pytest.mark.parametrize("way", ["stop", KeyboardInterrupt])
def test_the_first_request_waits_for_the_calls_in_flight_and_says_so(study, server, way):
    server.answer, made = lambda *_: Reply("tie", delay=0.6), study("openai:m")
    result = made.run(concurrency=4, progress=(progress := stopper(made, server, [way])))
    assert (codes(result), len(made.outcomes), len(server.requests)) == (["interrupted"], 4, 4)
    assert any(one.stopping and "4 calls in flight" in one.note for one in progress.seen)


@pytest.mark.parametrize("ways", [["stop", "stop"], [KeyboardInterrupt] * 2, ["stop", KeyboardInterrupt], [Terminated]])
def test_a_second_request_or_sigterm_gives_them_up_and_counts_their_cost(study, server, ways):
    server.answer, made = lambda *_: HANG, study("openai:m")
    result = made.run(concurrency=4, price=(0, 10), progress=stopper(made, server, ways))
    usage = made.store.usage([made.sitting.id])
    assert (codes(result), made.outcomes, usage.calls, usage.lost_calls) == (["interrupted"], [], 4, 4)
    assert usage.cost == pytest.approx(result.spend) == 4 * 250 * 10 / 1e6


def test_a_stop_does_not_wait_for_the_next_look_at_a_batch(study, server, monkeypatch):
    monkeypatch.setattr(batch, "FIRST_POLL", 3600)
    server.hold_batches, made = True, study("openai:m", tasks=2)
    stop = stopper(made, server, [KeyboardInterrupt])
    result = made.run(batch=True, progress=lambda now: "Waiting" in now.note and stop(now))
    assert codes(result) == ["interrupted", "batch_pending"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_sigterm_prints_the_findings_and_leaves_no_temporary_files(server, home, tmp_path):
    def answer(*_):
        if len(server.requests) == 3:
            held.extend(temporary.iterdir())
            child.terminate()
        return Reply("tie", delay=0.05)

    rows = [{"id": n, "prompt": f"Task {n}.", "output": f"Answer {n}."} for n in range(40)]
    write_jsonl(tmp_path / "work.jsonl", rows)
    (temporary := tmp_path / "temporary").mkdir()
    server.answer, held = answer, []
    arguments = ["audit", "mirror", tmp_path / "work.jsonl", "--judge=openai:m", "--concurrency=1", "--yes", "--json"]
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(
        [sys.executable, "-m", "workbench", *arguments], stdout=subprocess.PIPE, env=environment
    ) as child:
        printed = child.stdout.read()
    assert child.returncode == 3
    assert json.loads(printed) and b'"interrupted"' in printed
    assert held and list(temporary.iterdir()) == []


def test_piped_output_is_utf_8_whatever_the_code_page(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    pipes = {name: io.TextIOWrapper(io.BytesIO(), "cp1252") for name in ("stdout", "stderr")}
    with monkeypatch.context() as patch:
        for name, pipe in pipes.items():
            patch.setattr(sys, name, pipe)
        prepare_streams()
    for pipe in pipes.values():
        print("\N{MINUS SIGN}0.7", end="", file=pipe, flush=True)
        assert pipe.buffer.getvalue().decode() == "\N{MINUS SIGN}0.7"


def test_on_windows_a_detached_run_leaves_the_console_and_its_process_group(study, monkeypatch):
    monkeypatch.setattr(control, "sys", SimpleNamespace(platform="win32", executable=sys.executable))
    monkeypatch.setattr(control.subprocess, "Popen", start := MagicMock())
    made = study("simulated")
    control.start_detached(made.store, made.sealed, RunOptions())
    new_process_group, no_window = 0x200, 0x8000000
    assert start.call_args.kwargs["creationflags"] == new_process_group | no_window
