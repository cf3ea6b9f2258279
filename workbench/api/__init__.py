"""What `import workbench` offers. The CLI and the pages are built on this package too."""

from workbench.api.auditing import audit
from workbench.api.bridging import bridge
from workbench.api.browsing import Listing, listing
from workbench.api.bundles import example, load, verify
from workbench.api.commands import compare, gate, history, labels, run, score, seal, show
from workbench.api.explaining import explain
from workbench.api.housekeeping import Housekeeping, delete, forget, rename
from workbench.api.ranking import rank
from workbench.api.results import (
    AuditResult,
    AuditsResult,
    DuelResult,
    ExplainResult,
    Findings,
    GateResult,
    HistoryResult,
    RankResult,
    Result,
    ScoringResult,
    VerificationResult,
    WatchResult,
)
from workbench.api.watching import watch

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
