"""The bundle: studies with all that their findings rest on, as a zip of plain JSON that anyone can check."""

from workbench.bundles.checks import check_study
from workbench.bundles.reading import Unpacked, unpack
from workbench.bundles.writing import write_bundle, write_studies

__all__ = ["Unpacked", "check_study", "unpack", "write_bundle", "write_studies"]
