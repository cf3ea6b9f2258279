"""A slip of the shell must not let an output replace one of the user's own files."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from workbench.errors import WorkbenchError


def check_output(path: Path, flag: str, own_mark: bytes | Callable[[BinaryIO], bool]) -> None:
    """An earlier file of the same kind, known by `own_mark` near its start or by that test, may be replaced."""
    if path.is_dir():
        raise WorkbenchError("cannot_write", f"{flag} needs a file's name, and {path} is a folder.")
    if not (above := next(parent for parent in path.absolute().parents if parent.exists())).is_dir():
        raise WorkbenchError("cannot_write", f"Cannot write {path} for {flag}, because {above} is no folder.")
    if path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            if not (own_mark(file) if callable(own_mark) else own_mark in file.read(300)):
                message = f"{flag} would overwrite {path}, which holds something else. Name another file."
                raise WorkbenchError("cannot_write", message)
