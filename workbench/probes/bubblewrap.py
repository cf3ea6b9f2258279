"""Builds the bubblewrap command line, which shows only the system's programs, the operator's mounts and the copy."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from workbench.probes.sandbox import Mount

ROOT = Path("/probe")
NOBODY = 65534

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32")
# Only what toolchains need: the rest of /etc can hold registry tokens and proxy passwords.
_ETC = (
    "alternatives ld.so.* ssl/certs ssl/openssl.cnf java* python3* perl maven/m2.conf maven/logging fonts mime.types"
    " protocols services os-release terminfo"
)
_APPLICATION_SOURCES = Path("/usr/src")
"""Where container images keep the application, with its .env."""


@cache
def must_leave_root() -> bool:
    """Tells whether probes must run as `nobody`: root escapes the limit on processes, and can read every mount."""
    if os.geteuid() != 0:
        return False
    ranges = (map(int, line.split()) for line in Path("/proc/self/uid_map").read_text().splitlines())
    return any(first <= NOBODY < first + length for first, _, length in ranges)


def counts_processes_apart() -> bool:
    """Tells whether the kernel limits a sandbox's processes apart from its user's, as it does since Linux 5.14."""
    return [int(number) for number in re.findall(r"\d+", os.uname().release)[:2]] >= [5, 14]


class Bubblewrap:
    """The bubblewrap arguments for one run of probes."""

    def __init__(self, mounts: list[Mount], hidden: list[Path], folder: Path) -> None:
        """`folder` holds all the copies of one run."""
        self._program = shutil.which("bwrap") or "bwrap"
        usage = subprocess.run([self._program, "--help"], capture_output=True, text=True, check=False).stdout
        self._own_user = ["--unshare-user", *(["--disable-userns"] if "--disable-userns" in usage else [])]
        self._view = [*_identity_files(folder), *_view(mounts, [*hidden, folder, _APPLICATION_SOURCES])]

    def prefix(self, scratch: Path, temporary: Path) -> list[str]:
        """Returns the words before a command. No --new-session: the caller starts one, and finds processes by it."""
        world = [
            *(self._program, "--die-with-parent", "--cap-drop", "ALL"),
            *("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-cgroup-try"),
            *("--unshare-uts", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"),
            *("--bind", str(temporary), "/tmp", "--bind", str(temporary), "/dev/shm"),
            *("--dir", str(ROOT), "--bind", str(scratch / "project"), str(ROOT / "project")),
            *("--bind", str(scratch / "home"), str(ROOT / "home")),
            *self._view,
        ]
        closed = ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
        if not must_leave_root():
            return [*world, *closed, *self._own_user, "--"]
        # Root builds the world, since only it may reach its own mounts. Inside, `nobody` takes a user namespace,
        # so that each sandbox's processes are counted apart.
        inner = str(ROOT / "bwrap")
        return [
            *(*world, "--ro-bind", self._program, inner, *closed),
            *("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"),
            *(shutil.which("setpriv", path="/usr/bin:/bin") or "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}"),
            *("--clear-groups", "--inh-caps=-all", inner, *self._own_user, "--dev-bind", "/", "/", "--"),
        ]


def _identity_files(folder: Path) -> list[str]:
    """Writes the sandbox's own passwd, group and hosts files, and returns the arguments that mount them."""
    user, group = (NOBODY, NOBODY) if must_leave_root() else (os.getuid(), os.getgid())
    files = {
        "passwd": f"probe:x:{user}:{group}::{ROOT / 'home'}:/bin/sh\n",
        "group": f"probe:x:{group}:\n",
        "hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    }
    arguments = ["--dir", "/etc"]
    for name, text in files.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o644)
        arguments += ["--ro-bind", str(folder / name), f"/etc/{name}"]
    return arguments


def _view(mounts: list[Mount], hidden: list[Path]) -> list[str]:
    """Returns the arguments that show the system and the mounts read-only, with the hidden folders masked."""
    system = [*map(Path, _SYSTEM), *(path for pattern in _ETC.split() for path in sorted(Path("/etc").glob(pattern)))]
    shown = [*(Mount(path.resolve(), path) for path in system if path.exists()), *mounts]
    masks = {
        mount.target / path.relative_to(mount.source)
        for mount in shown
        for path in hidden
        if path.is_dir() and path != mount.source and path.is_relative_to(mount.source)
    }
    steps = [(mask, ["--tmpfs", str(mask)]) for mask in masks]
    steps += [
        (target, ["--dir", str(target.parent), "--ro-bind", str(source), str(target)]) for source, target in shown
    ]
    # Outer paths first, so that a mask covers part of a mount, and a mount can lie inside a mask.
    arguments = [word for _, words in sorted(steps, key=lambda step: step[0]) for word in words]
    return arguments + [word for mask in sorted(masks) for word in ("--remount-ro", str(mask))]
