"""Renaming, deleting and forgetting."""

from workbench import housekeeping
from workbench.api.results import Result, Workspace, name_of, workspace_of
from workbench.housekeeping import Housekeeping, Kind
from workbench.store import Store, workspace_folder

__all__ = ["Housekeeping", "Kind", "delete", "forget", "rename"]


def rename(old: str | Result, new: str, *, kind: Kind | None = None, workspace: Workspace = None) -> Housekeeping:
    """Renames a study or a campaign. Links to the old name still open.

    Args:
        old: Its name, or a study's result.
        new: The new name.
        kind: `study` or `campaign`, where one of each has the name.
        workspace: The folder that holds all state.
    """
    with Store(workspace_of(old, workspace), create=False) as store:
        return housekeeping.rename(store, name_of(old), new, "study" if isinstance(old, Result) else kind)


def delete(
    name: str | Result, *, kind: Kind | None = None, dry_run: bool = False, workspace: Workspace = None
) -> Housekeeping:
    """Deletes a study or a campaign, unless it is running or a study depends on it. This cannot be undone.

    Args:
        name: Its name, or a study's result.
        kind: `study` or `campaign`, where one of each has the name.
        dry_run: True only says what would go.
        workspace: The folder that holds all state.
    """
    with Store(workspace_of(name, workspace), create=False) as store:
        return housekeeping.delete(store, name_of(name), "study" if isinstance(name, Result) else kind, dry_run=dry_run)


def forget(campaign: str, *, task: str | int, dry_run: bool = False, workspace: Workspace = None) -> Housekeeping:
    """Erases a task's text from a campaign, the paired ones and their studies. Its verdicts stay.

    Args:
        campaign: The name of a stored campaign that has the task.
        task: The task's id.
        dry_run: True only says what would go.
        workspace: The folder that holds all state.
    """
    with Store(workspace_folder(workspace), create=False) as store:
        return housekeeping.forget(store, campaign, str(task), dry_run=dry_run)
