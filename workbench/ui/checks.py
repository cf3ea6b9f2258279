"""Draws the panels beside a comparison's answer that lead to other pages: people's votes, and probes."""

import streamlit as st

from workbench.api.types import Comparison, Human, Probes
from workbench.presentation.comparison import people_section, probes_section
from workbench.ui import panels, session


def people(found: Comparison, human: Human) -> None:
    panels.section(people_section(found, human))
    with st.container(horizontal=True):
        session.link("review", "Review duels blind", comparison=found.name)
        if human.agreement is not None and human.agreement < 1:
            session.link("duels", "Where the judge and people disagree", comparison=found.name, show="people-disagree")


def probes(found: Comparison, results: Probes) -> None:
    panels.section(probes_section(found), most_rows=25)
    changed = (key for one in results.probes for key in (*one.newly_broken, *one.newly_fixed))
    named = sorted({*changed, *(one.item for one in results.high_scores_failing), *results.preferred_failing})
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Open a task's files and logs"
        if named and (
            key := st.selectbox(hint, named, None, placeholder=hint, label_visibility="collapsed", width=300)
        ):
            session.go("duels", comparison=found.name, duel=key)
        if results.preferred_failing:
            session.link("duels", "Duels won by the side that fails", comparison=found.name, show="probes")
