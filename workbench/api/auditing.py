"""Testing the judge."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from workbench.api.results import Result, Workspace, by_name, data_of, name_of, result_of, workspace_of
from workbench.protocol import Sealed
from workbench.sealing.sources import CampaignSource
from workbench.store import Store
from workbench.studies import is_audit_of

if TYPE_CHECKING:
    from workbench.api.audit_runs import AuditRun
    from workbench.studies.audits.results import Audit


def audit(kind: str, target: CampaignSource, *, workspace: Workspace = None, **settings: Any) -> Result:
    """Seals and runs an audit of the judge, or every audit with the kind `all`. The same call again resumes it.

    The target is a campaign, which is audited in scores, or a comparison or its name, in duel points.
    """
    if isinstance(target, Result):
        target, workspace = name_of(target), workspace_of(target, workspace)
    return audit_run(kind, target, *by_name(workspace, settings)).run()


def audit_run(kind: str, target: CampaignSource, workspace: Workspace, values: Mapping[str, Any]) -> "AuditRun":
    from workbench.api.audit_plans import ALL, plan_audits  # SciPy is slow to import
    from workbench.api.audit_runs import AuditRun

    return AuditRun(plan_audits(kind, target, workspace, values), together=kind == ALL)


def audits_of(store: Store, comparison: Sealed) -> list["Audit"]:
    """Oldest first."""
    return [
        data_of(result_of(store, store.sealed(entry.name)))
        for entry in store.studies()
        if is_audit_of(entry.protocol, comparison.seal)
    ]
