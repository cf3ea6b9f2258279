"""The Overview's guide to the examples."""

import streamlit as st

from workbench.api.examples import example_names
from workbench.presentation.tour import Stop, tour
from workbench.ui import session, text


def stops_for(newest: str) -> list[Stop]:
    """Lists what to look at first, for as long as the newest comparison is one of the examples."""
    names = example_names(session.workspace())
    return tour(names) if newest in names.values() else []


def draw(stops: list[Stop]) -> None:
    """Draws the stops side by side, each with its link."""
    for number, (column, stop) in enumerate(zip(st.columns(len(stops), border=True), stops, strict=True), 1):
        with column:
            text.step(number, stop.title, stop.meaning)
            label = f"**Open {stop.page.capitalize()}** :material/arrow_forward:"
            session.link(stop.page, label, comparison=stop.comparison)
