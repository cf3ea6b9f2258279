"""Draws the Results page's decision, evidence and folded details, from the same blocks as a report."""

import streamlit as st

from workbench.api.reporting import sealed_settings
from workbench.api.types import Audit, Comparison, StudyFindings, audits_bearing_on
from workbench.presentation.blocks import Front
from workbench.presentation.comparison import robustness_section
from workbench.presentation.drift import part_tiles
from workbench.presentation.facts import facts
from workbench.presentation.gate import changes_sentence
from workbench.ui import panels, session, text


def audits_of(found: Comparison) -> list[Audit]:
    """Returns the audits that bear on a comparison, oldest first."""
    studies = [(entry.name, entry.protocol) for entry in reversed(session.studies())]
    return audits_bearing_on(found, studies, session.study_findings)


def decision_cards(found: Comparison, answer: Front) -> None:
    """Draws the two cards above the charts: whether to ship, and whether the system changed or its judge."""
    if found.gain is None:
        return
    if answer.gate and found.state != "partial":  # the run panel stands in its place
        panels.checklist(answer.gate.unmet)
    panels.tiles(tile for tile in answer.tiles if tile.group == "lead")


def evidence(found: Comparison, answer: Front) -> None:
    """Draws what was done, and the figures behind the decision."""
    panels.title("The evidence", f"{answer.setting} {changes_sentence(found)}".strip())
    with st.container(gap="xsmall"):
        if found.gain is None:
            panels.tiles(part_tiles(found))
            return
        for group in ("answer", "tests"):
            panels.tiles(tile for tile in answer.tiles if tile.group == group)


def folded_details(found: Comparison, answer: Front) -> None:
    """Draws what few readers need, each part a click away."""
    if found.gain:
        if answer.gate:
            with st.expander("Every condition of the release gate", icon=":material/checklist:"):
                panels.conditions(answer.gate)
        with st.expander("Does the verdict hold on other scales, and at equal length?", icon=":material/balance:"):
            section = robustness_section(found)
            text.caption(section.lead)
            panels.blocks(section)
    _seal_and_figures(found)


def locked_protocol(found: StudyFindings) -> None:
    """Draws the seal, the sealed settings and the list of all figures, each folded."""
    with panels.row("protocol"):
        panels.title("More detail")
        _seal_and_figures(found)


def _seal_and_figures(found: StudyFindings) -> None:
    with st.expander("The seal", icon=":material/fingerprint:"):
        text.caption("A fingerprint of the settings and the work. It shows any later edit, but does not prove a date.")
        st.code(found.seal, language=None, wrap_lines=True)
    if fold := panels.lazy_fold("The sealed settings", "lock", "sealed settings"):
        with fold:
            for section in sealed_settings(session.workspace(), found):
                panels.blocks(section)
    if fold := panels.lazy_fold("All figures", "list", "all figures"):
        with fold:
            text.facts(facts(found))
