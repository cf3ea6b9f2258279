"""From a path or an upload to bytes and text."""

import codecs
import gzip
import io
import json
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple, TypeVar, cast

from workbench.errors import Notice, WorkbenchError
from workbench.importers import limits
from workbench.importers.source import Upload

T = TypeVar("T")
_BLOCK = 2**20


class File(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]

    def head(self, size: int = 8) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def damaged(self, kind: str, cause: object) -> WorkbenchError:
        return WorkbenchError("unreadable_file", f"{self.name} cannot be read as {kind} ({cause}). Save it again.")


def open_file(source: str | os.PathLike[str] | Upload) -> File:
    """Its size checked, and unpacked if it is a gzip."""
    if isinstance(source, Upload):
        if len(source.data) > limits.UPLOAD_BYTES:
            raise limits.too_large(source.name, "200 MB an upload", "Give its path on the command line, or gzip it.")
        file = File(source.name, lambda: io.BytesIO(source.data))
    else:
        file = _on_disk(os.fspath(source))
    return _unpacked(file) if file.head(2) == b"\x1f\x8b" else file


def _on_disk(name: str) -> File:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 - Path.expanduser raises on Excel's `~$book.xlsx`
    try:
        with path.open("rb") as stream:
            if path.is_file():
                limits.check_file_size(name, path.stat().st_size)
                return File(name, lambda: path.open("rb"))
            piped = stream.read(limits.FILE_BYTES + 1)  # a pipe can be read only once
    except FileNotFoundError:
        raise WorkbenchError("file_not_found", f"There is no file {name}. Check the path.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise WorkbenchError("unreadable_file", f"{name} cannot be opened ({cause}). Check the path.") from None
    limits.check_file_size(name, len(piped))
    return File(name, lambda: io.BytesIO(piped))


class _Unpacking(gzip.GzipFile):
    def __init__(self, file: File) -> None:
        self._packed = file.open()
        super().__init__(fileobj=self._packed, mode="rb")

    def close(self) -> None:
        super().close()
        self._packed.close()


def _unpacked(packed: File) -> File:
    file = File(packed.name, lambda: cast(IO[bytes], _Unpacking(packed)))
    size = 0
    try:
        with file.open() as stream:  # a gzip's own record of its size wraps around, so it is measured
            while block := stream.read(_BLOCK):
                size += len(block)
                limits.check_file_size(file.name, size)
    except (OSError, EOFError, zlib.error) as error:
        raise file.damaged("gzip", error) from None
    return file


def read_text(file: File, encoding: str | None, parse: Callable[[IO[str]], T]) -> tuple[T, list[Notice]]:
    """Unicode declares itself, so `--encoding` applies only to those files of a command that are in something else."""

    def attempt(codec: str) -> T:
        with io.TextIOWrapper(file.open(), codec) as text:
            return parse(text)

    try:
        return attempt(json.detect_encoding(file.head(4))), []
    except UnicodeError:
        codec = encoding or _guess_encoding(file)
    try:
        parsed = attempt(codec)
    except UnicodeError:
        raise _undecodable(file, codec) from None
    guess = f"{file.name} is not UTF-8 and was read as {codec}. If its letters look wrong, give --encoding NAME."
    return parsed, [] if encoding else [Notice("encoding_guessed", guess)]


def _guess_encoding(file: File) -> str:
    from charset_normalizer import from_bytes

    sample = bytearray()
    with file.open() as stream:
        for line in stream:
            if not line.isascii() and len(sample) < _BLOCK:
                sample += line
    as_utf8 = sample.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    if sum(not letter.isascii() for letter in as_utf8) >= 2 * broken or b"\0" in sample:
        raise _undecodable(file, json.detect_encoding(file.head(4)))  # damaged Unicode, which any guess would garble
    if _looks_western(bytes(sample)):
        return "cp1252"
    match = from_bytes(bytes(sample)).best()
    if match is None:
        raise _undecodable(file, "utf-8")
    return match.encoding


def _looks_western(sample: bytes) -> bool:
    """Detectors take a few accents in English for Baltic or Czech. Western Windows is far the likeliest source."""
    text = sample.decode("cp1252", "replace")
    words = [word for word in text.split() if not word.isascii()]
    odd = [
        word
        for word in words
        if sum(not letter.isascii() for letter in word) > max(2, len(word) / 2)
        or any(letter in "³¹¿¾¼¥£¯\ufffd" for letter in word[1:-1])
    ]
    return "\ufffd" not in text and len(odd) <= len(words) / 10


def _undecodable(file: File, codec: str) -> WorkbenchError:
    decoder = codecs.getincrementaldecoder(codec)()
    line = 1
    with file.open() as stream:
        try:
            for chunk in stream:
                line += decoder.decode(chunk).count("\n")
        except UnicodeError:
            pass
    return WorkbenchError(
        "bad_encoding",
        f"{file.name}, line {line}: this is not {codec} text. Save the file as UTF-8, or name its encoding with "
        "--encoding, such as --encoding cp1252.",
    )
