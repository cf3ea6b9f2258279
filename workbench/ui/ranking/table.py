"""A ranking's answer, with the ways on to its comparisons."""

from typing import cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.api.types import Ranking
from workbench.charts import ranking_chart
from workbench.presentation.ranking import table_section
from workbench.ui import components, panels, session, text
from workbench.ui.run_panel import run_panel


def show_ranking(name: str, badges: DeltaGenerator) -> None:
    found = cast(Ranking, session.study_findings(name))
    with badges:
        text.badges(text.marks(found))
    text.headline(found.summary)
    if found.state != "complete":
        run_panel(name)
    said = ("leader_picked", *["unfinished"] * (not found.detail.protocol.by_people))
    panels.warnings([notice for notice in found.warnings if notice.code not in said])
    section = table_section(found)
    links = [components.address("results", comparison=one.comparison) for one in found.candidates]
    panels.title(section.title, section.lead + " Click a name to open its comparison.")
    panels.table(section.tables[0].columns, section.tables[0].rows, links)
    text.facts(section.facts)
    text.notices(notice for notice in found.warnings if notice.code == "leader_picked")
    with st.container(horizontal=True, vertical_alignment="center"):
        if found.state == "complete" and found.top_two and st.button("Duel the top two", type="primary"):
            session.go("new", top=name)
        session.link("report", "Make a report", of="ranking", name=name)
    clicked = panels.chart(ranking_chart(found, session.is_dark()), clickable=True, opens="comparison")
    if clicked is not None:
        session.go("results", comparison=clicked)
