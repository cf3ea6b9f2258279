"""The settings, under the names of their flags. Each takes the flag's text or the natural Python value."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, field_validator

from workbench.errors import WorkbenchError
from workbench.protocol import Frozen, GateRule, Prediction, Probe

Model = TypeVar("Model", bound=BaseModel)

_PREDICTION = re.compile(r"\s*([\w.-]+)\s*(>=|<=|>|<)\s*(\S+)\s*")
_NAME = re.compile(r"[^\s/\\\x00-\x1f-][^/\\\x00-\x1f]{0,159}")


def _many(value: Any) -> Any:
    return [value] if isinstance(value, str | Mapping) else value


def _pair(text: Any, form: str = "NAME=VALUE") -> tuple[str, str]:
    name, equals, value = str(text).partition("=")
    if not (equals and name.strip()):
        raise ValueError(f"{text!r} should have the form {form}")
    return name.strip(), value.strip()


def _pairs(value: Any) -> Any:
    if isinstance(value, Mapping) or not isinstance(value, str | list | tuple):
        return value
    pairs = [_pair(text) for text in _many(value)]
    if len(dict(pairs)) < len(set(pairs)):
        raise ValueError("one name is given two values")
    return dict(pairs)


def _numbers(form: str) -> BeforeValidator:
    def split(value: Any) -> Any:
        parts = re.split(r"[,/]", value) if isinstance(value, str) else value
        if isinstance(parts, list | tuple) and len(parts) != form.count(",") + 1:
            raise ValueError(f"{value!r} should have the form {form}")
        return parts

    return BeforeValidator(split)


def _prediction(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not (match := _PREDICTION.fullmatch(value)):
        raise ValueError(f"{value!r} should look like 'gain>=2' or 'praise<5'")
    return dict(zip(("arm", "operator", "threshold"), match.groups(), strict=True))


def _probes(value: Any) -> Any:
    if isinstance(value, Mapping):
        return [{"name": name, "command": command} for name, command in value.items()]
    if not isinstance(value, str | list | tuple):
        return value
    return [
        dict(zip(("name", "command"), _pair(one, "NAME=COMMAND"), strict=True)) if isinstance(one, str) else one
        for one in _many(value)
    ]


def _usable_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError("a name has 1 to 160 characters and no slash, and starts with neither - nor a space")
    return name


StudyName = Annotated[str, AfterValidator(_usable_name)]


class JudgeSetting(Frozen):
    """One judge; in a jury, each can have an address and options of its own."""

    spec: str
    base_url: str | None = None
    api_key_env: str | None = None
    options: Annotated[dict[str, Any], BeforeValidator(_pairs)] = Field(default_factory=dict)


class Settings(Frozen):
    name: StudyName | None = None
    amends: str | None = None
    judge: Annotated[
        tuple[
            Annotated[JudgeSetting, BeforeValidator(lambda one: {"spec": one} if isinstance(one, str) else one)], ...
        ],
        BeforeValidator(_many),
    ] = ()
    base_url: str | None = None
    api_key_env: str | None = None
    judge_option: Annotated[dict[str, Any], BeforeValidator(_pairs)] = Field(default_factory=dict)
    rubric: str | Path | None = None
    rubric_text: str | None = None
    """The rubric itself, which is never taken for a path."""
    range: Annotated[tuple[float, float], _numbers("LOW,HIGH")] | None = None
    scale: Annotated[tuple[float, float, float, float], _numbers("T,S,C,D")] | None = None
    anchor: float | str | None = None
    """Text stays text here: only the workspace can tell whether `2.1` is a score or a comparison."""
    target_role: str | None = Field(default=None, min_length=1)
    redact: Annotated[tuple[str, ...], BeforeValidator(_many)] = ()
    common_tasks: bool = False
    sample: int | None = Field(default=None, ge=1)
    predict: Annotated[tuple[Annotated[Prediction, BeforeValidator(_prediction)], ...], BeforeValidator(_many)] = ()
    orders: Literal["both", "random"] = "both"
    draws: int = Field(default=1, ge=1, le=100)
    aggregate: Literal["mean", "median"] = "mean"
    repeats: int = Field(default=30, ge=0)
    seed: int = 0
    rescore: bool = False
    rescore_sample: int | None = Field(default=None, ge=1)
    same_judge: bool = False
    stop_early: bool = False
    probe: Annotated[tuple[Probe, ...], BeforeValidator(_probes)] = ()
    max_project_chars: int = Field(default=200_000, ge=1000)
    require: Literal["not-worse", "better"] | None = None
    min_self_agreement: float | None = Field(default=None, ge=0, le=1)
    require_audit: Annotated[tuple[str, ...], BeforeValidator(_many)] = ()

    # Sources: paths, uploads, data frames or lists of records, which the importers check.
    rescored: Any = None
    verdicts: Any = None
    labels: Any = None
    tasks: Any = None
    random_labels: bool = False
    field: Annotated[dict[str, str], BeforeValidator(_pairs)] = Field(default_factory=dict)
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None

    @field_validator("range")
    @classmethod
    def _rising_range(cls, ends: tuple[float, float] | None) -> tuple[float, float] | None:
        if ends and ends[0] >= ends[1]:
            raise ValueError("LOW must be below HIGH")
        return ends

    @field_validator("scale")
    @classmethod
    def _rising_scale(cls, scale: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if scale and (scale[0] != 0 or scale[1] <= 0 or any(a > b for a, b in pairwise(scale))):
            raise ValueError(
                "a tie is worth 0, slight more than 0, and no margin less than the one before, as in 0,2,5,10"
            )
        return scale

    def gate_rule(self, sealed: GateRule | None = None) -> GateRule | None:
        """What is given here, on top of a sealed rule."""
        given = {"require": self.require, "min_self_agreement": self.min_self_agreement, "audits": self.require_audit}
        chosen = {name: value for name, value in given.items() if value not in (None, ())}
        return (sealed or GateRule()).model_copy(update=chosen) if chosen else sealed


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def validated(model: type[Model], values: Mapping[str, Any], place: str = "") -> Model:
    """With errors in the user's terms. `place` is the flag that the values came through, if one did."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        key = str(fault["loc"][0])
        where = f"{place} {key}" if place else flag(key)
        if fault["type"] == "extra_forbidden" and len(fault["loc"]) == 1:
            close = get_close_matches(key, model.model_fields, 1)
            hint = f"Did you mean {close[0]}?" if close else f"The names are: {', '.join(model.model_fields)}."
            message = f"{place.rstrip(':') or 'Settings'}: there is no setting {key!r}. {hint}"
        elif fault["type"] == "value_error":
            message = f"{where}: {fault['msg'].removeprefix('Value error, ')}."
        elif fault["type"] in ("missing", "extra_forbidden"):
            message = (
                f"{where}: {fault['loc'][-1]!r} is {'missing' if fault['type'] == 'missing' else 'not a known key'}."
            )
        else:
            message = f"{where}: {fault['msg'].replace('Input', 'it', 1)}, not {str(fault['input'])[:80]!r}."
        raise WorkbenchError("bad_setting", message) from None
