"""The commands that rename, delete and forget."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from workbench.cli.flags import Name
from workbench.cli.terminal import ask, can_ask, out, out_json, say
from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.api import Housekeeping

_Kind = Annotated[
    Literal["study", "campaign"] | None, typer.Option(help="Which is meant, where one of each has the name.")
]
_Yes = Annotated[bool, typer.Option("--yes", help="Do not ask. This cannot be undone.")]


def rename(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    kind: _Kind = None,
    **flags: Any,
) -> None:
    """Rename a study or a campaign. Links to the old name still open."""
    from workbench import api

    _show(api.rename(old, new, kind=kind, workspace=flags["workspace"]), flags["json"])


def delete(name: Name, kind: _Kind = None, yes: _Yes = False, **flags: Any) -> None:
    """Delete a study or a campaign, after saying what goes."""
    from workbench import api

    _confirmed(partial(api.delete, name, kind=kind, workspace=flags["workspace"]), yes, flags["json"])


def forget(
    campaign: Annotated[str, typer.Argument(metavar="CAMPAIGN")],
    task: Annotated[list[str], typer.Option(metavar="ID", help="The id of the task to erase.")],
    yes: _Yes = False,
    **flags: Any,
) -> None:
    """Erase one task's text from the workspace, and keep its verdicts."""
    from workbench import api

    if task[1:]:  # a plain option would keep the last one and say nothing
        raise WorkbenchError("usage", "Forget one task at a time. Nothing was changed.")
    _confirmed(partial(api.forget, campaign, task=task[0], workspace=flags["workspace"]), yes, flags["json"])


def _confirmed(act: Callable[..., "Housekeeping"], agreed: bool, as_json: bool) -> None:
    if not agreed:
        planned = act(dry_run=True)
        if not can_ask():
            say(f"{planned}\n")
            raise WorkbenchError("not_confirmed", "Agree with --yes. Nothing was changed.")
        if not ask(f"{planned}\n"):
            raise WorkbenchError("not_confirmed", "Not agreed to. Nothing was changed.")
    _show(act(), as_json, briefly=not agreed)


def _show(result: "Housekeeping", as_json: bool, *, briefly: bool = False) -> None:
    if as_json:
        out_json(result.to_dict())
    else:
        out(result.summary if briefly else str(result))


COMMANDS = (rename, delete, forget)
