"""Reports: as files for the command line and Python, and as bytes for downloads."""

import io
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from workbench.api.chains import chain_ending_in
from workbench.api.commands import history
from workbench.api.results import Result, data_of, folder_of, name_of, result_of
from workbench.errors import WorkbenchError, some
from workbench.output_files import check_output
from workbench.presentation.context import ReportContext
from workbench.presentation.shortening import encoded
from workbench.reports.no_text import without_text
from workbench.reports.recognition import IS_REPORT
from workbench.store import Store
from workbench.studies.audits.results import Audits
from workbench.studies.comparison.results import Comparison
from workbench.studies.gate import Gate, decide
from workbench.studies.history import History
from workbench.studies.results import plain

MEDIA_TYPES = {
    ".html": "text/html",
    ".pdf": "application/pdf",
    ".md": "text/markdown",
    ".json": "application/json",
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}


def write_report(result: Result, path: Path, *, text: bool, withheld: bool) -> Path:
    """A gate's result gives the report of its comparison, with that decision."""
    data = data_of(result)
    if isinstance(data, Audits):
        names = some([audit.name for audit in data.audits])
        raise WorkbenchError("several_studies", f"Report on their comparison, or on one of these audits: {names}.")
    name = None if isinstance(data, History) else name_of(result)
    decided = data if isinstance(data, Gate) else None
    return save_report(folder_of(result), name, path, text=text, withheld=withheld, decided=decided)


def save_report(
    folder: Path,
    name: str | None,
    path: Path,
    *,
    text: bool = True,
    withheld: bool = False,
    decided: Gate | None = None,
) -> Path:
    """Reports on the study as the workspace holds it now, or with no name on the history."""
    path, suffix = Path(os.path.expanduser(path)), path.suffix.lower()  # noqa: PTH111 (never raises)
    _check(name, suffix, text, withheld)
    with Store(folder, create=False) as store:
        if name is not None:
            store.sealed(name)  # an unknown name makes no folder
        with _replacing(path) as file:
            _write(store, name, suffix, file, text, withheld, decided)
    return path


def report_bytes(folder: Path, name: str | None, suffix: str, *, text: bool = True, withheld: bool = False) -> bytes:
    """What `save_report` would write."""
    _check(name, suffix, text, withheld)
    with Store(folder, create=False) as store:
        _write(store, name, suffix, file := io.BytesIO(), text, withheld, None)
    return file.getvalue()


def check_csv(folder: Path, name: str | None, data: Any = None) -> None:
    """Raises where a CSV would have no rows, for a page that must know before a download begins."""
    from workbench.reports.spreadsheets import csv_rows

    with Store(folder, create=False) as store:
        csv_rows(_context(store, name, False, data))


def preview_html(folder: Path, name: str | None, *, text: bool = True, data: Any = None) -> str:
    """The HTML report without its single duels, a sight of which would spoil a blind review.

    `data` is the study's result, where the caller has it already.
    """
    from workbench.reports.page import as_page

    with Store(folder, create=False) as store:
        return as_page(_in_context(_context(store, name, text, data), None), appendix=False).decode()


def _check(name: str | None, suffix: str, text: bool, withheld: bool) -> None:
    if suffix not in MEDIA_TYPES:
        what = f"{suffix} is no report format" if suffix else "The file's name has no suffix"
        raise WorkbenchError("unknown_format", f"{what}. End the name in one of: {', '.join(MEDIA_TYPES)}.")
    if suffix != ".zip" and withheld:
        message = "Traces never appear in a report: --include-withheld is only for a bundle (.zip)."
        raise WorkbenchError("bad_setting", message)
    if suffix == ".zip" and not text:
        message = "A bundle cannot leave out the text, which verifying needs. Drop --no-text, or choose another format."
        raise WorkbenchError("bad_setting", message)
    if suffix == ".zip" and name is None:
        raise WorkbenchError("bad_setting", "A bundle holds one study. Name it, or choose another format.")


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """The file takes its name only when it is whole, and never from a file that could be the user's data."""
    target = path.resolve()
    draft = target.with_name(f".report-{secrets.token_hex(4)}.part")
    try:
        if is_report := IS_REPORT.get(path.suffix.lower()):
            check_output(path, "--output", own_mark=is_report)
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            with suppress(OSError):
                draft.chmod(target.stat().st_mode & 0o777)  # a private report stays private
            yield file
        draft.replace(target)
    except OSError as error:
        message = (
            f"Cannot write {path}: {error.strerror or error}. Choose another place, or close the file if it is open."
        )
        raise WorkbenchError("cannot_write", message) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _write(
    store: Store, name: str | None, suffix: str, file: BinaryIO, text: bool, withheld: bool, decided: Gate | None
) -> None:
    if suffix == ".zip" and name is not None:
        from workbench.bundles import write_bundle

        write_bundle(store, store.sealed(name), file, withheld)
        return
    context = _context(store, name, text)
    if suffix == ".json":
        file.write(encoded(json.dumps(plain(context.data), allow_nan=False) + "\n"))
    elif suffix == ".csv":
        from workbench.reports.spreadsheets import write_csv

        write_csv(context, file)
    else:
        _write_document(_in_context(context, decided), suffix, file)


def _write_document(context: ReportContext, suffix: str, file: BinaryIO) -> None:
    if suffix == ".xlsx":
        from workbench.reports.spreadsheets import write_excel

        write_excel(context, file)
    elif suffix == ".md":
        from workbench.reports.markdown import as_markdown

        file.write(encoded(as_markdown(context)))
    else:
        from workbench.reports.page import as_page
        from workbench.reports.pdf import find_browser, print_pdf

        file.write(print_pdf(find_browser(), as_page(context)) if suffix == ".pdf" else as_page(context))


def _context(store: Store, name: str | None, text: bool, data: Any = None) -> ReportContext:
    if name is None:
        return ReportContext(data=data_of(history(workspace=store.folder)), store=store, text=text)
    sealed = store.sealed(name)
    data = data_of(result_of(store, sealed)) if data is None else data
    text = text and sealed.protocol.study != "trace"  # its judge has read the traces, and may quote them
    return ReportContext(data=data if text else without_text(data, sealed), store=store, sealed=sealed, text=text)


def _in_context(context: ReportContext, decided: Gate | None) -> ReportContext:
    """Adds a comparison's gate, chain and audits."""
    found, store = context.data, context.store
    if not isinstance(found, Comparison):
        return context
    names = [one.name for one in store.studies() if one.protocol.is_audit_of(found.seal)]
    audits = [_context(store, name, context.text) for name in names]
    gate = decide(found, [audit.data for audit in audits]) if decided is None else decided
    return replace(context, gate=gate, chain=chain_ending_in(store.folder, found), audits=audits)
