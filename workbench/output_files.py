"""Writes output files whole or not at all, and keeps them from replacing one of the user's own files."""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from workbench.errors import WorkbenchError


def check_output(path: Path, option: str, own_mark: re.Pattern[bytes] | Callable[[BinaryIO], bool]) -> None:
    """Refuses a path that cannot be a file, or that holds anything but an earlier output of the same kind.

    Such an output starts with the pattern `own_mark`, or passes that test. `option` is the setting that gave the path.
    """
    if path.is_dir():
        raise WorkbenchError("cannot_write", option + f" needs a file's name, and {path} is a folder.")
    if not (above := next(parent for parent in path.absolute().parents if parent.exists())).is_dir():
        raise WorkbenchError("cannot_write", f"Cannot write {path} for " + option + f", because {above} is no folder.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not (own_mark(file) if callable(own_mark) else own_mark.match(file.read(4096))):
                message = option + f" would overwrite {path}, which holds something else. Name another file."
                raise WorkbenchError("cannot_write", message)


@contextmanager
def atomic_write(path: Path, what: str | None = None) -> Iterator[BinaryIO]:
    """Opens a file that takes its name only once it is whole. `what` names the content in an error.

    Missing folders are made, links are followed, and a file that is replaced keeps its mode.
    """
    import safer

    try:
        new = not path.exists()
        # safer's own draft is private, which suits a replacement. A new file's mode must follow the umask.
        draft = path.resolve().with_name(f".{secrets.token_hex(4)}.part") if new else True
        # A device or a pipe, such as /dev/stdout, is written to and never replaced.
        with safer.open(path, "wb", make_parents=True, temp_file=draft, enabled=new or path.is_file()) as file:
            yield cast(BinaryIO, file)
    except OSError as error:
        raise WorkbenchError(
            "cannot_write",
            f"Cannot write {f'{what} to ' if what else ''}{path}: {error.strerror or error}. "
            "Choose another place, or close the file if it is open.",
        ) from error
