"""What a report is made from."""

import typing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.campaign import Submission
from workbench.protocol import Protocol, Sealed
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.explain.results import Explanation
from workbench.studies.gate import Gate
from workbench.studies.history import Chain, History
from workbench.studies.results import StudyFindings
from workbench.studies.scoring import Scoring
from workbench.trial import Call, Sitting, Usage

Study = Comparison | Scoring | Audit


class Records(typing.Protocol):
    """Looks up the texts and calls that findings do not hold. An open store is one."""

    def submission(self, digest: str, key: str) -> Submission: ...
    def models(self, digest: str) -> set[str]: ...
    def sittings(self, sealed: Sealed) -> list[Sitting]: ...
    def usage(self, sitting_ids: Sequence[str]) -> Usage: ...
    def calls(self, sitting_id: str, item: str | None = None) -> Iterator[Call]: ...


@dataclass(frozen=True, kw_only=True)
class ReportContext:
    """A study's findings, with what its report needs besides."""

    data: StudyFindings
    sealed: Sealed
    records: Records
    studies: Sequence[tuple[str, str, Protocol]]
    """The name, seal and protocol of every study in the workspace, to trace amendments."""
    text: bool = True
    """Whether the submissions may be quoted."""
    gate: Gate | None = None
    """A decision to show in place of the sealed rule's."""
    chain: Chain | None = None
    audits: Sequence[Audit] = ()
    explanation: Explanation | None = None

    @property
    def usage(self) -> Usage:
        return self.records.usage([sitting.id for sitting in self.records.sittings(self.sealed)])


Subject = ReportContext | History
