"""What a form needs to set up an audit: the kinds, their defaults, the plan, and the variants that one would show."""

from workbench.auditing.drafting import DEFAULT_SAMPLE
from workbench.auditing.plans import NO_REWRITER, AuditPlan, plan_audits
from workbench.protocol import Sealed
from workbench.studies import AUDIT_KINDS
from workbench.studies.audits.design import Design, Units, design_of
from workbench.studies.audits.patterns import PATTERNS
from workbench.studies.audits.variants import VARIANTS

__all__ = [
    "DEFAULT_SAMPLE",
    "NO_REWRITER",
    "PATTERNS",
    "AuditPlan",
    "arm_meanings",
    "audit_designs",
    "plan_audits",
    "variant_rows",
]


def audit_designs() -> dict[str, Design]:
    """Returns the design of each kind of audit, which says what it asks and which settings it takes."""
    return {kind: design_of(kind) for kind in AUDIT_KINDS}


def arm_meanings(sealed: Sealed) -> tuple[str, dict[str, str]]:
    """Returns the unit that an audit measures in, and what each of its arms does."""
    protocol, design = sealed.protocol, design_of(sealed.protocol.study)
    unit = Units.of(protocol, design.in_duels(protocol)).name
    return unit, {arm.name: arm.description for arm in design.arms(protocol)}


def variant_rows(sealed: Sealed) -> list[tuple[str, str, str]]:
    """Lists an audit's variants as the task, the arm, and the other speaker's turns."""
    if VARIANTS in sealed.lacking:
        return []
    return sorted(
        (key, arm, "\n".join(turn[1] for turn in variant if turn))
        for arm, by_item in sealed.attachments.get(VARIANTS, {}).items()
        for key, variant in by_item.items()
    )
