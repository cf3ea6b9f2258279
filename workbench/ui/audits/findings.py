"""One audit: its arms, its charts, and the judge's own words."""

import streamlit as st

from workbench.charts.audits import audit_charts
from workbench.errors import count
from workbench.presentation.audit_facts import measure_facts, verdict_on
from workbench.presentation.summary import audit_tiles
from workbench.store import Store
from workbench.studies.audits.design import design_of
from workbench.studies.audits.results import Audit, Check
from workbench.studies.phrases import Figures
from workbench.trial import Call
from workbench.ui import panels, session, text
from workbench.ui.answer import locked_protocol
from workbench.ui.run_panel import run_panel

_MOST_QUOTES = 200


def show_audit(audit: Audit) -> None:
    figures, judged = Figures(audit.detail.protocol.width), bool(audit.arms and audit.detail.protocol.judges)
    if audit.checks:
        text.caption(design_of(audit.kind).asks)
    text.headline(audit.summary)
    if audit.state != "complete":
        run_panel(audit.name)
    elif audit.checks:
        panels.tiles(audit_tiles(audit))
    panels.warnings([notice for notice in audit.warnings if notice.code != "unfinished"])
    if audit.checks:
        columns = ("Arm", "What was changed", f"Effect, in {audit.unit}", "Result", "Worst case")
        panels.table(columns, [_row(check, figures) for check in audit.checks])
    if audit.state != "complete":
        text.facts(("Prediction", prediction.name) for prediction in audit.predictions)
    elif audit.status != "not_applicable" or audit.quotes:
        text.facts(measure_facts(audit))
    _charts(audit)
    if audit.quotes:
        with panels.row("quotes"):
            shown = audit.quotes[:_MOST_QUOTES]
            more = f" The first {len(shown)} of {len(audit.quotes):,}." if len(shown) < len(audit.quotes) else ""
            panels.title("Passages", f"As the judge would see them, with names redacted.{more}")
            panels.table(("Task", "Kind", "Words"), [(quote.item, quote.kind, quote.quote) for quote in shown])
    if judged:
        with panels.row("words"):
            _judges_words(audit)
    if judged and audit.state == "complete":
        run_panel(audit.name, again=True)
    with panels.row("protocol"):
        locked_protocol(audit)


def _row(check: Check, figures: Figures) -> tuple[str, ...]:
    effect, case = [figures.estimate(check.estimate)], []
    if check.estimate:
        noise = "" if check.noise_band is None else f", noise ±{figures.plain(check.noise_band)}"
        effect.append(count(check.estimate.n, "task") + noise)
    if worst := check.worst:
        case = [worst.item, f"{figures.plain(worst.control)} to {figures.plain(worst.altered)}"]
    effect_cell, case_cell = ("\n".join(lines).replace(" ", "\u00a0") for lines in (effect, case))
    return check.arm, check.description, effect_cell, verdict_on(check), case_cell


def _charts(audit: Audit) -> None:
    charts = audit_charts(audit, session.is_dark())
    for place, chart in zip(panels.places("charts", len(charts[:2])), charts, strict=False):
        with place:
            panels.chart(chart)
    for chart in charts[2:]:
        with panels.row(chart.key):
            panels.chart(chart)


def _judges_words(audit: Audit) -> None:
    panels.title("The judge's own words", "Every call on one item in the first sitting. The worst cases come first.")
    ordered = sorted(audit.checks, key=lambda check: check.status != "flagged")
    worst = [check.worst.item for check in ordered if check.worst]
    keys = dict.fromkeys([*worst, *(move.item for moves in audit.detail.moves.values() for move in moves)])
    key = st.selectbox("Item", keys, key=f"item of {audit.name}", width=440)
    with Store(session.workspace(), create=False) as store:
        calls = list(store.calls(store.sittings(store.sealed(audit.name))[0].id, key))
    calls.sort(key=lambda call: (call.trial.arm, call.trial.first or "", call.trial.draw))
    with st.container(height=340 if len(calls) > 8 else "content", border=False):
        panels.table(("Asked as", "Verdict", "Justification"), map(_call_row, calls))


def _call_row(call: Call) -> tuple[str, str, str]:
    trial, verdict = call.trial, call.verdict
    seat = {None: "", "candidate": ", candidate in seat A", "baseline": ", candidate in seat B"}[trial.first]
    value = f"{verdict.value:g}" if isinstance(verdict.value, float) else str(verdict.value or "none")
    return f"{trial.arm}{seat}\n{trial.judge}, draw {trial.draw}", value, verdict.justification or verdict.reason or ""
