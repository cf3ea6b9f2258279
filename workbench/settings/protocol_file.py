"""Settings from a TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.settings.model import Settings, validated
from workbench.settings.rubrics import read_text

_PATHS = ("rubric", "rescored", "verdicts", "labels", "tasks")


def read_protocol_file(path: Path) -> dict[str, Any]:
    """Keys are the flags' names, with hyphens or underscores. Paths are relative to the file."""
    try:
        table = tomllib.loads(read_text(path, "--protocol"))
    except tomllib.TOMLDecodeError as error:
        raise WorkbenchError("bad_setting", f"--protocol: {path} is not valid TOML: {error}.") from None
    values = {key.replace("-", "_"): value for key, value in table.items()}
    for key in _PATHS:
        if isinstance(values.get(key), str) and os.path.exists(beside := path.parent / values[key]):  # noqa: PTH110
            values[key] = beside
    validated(Settings, values, f"{path}:")
    return values
