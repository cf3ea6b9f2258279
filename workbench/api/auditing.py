"""Testing the judge."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack, overload

from workbench.api.keywords import AuditKeywords, AuditKind
from workbench.api.results import (
    AuditResult,
    AuditsResult,
    Result,
    Workspace,
    by_name,
    name_of,
    workspace_of,
)
from workbench.importers import Source
from workbench.sealing.sources import CampaignSource
from workbench.settings import Keywords

if TYPE_CHECKING:
    from workbench.auditing.runs import AuditRun


@overload
def audit(
    kind: Literal["all"], target: Source | Result, *, workspace: Workspace = None, **settings: Unpack[AuditKeywords]
) -> AuditsResult: ...
@overload
def audit(
    kind: AuditKind, target: Source | Result, *, workspace: Workspace = None, **settings: Unpack[AuditKeywords]
) -> AuditResult: ...
@overload
def audit(
    kind: str, target: Source | Result, *, workspace: Workspace = None, **settings: Unpack[AuditKeywords]
) -> AuditResult | AuditsResult: ...
def audit(
    kind: str, target: Source | Result, *, workspace: Workspace = None, **settings: Unpack[AuditKeywords]
) -> AuditResult | AuditsResult:
    """Seals and runs an audit of the judge, and returns its findings. The same call again resumes it.

    Args:
        kind: The kind of audit, or `all` for one of each.
        target: A campaign, which is audited in scores; or a comparison or its name, in duel points.
        workspace: The folder that holds all state.
        settings: The judge, the sample, the predictions and the limits of the run; see `AuditKeywords`.
    """
    if isinstance(target, Result):
        target, workspace = name_of(target), workspace_of(target, workspace)
    folder, values = by_name(workspace, settings)
    found = audit_run(kind, target, folder, values).run()
    return AuditsResult._of(folder, found) if kind == "all" else AuditResult._of(folder, found)


def audit_run(kind: str, target: CampaignSource, folder: Path, values: Keywords) -> "AuditRun":
    """Plans one audit, or all, to be quoted and run."""
    from workbench.auditing.plans import ALL, plan_audits  # SciPy is slow to import
    from workbench.auditing.runs import AuditRun

    return AuditRun(plan_audits(kind, target, folder, values), together=kind == ALL)
