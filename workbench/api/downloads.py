"""Which report formats can be made. A page must know beforehand: a download that fails can show no reason."""

from pathlib import Path

from workbench.api import workspace
from workbench.api.cache import analysed
from workbench.api.reporting import check_csv
from workbench.errors import WorkbenchError
from workbench.reports.pdf import find_browser
from workbench.studies.comparison.results import Comparison


def unavailable_formats(folder: Path, name: str | None, *, text: bool, withheld: bool) -> dict[str, str]:
    """Returns the reason for each suffix in which a study, or with no name the history, cannot be reported."""
    reasons = {}
    try:
        find_browser()
    except WorkbenchError as error:
        reasons[".pdf"] = error.text
    data = analysed(folder, name) if name else None
    # Where there are duels there are rows, and making them takes long for a large study.
    if not (isinstance(data, Comparison) and data.detail.duels if name else workspace.studies(folder, "comparison")):
        try:
            check_csv(folder, name, data)
        except WorkbenchError as error:
            reasons[".csv"] = error.text
    if name is None and not workspace.studies(folder, "comparison", "scoring"):
        reasons[".zip"] = "There is no history to bundle yet."
    elif not text and any(one.name == name for one in workspace.studies(folder, "helper")):
        reasons[".zip"] = "This study holds nothing but text, so its bundle cannot leave that out."
    elif (
        text
        and not withheld
        and any(one.name == name and one.protocol.study == "trace" for one in workspace.studies(folder))
    ):
        reasons[".zip"] = "This audit's requests hold the traces, so its bundle must include them."
    return reasons
