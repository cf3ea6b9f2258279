"""Draws the top of the Results page, and the sealed protocol at its foot, from the same blocks as a report."""

import streamlit as st

from workbench.api.reporting import sealed_settings
from workbench.api.types import Audit, Comparison, StudyFindings, audits_bearing_on
from workbench.presentation.answer import front
from workbench.presentation.drift import part_tiles
from workbench.presentation.facts import facts
from workbench.presentation.gate import changes_sentence
from workbench.ui import panels, session, text


def audits_of(found: Comparison) -> list[Audit]:
    """Returns the audits that bear on a comparison, oldest first."""
    studies = [(entry.name, entry.protocol) for entry in reversed(session.studies())]
    return audits_bearing_on(found, studies, session.study_findings)


def answer_tiles(found: Comparison) -> None:
    if changed := changes_sentence(found):
        text.caption(changed)
    if found.gain is None and found.drift is None:
        return
    answer = front(found, audits_of(found))
    text.caption(answer.setting)
    with st.container(gap="xsmall"):
        if found.gain is None:
            panels.tiles(part_tiles(found))
        else:
            for group in ("answer", "gate"):
                panels.tiles(tile for tile in answer.tiles if tile.group == group)
            if answer.gate:
                panels.checklist(answer.gate)
            panels.tiles(tile for tile in answer.tiles if tile.group == "tests")


def locked_protocol(found: StudyFindings) -> None:
    """Draws the seal, with the sealed settings and the list of all figures folded beneath it."""
    panels.title("Protocol and seal", "Locked. The seal shows any later edit, but does not prove a date.")
    st.code(found.seal, language=None, wrap_lines=True)
    with st.expander("The sealed settings", icon=":material/lock:", on_change="rerun", key="sealed settings"):
        if st.session_state["sealed settings"]:
            for section in sealed_settings(session.workspace(), found):
                panels.blocks(section)
    with st.expander("All figures", icon=":material/list:", on_change="rerun", key="all figures"):
        if st.session_state["all figures"]:
            text.facts(facts(found))
