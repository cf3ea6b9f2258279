"""A PDF, printed from the HTML report by a browser on this machine."""

import logging
import os
import shutil
import subprocess
import tempfile
import unicodedata
from pathlib import Path

from workbench.errors import WorkbenchError, count
from workbench.reports.fonts import letters_without_font

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
_MAC = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# The time budget lets the charts finish. Its clock is simulated, so nobody waits for it.
_FLAGS = ["--headless", *QUIET_FLAGS, "--no-pdf-header-footer", "--virtual-time-budget=30000"]
_SECONDS = 180
_INSTEAD = "or write an .html report and print it from your browser"


def find_browser() -> str:
    """Returns the path of the browser that WORKBENCH_BROWSER names, or else of one that is installed."""
    if named := os.environ.get("WORKBENCH_BROWSER"):
        if found := shutil.which(named):
            return found
        raise WorkbenchError("no_browser", f"WORKBENCH_BROWSER is {named}, which is no program. Mend it, {_INSTEAD}.")
    applications = ("/Applications", os.path.expanduser("~/Applications"))  # noqa: PTH111 (never raises)
    programs = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
    places = [
        *_COMMANDS,
        *(f"{folder}/{name}.app/Contents/MacOS/{name}" for folder in applications for name in _MAC),
        *(str(Path(folder, path)) for folder in programs for path in _WINDOWS),
    ]
    if found := next(filter(None, map(shutil.which, places)), None):
        return found
    raise WorkbenchError(
        "no_browser",
        f"A PDF needs Chromium, Chrome or Edge, and none was found. Install one, name it in WORKBENCH_BROWSER, "
        f"{_INSTEAD}.",
    )


def _with_font_warning(html: bytes) -> bytes:
    """Tells whoever makes the PDF, and whoever reads it, where letters will be boxes."""
    shown = html.partition(b"</main>")[0]  # the chart library holds letters of its own
    if not (lacking := letters_without_font(shown.decode(errors="replace"))):
        return html
    warning = (
        f"The machine that printed this PDF has no font for {count(len(lacking), 'character')}, such as "
        f"{unicodedata.name(lacking[0], 'one without a name').lower()}, so it shows boxes for them. Install a font "
        "that has them, such as one of the Noto family, or use the HTML report."
    )
    logging.getLogger("workbench").warning(warning)
    return html.replace(b"<header>", f'<header><p class="mark">{warning}</p>'.encode(), 1)


def print_pdf(browser: str, html: bytes) -> bytes:
    with tempfile.TemporaryDirectory(prefix="workbench-pdf-", ignore_cleanup_errors=True) as folder:
        page, pdf = Path(folder, "report.html"), Path(folder, "report.pdf")
        page.write_bytes(_with_font_warning(html))
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses root
        command = [browser, *_FLAGS, *["--no-sandbox"] * as_root, f"--user-data-dir={Path(folder, 'profile')}"]
        command += [f"--print-to-pdf={pdf}", f"{page.as_uri()}#print"]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            raise _failed(browser, f"it took more than {_SECONDS} seconds") from None
        except OSError as error:
            raise _failed(browser, error.strerror or str(error)) from error
        if pdf.is_file() and (printed := pdf.read_bytes()).rstrip().endswith(b"%%EOF"):
            return printed
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][-300:]
        raise _failed(browser, said or f"it wrote no file (exit status {done.returncode})")


def _failed(browser: str, why: str) -> WorkbenchError:
    message = f"{browser} could not print the report: {why}. Name another browser in WORKBENCH_BROWSER, {_INSTEAD}."
    return WorkbenchError("pdf_failed", message)
