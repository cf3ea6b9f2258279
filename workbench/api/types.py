"""The records that the API takes and returns, under one name for front ends, which import no layer below the API."""

from workbench.importers import Description, Imported, ReadOptions, Source, Upload
from workbench.jobs import Job
from workbench.runner import Progress, Quote
from workbench.sealing.sources import CampaignSource
from workbench.store import CampaignEntry, StudyEntry
from workbench.studies.comparison.results import Comparison, Human
from workbench.studies.results import StudyFindings, plain

__all__ = [
    "CampaignEntry",
    "CampaignSource",
    "Comparison",
    "Description",
    "Human",
    "Imported",
    "Job",
    "Progress",
    "Quote",
    "ReadOptions",
    "Source",
    "StudyEntry",
    "StudyFindings",
    "Upload",
    "plain",
]
