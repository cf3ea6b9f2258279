"""What users choose before sealing, from flags, a TOML file or Python, checked and put in one form."""

from workbench.settings.jury import build_jury
from workbench.settings.model import Settings, validated
from workbench.settings.protocol_file import read_protocol_file
from workbench.settings.rubrics import RUBRICS, rubric_text

__all__ = ["RUBRICS", "Settings", "build_jury", "read_protocol_file", "rubric_text", "validated"]
