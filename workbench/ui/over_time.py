"""Draws the top of the Drift page: whether the judge has moved, the chart that shows it, and the watch."""

from collections.abc import Sequence

import streamlit as st

from workbench.charts import Chart
from workbench.errors import Notice
from workbench.ui import panels, text
from workbench.ui.run_panel import run_panel


def answer(headline: str, more: str, warnings: Sequence[Notice]) -> None:
    """Draws the headline, the sentences that follow it, and the warnings."""
    with st.container(gap="xxsmall"):
        text.headline(headline)
        if more:
            text.body(more)
    panels.warnings([notice for notice in warnings if notice.code != "judge_changed"])  # the headline says that


def over_time(name: str, drift: Chart, beside: Chart) -> None:
    """Draws the drift chart with another beside it, and the watch's button. A chart without evidence takes no room."""
    with panels.row("drift"):
        main, side = st.columns([3, 2], gap="large") if drift.figure else (st.container(), st.container())
    if drift.figure:
        with main:
            panels.chart(drift)
    with side:
        if beside.figure:
            panels.chart(beside)
        run_panel(name, "watch")
