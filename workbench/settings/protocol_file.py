"""Settings from a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.settings.model import Settings
from workbench.settings.options import validated
from workbench.settings.rubrics import read_text

_PATHS = ("rubric", "rescored", "verdicts", "labels", "tasks")


def read_protocol_file(path: Path) -> dict[str, Any]:
    """Reads and checks a protocol file. Keys are the flags' names or `criteria`, and paths are relative to it."""
    try:
        table = tomllib.loads(read_text(path, setting("protocol")))
    except tomllib.TOMLDecodeError as error:
        raise WorkbenchError("bad_setting", setting("protocol") + f": {path} is not valid TOML: {error}.") from None
    values = {key.replace("-", "_"): value for key, value in table.items()}
    if "criteria" in values:
        if "criterion" in values:
            raise WorkbenchError("bad_setting", f"{path} has both criteria and criterion. Keep the [criteria] table.")
        values["criterion"] = values.pop("criteria")
    for key in _PATHS:
        if isinstance(values.get(key), str) and os.path.exists(beside := path.parent / values[key]):  # noqa: PTH110
            values[key] = beside
    validated(Settings, values, str(path))
    return values
