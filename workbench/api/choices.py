"""Sorts one flat set of keyword arguments into what is sealed, how to run, and where probes run."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.runner import RunOptions
from workbench.sealing.probing import ProbeSetup
from workbench.settings import Settings, read_protocol_file, validated
from workbench.settings.model import flag
from workbench.store import workspace_folder

Workspace = str | os.PathLike[str] | None

READING = ("field", "tasks", "target_role", "encoding", "sheet", "decimal")
GATE = ("require", "min_self_agreement", "require_audit")
RUNNING = tuple(field.name for field in fields(RunOptions))
_SANDBOX = {
    "probe_mount": "mounts",
    "sandbox_command": "command",
    "unsandboxed": "unsandboxed",
    "probe_timeout": "timeout",
    "probe_memory": "memory_mb",
}


@dataclass(frozen=True)
class Choices:
    folder: Path
    settings: Settings
    options: RunOptions
    probing: ProbeSetup


def given(values: Mapping[str, Any], allowed: Collection[str] | None = None) -> dict[str, Any]:
    """None stands for the default."""
    chosen = {name: value for name, value in values.items() if value is not None}
    for name in chosen:
        if allowed is not None and name not in allowed:
            raise WorkbenchError("bad_setting", f"{flag(name)} does not apply here. These do: {', '.join(allowed)}.")
    return chosen


def run_options(values: Mapping[str, Any]) -> RunOptions:
    chosen = given(values, RUNNING)
    if isinstance(price := chosen.get("price"), str):
        try:
            chosen["price"] = tuple(float(part) for part in price.split(","))
        except ValueError:
            chosen["price"] = ()  # RunOptions names the form that it wants
    return RunOptions(**chosen)


def sort_choices(workspace: Workspace, values: Mapping[str, Any]) -> Choices:
    rest = given(values)
    # The address is sealed with its judge, so it is not also an override for the run.
    running = {name: rest.pop(name) for name in RUNNING if name in rest and name not in Settings.model_fields}
    sandbox = {own: rest.pop(name) for name, own in _SANDBOX.items() if name in rest}
    if "mounts" in sandbox:
        mounts = sandbox["mounts"]
        sandbox["mounts"] = tuple(map(os.fspath, [mounts] if isinstance(mounts, str | os.PathLike) else mounts))
    probing = ProbeSetup(sandbox, rest.pop("probe_progress", None))
    allow_probes = rest.pop("allow_probes", False)
    if path := rest.pop("protocol", None):
        from_file = read_protocol_file(Path(path))
        if from_file.get("probe") and "probe" not in rest:
            _confirm_probes(path, validated(Settings, {"probe": from_file["probe"]}), allow_probes)
        rest = from_file | rest
    return Choices(workspace_folder(workspace), validated(Settings, rest), run_options(running), probing)


def _confirm_probes(path: object, settings: Settings, allow: bool | Callable[[str], bool]) -> None:
    commands = "\n".join(
        f"  {probe.name}: " + probe.command.strip().replace("\n", "\n      ") for probe in settings.probe
    )
    told = f"{path} would run these commands on the submissions:\n{commands}"
    if not (allow(told) if callable(allow) else allow):
        raise WorkbenchError("probes_not_confirmed", f"{told}\nRead them, then agree with --allow-probes.")
