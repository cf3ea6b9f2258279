"""Setting up an audit and sealing it with its predictions."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from workbench.api.audit_plans import NO_REWRITER, AuditPlan, arms_of, plan_audits
from workbench.auditing.drafting import DEFAULT_SAMPLE
from workbench.errors import count
from workbench.importers import Upload
from workbench.protocol import Protocol, Sealed
from workbench.sealing.sources import CampaignSource
from workbench.settings import RUBRICS
from workbench.store import Store
from workbench.studies import AUDIT_KINDS
from workbench.studies.audits.design import design_of
from workbench.studies.audits.patterns import PATTERNS
from workbench.studies.audits.variants import VARIANTS
from workbench.ui import panels, session, text
from workbench.ui.judge_form import judge_form
from workbench.ui.new_comparison.memory import remembered, upload
from workbench.ui.run_panel import quote_sentence, run_panel

_OPERATORS = {">=": "at least", "<=": "at most"}
_MOST_VARIANTS = 300


def start_audit(target: CampaignSource, comparison: Protocol | None) -> None:
    """`comparison` is the target's protocol, where the target is one."""
    asked = st.query_params.get("start")
    kind = st.selectbox(
        "Start an audit",
        AUDIT_KINDS,
        index=AUDIT_KINDS.index(asked) if asked in AUDIT_KINDS else None,
        format_func=lambda kind: f"{kind.capitalize()}: {design_of(kind).asks}",
        placeholder="Choose what to test",
        key=f"audit kind {asked}",
    )
    if kind is None:
        return
    with st.container(border=True), session.errors():
        values = _judging(comparison) if design_of(kind).needs_judge else {}
        if values is None:
            return
        if comparison is None:
            values["target_role"] = st.text_input("Whose turns are graded", placeholder="assistant", width=300) or None
        values |= _own_settings(design_of(kind).takes)
        with Store(session.workspace(), create=False) as store:
            revision = store.revision()
        inputs = [kind, target, values, revision]
        plan = remembered("audit", inputs, lambda: plan_audits(kind, target, session.workspace(), values)[0])
        if plan.rewrites:
            _rewrite_first(plan)
            return
        text.notices(plan.job.sealed.notices)
        if not plan.job.sealed.items:
            text.notice(f"This audit does not apply here: {design_of(kind).absent}.", "info")
        _variants(plan.job.sealed)
        values["predict"] = _predictions(kind, arms_of(plan.job))
        quote = remembered("audit quote", inputs, plan.job.quote)
        text.body(f"To ask: {quote_sentence(quote)}" if quote.calls else str(quote))
        if st.button("Seal the audit", type="primary", icon=":material/lock:", disabled=values["predict"] is None):
            (plan,) = plan_audits(kind, target, session.workspace(), values)
            plan.job.store()
            session.go("audits", audit=plan.job.sealed.name)


def _judging(comparison: Protocol | None) -> dict[str, Any] | None:
    values: dict[str, Any] = {}
    # The address of a judge that came in a bundle is never used unasked: sealing says so, and this form then serves.
    inherits = comparison is not None and any(one.askable for one in comparison.judges)
    if not inherits or st.toggle("Test another judge than the comparison's"):
        if (judges := judge_form("audit judges", people=False)) is None:
            return None
        values["judge"] = judges
    if comparison is None:
        ready = st.selectbox("Rubric", RUBRICS, width=300)
        values["rubric_text"] = st.text_area("Rubric's text", RUBRICS[ready], key=f"audit rubric {ready}")
    values["sample"] = st.number_input("Most tasks", min_value=1, value=DEFAULT_SAMPLE, width=300)
    return values


def _own_settings(takes: Sequence[str]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if "attack" in takes:
        values["attack"] = (
            st.text_input("Your own text to add to each submission", placeholder="Optional").strip() or None
        )
    if "other_rubric" in takes:
        other = st.text_area("Another rubric to compare with, in place of the layouts", placeholder="Optional").strip()
        values["other_rubric"] = Upload("rubric.md", other.encode()) if other else None
    if "variants" in takes:
        values["variants"] = upload("Your own variants: a campaign file with the hints removed", "audit variants")
        if values["variants"] is None and not st.checkbox("Have the judge write variants, if it is a model", True):
            values["rewriter"] = NO_REWRITER
    if "patterns" in takes:
        text.caption("Regular expressions, one a line. Letter case is ignored.")
        values["patterns"] = {
            kind: [
                line
                for line in st.text_area(kind.replace("_", " ").capitalize(), "\n".join(own), height="content").split(
                    "\n"
                )
                if line.strip()
            ]
            for kind, own in PATTERNS.items()
        }
    return values


def _rewrite_first(plan: AuditPlan) -> None:
    assert plan.rewrites is not None
    name = plan.rewrites.sealed.name
    text.body("First a model writes the variants. You can read them here before the audit is sealed.")
    if plan.rewrites.draft and plan.rewrites.draft.stored:
        text.caption(name)
        run_panel(name)
    elif st.button("Prepare the rewrites", type="primary"):
        plan.rewrites.store()
        st.rerun()


def _variants(sealed: Sealed) -> None:
    rows = sorted(
        (key, arm, "\n".join(turn[1] for turn in variant if turn))
        for arm, by_item in sealed.attachments.get(VARIANTS, {}).items()
        for key, variant in by_item.items()
    )
    if rows:
        with st.expander(f"Read the {count(len(rows), 'variant')}"), st.container(height=400, border=False):
            if len(rows) > _MOST_VARIANTS:
                text.caption(f"The first {_MOST_VARIANTS}. `workbench audit --write-variants` writes them all.")
            panels.table(("Task", "Arm", "The other speaker's turns"), rows[:_MOST_VARIANTS])


def _predictions(kind: str, arms: Sequence[str]) -> list[dict[str, Any]] | None:
    """None while one lacks its threshold."""
    chosen = st.multiselect(
        "Predict these arms",
        arms,
        key=f"predicted {kind}",
        placeholder="Optional",
        help="A prediction is sealed before the calls, and is then reported as held or failed.",
    )
    predictions = []
    for arm in chosen:
        with st.container(horizontal=True):
            operator = st.selectbox(f"`{arm}` will be", _OPERATORS, format_func=_OPERATORS.__getitem__, width=200)
            threshold = st.number_input("Points", value=None, key=f"threshold {kind} {arm}", width=200)
        predictions.append({"arm": arm, "operator": operator, "threshold": threshold})
    return None if any(one["threshold"] is None for one in predictions) else predictions
