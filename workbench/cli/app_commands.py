"""The command that opens the browser app."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

from workbench.cli.terminal import ask, out_json, say


def app(
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[str, typer.Option(metavar="H", help="Any but a loopback address needs passwords.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    **flags: Any,
) -> None:
    """Open the workbench in a browser."""
    from workbench.api.workspace import workspace_folder
    from workbench.ui import server, sharing

    folder, as_json = workspace_folder(flags.pop("workspace")), flags.pop("json")
    port = server.free_port(host, port)
    sharing.configure(flags | {"allow_probes": flags["allow_probes"] or ask})
    server.warm_up(folder)
    url = server.url_of(host, port)
    say(f"Duel Workbench is at {url}, on the workspace {folder}. Ctrl-C stops the app, but not its runs.")
    if as_json:
        out_json({"url": url})
    with redirect_stdout(sys.stderr):
        server.serve(folder, host, port, open_browser=not no_browser)


COMMANDS = (app,)
