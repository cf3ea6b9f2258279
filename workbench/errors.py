"""How the workbench tells users that something is wrong: errors stop the work, notices travel with the result."""

from collections.abc import Collection
from itertools import islice

from workbench.messages import for_python, joined
from workbench.notices import Notice as Notice


class Terminated(KeyboardInterrupt):
    """Raised by the command line on SIGTERM. It unwinds as Ctrl-C does, but waits less, since a kill may follow."""


class WorkbenchError(Exception):
    """A fault that the user can mend.

    Attributes:
        code: The kind of fault, for scripts.
        message: The place and the fix, with settings named by their keywords.
    """

    def __init__(self, code: str, message: str) -> None:
        self.code = code
        self.message = for_python(message)
        self.text = message
        """The message with its mentions, for the other front ends to word and for wrapping in another error."""
        super().__init__(code, self.message)

    def __str__(self) -> str:
        return self.message


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 task`, `1,200 tasks`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Collection[str], most: int = 10) -> str:
    """The first few names, and how many more there are."""
    shown = joined(", ", islice(names, most))
    return shown if len(names) <= most else shown + f" and {len(names) - most:,} more"
