"""Reports: as files for the command line and Python, and as bytes for downloads."""

import io
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, cast

from workbench.api.chains import chain_ending_in, history_in
from workbench.errors import WorkbenchError
from workbench.jobs import findings_of
from workbench.messages import setting
from workbench.output_files import atomic_write, check_output
from workbench.presentation.blocks import Section
from workbench.presentation.context import ReportContext, Subject
from workbench.presentation.grids import csv_rows, grids_of
from workbench.presentation.no_text import without_text
from workbench.presentation.protocol import protocol_section, usage_section
from workbench.presentation.report import facts_of, front_of, summary_rows
from workbench.presentation.shortening import encoded
from workbench.protocol import Sealed
from workbench.reports.recognition import IS_REPORT
from workbench.sealing.explanation import steps_of
from workbench.store import Store
from workbench.studies.audits.card import audits_bearing_on
from workbench.studies.comparison.results import Comparison
from workbench.studies.explain.asking import TAGGING
from workbench.studies.explain.results import Explanation
from workbench.studies.gate import Gate
from workbench.studies.history import History
from workbench.studies.results import StudyFindings, plain

MEDIA_TYPES = {
    ".html": "text/html",
    ".pdf": "application/pdf",
    ".md": "text/markdown",
    ".json": "application/json",
    ".csv": "text/csv",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}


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
    _check(suffix, text, withheld)
    with Store(folder, create=False) as store:
        if name is not None:
            store.sealed(name)  # an unknown name makes no folder
        if is_report := IS_REPORT.get(suffix):
            check_output(path, setting("path", flag="--output"), own_mark=is_report)
        with atomic_write(path) as file:
            _write(store, name, suffix, file, text, withheld, decided)
    return path


def report_bytes(folder: Path, name: str | None, suffix: str, *, text: bool = True, withheld: bool = False) -> bytes:
    """Returns what `save_report` would write."""
    _check(suffix, text, withheld)
    with Store(folder, create=False) as store:
        _write(store, name, suffix, file := io.BytesIO(), text, withheld, None)
    return file.getvalue()


def check_csv(folder: Path, name: str | None, data: StudyFindings | None = None) -> None:
    """Raises where a CSV would have no rows, for a page that must know before a download begins."""
    with Store(folder, create=False) as store:
        csv_rows(_subject(store, name, False, data))


def preview_html(folder: Path, name: str | None, *, text: bool = True, data: StudyFindings | None = None) -> str:
    """Returns the HTML report without its single duels, a sight of which would spoil a blind review.

    `data` is the study's result, where the caller has it already.
    """
    with Store(folder, create=False) as store:
        return _page(_in_full(store, _subject(store, name, text, data), None), appendix=False).decode()


def sealed_settings(folder: Path, found: StudyFindings) -> list[Section]:
    """Returns the sections of a study's report that say how it was done and what it used."""
    with Store(folder, create=False) as store:
        context = _context(store, found.name, True, found)
        return [protocol_section(context), usage_section(context.usage)]


def _check(suffix: str, text: bool, withheld: bool) -> None:
    """Refuses a format that is unknown, or that does not go with these options."""
    if suffix not in MEDIA_TYPES:
        what = f"{suffix} is no report format" if suffix else "The file's name has no suffix"
        raise WorkbenchError("unknown_format", f"{what}. End the name in one of: {', '.join(MEDIA_TYPES)}.")
    if suffix != ".zip" and withheld:
        message = "Traces never appear in a report: " + setting("withheld", True, flag="--include-withheld")
        message += " is only for a bundle (.zip)."
        raise WorkbenchError("bad_setting", message)
    if withheld and not text:
        message = "A bundle without text cannot hold the traces. Drop " + setting("text", False) + " or "
        raise WorkbenchError("bad_setting", message + setting("withheld", True, flag="--include-withheld") + ".")


def _write(
    store: Store, name: str | None, suffix: str, file: BinaryIO, text: bool, withheld: bool, decided: Gate | None
) -> None:
    if suffix == ".zip":
        from workbench.bundles import write_bundle, write_history

        if name is None:
            write_history(store, file, withheld, text=text)
        else:
            write_bundle(store, store.sealed(name), file, withheld, text=text)
        return
    subject = _subject(store, name, text)
    if suffix == ".json":
        data = subject if isinstance(subject, History) else subject.data
        file.write(encoded(json.dumps(plain(data), allow_nan=False) + "\n"))
    elif suffix == ".csv":
        from workbench.reports.spreadsheets import write_csv

        write_csv(csv_rows(subject), file)
    else:
        _write_document(_in_full(store, subject, decided), suffix, file)


def _write_document(subject: Subject, suffix: str, file: BinaryIO) -> None:
    if suffix == ".xlsx":
        from workbench.reports.spreadsheets import write_excel

        write_excel(grids_of(subject), summary_rows(subject), file)
    elif suffix == ".md":
        from workbench.reports.markdown import as_markdown

        file.write(encoded(as_markdown(front_of(subject), facts_of(subject))))
    else:
        from workbench.reports.pdf import find_browser, print_pdf

        file.write(print_pdf(find_browser(), _page(subject)) if suffix == ".pdf" else _page(subject))


def _page(subject: Subject, *, appendix: bool = True) -> bytes:
    from workbench.presentation.sections import sections_of
    from workbench.reports.page import as_page

    return as_page(front_of(subject), sections_of(subject, appendix=appendix))


def _subject(store: Store, name: str | None, text: bool, data: StudyFindings | None = None) -> Subject:
    return history_in(store) if name is None else _context(store, name, text, data)


def _context(store: Store, name: str, text: bool, data: StudyFindings | None = None) -> ReportContext:
    """Gathers a study's findings, without what may quote the submissions unless `text` allows it."""
    sealed = store.sealed(name)
    data = data or findings_of(store, sealed)
    text = text and sealed.protocol.study != "trace"  # its judge has read the traces, and may quote them
    campaigns = filter(None, (sealed.protocol.baseline, sealed.protocol.candidate))
    text = text and not sealed.lacking and not any(map(store.submissions_without_text, campaigns))
    studies = [(one.name, one.seal, one.protocol) for one in store.studies()]
    data = data if text else without_text(data, sealed)
    return ReportContext(data=data, sealed=sealed, records=store, studies=studies, text=text)


def _explanation_of(store: Store, comparison: Sealed) -> Explanation | None:
    """Returns a comparison's latest finished explanation, if it has one."""
    found = (findings_of(store, store.sealed(name)) for name in reversed(steps_of(store, comparison, TAGGING)))
    return cast(Explanation | None, next((one for one in found if one.state == "complete"), None))


def _in_full(store: Store, subject: Subject, decided: Gate | None) -> Subject:
    """Adds a comparison's chain, audits and explanation, and the gate's decision where one was made."""
    if isinstance(subject, History) or not isinstance(found := subject.data, Comparison):
        return subject
    studies = [(name, protocol) for name, _, protocol in subject.studies]
    audits = audits_bearing_on(found, studies, lambda name: _context(store, name, subject.text).data)
    explanation = _explanation_of(store, subject.sealed) if subject.text else None
    return replace(
        subject, explanation=explanation, gate=decided, chain=chain_ending_in(store.folder, found), audits=audits
    )
