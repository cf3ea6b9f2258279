"""The top of the Results page, and the locked protocol at its foot: in the same words as a report."""

from dataclasses import replace

import streamlit as st

from workbench.presentation.context import ReportContext
from workbench.presentation.sections.record import protocol_section, usage_section
from workbench.presentation.summary import front_of
from workbench.store import Store
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.gate import decide
from workbench.studies.scoring import Scoring
from workbench.ui import drift, panels, session, text
from workbench.ui.cache import analysed


def answer_tiles(found: Comparison) -> None:
    if found.gain is None and found.drift is None:
        return
    audits = [
        analysed(session.workspace(), entry.name)
        for entry in reversed(session.studies())
        if entry.protocol.is_audit_of(found.seal)
    ]
    with Store(session.workspace(), create=False) as store:
        context = ReportContext(data=found, store=store, gate=decide(found, audits))
        front = front_of(replace(context, audits=[replace(context, data=audit) for audit in audits]))
    text.caption(front.setting)
    with st.container(gap="xsmall"):
        if found.gain is None:
            panels.tiles(drift.parts(found))
        else:
            # The three answers; the gate, which has most to say; predictions and audits.
            for row in (front.tiles[:3], front.tiles[3:4], front.tiles[4:]):
                panels.tiles(row)


def locked_protocol(found: Comparison | Scoring | Audit) -> None:
    panels.title("Protocol and seal", "Locked. The seal shows any later edit, but does not prove a date.")
    st.code(found.seal, language=None, wrap_lines=True)
    fold = st.expander("The sealed settings", icon=":material/lock:", on_change="rerun", key="sealed settings")
    if fold.open:
        with fold, Store(session.workspace(), create=False) as store:
            section = protocol_section(ReportContext(data=found, store=store, sealed=store.sealed(found.name)))
            text.facts([*section.facts, *usage_section(found.usage).facts])
            for passage in section.texts:
                text.caption(passage.label)
                st.code(passage.text, language=None, wrap_lines=True)
