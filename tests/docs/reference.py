"""Writes docs/commands.md from the command line's own definitions: `make reference`."""

from collections import defaultdict
from pathlib import Path

import typer

from workbench.cli import build_app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"


def _cell(text):
    return text.replace("|", "\\|")


def _row(option):
    value = "" if option.is_flag else f" {option.metavar or 'N'}"
    return f"| `{_cell(', '.join(option.opts) + value)}` | {_cell(option.help or '')} |"


def reference():
    commands = typer.main.get_command(build_app()).commands
    lines = [
        "# Commands",
        "",
        "`workbench COMMAND --help` says the same. [Protocol and findings](protocol.md) explains it.",
        "",
    ]
    lines += ["| Command | Does |", "|---|---|"]
    takers = defaultdict(list)
    for name, command in commands.items():
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        usage = "".join(f" {one.metavar}" if one.required else f" [{one.metavar}]" for one in arguments)
        lines.append(f"| `{_cell(name + usage)}` | {_cell(' '.join(command.help.split()))} |")
        for option in command.params:
            if option not in arguments:
                takers[_row(option)].append(name)
    lines += ["", "## Flags", "", "| Flag | Meaning | Commands |", "|---|---|---|"]
    for row, names in sorted(takers.items()):
        lines.append(f"{row} {'all' if len(names) == len(commands) else ', '.join(names)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
