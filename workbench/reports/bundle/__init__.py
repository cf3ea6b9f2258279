"""The bundle: studies with all that their findings rest on, as a zip of plain JSON that anyone can check."""

from workbench.reports.bundle.checks import check_study
from workbench.reports.bundle.reading import Unpacked, unpack
from workbench.reports.bundle.writing import write_bundle, write_studies

__all__ = ["Unpacked", "check_study", "unpack", "write_bundle", "write_studies"]
