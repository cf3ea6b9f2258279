"""One audit: its arms, its charts, and the judge's own words."""

import streamlit as st

from workbench.api.types import Audit
from workbench.api.workspace import first_calls
from workbench.charts.audits import audit_charts
from workbench.presentation.audits import (
    arms_table,
    audit_tiles,
    calls_table,
    measure_facts,
    passages_section,
    question,
)
from workbench.ui import panels, session, text
from workbench.ui.answer import locked_protocol
from workbench.ui.run_panel import run_panel


def show_audit(audit: Audit) -> None:
    if audit.checks:
        text.caption(question(audit.kind))
    text.headline(audit.summary)
    if audit.state != "complete":
        run_panel(audit.name)
    elif audit.checks:
        panels.tiles(audit_tiles(audit))
    panels.warnings([notice for notice in audit.warnings if notice.code != "unfinished"])
    if audit.checks:
        arms = arms_table(audit)
        panels.table(arms.columns, arms.rows)
    if audit.state != "complete":
        text.facts(("Prediction", prediction.name) for prediction in audit.predictions)
    elif audit.status != "not_applicable" or audit.quotes:
        text.facts(measure_facts(audit))
    charts = audit_charts(audit, session.is_dark())
    panels.charts("charts", charts[:2])
    for chart in charts[2:]:
        with panels.row(chart.key):
            panels.chart(chart)
    if audit.quotes:
        panels.section_row("quotes", passages_section(audit))
    if audit.arms and audit.detail.protocol.judges:
        with panels.row("words"):
            _judges_words(audit)
        if audit.state == "complete":
            run_panel(audit.name, "again")
    locked_protocol(audit)


def _judges_words(audit: Audit) -> None:
    panels.title("The judge's own words", "Every call on one item in the first run. The worst cases come first.")
    ordered = sorted(audit.checks, key=lambda check: check.status != "flagged")
    worst = [check.worst.item for check in ordered if check.worst]
    keys = dict.fromkeys([*worst, *(move.item for moves in audit.detail.moves.values() for move in moves)])
    key = st.selectbox("Item", keys, key=f"item of {audit.name}", width=440)
    calls = calls_table(first_calls(session.workspace(), audit.name, key))
    with st.container(height=340 if len(calls.rows) > 8 else "content", border=False):
        panels.table(calls.columns, calls.rows)
