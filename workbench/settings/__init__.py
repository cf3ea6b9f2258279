"""What users choose, with flags, keywords or a TOML file: each setting declared once, and checked."""

from workbench.settings.choices import (
    Choices,
    Keywords,
    for_app,
    for_report,
    given,
    label,
    run_options,
    settings_of,
    sort_choices,
)
from workbench.settings.jury import build_jury
from workbench.settings.model import AuditSettings, JudgeSetting, Settings
from workbench.settings.options import Declared, Option, declared, validated
from workbench.settings.rubrics import RUBRICS, rubric_text
from workbench.settings.running import ProbeSetup, RunOptions

__all__ = [
    "RUBRICS",
    "AuditSettings",
    "Choices",
    "Declared",
    "JudgeSetting",
    "Keywords",
    "Option",
    "ProbeSetup",
    "RunOptions",
    "Settings",
    "build_jury",
    "declared",
    "for_app",
    "for_report",
    "given",
    "label",
    "rubric_text",
    "run_options",
    "settings_of",
    "sort_choices",
    "validated",
]
