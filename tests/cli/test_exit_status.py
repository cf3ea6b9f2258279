"""Exit status 1 only ever means a failed check."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import workbench.api
from tests.builders import G, judged

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full and a POSIX shell")


def command(*arguments, redirect="", **streams):
    line = ["sh", "-c", f'"$@" {redirect}', "sh", sys.executable, "-m", "workbench", *arguments]
    return subprocess.run(line, stderr=subprocess.PIPE, text=True, **streams)


def test_a_passing_gate_keeps_its_status_where_nobody_reads_it():
    name = judged(G * 3).name
    assert command("gate", name, redirect=">&- 2>&-").returncode == 0
    reader, writer = os.pipe()
    os.close(reader)
    gate, usage = command("gate", name, stdout=writer), command("--help", stdout=writer)
    os.close(writer)
    assert (gate.returncode, gate.stderr) == (0, "")
    assert usage.returncode in (0, 2)


def test_a_result_that_cannot_be_written_is_an_error_and_no_failed_gate():
    ran = command("gate", judged(G * 3).name, "--json", redirect=">/dev/full")
    assert (ran.returncode, ran.stderr) == (
        2,
        "Error: Could not write the result to stdout: No space left on device.\n",
    )
    assert command("gate", "unknown", "--json", redirect=">/dev/full 2>/dev/full").returncode == 2


@pytest.mark.parametrize(("fault", "code"), [(KeyError("oops"), "internal_error"), (SystemExit(1), "stopped")])
def test_an_unexpected_fault_is_no_failed_gate(cli, monkeypatch, fault, code):
    def broken(*_, **__):
        raise fault

    monkeypatch.setattr(workbench.api, "gate", broken)
    ran = cli("gate", "any", "--json")
    assert (ran.status, ran.json["error"]["code"]) == (2, code)
