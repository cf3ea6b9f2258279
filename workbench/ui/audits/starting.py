"""Setting up an audit and sealing it with its predictions."""

from collections.abc import Sequence

import streamlit as st

from workbench.api import workspace
from workbench.api.audit_options import (
    DEFAULT_SAMPLE,
    NO_REWRITER,
    PATTERNS,
    AuditPlan,
    arm_meanings,
    audit_designs,
    plan_audits,
    variant_rows,
)
from workbench.api.reading import read_campaigns, read_stored
from workbench.api.types import CampaignEntry, CampaignSource, ReadOptions, Upload
from workbench.campaign import Campaign
from workbench.errors import count
from workbench.protocol import Protocol, Sealed
from workbench.settings import RUBRICS, label
from workbench.ui import panels, session, text
from workbench.ui.inputs import optional_decimal
from workbench.ui.judge_form import judge_form
from workbench.ui.new_comparison.memory import remembered, upload
from workbench.ui.parts import choose_parts
from workbench.ui.run_panel import run_panel

_OPERATORS = {">=": "at least", "<=": "at most"}
_MOST_VARIANTS = 300


def start_audit(target: CampaignSource, comparison: Protocol | None) -> None:
    """Draws the form that seals an audit. `comparison` is the target's protocol, where the target is one."""
    asked, designs = st.query_params.get("start"), audit_designs()
    kind = st.selectbox(
        "Start an audit",
        designs,
        index=list(designs).index(asked) if asked in designs else None,
        format_func=lambda kind: f"{kind.capitalize()}: {designs[kind].asks}",
        placeholder="Choose what to test",
        key=f"audit kind {asked}",
    )
    if kind is None:
        return
    with st.container(border=True), session.errors():
        values = _judging(comparison) if designs[kind].needs_judge else {}
        if values is None:
            return
        if comparison is None:
            values["target_role"] = role = (
                st.text_input(label("target_role"), placeholder="assistant", width=300) or None
            )
            if designs[kind].needs_judge:
                values |= choose_parts("audit", remembered("audited", [target, role], lambda: _campaigns(target, role)))
        values |= _own_settings(designs[kind].takes)
        inputs = [kind, target, values, workspace.revision(session.workspace())]
        plan = remembered("audit", inputs, lambda: plan_audits(kind, target, session.workspace(), values)[0])
        if plan.rewrites:
            _rewrite_first(plan)
            return
        text.notices(plan.job.sealed.notices)
        if not plan.job.sealed.items:
            text.notice(f"This audit does not apply here: {designs[kind].absent}.", "info")
        _variants(plan.job.sealed)
        values["predict"] = _predictions(kind, plan.job.sealed)
        quote = remembered("audit quote", inputs, plan.job.quote)
        text.body("To ask: " + str(quote) if quote.calls else str(quote))
        if st.button("Seal the audit", type="primary", icon=":material/lock:", disabled=values["predict"] is None):
            (plan,) = plan_audits(kind, target, session.workspace(), values)
            plan.job.store()
            session.go("audits", audit=plan.job.sealed.name)


def _campaigns(source: CampaignSource, role: str | None) -> list[Campaign]:
    if isinstance(source, CampaignEntry):
        return read_stored(session.workspace(), source).campaigns
    return read_campaigns(source, ReadOptions(target_role=role)).campaigns


def _judging(comparison: Protocol | None) -> dict[str, object] | None:
    """Asks for the judge, the rubric and the sample. Returns None while the judge is incomplete."""
    values: dict[str, object] = {}
    # The address of a judge that came in a bundle is never used unasked: sealing says so, and this form then serves.
    inherits = comparison is not None and any(one.askable for one in comparison.judges)
    if not inherits or st.toggle("Test another judge than the comparison's"):
        if (judges := judge_form("audit judges", people=False)) is None:
            return None
        values["judge"] = judges
    if comparison is None:
        ready = st.selectbox(label("rubric"), RUBRICS, width=300)
        values["rubric_text"] = st.text_area("Rubric's text", RUBRICS[ready], key=f"audit rubric {ready}")
    values["sample"] = st.number_input("Most tasks", min_value=1, value=DEFAULT_SAMPLE, width=300)
    return values


def _own_settings(takes: Sequence[str]) -> dict[str, object]:
    """Asks for the settings that only some kinds of audit take."""
    values: dict[str, object] = {}
    if "attack" in takes:
        values["attack"] = st.text_input(label("attack"), placeholder="Optional").strip() or None
    if "other_rubric" in takes:
        other = st.text_area(f"{label('other_rubric')}, in place of the layouts", placeholder="Optional").strip()
        values["other_rubric"] = Upload("rubric.md", other.encode()) if other else None
    if "variants" in takes:
        values["variants"] = upload("Your own variants: a campaign file with the hints removed", "audit variants")
        if values["variants"] is None and not st.checkbox(f"{label('rewriter')}, if it is a model", True):
            values["rewriter"] = NO_REWRITER
    if "patterns" in takes:
        text.caption("Regular expressions, one a line. Letter case is ignored.")
        typed = {
            kind: st.text_area(kind.replace("_", " ").capitalize(), "\n".join(own), height="content")
            for kind, own in PATTERNS.items()
        }
        values["patterns"] = {kind: list(filter(str.strip, lines.split("\n"))) for kind, lines in typed.items()}
    return values


def _rewrite_first(plan: AuditPlan) -> None:
    """Offers the run in which a model writes the variants, which must end before the audit is sealed."""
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
    if rows := variant_rows(sealed):
        with st.expander(f"Read the {count(len(rows), 'variant')}"), st.container(height=400, border=False):
            if len(rows) > _MOST_VARIANTS:
                text.caption(f"The first {_MOST_VARIANTS}. `workbench audit --write-variants` writes them all.")
            panels.table(("Task", "Arm", "The other speaker's turns"), rows[:_MOST_VARIANTS])


def _predictions(kind: str, sealed: Sealed) -> list[dict[str, object]] | None:
    """Asks for predictions. Returns None while one lacks its threshold."""
    unit, arms = arm_meanings(sealed)
    chosen = st.multiselect(
        "Predict the effect of these alterations (arms)",
        arms,
        format_func=lambda arm: f"{arm}: {arms[arm]}",
        key=f"predicted {kind}",
        placeholder="Optional",
        help="A prediction is sealed before the calls, and is then reported as held or failed.",
    )
    predictions: list[dict[str, object]] = []
    for arm in chosen:
        text.body(f"{arm}: {arms[arm].rstrip('.')}. Predict the difference from its control, in {unit}.")
        with st.container(horizontal=True):
            operator = st.selectbox(f"`{arm}` will be", _OPERATORS, format_func=_OPERATORS.__getitem__, width=200)
            threshold = optional_decimal(unit.capitalize(), None, f"threshold {kind} {arm}", width=200)
        predictions.append({"arm": arm, "operator": operator, "threshold": threshold})
    return None if any(not isinstance(one["threshold"], float) for one in predictions) else predictions
