"""Reads any source as a table, choosing the reader by the content of a file and not by its suffix."""

import os
import re
import sys
import zipfile
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from workbench.decoding import NAME_THE_ENCODING, open_text
from workbench.errors import Notice, WorkbenchError
from workbench.importers import limits
from workbench.importers.columns import check_field_names
from workbench.importers.delimited import read_delimited
from workbench.importers.files import SourceFile, open_file
from workbench.importers.frames import read_frame, read_parquet
from workbench.importers.json_text import read_json
from workbench.importers.nested import with_nested_cases
from workbench.importers.source import ReadOptions, Source, Upload
from workbench.importers.table import SourceTable, collect, numbered
from workbench.importers.tools import convert_table, inspect_log
from workbench.importers.values import whole_characters
from workbench.messages import setting

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_PREAMBLE = re.compile(r"^[\s\ufeff]*(```\w*\s*)?")
_JSON_START = re.compile(r"\{\s*[\"'}]|\[\s*[{\[\]]")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(source: Source, options: ReadOptions, wanted: Collection[str]) -> SourceTable:
    """Reads a source that must have rows. `wanted` names the fields that mark the right sheet of a workbook."""
    _check(options)
    with limits.within_memory(default_name(source)):
        table = _read(source, options, wanted)
    if not table.rows:
        raise WorkbenchError("empty_file", f"{table.name} has no rows of data. Check that it is the right file.")
    return with_nested_cases(convert_table(table, options), options, wanted)


def as_folder(source: Source) -> Path | Upload | None:
    """Returns the source if it is a directory, or a zip that is neither a workbook nor an Inspect log."""
    if isinstance(source, str | os.PathLike):
        source = Path(os.path.expanduser(source))  # noqa: PTH111 - as in files.py
        if os.path.isdir(source):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            return source
        if not os.path.isfile(source) or not zipfile.is_zipfile(source):  # noqa: PTH113
            return None
    elif not isinstance(source, Upload) or not source.data.startswith(_ZIP):
        return None
    file = open_file(source)
    return source if file.head().startswith(_ZIP) and _zip_kind(file) == "folder" else None


def default_name(source: Source) -> str:
    """Names a campaign after its file or folder."""
    if not isinstance(source, str | os.PathLike | Upload):
        return "campaign"
    path = Path(source.name) if isinstance(source, Upload) else Path(os.path.abspath(source))  # noqa: PTH100
    is_folder = not isinstance(source, Upload) and path.is_dir()
    return whole_characters(path.name if is_folder else Path(path.name.removesuffix(".gz")).stem)


def _check(options: ReadOptions) -> None:
    check_field_names(options.fields)
    if options.decimal not in (None, ".", ","):
        raise WorkbenchError("bad_option", setting("decimal") + f" takes '.' or ',', not {options.decimal!r}.")
    try:
        "".encode(options.encoding or "utf-8")
    except (LookupError, ValueError):
        raise WorkbenchError(
            "bad_option",
            setting("encoding", options.encoding, app=f"The encoding {options.encoding}")
            + " is unknown. Try cp1252, cp1251, shift_jis or gb18030.",
        ) from None


def _read(source: object, options: ReadOptions, wanted: Collection[str]) -> SourceTable:
    if isinstance(source, str | os.PathLike | Upload):
        return _read_file(open_file(source), options, wanted)
    pandas = sys.modules.get("pandas")  # whoever has a DataFrame has imported it
    if pandas and isinstance(source, pandas.DataFrame):
        return read_frame(source)
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        raise WorkbenchError(
            "bad_source", f"A {type(source).__name__} cannot be read. Give a path, a DataFrame or a list of dicts."
        )
    return SourceTable("the list", "records", collect("the list", numbered("record", source)))


def _read_file(file: SourceFile, options: ReadOptions, wanted: Collection[str]) -> SourceTable:
    head = file.head()
    if head.startswith(b"PAR1"):
        return read_parquet(file)
    if head.startswith((*_ZIP, _OLD_EXCEL)):
        kind = "workbook" if head.startswith(_OLD_EXCEL) else _zip_kind(file)
        if kind == "folder":
            raise WorkbenchError("unreadable_file", f"{file.name} is an archive. Unpack it and give the table in it.")
        if kind == "inspect":
            return inspect_log.read_archive(file)
        from workbench.importers.workbook import read_workbook

        return read_workbook(file, options, wanted)

    with file.open() as stream:
        text, guessed = open_text(stream, file.name, options.encoding)
        start = _PREAMBLE.sub("", text.read(4096))
        text.seek(0)
        named_json = file.suffix in (".json", ".jsonl", ".ndjson") and start.startswith(("[", "{", "#", "//"))
        table = (read_json if named_json or _JSON_START.match(start) else read_delimited)(file.name, text, options)
    if guessed:
        guess = f"{file.name} is not UTF-8 and was read as {guessed}. If its letters look wrong, "
        table.notices.insert(0, Notice("encoding_guessed", guess + NAME_THE_ENCODING + "."))
    return table


def _zip_kind(file: SourceFile) -> str:
    try:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise file.damaged("a workbook, an Inspect log or a zip", error) from None
    if inspect_log.is_archive(sizes):
        kind = "inspect"
    elif {"xl/workbook.xml", "xl/workbook.bin"} & sizes.keys() or {"mimetype", "content.xml"} <= sizes.keys():
        kind = "workbook"
    else:
        return "folder"
    limits.check_file_size(file.name, sum(sizes.values()))
    return kind
