"""What `import workbench` offers. The CLI and the pages are built on this package too."""

from workbench.api.auditing import audit
from workbench.api.bridging import bridge
from workbench.api.bundles import example, load, verify
from workbench.api.commands import compare, gate, history, labels, run, score, seal, show
from workbench.api.explaining import explain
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
    "RankResult",
    "Result",
    "ScoringResult",
    "VerificationResult",
    "WatchResult",
    "audit",
    "bridge",
    "compare",
    "example",
    "explain",
    "gate",
    "history",
    "labels",
    "load",
    "rank",
    "run",
    "score",
    "seal",
    "show",
    "verify",
    "watch",
]
