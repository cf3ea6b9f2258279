"""What follows a report's first screen."""

from workbench.presentation.blocks import Section
from workbench.presentation.context import ReportContext
from workbench.presentation.sections.comparison import comparison_sections
from workbench.presentation.sections.others import audit_sections, history_sections, scoring_sections
from workbench.presentation.sections.record import TERMS
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import History
from workbench.studies.scoring import Scoring

_BY_TYPE = {Comparison: comparison_sections, Scoring: scoring_sections, History: history_sections}


def sections_of(context: ReportContext) -> list[Section]:
    sections = _BY_TYPE.get(type(context.data), audit_sections)(context)
    return [section for section in (*sections, TERMS) if section]
