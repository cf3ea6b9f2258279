"""The short forms for a comparison that follows another: more tasks for it, or a bridge from it."""

from dataclasses import replace

import streamlit as st

from workbench.api.bridging import bridge_job
from workbench.errors import count
from workbench.presentation.protocol import draft_facts
from workbench.settings import label
from workbench.ui import session, text
from workbench.ui.inputs import optional_number
from workbench.ui.judge_form import judge_form
from workbench.ui.new_comparison.campaigns import choose_campaigns
from workbench.ui.new_comparison.check import check_and_seal, seal_button
from workbench.ui.new_comparison.memory import remembered, upload
from workbench.ui.new_comparison.rules import choose_rubric
from workbench.ui.new_comparison.start import start_from
from workbench.ui.sharing import setup


def extend(name: str) -> None:
    """Asks for the campaigns with more tasks. All else is as the comparison sealed it."""
    st.title("Add more tasks")
    start, found = start_from(name), session.findings(name)
    sampled, needed = start.settings.sample is not None, found.tasks_needed
    start = replace(start, key=f"extend {found.seal}", campaigns=start.campaigns if sampled else {})
    advice = f" About {count(needed.more, 'more task')} should settle it." if needed else ""
    text.body(
        f"{name} keeps its settings and its verdicts on {count(found.tasks.judged, 'task')}, so only the new tasks are "
        f"asked. The intervals widen a little, since this is another look at the gain.{advice}"
    )
    text.step(1, "Campaigns", "Both versions' work on the new tasks, with or without the old ones.")
    chosen = choose_campaigns(start)
    values: dict[str, object] = {"extends": name}
    if sampled:
        title, usual = label("sample") + ", the old ones included", needed.total if needed else None
        values["sample"] = optional_number(title, usual, f"{start.key} sample")
    if start.imported:
        values["verdicts"] = upload(label("verdicts"), f"{start.key} verdicts")
    if probes := [probe for probe in start.probes if probe in setup.probes]:
        values |= {"probe": probes, **setup.sandbox}
    text.step(2, "Check and seal", "See what will be asked and what it will cost, before you commit to it.")
    if chosen is None:
        text.notice("Choose the campaigns in step 1 to go on.", "info")
    else:
        check_and_seal(start, chosen._replace(settings={}), values)


def bridge(name: str) -> None:
    """Asks for the judge and the rubric to put a comparison's questions to."""
    st.title("Bridge to another judge or rubric")
    start = start_from(name)
    key = f"bridge {start.key}"
    text.body(
        f"A bridge asks the questions of {name} again, of a new judge or under a new rubric, and shows how far old and "
        "new agree. Anchor the next release on it, and the chain goes on from the same score, with the break marked."
    )
    text.step(1, "Judge", "Name the new judge, or keep this one and change the rubric.")
    judges = judge_form(f"{key} judges", start.judges, people=False)
    text.step(2, "Rubric", "Leave it as it is if only the judge changes.")
    _, rubric = choose_rubric(key, start.settings.rubric_text)
    text.step(3, "Check and seal", "See what it will cost, before you commit to it.")
    title = st.text_input(label("name"), placeholder="Optional", key=f"{key} name", width=440).strip()
    if judges is None:
        text.notice("Complete the judge in step 1 to go on.", "info")
        return
    old = [(one.label, one.options.model_dump(exclude_defaults=True)) for one in start.judges]
    if rubric == start.settings.rubric_text and [(one["spec"], one["options"]) for one in judges] == old:
        text.notice("Change the judge or the rubric to go on.", "info")
        return
    with session.errors():
        values = {"judge": judges, "rubric_text": rubric, "name": title or None}
        inputs = [name, values, session.findings(name).state, len(session.studies())]
        job = remembered("bridge", inputs, lambda: bridge_job(name, session.workspace(), values))
        text.facts([*draft_facts(job.sealed, {}), ("Name", job.sealed.name), ("To ask", str(job.quote()))])
        seal_button(job, "Seal the bridge")
