"""Opens a path or an upload as bytes, within the size limits."""

import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, NamedTuple, cast

from workbench.errors import WorkbenchError
from workbench.importers import limits
from workbench.importers.source import Upload
from workbench.importers.values import whole_characters

_BLOCK = 2**20


class SourceFile(NamedTuple):
    """A named source of bytes that can be opened more than once."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(8)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def damaged(self, kind: str, cause: object) -> WorkbenchError:
        """Builds the error for a file that cannot be read as the kind that it seems to be."""
        return WorkbenchError("unreadable_file", f"{self.name} cannot be read as {kind} ({cause}). Save it again.")


def open_file(source: str | os.PathLike[str] | Upload) -> SourceFile:
    """Opens a source, checks its size, and unpacks it if it is a gzip."""
    if isinstance(source, Upload):
        if len(source.data) > limits.UPLOAD_BYTES:
            raise limits.too_large(source.name, "200 MB an upload", "Give its path on the command line, or gzip it.")
        file = SourceFile(source.name, lambda: io.BytesIO(source.data))
    else:
        file = _on_disk(os.fspath(source))
    return _unpacked(file) if file.head().startswith(b"\x1f\x8b") else file


def may_exceed_rows(text: IO[str]) -> bool:
    """Tells whether a text has more lines than a file may have rows, so that they are counted before any is kept."""
    text.seek(0)
    lines = sum(block.count("\n") for block in iter(lambda: text.read(_BLOCK), ""))
    text.seek(0)
    return lines >= limits.ROWS


def _on_disk(name: str) -> SourceFile:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises on Excel's `~$book.xlsx`
    name = whole_characters(name)  # a path need not be UTF-8, but what is stored of it must
    try:
        with path.open("rb") as stream:
            if path.is_file():
                limits.check_file_size(name, path.stat().st_size)
                return SourceFile(name, lambda: path.open("rb"))
            piped = stream.read(limits.FILE_BYTES + 1)  # a pipe can be read only once
    except FileNotFoundError:
        raise WorkbenchError("file_not_found", f"There is no file {name}. Check the path.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise WorkbenchError("unreadable_file", f"{name} cannot be opened ({cause}). Check the path.") from None
    limits.check_file_size(name, len(piped))
    return SourceFile(name, lambda: io.BytesIO(piped))


def _unpacked(packed: SourceFile) -> SourceFile:
    @contextmanager
    def unpack() -> Iterator[IO[bytes]]:
        with packed.open() as beneath, gzip.open(beneath) as stream:
            yield cast(IO[bytes], stream)

    file = SourceFile(packed.name, unpack)
    size = 0
    try:
        with file.open() as stream:  # a gzip's own record of its size wraps around, so it is measured
            while block := stream.read(_BLOCK):
                size += len(block)
                limits.check_file_size(file.name, size)
    except (OSError, EOFError, zlib.error) as error:
        raise file.damaged("gzip", error) from None
    return file
