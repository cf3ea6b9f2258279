"""Runs each submission's probes in order on one copy, and submissions side by side."""

import os
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from workbench.campaign import DEFAULT_TARGET_ROLE, ProjectFile, Submission
from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.probes.launch import Launcher
from workbench.probes.log_blinding import blinded_tail
from workbench.probes.sandbox import THREE_WAYS, Sandbox
from workbench.probes.scratch import remove, scratch_copy
from workbench.probes.submission_files import files_of
from workbench.probes.toolchain import reported_missing
from workbench.protocol import Probe
from workbench.question import ProbeResult, ProbeStatus

_Work = tuple[tuple[ProjectFile, ...], tuple[Probe, ...]]
_FIRST_START_SECONDS = 300
"""A container's image may have to be fetched."""


def run_probes(
    submissions: Sequence[Submission],
    probes: Sequence[Probe],
    sandbox: Sandbox,
    progress: Callable[[int, int], None] | None = None,
    target_role: str = DEFAULT_TARGET_ROLE,
) -> dict[str, list[ProbeResult]]:
    """Returns the results of each submission, by key. `progress` gets the submissions done and to do in all."""
    for probe in probes:
        if "\0" in probe.command:
            raise WorkbenchError("bad_setting", f"The command of the probe {probe.name} holds a NUL. Remove it.")
    results: dict[str, list[ProbeResult]] = {submission.key: [] for submission in submissions}
    scopes = [(probe, None if probe.tasks is None else set(probe.tasks)) for probe in probes]
    keys_by_work: dict[_Work, list[str]] = defaultdict(list)
    for submission in submissions:
        if own := tuple(probe for probe, tasks in scopes if tasks is None or submission.task_id in tasks):
            keys_by_work[files_of(submission, own, target_role), own].append(submission.key)
    if not keys_by_work:
        return results

    sandbox.require_available()
    report = progress or (lambda done, total: None)
    done, total = 0, sum(map(len, keys_by_work.values()))
    folder = Path(tempfile.mkdtemp(prefix="workbench-probes-")).resolve()
    try:
        _try_sandbox(Launcher(replace(sandbox, timeout=_FIRST_START_SECONDS), folder))
        launcher = Launcher(sandbox, folder)
        report(done, total)
        pool = ThreadPoolExecutor(_workers(sandbox), thread_name_prefix="probe")
        try:
            futures = {pool.submit(_probe_copy, launcher, *work): keys for work, keys in keys_by_work.items()}
            for future in as_completed(futures):
                results |= {key: list(future.result()) for key in futures[future]}
                done += len(futures[future])
                report(done, total)
        finally:
            launcher.stop.set()
            pool.shutdown(cancel_futures=True)
    finally:
        remove(folder)
    return results


def _workers(sandbox: Sandbox) -> int:
    """Returns one worker a core, or probes would time out waiting. Without a sandbox, just one: ports are shared."""
    if sandbox.unsandboxed:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _try_sandbox(launcher: Launcher) -> None:
    """Runs a trial command, so that a broken sandbox gives one clear error and not a useless result for each copy."""
    checks = ["test -f ready && touch written || { echo 'it does not start in a writable copy'; exit 1; }"]
    for mount in launcher.mounts:
        target = shlex.quote(str(mount.target))
        checks.append(f"test -r {target} || {{ echo the mount {target} is not readable by user $(id -u); exit 1; }}")
    try:
        with scratch_copy([ProjectFile("ready", "")], launcher.folder, launcher.owner) as scratch:
            outcome = launcher.run("\n".join(checks), scratch)
        if outcome.started and outcome.exit_status == 0:
            return
        reason = outcome.output.strip()[-500:] or outcome.limit or f"it ended with status {outcome.exit_status}"
        started = outcome.started
    except OSError as error:
        reason, started = str(error), False
    fix: str
    if launcher.sandbox.command:
        fix = setting("sandbox_command") + " must run the `sh -c ...` that is appended to it, in the folder {copy}."
    elif started:
        fix = "Check the rights on each " + setting("probe_mount") + " and on the folder for temporary files."
    else:
        fix = "Containers and AppArmor often forbid the user namespaces that bubblewrap needs. " + THREE_WAYS
    raise WorkbenchError("sandbox_failed", f"The sandbox does not work: {reason.rstrip('.')}. " + fix)


def _probe_copy(launcher: Launcher, files: tuple[ProjectFile, ...], probes: tuple[Probe, ...]) -> list[ProbeResult]:
    results = []
    try:
        with scratch_copy(files, launcher.folder, launcher.owner) as scratch:
            for probe in probes:
                results.append(_probe(launcher, probe, scratch))
    except OSError as error:
        note = f"[could not run: {error.strerror}]"
        results += [
            ProbeResult(each.name, each.command, "could_not_run", None, note) for each in probes[len(results) :]
        ]
    return results


def _probe(launcher: Launcher, probe: Probe, scratch: Path) -> ProbeResult:
    outcome = launcher.run(probe.command, scratch)
    status: ProbeStatus
    if not outcome.started:
        status, note = "could_not_run", "[could not run: the sandbox did not start]"
    elif outcome.limit:
        status, note = "timed_out" if outcome.timed_out else "failed", f"[stopped: {outcome.limit}]"
    elif outcome.exit_status == 0:
        status, note = "passed", ""
    elif missing := _missing_tool(launcher, probe, outcome.output, scratch):
        status, note = "could_not_run", f"[could not run: {missing} is not installed where probes run]"
    else:
        status, note = "failed", ""
    log = blinded_tail(outcome.output, launcher.places(scratch), cut=outcome.cut)
    exit_status = outcome.exit_status if outcome.started else None
    return ProbeResult(probe.name, probe.command, status, exit_status, "\n".join(filter(None, (log, note))))


def _missing_tool(launcher: Launcher, probe: Probe, output: str, scratch: Path) -> str | None:
    """Returns a tool that the output says is missing and that is indeed not installed."""
    for tool, check in reported_missing(probe.command, output).items():
        if launcher.run(f"{check} >/dev/null 2>&1 || echo absent", scratch).output == "absent\n":
            return tool
    return None
