"""Makes and removes the throwaway folder that holds a submission's copy and its home."""

import errno
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from workbench.campaign import ProjectFile

_BLOCK_BYTES = 4096


@contextmanager
def scratch_copy(files: Iterable[ProjectFile], parent: Path, owner: int | None) -> Iterator[Path]:
    """Makes a folder with `project`, holding the files, and an empty `home`, and removes it afterwards."""
    scratch = Path(tempfile.mkdtemp(dir=parent))
    try:
        (scratch / "home").mkdir()
        (scratch / "project").mkdir()
        for file in files:
            _write(file, scratch / "project")
        if owner is not None:
            for path in scratch.rglob("*"):
                os.chown(path, owner, owner)
        yield scratch
    finally:
        remove(scratch)


def _write(file: ProjectFile, project: Path) -> None:
    relative = PurePosixPath(file.path)
    # A campaign from a bundle has not been through the folder reader.
    if relative.is_absolute() or ".." in relative.parts or "\0" in file.path:
        raise OSError(errno.EINVAL, "a file's path leads outside the project")
    path = project / relative
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as stream:
        stream.write(file.text.encode("utf-8", "replace"))
    path.chmod(0o755 if file.executable else 0o644)


def remove(folder: Path) -> None:
    """Removes a folder without following links. Unlike shutil.rmtree, it copes with any depth and locked folders."""
    with suppress(OSError):
        return folder.rmdir()
    for command in (["rm", "-rf"], ["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
        if folder.exists():
            # In a session of its own, so that a second Ctrl-C does not leave half a copy.
            subprocess.run([*command, str(folder)], stderr=subprocess.DEVNULL, check=False, start_new_session=True)
    return None


def disk_used(folder: Path) -> int:
    """Measures a folder in bytes. An empty file counts as a block, which also bounds the number of files."""
    used, waiting = 0, [str(folder)]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                with suppress(OSError):
                    used += max(entry.stat(follow_symlinks=False).st_blocks * 512, _BLOCK_BYTES)
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
    return used
