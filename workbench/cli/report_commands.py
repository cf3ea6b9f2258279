"""The command that writes reports."""

from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.cli.flags import GATE, switch, with_flags
from workbench.cli.terminal import out, out_json
from workbench.errors import WorkbenchError

commands = typer.Typer()

_REPORT = {
    "history": switch("Report on the history, in place of a NAME."),
    "no_text": switch("Leave out the submissions, and all that may quote them."),
    "include_withheld": switch("Put traces and other withheld fields in a bundle."),
}


@commands.command()
@with_flags(_REPORT, GATE)
def report(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="Ends in .html, .pdf, .md, .json, .csv, .xlsx or .zip."),
    ],
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A comparison, a scoring or an audit.")] = None,
    **flags: Any,
) -> None:
    """Write a report, or a bundle that anyone can verify. The file's suffix chooses the format."""
    from workbench import api
    from workbench.api.reporting import save_report
    from workbench.api.results import data_of
    from workbench.store import workspace_folder

    if (name is None) != bool(flags["history"]):
        raise WorkbenchError("usage", "Give either a NAME or --history. `workbench list` shows the names.")
    folder = workspace_folder(flags["workspace"])
    rule = {key: flags[key] for key in GATE if flags[key] is not None}
    if rule and name is None:
        raise WorkbenchError("usage", "The history has no gate. Give the gate's flags with a comparison's NAME.")
    decided = data_of(api.gate(name, workspace=folder, **rule)) if name and rule else None
    text, withheld = not flags["no_text"], bool(flags["include_withheld"])
    path = save_report(folder, name, output, text=text, withheld=withheld, decided=decided)
    size = path.stat().st_size
    if flags["json"]:
        out_json({"path": str(path), "bytes": size})
    else:
        out(f"Wrote {path} ({size:,} bytes).")
