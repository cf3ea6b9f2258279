"""Writes workbench/api/keywords.py from the settings' declarations: `make reference`."""

import textwrap
from pathlib import Path
from typing import Literal, get_args, get_origin

from workbench.settings import settings_of
from workbench.studies import AUDIT_KINDS

MODULE = Path(__file__).parents[2] / "workbench" / "api" / "keywords.py"
COMMANDS = ("run", "gate", "labels", "explain", "bridge", "score", "audit", "rank", "compare")
HEAD = '''"""The keyword settings of the API's functions, for editors and type checkers. None stands for the default.

`make reference` writes this file from the declarations in `workbench/settings`. Do not edit it.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Literal, TypedDict

from workbench.api.results import Result
from workbench.importers import Source
from workbench.progress import Progress

File = str | os.PathLike[str]
Judges = str | Mapping[str, object] | Sequence[str | Mapping[str, object]]
"""A judge is a spec, or a mapping with `spec` and any of `base_url`, `api_key_env` and `options`."""
'''


def _source(kind):
    if get_origin(kind) is Literal:
        return "Literal[" + ", ".join(f'"{one}"' for one in get_args(kind)) + "]"
    return " | ".join(_source(one) for one in get_args(kind) if one is not type(None)) or kind.__name__


def _entry(one):
    lines = textwrap.wrap(f'"""{one.help}"""', 120, initial_indent="    ", subsequent_indent="    ")
    return "\n".join([f"    {one.name}: {one.option.accepts or _source(one.field.annotation)} | None", *lines])


def keywords():
    kinds = "".join(f'    "{kind}",\n' for kind in AUDIT_KINDS)
    classes, written = [f"{HEAD}AuditKind = Literal[\n{kinds}]\n"], {}
    for command in COMMANDS:
        entries = [_entry(one) for one in settings_of(command)]
        bases = [name for name, own in written.items() if own <= set(entries)]
        bases = [name for name in bases if not any(written[name] < written[other] for other in bases)]
        inherited = set().union(*(written[name] for name in bases))
        name = f"{command.capitalize()}Keywords"
        head = (
            f'class {name}({", ".join(bases) or "TypedDict"}, total=False):\n    """The settings of `{command}`."""\n'
        )
        classes.append("\n".join([head, *(entry for entry in entries if entry not in inherited)]) + "\n")
        written[name] = set(entries)
    return "\n\n".join(classes)


if __name__ == "__main__":
    MODULE.write_text(keywords(), encoding="utf-8")
