"""What is said where a workspace holds a digest in place of a text."""

from workbench.errors import WorkbenchError
from workbench.messages import command

LEFT_OUT = "(left out with the text)"
"""Stands in for a justification, a reason, a note or a quotation. It is stored, so it may never change."""

NOT_HERE = "The text is not in this workspace: its task was forgotten, or it came in a bundle without text."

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


class ForgottenError(NoTextError):
    """Raised by whatever needs the text of a task that was forgotten, which nothing restores."""

    def __init__(self, task_id: str) -> None:
        WorkbenchError.__init__(self, "no_text", f"This needs the text of task {task_id}, which was forgotten.")
