"""Several candidates against one baseline: which could be best."""

import streamlit as st

from workbench.ui import session, text
from workbench.ui.inputs import pick_name
from workbench.ui.ranking.starting import start_ranking
from workbench.ui.ranking.table import show_ranking

title = st.container(horizontal=True, vertical_alignment="center")
title.title("Ranking")
names = [entry.name for entry in session.studies("ranking")]
asked = st.query_params.get("ranking")
if asked and asked not in names:
    text.notice(f"There is no ranking named “{asked}” here.")

if "new" in st.query_params or not names:
    start_ranking()
else:
    with title:
        session.link("ranking", "New ranking", new="")
    with st.container(horizontal=True, vertical_alignment="center"):
        name = pick_name("Ranking", "ranking", names, asked or names[0], "Choose a ranking")
        badges = st.container()
    if name:
        show_ranking(name, badges)
