"""The API's cache of findings, for the pages that do not go through `session`."""

from pathlib import Path
from typing import Any

from workbench.api import cache


def analysed(folder: Path, name: str) -> Any:
    return cache.analysed(folder, name)
