"""Sorts one flat set of keyword arguments into what is sealed, how to run, and where probes run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.messages import Mention, joined, parts_of, setting, with_labels
from workbench.settings.model import AuditSettings, Settings
from workbench.settings.options import Declared, Model, declared, validated
from workbench.settings.protocol_file import read_protocol_file
from workbench.settings.running import ProbeSetup, ProtocolFile, RunOptions

Keywords = Mapping[str, object]
"""Settings as a user gave them, not yet checked. None stands for the default."""

_MODELS = (Settings, AuditSettings, ProtocolFile, ProbeSetup, RunOptions)
_ELSEWHERE = {"score": " is for comparisons, not for scoring one campaign.", "audit": " does not apply to an audit."}
_NOT_RANKED = {
    "amends": "Amend one of its comparisons, or seal a new ranking.",
    "extends": "Extend one of its comparisons, or seal a new ranking.",
    "labels": "People's labels are about one pair, so add them to that comparison afterwards.",
    "random_labels": "People's labels are about one pair, so add them to that comparison afterwards.",
    "stop_early": "A stop against the baseline would leave too few tasks to tell the candidates apart.",
    "verdicts": "A protocol file names only one file of verdicts, and each candidate needs its own.",
}
"""A ranking takes the settings of a comparison, but for these."""


@dataclass(frozen=True)
class Choices:
    """Everything that was chosen for a study, checked."""

    folder: Path
    settings: Settings
    audit: AuditSettings
    options: RunOptions
    probing: ProbeSetup


def settings_of(command: str) -> list[Declared]:
    """Lists the settings that a command takes."""
    if command == "rank":
        return [one for one in settings_of("compare") if one.name not in _NOT_RANKED]
    return list(declared(*_MODELS, command=command))


@cache
def _labels() -> dict[str, str]:
    return {one.name: one.option.label for one in declared(*_MODELS) if one.option.label}


def label(name: str) -> str:
    """Returns the name of a setting's control in the app."""
    return _labels()[name]


def for_app(text: str) -> str:
    """Words a message for the app, with the labels of controls in place of flags."""
    return with_labels(text, _labels())


def for_report(text: str) -> str:
    """Words a message for a reader who may never run the workbench: a setting without a control gets its plain name."""
    named = (part.setting for part in parts_of(text) if isinstance(part, Mention) and part.setting)
    return with_labels(text, {name: name.replace("_", " ") for name in named} | _labels())


def given(values: Keywords, *commands: str) -> dict[str, object]:
    """Drops the settings that are None. If commands are named, it refuses a setting that none of them takes."""
    chosen = {name: value for name, value in values.items() if value is not None}
    allowed = dict.fromkeys(one.name for command in commands for one in settings_of(command))
    for name in chosen:
        if commands and name not in allowed:
            others = joined(", ", (setting(one) for one in allowed))
            raise WorkbenchError("bad_setting", setting(name) + " does not apply here. These do: " + others + ".")
    return chosen


def run_options(values: Keywords) -> RunOptions:
    return validated(RunOptions, given(values, "run"), code="bad_option")


def sort_choices(command: str, folder: Path, values: Keywords) -> Choices:
    """Checks the settings of `compare`, `score` or `audit`, with those of the protocol file beneath them."""
    rest = given(values)

    def take(model: type[Model], code: str = "bad_setting") -> Model:
        # The address is sealed with its judge, so it is not also an override for the run.
        names = [name for name in model.model_fields if name in rest and name not in Settings.model_fields]
        return validated(model, {name: rest.pop(name) for name in names}, code=code)

    options, probing, file = take(RunOptions, "bad_option"), take(ProbeSetup), take(ProtocolFile)
    audit = take(AuditSettings) if command == "audit" else AuditSettings()
    from_file = read_protocol_file(file.protocol) if file.protocol else {}
    settings = validated(Settings, from_file | rest)
    for name in sorted(settings.model_fields_set - {one.name for one in settings_of(command)}):
        if command == "rank" and name in _NOT_RANKED:
            raise WorkbenchError("bad_setting", setting(name) + f" does not go with a ranking. {_NOT_RANKED[name]}")
        raise WorkbenchError("bad_setting", setting(name) + _ELSEWHERE.get(command, " does not apply here."))
    if settings.probe and "probe" not in rest:
        _confirm_probes(file.protocol, settings, file.allow_probes)
    return Choices(folder, settings, audit, options, probing)


def _confirm_probes(path: Path | None, settings: Settings, allow: bool | Callable[[str], bool]) -> None:
    commands = "\n".join(
        f"  {probe.name}: " + probe.command.strip().replace("\n", "\n      ") for probe in settings.probe
    )
    told = f"{path} would run these commands on the submissions:\n{commands}"
    if not (allow(told) if callable(allow) else allow):
        raise WorkbenchError(
            "probes_not_confirmed", f"{told}\nRead them, then agree with " + setting("allow_probes", True) + "."
        )
