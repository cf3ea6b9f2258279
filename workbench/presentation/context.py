"""All that a report is made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.protocol import Sealed
from workbench.store import Store
from workbench.studies.gate import Gate
from workbench.studies.history import Chain


@dataclass(frozen=True, kw_only=True)
class ReportContext:
    data: Any
    """The findings of a comparison, a scoring or an audit, or the history."""
    store: Store
    """Open while the report is written, for the texts."""
    sealed: Sealed | None = None
    """None for the history."""
    text: bool = True
    gate: Gate | None = None
    chain: Chain | None = None
    audits: Sequence["ReportContext"] = ()

    @property
    def study(self) -> Sealed:
        assert self.sealed is not None
        return self.sealed
