"""The form's choice of criteria: those that the ready rubric offers, and the user's own."""

import streamlit as st

from workbench.question import Criterion
from workbench.settings import label
from workbench.settings.criteria import MOST_CRITERIA
from workbench.settings.rubrics import READY
from workbench.ui.new_comparison.start import Start


def choose_criteria(start: Start, rubric: str) -> list[Criterion | str]:
    """Draws the criteria and returns them in order. `rubric` names the ready rubric that is picked, if one is."""
    key, before = f"{start.key} criteria", start.settings.criterion
    offered = {one.name: one for one in READY[rubric].criteria} if rubric in READY else {}
    ready = [one for one in offered.values() if one in before]
    if list(before[: len(ready)]) != ready:  # their order is sealed, and only the text field can keep another
        ready = []
    picked: list[str] = []
    if offered:
        picked = st.pills(
            f"{label('criterion')}: each one that you pick gets a margin of its own, in the same call",
            list(offered),
            selection_mode="multi",
            default=list(offered) if start.settings.rubric_criteria else [one.name for one in ready],
            key=f"{key} {rubric}",
            persist_state="session",
        )
    own = "\n".join(f"{name}={text}" for name, text in before[len(ready) :])
    typed = st.text_area(
        f"{label('criterion')} of your own, one a line",
        own,
        height=68,
        placeholder="safety=It gives no advice that could cause harm.",
        help=f"Each is NAME=TEXT, and there can be {MOST_CRITERIA} in all. More criteria need more tasks to settle.",
        key=f"{key} own {own}",
        persist_state="session",
    )
    return [*(offered[name] for name in offered if name in picked), *filter(str.strip, typed.splitlines())]
