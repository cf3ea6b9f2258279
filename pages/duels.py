"""Every duel in a table, disputes first, and one duel in full."""

import streamlit as st

from workbench.ui import session, text, visitor
from workbench.ui.duels.detail import show_duel
from workbench.ui.duels.table import filter_controls, show_table, table_of

visitor.recognise()
if reader := visitor.current().reviewer:
    visitor.name_tag(f"Duels that you open count as seen by {reader}.")
st.title("Duels")
with st.container(horizontal=True, vertical_alignment="center"):
    name = session.pick_comparison()
    found = session.findings(name)
    text.badges(text.marks(found))

if not found.detail.protocol.judges:
    text.body("This comparison has scores only, so it has no duels. Make one with a judge to see them.")
    session.link("new", "New comparison")
    st.stop()

table = table_of(found)
if key := st.query_params.get("duel"):
    with session.errors():
        show_duel(table, key)
        st.stop()

if found.state == "sealed" and found.detail.protocol.by_people:
    text.notice("People judge this comparison, and nobody has voted yet.", "info")
    session.link("review", "Start reviewing")
elif found.state == "sealed":
    text.notice("The judge has not been asked yet, so no duel has a verdict.", "info")
    session.link("results", "Start the run", comparison=name)
filter_controls(table)
show_table(table)
