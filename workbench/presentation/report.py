"""Puts blocks in the order of a report: its first screen, and its figures in brief."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.errors import some
from workbench.presentation import answer, audits, history, ranking, scoring
from workbench.presentation.blocks import Fact, Front, Subfact, indented
from workbench.presentation.common import material_words, study_front
from workbench.presentation.context import ReportContext, Subject
from workbench.presentation.facts import facts
from workbench.presentation.themes import top_theme_facts
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import History
from workbench.studies.ranking import Ranking
from workbench.studies.scoring import Scoring


def front_of(subject: Subject) -> Front:
    """Builds the first screen of any report."""
    if isinstance(subject, History):
        return history.front(subject)
    front = _study_front(subject)
    return replace(front, setting=front.setting + _models_sentence(subject))


def _study_front(subject: ReportContext) -> Front:
    if isinstance(found := subject.data, Comparison):
        return replace(
            answer.front(found, subject.audits, subject.gate), themes=list(top_theme_facts(subject.explanation))
        )
    if isinstance(found, Ranking):
        return ranking.front(found)
    if isinstance(found, Scoring):
        return scoring.front(found, subject.sealed.protocol)
    if isinstance(found, Audit):
        return audits.front(found, subject.sealed)
    return study_front(
        found, "Study", f"This study serves {material_words(subject.sealed)}, and counts in no gate or history."
    )


def _models_sentence(context: ReportContext) -> str:
    """Names the models that the campaigns record, since files are often just called baseline and candidate."""
    protocol, said = context.sealed.protocol, ""
    for side, digest in (("candidate", protocol.candidate), ("baseline", protocol.baseline)):
        if digest and (models := context.records.models(digest)):
            said += f" The {side}'s work is by {some(sorted(models))}."
    return said


def facts_of(subject: Subject) -> list[Fact]:
    return facts(subject if isinstance(subject, History) else subject.data)


def summary_rows(subject: Subject) -> Iterator[Fact]:
    """Lists the first screen and all figures as the rows of a workbook's first sheet."""
    front = front_of(subject)
    yield "Answer", front.summary
    yield from front.marks
    if front.gate:
        yield front.gate.label, front.gate.summary
        yield from indented(map(Subfact._make, front.gate.facts))
    yield "What was done", front.setting
    yield from ((tile.label, tile.line) for tile in front.tiles)
    yield from indented([*front.themes, *facts_of(subject)])
    yield from ((f"Audit {name}", summary) for name, summary in front.audits)
    yield from (("Warning", notice.message) for notice in front.warnings)
