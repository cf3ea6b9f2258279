"""Shows a directory or a zip as one kind of tree, so that both are read by the same rules. No link is followed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Literal, NamedTuple

from workbench.errors import WorkbenchError
from workbench.importers.source import Upload

MAX_LINK_BYTES = 4096
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class TreeFile(NamedTuple):
    size: int
    executable: bool
    open: Callable[[], IO[bytes]]


class Folder(NamedTuple):
    entries: Callable[[], dict[str, "Node"]]


class Symlink(NamedTuple):
    target: str


Node = TreeFile | Folder | Symlink | Literal["special"]


@contextmanager
def open_tree(source: Path | Upload, label: str) -> Iterator[Folder]:
    """Opens a directory or a zip. Faults met while the tree is read become errors that name `label`."""
    try:
        if isinstance(source, Path) and source.is_dir():
            yield Folder(partial(_directory_entries, source))
        else:
            with zipfile.ZipFile(io.BytesIO(source.data) if isinstance(source, Upload) else source) as archive:
                yield _zip_root(archive, label)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        message = f"{label} is not a zip that can be read ({error}). Zip the folder again, or give the folder itself."
        raise WorkbenchError("bad_zip", message) from error
    except OSError as error:
        message = f"Cannot read {error.filename or label}: {error.strerror or error}. Check the path and its rights."
        raise WorkbenchError("unreadable_file", message) from error


def _tidy(name: str) -> str:
    """Makes a name valid text with composed accents: macOS writes them apart, and ids must match across machines."""
    return unicodedata.normalize("NFC", name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace"))


def _directory_entries(directory: Path) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    for path in directory.iterdir():
        name, status = _tidy(path.name), path.lstat()
        if name in entries:
            raise _clash(str(directory), name)
        if stat.S_ISLNK(status.st_mode):
            entries[name] = Symlink(_tidy(os.fspath(path.readlink())))
        elif stat.S_ISDIR(status.st_mode):
            entries[name] = Folder(partial(_directory_entries, path))
        elif stat.S_ISREG(status.st_mode):
            entries[name] = TreeFile(status.st_size, bool(status.st_mode & stat.S_IXUSR), partial(_open_binary, path))
        else:
            entries[name] = "special"
    return entries


def _open_binary(path: Path) -> IO[bytes]:
    return path.open("rb")


def _zip_root(archive: zipfile.ZipFile, label: str) -> Folder:
    root: dict[str, Node] = {}
    for member in archive.infolist():
        name = _member_name(member)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            message = f"{label}: the member {name} leads outside the folder. Zip the folder again from inside it."
            raise WorkbenchError("outside_folder", message)
        if name.endswith("/") or not parts:
            _made(root, parts, label)
            continue
        siblings = _made(root, parts[:-1], label)
        if parts[-1] in siblings:
            raise _clash(label, name)
        siblings[parts[-1]] = _member_node(archive, member, f"{label}: {name}")
    return _holding(root)


def _made(entries: dict[str, Node], parts: list[str], label: str) -> dict[str, Node]:
    """Returns the entries of the folder at `parts`, adding it if the zip does not list it on its own."""
    for depth, part in enumerate(parts, 1):
        folder = entries.setdefault(part, _holding({}))
        if not isinstance(folder, Folder):
            raise _clash(label, "/".join(parts[:depth]))
        entries = folder.entries()
    return entries


def _holding(entries: dict[str, Node]) -> Folder:
    return Folder(lambda: entries)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # Many tools write UTF-8 without saying so.
            name = name.encode("cp437").decode("utf-8")
    return _tidy(name).replace("\\", "/")


def _member_node(archive: zipfile.ZipFile, member: zipfile.ZipInfo, place: str) -> Node:
    if member.flag_bits & _ENCRYPTED:
        raise WorkbenchError("bad_zip", f"{place} is encrypted. Zip the folder again without a password.")
    # Only with these two methods does zipfile unpack no more than it is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise WorkbenchError("bad_zip", f"{place} has an unusual compression. Zip the folder again with deflate.")
    mode = member.external_attr >> 16
    if stat.S_ISLNK(mode):
        with archive.open(member) as stream:
            return Symlink(_tidy(stream.read(MAX_LINK_BYTES).decode("utf-8", "surrogateescape")))
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        return "special"
    return TreeFile(member.file_size, bool(mode & stat.S_IXUSR), partial(archive.open, member))


def _clash(label: str, name: str) -> WorkbenchError:
    return WorkbenchError("duplicate_path", f"{label} holds two entries named {name}. Remove or rename one.")
