"""Starts one shell command on a copy, in whichever sandbox the operator chose."""

import os
import secrets
import tempfile
from pathlib import Path
from threading import Event

from workbench.probes import bubblewrap
from workbench.probes.limit_monitor import TAG_VARIABLE
from workbench.probes.sandbox import COPY_PLACEHOLDER, MAX_DISK_MB, MAX_PROCESSES, Sandbox
from workbench.probes.scratch import remove
from workbench.probes.supervise import ProcessResult, ProcessSpec, supervise

# The lifeline is the workbench's end of stdin: when it closes, even by a kill, the probe's process group ends. That
# reaches into a container too. Its first line tells it from a sandbox command that passes no stdin on.
_SCRIPT = """\
exec 3<&0 </dev/null 2>&1
(read -r line && {{ read -r line; kill -s KILL 0; }}) <&3 >/dev/null 2>&1 &
exec 3<&-
{{ ulimit -c 0; ulimit -d {memory_kb}; ulimit -f {file_blocks}; {processes} }} 2>/dev/null
umask 022
echo {tag}
cd "$2" && /bin/sh -c "$1" sh
exit $?
"""
_LIMIT_PROCESSES = f"ulimit -u {MAX_PROCESSES} || ulimit -p {MAX_PROCESSES};"  # bash, then dash

_STEADY = {"LANG": "C.UTF-8", "TZ": "UTC", "TERM": "dumb", "NO_COLOR": "1", "CI": "1", "PYTHONHASHSEED": "0"}
_FOR_CONTAINER_CLIENTS = (
    "HOME",
    "XDG_RUNTIME_DIR",
    "DBUS_SESSION_BUS_ADDRESS",
    "CONTAINER_HOST",
    *(f"DOCKER_{name}" for name in ("HOST", "CONTEXT", "CONFIG", "CERT_PATH", "TLS_VERIFY")),
)


class Launcher:
    """Runs commands in one sandbox, on copies that are kept in `folder`."""

    def __init__(self, sandbox: Sandbox, folder: Path) -> None:
        self.sandbox = sandbox
        self.folder = folder
        self.stop = Event()
        self.mounts = sandbox.checked_mounts()
        self._path = sandbox.search_path(self.mounts)
        wrapped = sandbox.kind == "bubblewrap"
        self._bubblewrap = bubblewrap.Bubblewrap(self.mounts, sandbox.hidden, folder) if wrapped else None
        self.owner = bubblewrap.NOBODY if wrapped and bubblewrap.must_leave_root() else None
        """Who must own the copies, if not the operator."""

    def places(self, scratch: Path) -> dict[str, str]:
        """Returns the paths that a probe may print, with what to show in their place."""
        root = bubblewrap.ROOT if self._bubblewrap else scratch
        return {f"{root}/project/": "", f"{root}/project": ".", f"{root}/home": "~"}

    def run(self, command: str, scratch: Path) -> ProcessResult:
        # New for each probe, so that bubblewrap never makes a mount point among links that a submission left.
        temporary = Path(tempfile.mkdtemp(prefix="tmp-", dir=scratch))
        try:
            if self.owner is not None:
                temporary.chmod(0o1777)
            return supervise(self._job(command, scratch, temporary), self.sandbox, self.stop)
        finally:
            remove(temporary)

    def _job(self, command: str, scratch: Path, temporary: Path) -> ProcessSpec:
        tag, copy = secrets.token_hex(16), scratch / "project"
        environment = _STEADY | {"PATH": self._path, TAG_VARIABLE: tag}
        if self._bubblewrap:
            prefix, inside = self._bubblewrap.prefix(scratch, temporary), str(bubblewrap.ROOT / "project")
            environment |= {"HOME": str(bubblewrap.ROOT / "home")}
        elif self.sandbox.command:
            prefix, inside = [word.replace(COPY_PLACEHOLDER, str(copy)) for word in self.sandbox.command_words], "."
            environment |= {name: os.environ[name] for name in _FOR_CONTAINER_CLIENTS if name in os.environ}
        else:
            prefix, inside = [], str(copy)
            environment |= {"HOME": str(scratch / "home"), "TMPDIR": str(temporary)}
        script = _SCRIPT.format(
            tag=tag,
            memory_kb=self.sandbox.memory_mb * 1024,
            file_blocks=MAX_DISK_MB * 2048,
            processes=_LIMIT_PROCESSES if self._bubblewrap and bubblewrap.counts_processes_apart() else "",
        )
        return ProcessSpec(
            [*prefix, "/bin/sh", "-c", script, "sh", command, inside],
            environment,
            directory=copy if self.sandbox.command else scratch,
            scratch=scratch,
            tag=tag,
        )
