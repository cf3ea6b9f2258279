"""A sealed comparison's settings, which can be read but not changed."""

import streamlit as st

from workbench.api import running
from workbench.api.results import sealed_comparison
from workbench.api.sealing import draft_facts, seal_record
from workbench.errors import count
from workbench.presentation.sections.record import SEATINGS, gate_words
from workbench.protocol import Protocol
from workbench.sealing import Draft
from workbench.store import Store
from workbench.ui import session, text
from workbench.ui.run_panel import run_panel


def protocol_facts(draft: Draft) -> list[tuple[str, str]]:
    facts, protocol = dict(draft_facts(draft)), draft.sealed.protocol
    if not (protocol.redact and draft.redactions):  # the counts are not stored
        facts["Redacted"] = ", ".join(protocol.redact) or "nothing: no model is named"
    facts["Scale"] += " for a tie and a slight, clear or decisive win"
    return [*facts.items(), *_design_facts(protocol)]


def _design_facts(protocol: Protocol) -> list[tuple[str, str]]:
    anchor, gate = protocol.anchor, protocol.gate
    design = (
        SEATINGS[protocol.orders],
        protocol.sample and f"a sample of {count(protocol.sample, 'task')}",
        count(protocol.draws, "draw"),
        protocol.aggregate == "median" and "their median",
        protocol.repeats and f"up to {count(protocol.repeats, 'task')} asked twice",
        protocol.rescore and "both campaigns scored again",
        protocol.rescore_sample and f"{count(protocol.rescore_sample, 'task')} of each",
        protocol.same_scorer and "the candidate's scores are this judge's",
        protocol.stop_early and "stops early",
        f"seed {protocol.seed}",
    )
    rows = {
        "Anchor": anchor and f"{anchor.value:g}" + (f", continuing {anchor.parent.name}" if anchor.parent else ""),
        "Design": protocol.judges and ", ".join(part for part in design if isinstance(part, str)),
        "Probes": ", ".join(dict.fromkeys(probe.name for probe in protocol.probes)),
        "Predictions": ", ".join(map(str, protocol.predictions)),
        "Gate": gate and gate_words(gate),
        "Amends": protocol.amends and protocol.amends.name,
    }
    return [(label, value) for label, value in rows.items() if value and isinstance(value, str)]


def show_locked(name: str) -> None:
    with Store(session.workspace(), create=False) as store:
        sealed = sealed_comparison(store, name)
        stored = Draft(sealed=sealed, campaigns=(), sitting=store.sittings(sealed)[0], stored=True)
    found, protocol = session.findings(name), sealed.protocol
    st.title(":material/lock: Sealed")
    text.heading(name)
    text.badges(text.marks(found, running=running.status(name, session.workspace()).running))
    run_panel(name)
    if protocol.by_people and found.state != "complete":
        session.link("review", "**Vote on the duels** :material/arrow_forward:", comparison=name)
    if found.state in ("complete", "stopped_early"):
        with st.container(border=True):
            text.headline(found.summary)
            session.link("results", "**See the results** :material/arrow_forward:", comparison=name)
    elif found.state == "partial":
        session.link("results", "See the results so far", comparison=name)

    st.subheader("The settings")
    st.caption("These can no longer be changed. To correct one, amend the comparison: that makes a new one.")
    when = sealed.created[:16].replace("T", " ")
    text.facts([*protocol_facts(stored), ("Sealed", f"{when} UTC"), ("Seal", sealed.seal)])
    with st.expander("The rubric"):
        text.body(protocol.rubric)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the seal file",
            seal_record(sealed),
            f"{name}.seal.json",
            "application/json",
            icon=":material/download:",
            on_click="ignore",
        )
        session.link("new", "Amend it", amends=name)
        session.link("new", "Begin another comparison")
    st.caption("A seal shows edits, but cannot prove its own date. Commit this file before the run to prove that too.")
