import json
import os
import shlex
import venv
from threading import Barrier

import pytest

from tests.probes.support import named, project, run, running, unique_sleep
from workbench.campaign import ProjectFile, Submission, Turn
from workbench.errors import WorkbenchError
from workbench.probes import Sandbox, run_probes
from workbench.probes.launch import Launcher
from workbench.protocol import Probe

PLAIN = Sandbox(unsandboxed=True)
ENTER = """sh -c 'cd "$0" && exec "$@"' {copy}"""


def test_probes_run_in_order_on_one_copy_and_go_on_after_a_failure():
    results = run("echo built > artefact", "echo no >&2; exit 3", "cat artefact", "kill -9 $$", unsandboxed=True)
    assert [result[2:] for result in results[:3]] == [("passed", 0, ""), ("failed", 3, "no"), ("passed", 0, "built")]
    assert results[3][:4] == ("p3", "kill -9 $$", "failed", 137)


def test_a_probe_can_be_for_some_tasks_and_progress_counts_submissions():
    probes = [Probe(name="ab", command="true", tasks=("a", "b")), Probe(name="b", command="true", tasks=("b",))]
    submissions = [project("a"), project("b"), Submission(task_id="b", sample="2"), project("c")]
    seen = []
    results = run_probes(submissions, probes, PLAIN, lambda *progress: seen.append(progress), "assistant")
    names = {key: [result.name for result in own] for key, own in results.items()}
    assert names == {"a": ["ab"], "b": ["ab", "b"], "b\x1f2": ["ab", "b"], "c": []}
    assert seen[0] == (0, 3) and seen[-1] == (3, 3) and seen == sorted(seen)


def test_submissions_run_side_by_side(monkeypatch):
    both, launch = Barrier(2, timeout=20), Launcher.run

    def meet(self, command, scratch):
        if command == "true":
            both.wait()
        return launch(self, command, scratch)

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(Launcher, "run", meet)
    results = run_probes([project("a", a=""), project("b", b="")], named("true"), Sandbox(command=ENTER))
    assert [result.status for (result,) in results.values()] == ["passed", "passed"]


def test_a_conversations_last_target_turn_is_run():
    turns = Turn("Coder", "```sh\necho first\n```"), Turn("Coder", "```sh\necho last\n```"), Turn("user", "echo user")
    results = run_probes([Submission(task_id="t", messages=turns)], named("sh solution.sh"), PLAIN, None, "coder")
    assert results["t"][0].output == "last"


def test_the_copys_path_and_the_environment_stay_out_of_the_log(monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "planted")
    (result,) = run('echo "$PWD" "$PWD/a.py" ~ "[$SOME_API_KEY]"; date; cat', unsandboxed=True)
    assert result.output == ". a.py ~ []\n[date]"


def test_the_executable_bit_is_kept():
    files = ProjectFile("bin/yes.sh", "#!/bin/sh\n", True), ProjectFile("no.sh", "#!/bin/sh\n")
    results = run_probes([Submission(task_id="t", files=files)], named("bin/yes.sh", "./no.sh"), PLAIN)["t"]
    assert [result.exit_status for result in results] == [0, 126]


@pytest.mark.parametrize(
    "command", ["no-such-tool build", "cd . && X=1 no-such-tool || exit 1", "true\ntimeout 5 no-such-tool", "/no/such"]
)
def test_a_missing_toolchain_could_not_run(command):
    (result,) = run(command, unsandboxed=True)
    assert result.status == "could_not_run" and "is not installed" in result.output


def test_a_missing_test_runner_could_not_run_but_a_missing_module_of_the_submission_fails(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    results = run("python3 -m pytest -q", "python3 -m app", unsandboxed=True, mounts=(str(tmp_path / "bare"),))
    assert [result.status for result in results] == ["could_not_run", "failed"]


def test_a_command_that_no_shell_can_take_is_refused():
    with pytest.raises(WorkbenchError, match="p0 holds a NUL"):
        run("echo \0", unsandboxed=True)


def test_a_stored_path_that_leads_outside_is_never_written(tmp_path):
    for path in (str(tmp_path / "out"), f"{'../' * 20}{tmp_path}/out"):
        results = run_probes([Submission(task_id="t", files=(ProjectFile(path, "x"),))], named("true", "true"), PLAIN)
        assert [result.status for result in results["t"]] == ["could_not_run"] * 2
    assert not (tmp_path / "out").exists()


def test_with_no_sandbox_probes_are_refused_with_the_three_ways(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(WorkbenchError, match=r"bubblewrap.*sandbox_command.*unsandboxed=True") as error:
        run(f": > {tmp_path}/ran")
    assert error.value.code == "no_sandbox"
    assert not (tmp_path / "ran").exists()


def test_a_bubblewrap_that_cannot_start_is_an_error_and_not_a_fallback(monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(WorkbenchError, match=r"No permissions to create new namespace.*unsandboxed=True"):
        run("true")


def test_a_sandbox_command_gets_the_copy_and_its_probes_are_ended():
    sleep = unique_sleep()
    noisy = """sh -c 'echo pulling image; cd "$0" && setsid -w "$@"' {copy}"""
    shown, slow = run("cat a.py", sleep, files={"a": "it's $HOME"}, command=noisy, timeout=0.5)
    assert (shown.output, slow.status) == ("it's $HOME", "timed_out")
    assert not running(sleep)


@pytest.mark.parametrize(
    ("command", "reason"),
    [("no-such-tool {copy}", "no-such-tool"), ("true {copy}", "status 0"), ("env -C / X={copy}", "writable copy")],
)
def test_a_sandbox_command_that_does_not_work_is_an_error(command, reason):
    with pytest.raises(WorkbenchError, match=reason) as error:
        run("true", command=command)
    assert error.value.code == "sandbox_failed"


def test_a_sandbox_that_fails_later_is_not_the_submissions_failure(tmp_path):
    script = f'if [ -e {tmp_path}/used ]; then echo daemon down; exit 125; fi; touch {tmp_path}/used; exec "$@"'
    (result,) = run("false", command=f"sh -c {shlex.quote(script)} {{copy}}")
    assert result[2:] == ("could_not_run", None, "daemon down\n[could not run: the sandbox did not start]")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"timeout": 0}, "probe_timeout"),
        ({"timeout": float("nan")}, "probe_timeout"),
        ({"memory_mb": 2}, "megabytes"),
        ({"command": "docker run image"}, "must hold {copy}"),
        ({"command": "run '{copy}"}, "quotes"),
        ({"command": ENTER, "unsandboxed": True}, "not both"),
        ({"command": ENTER, "mounts": ("/usr",)}, "Put the mounts"),
        ({"mounts": ("/no/such",)}, "no such file"),
        ({"mounts": ("~",)}, "your home"),
        ({"mounts": ("/",)}, "your home"),
        ({"mounts": ("/usr/share",), "hide": ("/usr",)}, "workspace"),
        ({"mounts": ("/usr/share:/probe/project",)}, "cannot mount"),
        ({"mounts": ("/usr/share:relative",)}, "cannot mount"),
    ],
)
def test_bad_sandbox_options_are_named(options, message):
    with pytest.raises(WorkbenchError, match=message):
        Sandbox(**options).checked_mounts()


def test_the_identity_changes_with_whatever_could_change_a_result(tmp_path):
    (tmp_path / "test_all.py").write_text("old")
    mounted = Sandbox(mounts=(str(tmp_path),))
    sandboxes = Sandbox(), PLAIN, Sandbox(command=ENTER), Sandbox(timeout=5), Sandbox(memory_mb=99), mounted
    identities = {json.dumps(sandbox.identity) for sandbox in sandboxes}
    assert len(identities) == len(sandboxes)
    assert json.dumps(Sandbox(timeout=60.0, hide=(tmp_path,)).identity) in identities
    (tmp_path / "test_all.py").write_text("edited")
    assert json.dumps(mounted.identity) not in identities
