"""How a setting is declared and checked. Flags, help, keyword types and the app's labels all come from its `Option`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError
from pydantic.fields import FieldInfo

from workbench.errors import WorkbenchError
from workbench.messages import setting

Model = TypeVar("Model", bound=BaseModel)

COMPARISONS = ("compare", "seal")
PROBED = (*COMPARISONS, "score")
STUDIES = (*PROBED, "audit")
WITH_RUBRIC = (*STUDIES, "bridge")
JUDGED = (*WITH_RUBRIC, "explain")
RUNS = ("compare", "score", "audit", "run", "watch", "bridge", "explain")


@dataclass(frozen=True)
class Option:
    """What users are told of a setting. It goes in the field's `Annotated`."""

    commands: tuple[str, ...]
    """The commands that take it, and so the Python functions of the same names."""
    metavar: str | None
    help: str
    label: str | None = None
    """The name of its control in the app, if it has one."""
    accepts: str | None = None
    """The keyword's type as source text, where it is wider than the field's own."""
    python_only: bool = False


class Declared(NamedTuple):
    """A setting with its declaration."""

    name: str
    option: Option
    field: FieldInfo

    @property
    def default(self) -> object:
        return self.field.get_default(call_default_factory=True)

    @property
    def repeatable(self) -> bool:
        return self.default in ((), {})

    @property
    def help(self) -> str:
        """The declared help, with the default where that is a plain value."""
        default = self.default
        if default is None or self.repeatable or isinstance(default, bool):
            return self.option.help
        return f"{self.option.help} Default: {default:{'g' if isinstance(default, float) else ''}}."


def declared(*models: type[BaseModel], command: str | None = None) -> Iterator[Declared]:
    """Lists the models' settings in order, or only those that one command takes."""
    for model in models:
        for name, field in model.model_fields.items():
            for option in field.metadata:
                if isinstance(option, Option) and (command is None or command in option.commands):
                    yield Declared(name, option, field)


def as_list(value: Any) -> Any:
    """Lets one value stand for a list of one."""
    return [value] if isinstance(value, str | Mapping) else value


def split_pair(text: object, form: str = "NAME=VALUE") -> tuple[str, str]:
    name, equals, value = str(text).partition("=")
    if not (equals and name.strip()):
        raise ValueError(f"{text!r} should have the form {form}")
    return name.strip(), value.strip()


def as_mapping(value: Any) -> Any:
    """Turns `NAME=VALUE` texts into a mapping."""
    if not isinstance(value, str | list | tuple):
        return value
    pairs = [split_pair(text) for text in as_list(value)]
    if len(dict(pairs)) < len(set(pairs)):
        raise ValueError("one name is given two values")
    return dict(pairs)


def numbers_like(form: str) -> BeforeValidator:
    """Splits a text such as `0,100` into as many numbers as `form` has."""

    def split(value: Any) -> Any:
        parts = re.split(r"[,/]", value) if isinstance(value, str) else value
        if isinstance(parts, list | tuple) and len(parts) != form.count(",") + 1:
            raise ValueError(f"{value!r} should have the form {form}")
        return parts

    return BeforeValidator(split)


def validated(model: type[Model], values: Mapping[str, object], place: str = "", code: str = "bad_setting") -> Model:
    """Builds the model, or raises an error in the user's terms. `place` is the setting or file that held the values."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
    key, kind = str(fault["loc"][0]), fault["type"]
    where = place + f": {key}" if place else setting(key)
    if kind == "extra_forbidden" and len(fault["loc"]) == 1:
        close = get_close_matches(key, model.model_fields, 1)
        hint = f"Did you mean {close[0]}?" if close else f"The names are: {', '.join(model.model_fields)}."
        raise WorkbenchError(code, (place or "Settings") + f": there is no setting {key!r}. {hint}")
    if kind == "value_error":
        reason = fault["msg"].removeprefix("Value error, ")
    elif kind in ("missing", "extra_forbidden"):
        reason = f"{fault['loc'][-1]!r} is {'missing' if kind == 'missing' else 'not a known key'}"
    else:
        reason = f"{fault['msg'].replace('Input', 'it', 1)}, not {str(fault['input'])[:80]!r}"
    raise WorkbenchError(code, where + f": {reason}.")
