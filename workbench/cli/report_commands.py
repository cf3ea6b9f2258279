"""The command that writes reports."""

from pathlib import Path
from typing import Annotated, Any

import typer

from workbench.cli.terminal import out, out_json
from workbench.errors import WorkbenchError


def report(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="Ends in .html, .pdf, .md, .json, .csv, .xlsx or .zip."),
    ],
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="A comparison, ranking, scoring or audit.")] = None,
    history: Annotated[bool, typer.Option("--history", help="Report on the history, in place of a NAME.")] = False,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Leave out the submissions, and all that may quote them.")
    ] = False,
    withheld: Annotated[
        bool, typer.Option("--include-withheld", help="Put traces and other withheld fields in a bundle.")
    ] = False,
    **flags: Any,
) -> None:
    """Write a report, or a bundle that anyone can verify. The file's suffix chooses the format."""
    from workbench import api
    from workbench.api.reporting import save_report
    from workbench.api.workspace import workspace_folder

    if (name is None) != history:
        raise WorkbenchError("usage", "Give either a NAME or --history. `workbench list` shows the names.")
    folder, as_json = workspace_folder(flags.pop("workspace")), flags.pop("json")
    rule = {name: value for name, value in flags.items() if value is not None}
    if rule and name is None:
        raise WorkbenchError("usage", "The history has no gate. Give the gate's flags with a comparison's NAME.")
    decided = api.gate(name, workspace=folder, **rule) if name and rule else None
    path = save_report(folder, name, output, text=not no_text, withheld=withheld, decided=decided)
    size = path.stat().st_size
    if as_json:
        out_json({"path": str(path), "bytes": size})
    else:
        out(f"Wrote {path} ({size:,} bytes).")


COMMANDS = (report,)
