"""Declares and checks the operator's choice of where probes run and what they may use."""

import math
import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from workbench.digest import digest
from workbench.errors import WorkbenchError
from workbench.messages import setting

COPY_PLACEHOLDER = "{copy}"
COMMAND_SETTING = setting("sandbox_command")
THREE_WAYS = (
    "Install bubblewrap (Linux: apt install bubblewrap), name a sandbox of your own with "
    + COMMAND_SETTING
    + (", or accept with " + setting("unsandboxed", True) + " that the submissions' code runs with all your rights.")
)
MEGABYTE = 1024 * 1024
MIN_MEMORY_MB = 16
MAX_PROCESSES = 512
"""Threads count too."""
MAX_OUTPUT_MB = 16
MAX_DISK_MB = 2048

_RULES_VERSION = 1
"""Raise it when the same probe could give another result, so that stored results are not reused."""
_RESERVED = tuple(map(Path, ("/probe", "/proc", "/dev", "/sys")))


class Mount(NamedTuple):
    source: Path
    target: Path


@dataclass(frozen=True)
class Sandbox:
    """Where probes run. It comes only from the operator's command or call, never a file, a campaign or a bundle."""

    mounts: tuple[str, ...] = ()
    """`PATH` or `PATH:TARGET`, shown read-only. A `bin` folder in one goes on the PATH."""
    command: str | None = None
    """In place of bubblewrap. `{copy}` stands for the copy's folder, and `sh -c ...` is appended."""
    unsandboxed: bool = False
    timeout: float = 60
    """Seconds for each probe."""
    memory_mb: int = 2048
    hide: tuple[Path, ...] = ()
    """Kept out of sight even inside a mount, as the home folder is."""

    def __post_init__(self) -> None:
        if not 0 < self.timeout < math.inf:
            raise _bad(setting("probe_timeout") + f" must be a number of seconds above 0, not {self.timeout}.")
        if self.memory_mb < MIN_MEMORY_MB:
            raise _bad(
                setting("probe_memory")
                + f" is in megabytes and must be at least {MIN_MEMORY_MB}, not {self.memory_mb}."
            )
        if self.command is None:
            return
        if self.unsandboxed:
            raise _bad("Give " + COMMAND_SETTING + " or " + setting("unsandboxed") + ", not both.")
        if self.mounts:
            raise _bad(
                setting("probe_mount")
                + " does not reach into a "
                + COMMAND_SETTING
                + ". Put the mounts in that command."
            )
        if not any(COPY_PLACEHOLDER in word for word in self.command_words):
            raise _bad(COMMAND_SETTING + f" must hold {COPY_PLACEHOLDER}, which stands for the submission's folder.")

    @property
    def kind(self) -> Literal["bubblewrap", "command", "unsandboxed"]:
        return "command" if self.command else "unsandboxed" if self.unsandboxed else "bubblewrap"

    @property
    def command_words(self) -> list[str]:
        try:
            return shlex.split(self.command or "")
        except ValueError as error:
            raise _bad(COMMAND_SETTING + f" cannot be read ({error}). Check its quotes.") from error

    @property
    def identity(self) -> dict[str, object]:
        """Describes all that must be equal for a stored result to be reused. Slow: it looks at every mounted file."""
        mounts = self.checked_mounts()
        programs = [folder for folder in self.search_path(mounts).split(os.pathsep) if Path(folder).is_dir()]
        return {
            "rules": _RULES_VERSION,
            "kind": self.kind,
            "command": self.command,
            "timeout": float(self.timeout),
            "memory_mb": self.memory_mb,
            "mounts": [[str(mount.target), _fingerprint(mount.source, self.hidden)] for mount in mounts],
            # Installing or upgrading a program touches its folder.
            "programs": digest([[folder, Path(folder).stat().st_mtime_ns] for folder in programs]),
        }

    @property
    def hidden(self) -> list[Path]:
        return [Path(path).resolve() for path in (Path.home(), *self.hide)]

    def search_path(self, mounts: list[Mount]) -> str:
        system = "/usr/local/bin:/usr/bin:/bin" if self.kind == "bubblewrap" else os.environ.get("PATH", os.defpath)
        return os.pathsep.join([*(str(m.target / "bin") for m in mounts if (m.source / "bin").is_dir()), system])

    def checked_mounts(self) -> list[Mount]:
        return [self._checked_mount(text) for text in self.mounts]

    def _checked_mount(self, text: str) -> Mount:
        named, _, elsewhere = text.partition(":")
        given = Path(os.path.expanduser(named))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
        source, target = given.resolve(), Path(os.path.normpath(elsewhere or given.absolute()))
        home, *private = self.hidden
        option = setting("probe_mount", text)
        if not named or not source.exists():
            raise _bad(option + ": there is no such file or folder.")
        if home.is_relative_to(source) or any(source.is_relative_to(path) for path in private):
            raise _bad(option + " would show your home or the workspace. Mount only what probes need.")
        if (
            not target.is_absolute()
            or Path("/tmp").is_relative_to(target)
            or any(map(target.is_relative_to, _RESERVED))
        ):
            raise _bad(option + f": cannot mount at {target}. Name another place, as in {named}:/opt/tools.")
        if elsewhere and self.unsandboxed:
            raise _bad(option + ": without a sandbox a folder cannot be shown elsewhere. Drop the target.")
        return Mount(source, target)

    def require_available(self) -> None:
        if os.name != "posix":
            raise WorkbenchError("no_sandbox", "Probes need Linux or macOS. On Windows, run the workbench in WSL.")
        if self.kind == "bubblewrap" and not shutil.which("bwrap"):
            raise WorkbenchError("no_sandbox", "Probes run the submissions' code, and need a sandbox. " + THREE_WAYS)


def _fingerprint(source: Path, hidden: list[Path]) -> str:
    """Digests a mount's file sizes and times, so that an edited test suite is not run on the candidate alone."""
    paths = [source] if source.is_file() else []
    for folder, folders, files in os.walk(source):
        folders[:] = [name for name in folders if name != "__pycache__" and Path(folder, name) not in hidden]
        paths += [Path(folder, name) for name in files]
    stamps = ((str(path), path.lstat()) for path in paths if os.path.lexists(path))
    return digest(sorted((path, status.st_size, status.st_mtime_ns) for path, status in stamps))


def _bad(message: str) -> WorkbenchError:
    return WorkbenchError("bad_sandbox", message)
