"""Plans for audits, for the app's form."""

from workbench.auditing.plans import NO_REWRITER, AuditPlan, arms_of, plan_audits

__all__ = ["NO_REWRITER", "AuditPlan", "arms_of", "plan_audits"]
