"""How the workbench tells users that something is wrong: errors stop the work, notices travel with the result."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice


class WorkbenchError(Exception):
    """A fault that the user can mend. The message names the place and the fix; `code` is for scripts."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, slots=True)
class Notice:
    """One entry of a result's `warnings`."""

    code: str
    message: str


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 task`, `1,200 tasks`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Collection[str], most: int = 10) -> str:
    """The first few names, and how many more there are."""
    shown = ", ".join(islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
