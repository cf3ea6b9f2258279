"""The last step: what would be sealed, what it would cost and detect, the blind request, and the seal itself."""

import json

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.api import workspace
from workbench.api.drafts import Drafted, draft_comparison
from workbench.api.types import Job
from workbench.errors import count
from workbench.phrases import Figures, dollars
from workbench.presentation.gate import lineage_facts
from workbench.presentation.protocol import draft_facts, held_facts
from workbench.settings import label
from workbench.ui import panels, session, text
from workbench.ui.new_comparison import memory
from workbench.ui.new_comparison.campaigns import Chosen
from workbench.ui.new_comparison.start import Start

_DRAFTED_UNASKED = 5000
"""Up to this many submissions, the draft follows every change at once."""


@session.errors()
def check_and_seal(start: Start, chosen: Chosen, values: dict[str, object]) -> None:
    """Draws the last step: a draft of the comparison with these settings, and the button that seals it."""
    name = st.text_input(
        label("name"),
        start.settings.name or "",
        placeholder="Optional: made from the campaigns' names",
        key=f"{start.key} name",
        persist_state="session",
        width=440,
    )
    values = values | chosen.settings | {"name": name.strip() or None}
    revision = workspace.revision(session.workspace())
    # An amendment, an extension and a chain rest on another's verdicts, and any name on what has been sealed.
    leaning = values.get("amends") or values.get("extends") or isinstance(values.get("anchor"), str)
    inputs = [chosen.baseline, chosen.candidate, values, revision if leaning else revision[0]]
    slow = values.get("probe") or len(chosen.campaigns[0].submissions) > _DRAFTED_UNASKED
    action = "Run the probes and check" if values.get("probe") else "Check these settings"
    button = st.empty()
    if slow and not memory.knows("draft", inputs) and not button.button(action, type="primary"):
        return
    drafted = memory.remembered("draft", inputs, lambda: _draft(chosen, values, button))
    button.empty()
    _describe(drafted)
    seal_button(drafted.job, "Seal the comparison")


def seal_button(job: Job, action: str) -> None:
    """Draws the button that stores a drafted study, or a link to it where it is stored already."""
    if job.draft is None or job.draft.stored:
        text.notice(f"These very settings are sealed already, as {job.sealed.name}.", "info")
        session.link("new", "Open it", comparison=job.sealed.name)
        return
    if any(entry.name == job.sealed.name for entry in session.studies()):
        text.notice(f"{job.sealed.name} is sealed with other settings but has no verdicts. Sealing this replaces it.")
    with st.container(horizontal=True, vertical_alignment="center"):
        sealing = st.button(action, type="primary", icon=":material/lock:")
        st.caption("Sealing fixes these settings for good. It asks no judge and costs nothing.")
    if sealing:
        job.store()
        memory.forget()
        session.go("new", comparison=job.sealed.name)


def _draft(chosen: Chosen, values: dict[str, object], place: DeltaGenerator) -> Drafted:
    def probing(done: int, total: int) -> None:
        place.progress(done / max(total, 1), f"Probing: {done:,} of {total:,}")

    with st.spinner("Pairing and blinding"):
        return draft_comparison(chosen.baseline, chosen.candidate, session.workspace(), values, probing)


def _describe(drafted: Drafted) -> None:
    draft, sealed = drafted.draft, drafted.draft.sealed
    summary, request, sizes = st.tabs(["What is sealed", "The blind request", "How many tasks?"], key="draft view")
    with summary:
        rows = draft_facts(sealed, draft.redactions) + held_facts(sealed.protocol, draft.held)
        rows += () if draft.stored else lineage_facts(sealed, draft.changes, draft.attempts)
        if sealed.protocol.parent and draft.calls and not sealed.protocol.imported:
            rows.append(("Kept", f"{count(len(draft.calls), 'verdict')} on the very same questions"))
        if drafted.kept_votes:
            rows.append(("Votes kept", f"{drafted.kept_votes:,}"))
        text.facts([*rows, ("Name", sealed.name), *([("To ask", str(drafted.quote))] if drafted.plan else [])])
    with request:
        _request(drafted)
    with sizes:
        _planner(drafted)
    said = st.session_state.get("said of the campaigns", ())
    text.notices(one for one in sealed.notices if one not in said and one.code != "anchor_suggested")
    if sealed.protocol.amends and sealed.protocol.amends.had_verdicts:
        text.notice("Verdicts are in already, so this one is marked as not pre-registered.", "info")


def _request(drafted: Drafted) -> None:
    """Shows the blind request for a task of the user's choice."""
    if not (trials := drafted.trials):
        st.caption("No model is asked in this comparison.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        trial = trials[st.selectbox("Task", sorted(trials), key="request task", width=320)]
        raw = st.toggle("Show the exact JSON", key="request raw")
    seating = f" Here the {trial.first} is shown first, as A; the judge is not told." if trial.first else ""
    st.caption(f"This is all that the judge gets.{seating}")
    shown = json.dumps(drafted.job.request(trial), indent=2, ensure_ascii=False) if raw else drafted.request_text(trial)
    st.code(shown, language="json" if raw else None, wrap_lines=True, height=460)


def _planner(drafted: Drafted) -> None:
    """Shows what gain this and other numbers of tasks can detect, and at what price."""
    plan, paired = drafted.plan, drafted.paired
    if plan is None:
        st.caption("The planner is for comparisons that a model has yet to judge.")
        return
    figures = Figures(drafted.job.sealed.protocol.width)
    own = next(row for row in plan.rows if row.tasks == paired)
    text.body(
        f"With {count(paired, 'task')}, a true difference of about {figures.plain(own.detectable_gain)} points is "
        "likely to be found, if this judge is as steady as a typical one. A smaller one may end as inconclusive."
    )
    if plan.for_gate:
        text.body(plan.for_gate)
    rows = [
        (
            f"{row.tasks:,}" + " (yours)" * (row is own),
            figures.plain(row.detectable_gain),
            f"{row.calls:,}",
            "unknown" if row.cost is None else dollars(row.cost),
        )
        for row in plan.rows
    ]
    with st.container(width=620):
        panels.table(("Tasks", "Detects a gain of", "Calls", "Price"), rows)
    text.caption(plan.summary)
