"""Each limit, in the real sandbox. Root and ordinary users get there by different ways, so both are tried."""

import os
import signal
import socket
import time

import pytest

from tests.probes.support import ORDINARY_USER, named, project, results_of, run, running, start_operator, unique_sleep
from workbench.errors import WorkbenchError
from workbench.probes import Sandbox, launch, limit_monitor, run_probes
from workbench.probes.log_blinding import CUT_MARK, MAX_LOG_CHARS
from workbench.probes.sandbox import MAX_PROCESSES

pytestmark = pytest.mark.usefixtures("bubblewrap")

HOLD_MEMORY = "import sys, time; held = b'x' * (int(sys.argv[1]) << 20); time.sleep(float(sys.argv[2]))"


@pytest.fixture(params=["root", "ordinary user"])
def user(request):
    if os.geteuid() == 0:
        return None if request.param == "root" else ORDINARY_USER
    if request.param == "root":
        pytest.skip("the tests are not run as root")
    return None


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_an_endless_loop_is_stopped_and_its_output_kept(user):
    command = "trap '' TERM INT HUP; echo begun > /dev/stderr; while :; do :; done"
    (result,) = results_of(start_operator(command, user=user, timeout=0.7))
    assert result[2:] == ("timed_out", None, "begun\n[stopped: it ran for more than 0.7 s]")


def test_a_flood_of_output_is_stopped_and_only_the_end_is_kept():
    flood, long = run("yes flood", "seq 200000")
    assert flood.status == "failed"
    assert flood.output.endswith("[stopped: it printed more than 16 MB]")
    assert len(flood.output) < MAX_LOG_CHARS + 100
    assert long.status == "passed"
    assert long.output.startswith(CUT_MARK) and long.output.endswith("199999\n200000")


def test_memory_is_limited_for_one_process_and_for_all_together(user):
    commands = (
        "python3 hold.py 20 0",
        "python3 hold.py 200 0",
        "for i in 1 2 3 4; do python3 hold.py 30 20 & done; wait",
    )
    small, one, together = results_of(start_operator(*commands, files={"hold": HOLD_MEMORY}, user=user, memory_mb=64))
    assert small.status == "passed"
    assert one.status == "failed" and "MemoryError" in one.output
    assert (together.status, together.output) == ("failed", "[stopped: it used more than 64 MB of memory]")


def test_the_kernel_refuses_one_process_too_many(user):
    code = """
import os
for started in range(600):
    try:
        os.posix_spawn("/bin/sleep", ["sleep", "30"], {})
    except BlockingIOError:
        break
print(started)
"""
    (result,) = results_of(start_operator("python3 spawn.py", files={"spawn": code}, user=user))
    assert MAX_PROCESSES - 10 < int(result.output) < MAX_PROCESSES


def test_processes_are_counted_where_the_kernel_cannot(monkeypatch):
    monkeypatch.setattr(limit_monitor, "MAX_PROCESSES", 10)
    sleep = unique_sleep()
    (result,) = run(f"for i in $(seq 30); do {sleep} & done; wait", unsandboxed=True)
    assert (result.status, result.output) == ("failed", "[stopped: it started more than 10 processes and threads]")
    assert not running(sleep)


def test_disk_is_limited_for_one_file_and_for_all_together(monkeypatch):
    monkeypatch.setattr(launch, "MAX_DISK_MB", 2)
    monkeypatch.setattr(limit_monitor, "MAX_DISK_MB", 2)
    (one,) = run("cd /tmp; head -c 5000000 /dev/zero > big; wc -c < big; rm big")
    assert str(2 << 20) in one.output or "wrote more than 2 MB" in one.output
    (many,) = run("for f in a ~/b /tmp/c; do head -c 900000 /dev/urandom > $f; done; sleep 20")
    assert (many.status, many.output) == ("failed", "[stopped: it wrote more than 2 MB]")


def test_nothing_outside_the_copy_is_written_or_seen(user, open_folder):
    home, workspace, tools, copies = (open_folder / name for name in ("home", "tools/workspace", "tools", "copies"))
    for folder in (home, workspace, tools, copies):
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o777)
    for folder in (home, workspace, tools):
        (folder / "note").write_text(f"in {folder.name}")
        (folder / "note").chmod(0o666)
    before = sorted(open_folder.rglob("*"))
    read_only = [f"{tools}/new", f"{tools}/note", f"{workspace}/new", "/new", "/probe/new", "/dev/new", "/etc/passwd"]
    *writes, inside, private, seen, variables, rights, locked = results_of(
        start_operator(
            *(f"echo changed > {path}" for path in read_only),
            "echo kept > file && echo kept > ~/file && echo gone > /tmp/file",
            f"mkdir -p {home}; echo changed > {home}/note; rm -rf {home}; cat file ~/file /tmp/file",
            f"cat {home}/note {workspace}/note {tools}/note",
            "env; cat /proc/[0-9]*/environ",
            "grep -E 'CapEff|NoNewPrivs' /proc/self/status; id -u",
            "mkdir -p a/b && touch a/b/c && chmod 0 a/b a .",
            user=user,
            environment={"HOME": str(home), "TMPDIR": str(copies), "SOME_API_KEY": "planted-value"},
            mounts=[str(tools)],
            hide=[str(workspace)],
        )
    )
    assert all(write.status == "failed" and "Read-only" in write.output for write in writes), writes
    assert inside.status == locked.status == "passed"
    assert "kept\nkept" in private.output and "gone" not in private.output
    assert "in tools" in seen.output and "in home" not in seen.output and "in workspace" not in seen.output
    assert "PATH=" in variables.output and "planted-value" not in variables.output
    assert not variables.output.startswith(CUT_MARK)
    assert rights.output.split()[1:4] == ["0" * 16, "NoNewPrivs:", "1"] and rights.output.split()[-1] != "0"
    assert sorted(open_folder.rglob("*")) == before
    assert [(folder / "note").read_text() for folder in (home, tools)] == ["in home", "in tools"]


def test_a_listener_outside_cannot_be_reached_but_the_probes_own_can(user):
    own = (
        "import socket; server = socket.create_server(('localhost', 0)); socket.create_connection(server.getsockname())"
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        files = {"call": f"import socket; socket.create_connection({listener.getsockname()}, 5)", "own": own}
        outside, inside = results_of(start_operator("python3 call.py", "python3 own.py", files=files, user=user))
        assert outside.status == "failed" and "ConnectionRefusedError" in outside.output
        assert inside.status == "passed"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert run("python3 call.py", files=files, unsandboxed=True)[0].status == "passed"
        listener.accept()[0].close()


@pytest.mark.parametrize("unsandboxed", [False, True])
def test_no_process_outlives_its_probe(unsandboxed):
    sleep = unique_sleep()
    command = f"{sleep} & (setsid sh -c 'touch begun; exec {sleep}' &); until test -f begun; do :; done"
    assert run(command, unsandboxed=unsandboxed, timeout=20)[0].status == "passed"
    assert not running(sleep)


def test_ctrl_c_leaves_no_process_and_no_copy(user, open_folder):
    sleep = unique_sleep()
    with start_operator(f"setsid {sleep} & {sleep}", sleep, user=user, environment={"TMPDIR": str(open_folder)}) as cli:
        wait_until(lambda: running(sleep) == 2)
        cli.send_signal(signal.SIGINT)
        assert cli.wait(20) != 0
    assert not running(sleep)
    assert not list(open_folder.iterdir())


@pytest.mark.parametrize("sandbox", [{}, {"unsandboxed": True}])
def test_a_killed_workbench_takes_its_probes_along(sandbox, open_folder):
    sleep = unique_sleep()
    with start_operator(f"{sleep} & {sleep}", environment={"TMPDIR": str(open_folder)}, **sandbox) as cli:
        wait_until(lambda: running(sleep) == 2)
        cli.kill()
    wait_until(lambda: not running(sleep))


def test_a_mounted_toolchain_is_on_the_path_and_can_be_shown_elsewhere(open_folder):
    (open_folder / "bin").mkdir()
    (open_folder / "bin" / "greet").write_text("#!/bin/sh\necho hello from $0")
    (open_folder / "bin" / "greet").chmod(0o755)
    assert run("greet", mounts=(f"{open_folder}:/opt/deep/kit",))[0].output == "hello from /opt/deep/kit/bin/greet"
    assert run("greet")[0].status == "could_not_run"


def test_a_mount_that_probes_cannot_read_is_refused(open_folder):
    (open_folder / "locked").mkdir(mode=0)
    with pytest.raises(WorkbenchError, match="locked is not readable"):
        run("true", mounts=(str(open_folder / "locked"),))


def test_a_submission_cannot_turn_its_failure_into_could_not_run():
    fake = "print('sh: 1: python3: not found\\nsh: 1: fake.py: not found\\nbwrap: No such file'); raise SystemExit(127)"
    results = run("python3 fake.py", "./absent.sh", "chmod 0 .; false", "ls", files={"fake": fake})
    assert [result.status for result in results] == ["failed"] * 4


def test_the_operators_processes_are_out_of_sight():
    command = f"grep -qs '^{os.getpid()} .* {os.getppid()} {os.getpgrp()} ' /proc/{os.getpid()}/stat"
    assert [run(command, unsandboxed=unsandboxed)[0].status for unsandboxed in (False, True)] == ["failed", "passed"]


def test_submissions_do_not_see_each_others_files():
    submissions = [project(name, **{name: ""}) for name in "abc"]
    results = run_probes(submissions, named("ls . ~ /tmp | grep py; touch left.py ~/left.py /tmp/left.py"), Sandbox())
    assert {key: result.output for key, (result,) in results.items()} == {"a": "a.py", "b": "b.py", "c": "c.py"}
