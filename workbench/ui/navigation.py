"""The pages, in order. Users link to their URL paths, so these must never change."""

from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from workbench.shipped import shipped


class Screen(NamedTuple):
    file: str
    title: str
    icon: str


SCREENS = {
    "overview": Screen("overview.py", "Overview", "home"),
    "new": Screen("new_comparison.py", "New comparison", "add_circle"),
    "results": Screen("results.py", "Results", "insights"),
    "ranking": Screen("ranking.py", "Ranking", "leaderboard"),
    "drift": Screen("drift.py", "Drift", "timeline"),
    "duels": Screen("duels.py", "Duels", "compare_arrows"),
    "review": Screen("review.py", "Review", "how_to_vote"),
    "audits": Screen("audits.py", "Audits", "fact_check"),
    "report": Screen("report.py", "Report", "description"),
}


def page_at(path: str) -> StreamlitPage:
    file, title, icon = SCREENS[path]
    script = shipped("pages") / file
    return st.Page(script, title=title, icon=f":material/{icon}:", url_path=path, default=path == "overview")
