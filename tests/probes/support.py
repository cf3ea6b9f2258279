"""Short ways to run probes. As a program, it is an operator in a process of its own, who may have another user id."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from workbench.campaign import ProjectFile, Submission
from workbench.probes import Sandbox, run_probes
from workbench.protocol import Probe
from workbench.question import ProbeResult

ROOT = Path(__file__).parent.parent.parent
ORDINARY_USER = 65534


def project(task_id="t", **files):
    return Submission(task_id=task_id, files=tuple(ProjectFile(f"{name}.py", text) for name, text in files.items()))


def named(*commands):
    return [Probe(name=f"p{number}", command=command) for number, command in enumerate(commands)]


def run(*commands, files=None, **sandbox):
    return run_probes([project(**files or {})], named(*commands), Sandbox(**sandbox))["t"]


def start_operator(*commands, files=None, user=None, environment=None, **sandbox):
    order = json.dumps({"commands": commands, "files": files or {}, "user": user, "sandbox": sandbox})
    return subprocess.Popen(
        [sys.executable, "-m", "tests.probes.support", order],
        cwd=ROOT,
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE,
    )


def results_of(operator):
    with operator:
        return [ProbeResult(*result) for result in json.load(operator.stdout)]


def unique_sleep():
    return f"sleep 40.{secrets.randbelow(10**12):012}"


def running(command):
    found = 0
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += path.read_bytes().split(b"\0")[:-1] == command.encode().split()
    return found


if __name__ == "__main__":
    order = json.loads(sys.argv[1])
    probes = named(*order["commands"])
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if order["user"] is not None:
        os.setgroups([])
        os.setgid(order["user"])
        os.setuid(order["user"])
    print(json.dumps(run_probes([project(**order["files"])], probes, Sandbox(**order["sandbox"]))["t"]))
