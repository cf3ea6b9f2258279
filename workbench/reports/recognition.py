"""Tells an earlier report from a user's own file. What any release wrote must stay recognised."""

import re
import zlib
from collections.abc import Callable
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

WORKBOOK_MARK = "A report by Duel Workbench"

_START = 4096
"""Bytes, which hold the longest name even where every character is escaped."""
_TEXT = rb'"(?:[^"\\]|\\.)*"'
# A seal file has the first two keys of findings too, but on lines of their own.
_JSON = re.compile(rb'\{"name": %b, "seal": "sha256:|\{"summary": %b, "chains": \[' % (_TEXT, _TEXT))
_CSV = re.compile(
    rb"\xef\xbb\xbf(?:duel,task_id,category|item,task_id,score,draws|kind,arm,description|chain,start,release"
    rb"|candidate,baseline,comparison|theme,baseline_wins,candidate_wins)(?:,\w+)*,simulated\b"
)
_HTML = re.compile(rb'\s*<!doctype html>.*" ?>\s*<title>[^<]* \xc2\xb7 Duel Workbench</title>', re.DOTALL)
_PDF_TITLE = " · Duel Workbench".encode("utf-16-be").hex().upper().encode() + b">"
_LONGEST_MARKDOWN = 1 << 20
# A study's report ends with its figures, and the history's with a list. Text that a user has added spoils the match.
_MARKDOWN = re.compile(
    rb"### .*\n(?:<details><summary>All figures</summary>.*\n</details>"
    rb"|Each release was duelled against [^\n]*(?:\s*\n *- [^\n]*)*+)\s*",
    re.DOTALL,
)


def _member_starts(file: BinaryIO, *names: str) -> bytes:
    """Returns the first bytes of these members, or nothing unless the file is a zip with them all."""
    try:
        with ZipFile(file) as archive:
            return b"".join(archive.open(name).read(_START) for name in names)
    except (BadZipFile, KeyError, RuntimeError, EOFError, ValueError, zlib.error):
        return b""


IS_REPORT: dict[str, Callable[[BinaryIO], bool]] = {
    ".html": lambda file: bool(_HTML.match(file.read(_START))),
    ".pdf": lambda file: _PDF_TITLE in file.read(_START),
    ".md": lambda file: bool(_MARKDOWN.fullmatch(file.read(_LONGEST_MARKDOWN))),
    ".json": lambda file: bool(_JSON.match(file.read(_START))),
    ".csv": lambda file: bool(_CSV.match(file.read(_START))),
    ".xlsx": lambda file: WORKBOOK_MARK.encode() in _member_starts(file, "docProps/core.xml"),
    ".zip": lambda file: b'"seal"' in _member_starts(file, "manifest.json", "studies/1/protocol.json"),
}
