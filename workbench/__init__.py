"""Duel Workbench: did your AI system change, or its judge?

The names in `__all__` are the public API, and keep working from release to release. The submodules are private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.api import (
        AuditResult,
        AuditsResult,
        DuelResult,
        ExplainResult,
        Findings,
        GateResult,
        HistoryResult,
        Housekeeping,
        Listing,
        RankResult,
        Result,
        ScoringResult,
        VerificationResult,
        WatchResult,
        audit,
        bridge,
        compare,
        delete,
        example,
        explain,
        forget,
        gate,
        history,
        labels,
        listing,
        load,
        rank,
        rename,
        run,
        score,
        seal,
        show,
        verify,
        watch,
    )

__all__ = [
    "AuditResult",
    "AuditsResult",
    "DuelResult",
    "ExplainResult",
    "Findings",
    "GateResult",
    "HistoryResult",
    "Housekeeping",
    "Listing",
    "RankResult",
    "Result",
    "ScoringResult",
    "VerificationResult",
    "WatchResult",
    "WorkbenchError",
    "audit",
    "bridge",
    "compare",
    "delete",
    "example",
    "explain",
    "forget",
    "gate",
    "history",
    "labels",
    "listing",
    "load",
    "rank",
    "rename",
    "run",
    "score",
    "seal",
    "show",
    "verify",
    "watch",
]


if not TYPE_CHECKING:  # a type checker that saw this would accept any name

    def __getattr__(name: str) -> Any:
        """Loads the API on first use, so that `import workbench` and `workbench --help` are quick."""
        if name in __all__:
            return getattr(import_module("workbench.api"), name)
        raise AttributeError(f"workbench has no {name!r}. It offers: {', '.join(__all__)}.")


def __dir__() -> list[str]:
    return __all__
