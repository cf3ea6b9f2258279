"""The last step: what would be sealed, what it would cost and detect, the blind request, and the seal itself."""

import json
from itertools import islice
from typing import Any

import streamlit as st

from workbench.api.planning import SIZES, Plan, plan_for
from workbench.errors import count
from workbench.jobs import Job, comparison_job
from workbench.judges.stored_requests import turns_of
from workbench.runner import Quote
from workbench.store import Store
from workbench.studies import duel
from workbench.studies.comparison.review import count_votes
from workbench.studies.phrases import Figures, dollars
from workbench.trial import Trial
from workbench.ui import panels, session, text
from workbench.ui.new_comparison import memory
from workbench.ui.new_comparison.campaigns import Chosen
from workbench.ui.new_comparison.locked import protocol_facts
from workbench.ui.new_comparison.start import Start
from workbench.ui.run_panel import quote_sentence

_DRAFTED_UNASKED = 5000
"""Up to this many submissions, the draft follows every change at once."""
_TRIALS_OFFERED = 400


def check_and_seal(start: Start, chosen: Chosen, values: dict[str, Any]) -> None:
    name = st.text_input(
        "Name",
        start.settings.name or "",
        placeholder="Optional: made from the campaigns' names",
        key=f"{start.key} name",
        width=440,
    )
    values = values | chosen.settings | {"name": name.strip() or None}
    with Store(session.workspace(), create=False) as store:
        revision = store.revision()
    # An amendment and a chain rest on another comparison's verdicts, and any name on what has been sealed.
    leaning = values["amends"] or isinstance(values["anchor"], str)
    inputs = [chosen.baseline, chosen.candidate, values, revision if leaning else revision[0]]
    slow = values.get("probe") or len(chosen.campaigns[0].submissions) > _DRAFTED_UNASKED
    label = "Run the probes and check" if values.get("probe") else "Check these settings"
    button = st.empty()
    if slow and not memory.knows("draft", inputs) and not button.button(label, type="primary"):
        return
    job, quote, plan = memory.remembered("draft", inputs, lambda: _draft(chosen, values, button))
    button.empty()
    _describe(job, quote, plan)
    if job.draft and job.draft.stored:
        text.notice(f"These very settings are sealed already, as {job.sealed.name}.", "info")
        session.link("new", "Open it", comparison=job.sealed.name)
        return
    if any(entry.name == job.sealed.name for entry in session.studies()):
        text.notice(f"{job.sealed.name} is sealed with other settings but has no verdicts. Sealing this replaces it.")
    with st.container(horizontal=True, vertical_alignment="center"):
        sealing = st.button("Seal the comparison", type="primary", icon=":material/lock:")
        st.caption("Sealing fixes these settings for good. It asks no judge and costs nothing.")
    if sealing:
        job.store()
        memory.forget()
        session.go("new", comparison=job.sealed.name)


def _draft(chosen: Chosen, values: dict[str, Any], place: Any) -> tuple[Job, Quote, Plan | None]:
    def probing(done: int, total: int) -> None:
        place.progress(done / max(total, 1), f"Probing: {done:,} of {total:,}")

    with st.spinner("Pairing and blinding"):
        job = comparison_job(
            chosen.baseline, chosen.candidate, session.workspace(), values | {"probe_progress": probing}
        )
        if next(duel.plan(job.sealed, job.sitting), None) is None:
            return job, job.quote(), None
        paired = sum(item.candidate is not None for item in job.sealed.items.values())
        return job, job.quote(), plan_for(job, sorted({*SIZES, paired}), "these tasks")


def _describe(job: Job, quote: Quote, plan: Plan | None) -> None:
    draft, sealed = job.draft, job.sealed
    assert draft is not None
    summary, request, sizes = st.tabs(["What is sealed", "The blind request", "How many tasks?"], key="draft view")
    with summary:
        rows = protocol_facts(draft)
        if sealed.protocol.amends and draft.calls:
            rows.append(("Kept", f"{count(len(draft.calls), 'verdict')} on the very same questions"))
        if kept := count_votes(draft.kept_labels):
            rows.append(("Votes kept", f"{kept:,}"))
        text.facts([*rows, ("Name", sealed.name), *([("To ask", quote_sentence(quote))] if plan else [])])
    with request:
        _request(job)
    with sizes:
        _planner(job, plan)
    said = st.session_state.get("said of the campaigns", ())
    text.notices(one for one in sealed.notices if one not in said and one.code != "anchor_suggested")
    if sealed.protocol.amends and sealed.protocol.amends.had_verdicts:
        text.notice("The amended comparison has verdicts, so this one is marked as not pre-registered.", "info")


def _request(job: Job) -> None:
    trials: dict[str, Trial] = {}
    for trial in islice(duel.plan(job.sealed, job.sitting), _TRIALS_OFFERED):
        trials.setdefault(trial.item if len(job.sealed.protocol.judges) == 1 else f"{trial.item}, {trial.judge}", trial)
    if not trials:
        st.caption("No model is asked in this comparison.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        trial = trials[st.selectbox("Task", sorted(trials), key="request task", width=320)]
        raw = st.toggle("Show the exact JSON", key="request raw")
    seating = f" Here the {trial.first} sits in seat A; the judge is not told." if trial.first else ""
    st.caption(f"This is all that the judge gets.{seating}")
    body = job.request(trial)
    if raw:
        st.code(json.dumps(body, indent=2, ensure_ascii=False), language="json", wrap_lines=True, height=460)
        return
    st.code("\n\n".join(words for _, words in turns_of(body)), language=None, wrap_lines=True, height=460)


def _planner(job: Job, plan: Plan | None) -> None:
    if plan is None:
        st.caption("The planner is for comparisons that a model has yet to judge.")
        return
    figures = Figures(job.sealed.protocol.width)
    paired = sum(item.candidate is not None for item in job.sealed.items.values())
    own = next(row for row in plan.rows if row.tasks == paired)
    text.body(
        f"With {count(paired, 'task')}, a true difference of about {figures.plain(own.detectable_gain)} points is "
        "likely to be found, if this judge is as steady as a typical one. A smaller one may end as inconclusive."
    )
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
