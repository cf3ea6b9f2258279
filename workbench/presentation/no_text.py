"""Findings without anything that quotes the submissions."""

from dataclasses import replace

from workbench.errors import Notice
from workbench.protocol import Sealed
from workbench.studies.audits.results import Audit
from workbench.studies.explain.results import Explanation, Proposal
from workbench.studies.results import StudyFindings


def without_text(data: StudyFindings, sealed: Sealed) -> StudyFindings:
    """Returns findings that quote no submission. Each warning keeps its code and its place."""
    data = replace(data, warnings=[_discreet(notice, sealed) for notice in data.warnings])
    if isinstance(data, Audit):
        return replace(data, quotes=[replace(quote, quote="(left out)") for quote in data.quotes])
    if isinstance(data, Explanation):
        return replace(
            data, summary="The themes come from the judge's reasons, and are left out with the text.", themes=[]
        )
    if isinstance(data, Proposal):
        return replace(data, proposed=[])
    return data


def _discreet(notice: Notice, sealed: Sealed) -> Notice:
    # A ranking passes on the warnings of its comparisons, which are not among its own.
    from_sealing = notice in sealed.notices or sealed.protocol.study == "rank"
    return notice.without_text() if notice.kind.without_text or from_sealing else notice
