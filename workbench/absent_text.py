"""What is said where a workspace holds a digest in place of a text."""

from workbench.errors import WorkbenchError
from workbench.messages import command

LEFT_OUT = "(left out with the text)"
"""Stands in for a justification, a reason, a note or a quotation. It is stored, so it may never change."""

NOT_HERE = "The text is not in this workspace: it came in a bundle without text."

HOW_TO_RESTORE = (
    "To restore it, give the same files and settings to "
    + command("seal", app="New comparison")
    + " again (for a scoring, to "
    + command("score", app="the form that scored it")
    + "), or load a bundle that has the text."
)


class NoTextError(WorkbenchError):
    """Raised by whatever needs a text of which only the digest is here."""

    def __init__(self, what: str, remedy: str = HOW_TO_RESTORE) -> None:
        super().__init__(
            "no_text", f"This needs {what}, which a bundle without text left out of this workspace. " + remedy
        )
