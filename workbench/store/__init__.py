"""The workspace: one SQLite file. Only this package holds SQL."""

from workbench.store.campaigns import CampaignEntry
from workbench.store.database import workspace_folder
from workbench.store.store import Store, StudyEntry

__all__ = ["CampaignEntry", "Store", "StudyEntry", "workspace_folder"]
