"""Gives a command the flags of its settings. One that is not given arrives as None, so a protocol file can set it."""

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, get_args

import typer

from workbench.messages import flag_of

if TYPE_CHECKING:
    from workbench.settings import Declared

Command = Callable[..., int | None]
Name = Annotated[str, typer.Argument(metavar="NAME", help="As `workbench list` shows it.")]


class Flag(NamedTuple):
    name: str
    kind: Any
    metavar: str | None
    help: str
    negated: bool = False
    """The flag is `--no-NAME`, and turns off what is on by default."""


_COMMON = (
    Flag("workspace", str, "DIR", "Where all state is kept. Default: $WORKBENCH_HOME, else ./.workbench."),
    Flag("json", bool, None, "Print one JSON object, and nothing else, on stdout."),
)


def _flag(declared: "Declared") -> Flag:
    """Numbers are parsed here; any other value reaches the setting as the user's text."""
    name, option, field = declared
    if isinstance(declared.default, bool):
        text = f"Do not {option.help[0].lower()}{option.help[1:]}" if declared.default else option.help
        return Flag(name, bool, None, text, negated=declared.default)
    if declared.repeatable:
        return Flag(name, list[str], option.metavar, f"{declared.help} Repeatable.")
    kinds = set(get_args(field.annotation) or [field.annotation]) - {type(None)}
    is_number = kinds in ({int}, {float}) and "," not in (option.metavar or "") and not option.accepts
    return Flag(name, kinds.pop() if is_number else str, option.metavar, declared.help)


def _flags_of(command: str) -> Iterator[Flag]:
    from workbench.cli.invocation import TerminalSettings
    from workbench.settings import declared, settings_of

    for one in (*settings_of(command), *declared(TerminalSettings, command=command)):
        if not one.option.python_only:
            yield _flag(one)
    yield from _COMMON


def with_flags(name: str, command: Command) -> Command:
    """Wraps a command so that Typer sees its settings as options. The command receives them in its `**` parameter."""
    flags = list(_flags_of(name))

    @wraps(command)
    def wrapper(context: typer.Context, **values: Any) -> int | None:
        values["workspace"] = values["workspace"] or context.obj
        for flag in flags:
            if values[flag.name] is False or values[flag.name] == []:
                values[flag.name] = None
            elif flag.negated:
                values[flag.name] = False
        return command(**values)

    context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=typer.Context)
    own = [one for one in inspect.signature(command).parameters.values() if one.kind != one.VAR_KEYWORD]
    parameters = [context, *own, *map(_parameter, flags)]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _parameter(flag: Flag) -> inspect.Parameter:
    spelt = flag_of(f"no_{flag.name}" if flag.negated else flag.name)
    option = typer.Option(spelt, metavar=flag.metavar, help=flag.help, show_default=False)
    kind, default = (bool, False) if flag.kind is bool else (flag.kind | None, None)
    annotation = Annotated[kind, option]  # type: ignore[valid-type]
    return inspect.Parameter(flag.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
