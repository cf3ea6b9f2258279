"""The parts of the Overview page."""

from collections.abc import Sequence

import streamlit as st

from workbench.api import example, load, running
from workbench.api.types import Comparison, Ranking, StudyEntry, Upload
from workbench.errors import count
from workbench.messages import joined
from workbench.phrases import Figures
from workbench.presentation.criteria import harm_sentence
from workbench.presentation.gate import changes_sentence
from workbench.ui import panels, session, text

_SHOWN_AT_ONCE = 6
_HOW_IT_WORKS = (
    ("Bring two campaigns", "The outputs of two versions on the same tasks, in the files that you have already."),
    ("Seal the rules", "The judge, the rubric and the scale are fixed before the first verdict."),
    ("Read one sentence", "Which version is better, by how much, and whether the judge can be trusted."),
)


def first_steps() -> None:
    """Draws the welcome for a workspace without comparisons, which offers the example."""
    for number, (column, (title, meaning)) in enumerate(zip(st.columns(3, border=True), _HOW_IT_WORKS, strict=True), 1):
        with column:
            text.step(number, title, meaning)
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.button("Explore the example", type="primary", icon=":material/explore:")
        if st.button("New comparison", icon=":material/add:"):
            session.go("new")
        st.caption("The example needs no key: its verdicts come with it.")
    if wanted:
        with st.spinner("Adding the example"):
            example(workspace=session.workspace())
        st.rerun()


def cards(entries: Sequence[StudyEntry], kind: str) -> None:
    """Draws a card for each of the newest studies, and a button for more. `kind` names them, in the plural."""
    key = f"{kind} shown"
    shown = st.session_state.get(key, _SHOWN_AT_ONCE)
    for entry in entries[:shown]:
        with st.container(border=True, gap="xsmall"):
            text.heading(entry.name)
            card(entry)
    if len(entries) > shown and st.button(f"Show older {kind} ({len(entries) - shown:,})", type="tertiary"):
        st.session_state[key] = shown + _SHOWN_AT_ONCE
        st.rerun()


@session.errors()
def card(entry: StudyEntry) -> None:
    """Draws a study's answer and its next steps."""
    found = session.study_findings(entry.name)
    busy = running.status(entry.name, session.workspace()).running
    campaigns = " → ".join(filter(None, (entry.baseline_name, entry.candidate_name)))
    judges = ", ".join(judge.label for judge in entry.protocol.judges)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        text.caption(" · ".join(filter(None, (campaigns, judges and f"judge: {judges}", entry.created[:10]))))
        with st.container(width="content"):
            text.badges(text.marks(found, running=busy))
    text.lead(found.summary)
    if isinstance(found, Ranking):
        session.link("ranking", "**See the ranking** :material/arrow_forward:", ranking=entry.name)
    elif isinstance(found, Comparison):
        if detail := _detail(found):
            text.caption(detail)
        with st.container(horizontal=True, gap="medium"):
            for place, (page, label) in enumerate(_next_steps(found, busy).items()):
                session.link(page, label if place else f"**{label}** :material/arrow_forward:", comparison=entry.name)
            if found.harm and found.harm.decisive_losses:
                session.link("duels", "Decisive losses", comparison=entry.name, show="decisive-losses")
    else:
        session.link("drift", "**See the scores** :material/arrow_forward:", scoring=entry.name)


def _detail(found: Comparison) -> str:
    figures, score = Figures(found.detail.protocol.width), found.score.calibrated
    parts = (
        score and f"Calibrated score {figures.estimate(score, signed=False)}.",
        found.harm and harm_sentence(found.harm),
        found.gain and found.drift and found.drift.summary,
        changes_sentence(found),
    )
    return joined(" ", (part for part in parts if part and isinstance(part, str)))


def _next_steps(found: Comparison, busy: bool) -> dict[str, str]:
    """Returns the labels of a comparison's links by page, the most useful first."""
    if found.state in ("sealed", "partial"):
        if found.detail.protocol.by_people:
            return {"review": "Vote on the duels", "results": "Results so far", "new": "Settings"}
        label = "Watch the run" if busy else "Run it" if found.state == "sealed" else "Resume the run"
        if not busy and running.status(found.name, session.workspace()).batched:
            label = "Collect the batch"
        return {"results": label, "new": "Settings"}
    steps = {"results": "See the results"}
    if found.drift:
        steps["drift"] = "System or judge?"
    if found.duels and found.duels.disputed:
        steps["duels"] = f"Read {count(found.duels.disputed, 'disputed duel')}"
    return steps | {"report": "Report", "new": "Settings"}


def bundle_upload() -> None:
    """Draws the field that verifies a bundle and adds it to the workspace."""
    loaded = st.session_state.pop("bundle loaded", None)
    if not (fold := panels.lazy_fold("Add a bundle that someone sent you", "inventory_2", "add a bundle")):
        return
    with fold:
        st.caption("A bundle is the .zip from the Report page. It is verified first, and nothing in it is run.")
        round_number = st.session_state.get("bundle round", 0)
        file = st.file_uploader("Bundle", type="zip", key=f"bundle {round_number}", label_visibility="collapsed")
        if loaded:
            text.notice(f"{loaded.name} is verified, and is now in the workspace.", "success")
            text.notices(loaded.warnings)
        if file:
            with session.errors(), st.spinner("Verifying"):
                st.session_state["bundle loaded"] = load(
                    Upload(file.name, file.getvalue()), workspace=session.workspace()
                )
                st.session_state["bundle round"] = round_number + 1
                st.rerun()
