"""The records that the API takes and returns, under one name for front ends, which import no layer below the API."""

from workbench.importers import Description, Imported, ReadOptions, Source, Upload
from workbench.jobs import Job
from workbench.runner import Progress, Quote
from workbench.sealing.sources import CampaignSource
from workbench.store import CampaignEntry, StudyEntry
from workbench.studies.audits.card import PEOPLE, CardRow, audits_bearing_on
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison, Human, Probes
from workbench.studies.explain.results import Explanation, Theme
from workbench.studies.ranking import Ranking
from workbench.studies.results import StudyFindings, plain
from workbench.studies.scoring import Scoring
from workbench.studies.watch.results import Latest

__all__ = [
    "PEOPLE",
    "Audit",
    "CampaignEntry",
    "CampaignSource",
    "CardRow",
    "Comparison",
    "Description",
    "Explanation",
    "Human",
    "Imported",
    "Job",
    "Latest",
    "Probes",
    "Progress",
    "Quote",
    "Ranking",
    "ReadOptions",
    "Scoring",
    "Source",
    "StudyEntry",
    "StudyFindings",
    "Theme",
    "Upload",
    "audits_bearing_on",
    "plain",
]
