"""The form that seals a ranking."""

from dataclasses import replace
from functools import partial

import streamlit as st

from workbench.api import workspace
from workbench.api.ranking import ranking_job
from workbench.api.reading import read_stored
from workbench.api.types import Imported, ReadOptions, Upload
from workbench.errors import count
from workbench.presentation.protocol import draft_ranking_facts
from workbench.settings import label, settings_of
from workbench.ui import session, text
from workbench.ui.judge_form import judge_form
from workbench.ui.new_comparison.campaigns import Chosen
from workbench.ui.new_comparison.judging import choose_probes
from workbench.ui.new_comparison.mapper import Mapped, read_with_mapper
from workbench.ui.new_comparison.memory import forget, form_key, remembered, upload
from workbench.ui.new_comparison.rules import choose_rules
from workbench.ui.new_comparison.start import Start, start_from

_ASK, _IMPORT = "Ask a judge", label("verdicts")


def start_ranking() -> None:
    """Draws the form, and opens the ranking once it is sealed."""
    start = replace(start_from(None), key=form_key("ranking"))
    st.caption(
        "Up to 20 candidates each duel one baseline, with one quote and one budget. Nothing is stored until you seal."
    )
    text.step(1, "Campaigns", "The baseline and the candidates: their work on the same tasks.")
    sources, role = _campaigns(start)
    text.step(2, "Judge", "It sees the baseline's work beside one candidate's, unnamed.")
    judging, verdicts = _judging(start, sources[1:])
    text.step(3, "Rubric and scale", "They are the same for every candidate.")
    rest = Imported([one.campaigns[0] for one in sources[1:]], [], [])
    rules = choose_rules(start, Chosen(sources[0], rest, {}) if sources else None)
    text.step(4, "Check and seal", "See what it will cost, before you commit to it.")
    if len(sources) < 3:
        text.notice("Choose a baseline and at least two candidates in step 1 to go on.", "info")
    elif judging is None or rules is None:
        text.notice(f"Complete step {2 if judging is None else 3} to go on.", "info")
    else:
        taken = {one.name for one in settings_of("rank")}
        values = {name: value for name, value in (judging | rules).items() if name in taken}
        _seal(sources, verdicts, values | {"target_role": role})


def _campaigns(start: Start) -> tuple[list[Imported], str | None]:
    """Asks for the campaigns. Returns each by itself, the baseline first, and the role that is graded."""
    own, folder = start.settings, session.workspace()
    left, right = st.columns(2)
    files = left.file_uploader("Files, each of one campaign or of several", accept_multiple_files=True)
    stored = workspace.campaigns(folder)
    picked = right.multiselect("From the workspace", stored, placeholder="Optional", disabled=not stored)
    role = right.text_input(label("target_role"), own.target_role or "", placeholder="assistant").strip() or None
    with st.expander(label("tasks")):
        tasks = upload(label("tasks"), "ranking tasks", label_hidden=True)
    options = ReadOptions(own.field, tasks or own.tasks, role, own.encoding, own.sheet, own.decimal)
    read = [
        remembered(f"ranking {name}", [stored[name]], partial(read_stored, folder, stored[name])) for name in picked
    ]
    mapped: list[Mapped] = []
    for file in files:
        slot = f"ranking {file.file_id}"
        source = remembered(slot, [], partial(Upload, file.name, file.getvalue()))
        with session.errors():
            read.append(
                read_with_mapper(
                    source, options, f"{slot} read", st.container(), f"File {len(read) + 1}", both=False, earlier=mapped
                )
            )
    each = [Imported([campaign], [], one.notices) for one in read for campaign in one.campaigns]
    if not each or len(read) < len(picked) + len(files):  # a candidate that cannot be read must not drop out
        return [], role
    names = [f"{place}. {one.campaigns[0].name}" for place, one in enumerate(each, 1)]
    left, right = st.columns(2)
    baseline = left.selectbox("The baseline", names)
    others = [name for name in names if name != baseline]
    chosen = right.multiselect("The candidates", others, others)
    return [each[names.index(name)] for name in (baseline, *chosen)], role


def _judging(start: Start, candidates: list[Imported]) -> tuple[dict[str, object] | None, list[Upload]]:
    """Asks for a judge or for each candidate's verdicts. The settings are None until one or the other is complete."""
    way = st.segmented_control(
        "Where the verdicts come from", (_ASK, _IMPORT), default=_ASK, required=True, label_visibility="collapsed"
    )
    values = choose_probes(start) | {"common_tasks": st.checkbox(label("common_tasks"), start.settings.common_tasks)}
    if way == _ASK:
        judges = judge_form("ranking judges", start.judges)
        return (values | {"judge": judges} if judges else None), []
    files = []
    for one in candidates:
        campaign = one.campaigns[0]
        text.caption(f"Verdicts on {campaign.name}, with the columns task_id and verdict")
        files.append(upload("Verdicts", f"ranking verdicts {campaign.name} {campaign.digest}", label_hidden=True))
    return (values if all(files) else None), [file for file in files if file]


@session.errors()
def _seal(sources: list[Imported], verdicts: list[Upload], values: dict[str, object]) -> None:
    folder = session.workspace()
    values["name"] = st.text_input(label("name"), placeholder="Optional", width=440).strip() or None
    inputs = [sources, verdicts, values, workspace.revision(folder)[0]]
    job = remembered("ranking", inputs, lambda: ranking_job(sources, verdicts, folder, values))
    if not job.drafts:
        text.notice(f"This ranking is sealed already, as {job.sealed.name}.", "info")
        session.link("ranking", "Open it", ranking=job.sealed.name)
        return
    text.facts(draft_ranking_facts([(one.sealed, one.redactions) for one in job.drafts]))
    text.notices(dict.fromkeys(notice for one in job.drafts for notice in one.sealed.notices))
    quote = remembered("ranking quote", inputs, job.quote)
    text.body(f"To ask for {count(len(job.drafts), 'candidate')}: " + str(quote) if quote.calls else str(quote))
    if st.button("Seal the ranking", type="primary", icon=":material/lock:"):
        job.store()
        forget()
        session.go("ranking", ranking=job.sealed.name)
