"""The workspace: one SQLite file. Only this package holds SQL."""

from workbench.store.campaigns import CampaignEntry
from workbench.store.database import workspace_folder
from workbench.store.forgotten import Task
from workbench.store.store import BrokenSealError, Store, StudyEntry, named_campaigns
from workbench.store.upkeep import StudyRow

__all__ = [
    "BrokenSealError",
    "CampaignEntry",
    "Store",
    "StudyEntry",
    "StudyRow",
    "Task",
    "named_campaigns",
    "workspace_folder",
]
