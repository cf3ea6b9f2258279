"""The `workbench` command. Each command imports the API when it runs, so that `--help` is quick."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Container, Sequence

import typer

from workbench.cli import (
    app_commands,
    audit_commands,
    bundle_commands,
    housekeeping_commands,
    query_commands,
    report_commands,
    study_commands,
)
from workbench.cli.flags import Command, with_flags
from workbench.cli.terminal import BAD_INPUT, FAILED, UNFINISHED, discard, fail, say
from workbench.errors import Terminated, WorkbenchError

_STATUS_OF_ERROR = {
    "not_verified": FAILED,
    "already_running": UNFINISHED,
    "disk_full": UNFINISHED,
    "workspace_busy": UNFINISHED,
}

_MODULES = (
    app_commands,
    study_commands,
    audit_commands,
    query_commands,
    report_commands,
    bundle_commands,
    housekeeping_commands,
)
COMMANDS: dict[str, Command] = {one.__name__.rstrip("_"): one for module in _MODULES for one in module.COMMANDS}


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"Duel Workbench {version('duel-workbench')}")
        raise typer.Exit


def _options(
    context: typer.Context,
    workspace: str | None = typer.Option(None, metavar="DIR", help="Also accepted after the command."),
    version: bool = typer.Option(False, "--version", callback=_version, is_eager=True, help="Show the version."),
) -> None:
    context.obj = workspace


def build_app(wanted: Container[str] = COMMANDS) -> typer.Typer:
    """Builds the command line. Only the `wanted` commands get their flags, since the settings are slow to import."""
    app = typer.Typer(
        help="Did your AI system change, or its judge? Blind duels, a sealed scale and a calibrated score.",
        epilog="Exit status: 0 done or passed; 1 the gate or verification failed; 2 bad input or another error; "
        "3 unfinished or undecided.",
        callback=_options,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name, command in COMMANDS.items():
        app.command(name, help=command.__doc__)(with_flags(name, command) if name in wanted else lambda: None)
    return app


def run_command(arguments: Sequence[str]) -> int:
    """Runs one command, and returns its exit status. No accident gives 1, which CI reads as a failed check."""
    as_json = "--json" in arguments
    try:
        app = build_app(arguments)
        return int(app(list(arguments) or ["--help"], prog_name="workbench", standalone_mode=False) or 0)
    except WorkbenchError as error:
        fail(error.code, error.text, as_json)
        return _STATUS_OF_ERROR.get(error.code, BAD_INPUT)
    except typer.TyperException as error:
        fail("usage", f"{error.format_message()} See --help.", as_json)
        return BAD_INPUT
    except OSError as error:
        fail("file_error", f"{error.filename or 'A file'}: {error.strerror or error}.", as_json)
        return BAD_INPUT
    except SystemExit as error:  # Typer exits with 1 on a broken pipe, and so may Streamlit
        if error.code != FAILED:
            raise
        fail("stopped", "The command could not finish.", as_json)
        return BAD_INPUT
    except Exception as error:
        say(traceback.format_exc())
        fail("internal_error", f"This is a bug in Duel Workbench, and no result: {error!r}.", as_json)
        return BAD_INPUT


def _terminate(*_: object) -> None:
    # `timeout` sends two, and the second must not cut the findings short.
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise Terminated


def prepare_streams() -> None:
    """Makes printing safe, and writes UTF-8 to pipes and files, where Windows would use a code page."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed, as by `>&-`
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115 (open until exit)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            keep = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            # An old console cannot write every sign.
            stream.reconfigure(encoding=None if keep else "utf-8", errors="replace")


def main() -> None:
    prepare_streams()
    signal.signal(signal.SIGTERM, _terminate)
    # Imports and large studies make millions of objects and few cycles: at the usual threshold, a third of the time
    # goes on looking for those.
    gc.set_threshold(100_000)
    status = run_command(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            discard(stream)
    gc.freeze()  # or the interpreter would look through them all again on its way out
    sys.exit(status)
