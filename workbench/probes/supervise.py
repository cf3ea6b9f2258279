"""Runs one process to its end or to a limit, keeps the end of its output, and leaves nothing running."""

import os
import select
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

from workbench.probes.limit_monitor import LimitMonitor
from workbench.probes.sandbox import MAX_OUTPUT_MB, MEGABYTE, Sandbox

_KEPT_BYTES = 32 * 1024
_POLL_SECONDS = 0.02
_CONTAINER_GRACE_SECONDS = 3


class ProcessSpec(NamedTuple):
    arguments: list[str]
    environment: dict[str, str]
    directory: Path
    scratch: Path
    tag: str
    """Printed once the sandbox is up, just before the command starts."""


class ProcessResult(NamedTuple):
    started: bool
    """False where the sandbox itself failed; the output is then the sandbox's."""
    exit_status: int | None
    output: str
    cut: bool = False
    limit: str | None = None
    """The limit that stopped it, in words."""
    timed_out: bool = False


class _Output:
    """The end of a process's output, from the tag that shows that the sandbox is up."""

    def __init__(self, descriptor: int, tag: str) -> None:
        self._descriptor = descriptor
        self._tag = f"{tag}\n".encode()
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)
        self.started = self.closed = False
        self.tail = b""
        self.size = 0

    def read(self, wait: float) -> bool:
        """Reads what arrives within `wait` seconds, and returns whether anything came."""
        if self.closed or not self._poll.poll(wait * 1000):
            return False
        chunk = os.read(self._descriptor, 65536)
        self.closed = not chunk
        self.tail += chunk
        self.size += len(chunk)
        if not self.started and self._tag in self.tail:
            self.started, self.tail = True, self.tail.partition(self._tag)[2]
            self.size = len(self.tail)
        self.tail = self.tail[-_KEPT_BYTES:]
        return bool(chunk)

    @property
    def flooded(self) -> bool:
        return self.size > MAX_OUTPUT_MB * MEGABYTE


def supervise(job: ProcessSpec, sandbox: Sandbox, stop: Event) -> ProcessResult:
    """Runs a process within the sandbox's limits. Raises CancelledError once `stop` is set."""
    if stop.is_set():
        raise CancelledError
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"), _start(job, writing) as process:
        assert process.stdin
        output = _Output(reading, job.tag)
        watch = LimitMonitor(
            process.pid, None if sandbox.kind == "bubblewrap" else job.tag, job.scratch, sandbox.memory_mb
        )
        deadline = time.monotonic() + sandbox.timeout
        try:
            with suppress(BrokenPipeError):
                process.stdin.write(b"\n")
            limit = _wait(process, output, watch, lambda: stop.is_set() or time.monotonic() > deadline)
            status = process.poll()
        finally:
            process.stdin.close()
            if sandbox.kind == "command":  # A container outlives a client that is killed before it has passed this on.
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_CONTAINER_GRACE_SECONDS)
            watch.end_all()
        while not output.flooded and output.read(0):
            pass
    if stop.is_set():
        raise CancelledError
    if output.flooded:
        limit = f"it printed more than {MAX_OUTPUT_MB} MB"
    timed_out = status is None and limit is None
    if timed_out:
        limit = f"it ran for more than {sandbox.timeout:g} s"
    if status is not None and status < 0:
        status = 128 - status  # As a shell reports a signal.
    text, cut = output.tail.decode("utf-8", "replace"), output.size > len(output.tail)
    return ProcessResult(output.started, None if limit else status, text, cut, limit, timed_out)


def _start(job: ProcessSpec, output: int) -> subprocess.Popen[bytes]:
    with suppress(OSError):  # Or a probe that runs as another user could not open /dev/stderr.
        os.fchmod(output, 0o622)
    try:
        return subprocess.Popen(
            job.arguments,
            env=job.environment,
            cwd=job.directory,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            bufsize=0,
            start_new_session=True,
        )
    finally:
        os.close(output)


def _wait(
    process: subprocess.Popen[bytes], output: _Output, watch: LimitMonitor, over: Callable[[], bool]
) -> str | None:
    """Waits for the process and not for its output to close, which a server left behind would hold open."""
    while process.poll() is None and not output.flooded and not over():
        output.read(_POLL_SECONDS)
        if output.closed:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
        if limit := watch.broken_limit():
            return limit
    return None
