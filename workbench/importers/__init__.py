"""Reads campaigns, tasks, verdicts and labels from the files that people have. Nothing here stores anything."""

from workbench.importers.campaigns import Imported, read_campaigns
from workbench.importers.description import Description, check_fields, describe
from workbench.importers.fields import FIELDS
from workbench.importers.labels import ImportedLabel, read_labels
from workbench.importers.source import ReadOptions, Source, Upload
from workbench.importers.verdicts import ImportedVerdict, read_verdicts

__all__ = [
    "FIELDS",
    "Description",
    "Imported",
    "ImportedLabel",
    "ImportedVerdict",
    "ReadOptions",
    "Source",
    "Upload",
    "check_fields",
    "describe",
    "read_campaigns",
    "read_labels",
    "read_verdicts",
]
