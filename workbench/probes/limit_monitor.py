"""Enforces limits on a probe as a whole, which the kernel's limits for each process cannot do."""

import os
import re
import signal
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.probes.sandbox import MAX_DISK_MB, MAX_PROCESSES, MEGABYTE
from workbench.probes.scratch import disk_used

TAG_VARIABLE = "WORKBENCH_PROBE"

_INTERVAL_SECONDS = 0.1
_ENDING_SECONDS = 10
_SANDBOX_PROCESSES = 4
"""Bubblewrap's own, which the kernel does not count against the probe."""


class _Process(NamedTuple):
    pid: int
    parent: int
    session: int
    threads: int
    started: int
    resident: int
    ended: bool


class LimitMonitor:
    """Watches one probe's processes through /proc, and ends them."""

    def __init__(self, leader: int, tag: str | None, scratch: Path, memory_mb: int) -> None:
        """Without a process namespace, `tag` finds by their environment the daemons that left the session."""
        self._leader = leader
        self._tag = tag
        self._scratch = scratch
        self._memory_mb = memory_mb
        self._started = first.started if (first := _process(leader)) else None
        self._next_look = self._next_disk_look = time.monotonic() + _INTERVAL_SECONDS

    def broken_limit(self) -> str | None:
        """Returns in words a limit that the probe has passed, if any. It looks at most ten times a second."""
        if time.monotonic() < self._next_look:
            return None
        members = self._members()
        now = time.monotonic()
        self._next_look = now + _INTERVAL_SECONDS
        if sum(member.threads for member in members) > MAX_PROCESSES + _SANDBOX_PROCESSES:
            return f"it started more than {MAX_PROCESSES} processes and threads"
        allowed = self._memory_mb * MEGABYTE
        if sum(member.resident for member in members) > allowed and sum(map(_own_memory, members)) > allowed:
            return f"it used more than {self._memory_mb:,} MB of memory"
        if now >= self._next_disk_look:
            if disk_used(self._scratch) > MAX_DISK_MB * MEGABYTE:
                return f"it wrote more than {MAX_DISK_MB:,} MB"
            self._next_disk_look = now + min(5 * (time.monotonic() - now), 2)  # A large tree is slow to measure.
        return None

    def end_all(self) -> None:
        deadline = time.monotonic() + _ENDING_SECONDS
        while True:
            members = self._members()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._leader, signal.SIGKILL)
            for member in members:
                with suppress(ProcessLookupError, PermissionError):
                    os.kill(member.pid, signal.SIGKILL)
            if not members or time.monotonic() > deadline:
                return
            time.sleep(0.002)

    def _members(self) -> list[_Process]:
        """Lists the leader's session and all that descends from it, or nothing where there is no /proc."""
        if self._started is None:
            return []
        listed = (_process(int(path.name)) for path in Path("/proc").iterdir() if path.name.isdigit())
        younger = [process for process in listed if process and process.started >= self._started]
        members: list[_Process] = []
        children: dict[int, list[_Process]] = defaultdict(list)
        for process in younger:
            ours = process.session == self._leader or self._is_tagged(process)
            (members if ours else children[process.parent]).append(process)
        for member in members:
            members.extend(children.pop(member.pid, ()))
        return [member for member in members if not member.ended]

    def _is_tagged(self, process: _Process) -> bool:
        return self._tag is not None and f"{TAG_VARIABLE}={self._tag}".encode() in _read(process.pid, "environ")


def _read(pid: int, name: str) -> bytes:
    try:
        return Path(f"/proc/{pid}/{name}").read_bytes()
    except OSError:
        return b""


def _process(pid: int) -> _Process | None:
    fields = _read(pid, "stat").rpartition(b")")[2].split()
    if not fields:
        return None
    parent, session, threads, started, pages = (int(fields[index]) for index in (1, 3, 17, 19, 21))
    ended = fields[0] in (b"Z", b"X") and threads <= 1
    return _Process(pid, parent, session, threads, started, pages * os.sysconf("SC_PAGE_SIZE"), ended)


def _own_memory(process: _Process) -> int:
    """Measures a process's memory, counting once the pages that forked workers share."""
    if share := re.search(rb"^Pss: +(\d+) kB", _read(process.pid, "smaps_rollup"), re.MULTILINE):
        return int(share[1]) * 1024
    return now.resident if (now := _process(process.pid)) else 0
