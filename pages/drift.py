"""Has the judge moved by more than it disagrees with itself? And did the system change, or its judge?"""

import streamlit as st

from workbench import charts
from workbench.api.chains import chain_through
from workbench.errors import count
from workbench.presentation import drift
from workbench.presentation.history import chain_notes, releases_table
from workbench.ui import panels, session, text
from workbench.ui.over_time import answer, over_time
from workbench.ui.run_panel import run_panel
from workbench.ui.scoring import pick_scoring, show_scoring

st.title("Drift")
scorings = [entry.name for entry in session.studies("scoring")]
comparing = bool(session.comparisons())
top = st.container(horizontal=True, vertical_alignment="center")

if scorings and ("scoring" in st.query_params or not comparing):
    with top:
        scoring = pick_scoring(scorings)
        text.badges(text.marks(scoring))
        if comparing:
            session.link("drift", "Comparisons")
    show_scoring(scoring)
    st.stop()

with top:
    name = session.pick_comparison()
    found, dark = session.findings(name), session.is_dark()
    text.badges(text.marks(found))
    if scorings:
        session.link("drift", "Scorings", scoring=scorings[0])

if found.gain is None and found.drift is None:
    text.headline(found.summary)
    text.body("Once there are verdicts, this page tells a change in the system from a change in its judge.")
    run_panel(name)
    session.link("results", "Results", comparison=name)
    st.stop()

chain = chain_through(session.workspace(), found, session.findings)
split, _ = drift.drift_answer(found, None)
latest = drift.latest_in(chain, found)
headline, more = drift.drift_answer(found, latest)
answer(headline, more, [notice for notice in found.warnings if "drift" in notice.kind.topics])
over_time(name, charts.drift_chart(chain, dark), charts.releases_chart(chain, dark))

last = chain.releases[-1]
if last.gain and last.state == "complete":
    session.link("new", "Changing the judge or the rubric? Bridge to the new one", bridge=last.comparison)

with panels.row("split"):
    scope = f"This is measured on {found.baseline} and {found.candidate} alone, apart from the chart above. "
    panels.title("Did the system change, or the judge?", "" if split == headline else scope + split)
    panels.tiles(drift.part_tiles(found))
    if found.drift is None:
        text.body(f"The duels measure the system alone: {found.summary}")
    elif found.drift.assumption:
        text.caption(found.drift.assumption)
    if questions := list(drift.open_questions(found, latest)):
        text.heading("What would settle it")
        text.facts(questions)
    if drift.can_be_asked(found) and found.score.baseline is not None and not found.detail.rescored:
        session.link("new", "Re-score both campaigns", amends=name, rescore=1)

# What the other charts lack has just been said.
drawn = [chart for chart in charts.attribution_charts(found, dark) if chart.figure]
panels.charts("charts", drawn[:2])
if drawn[2:] and (fold := panels.lazy_fold(count(len(drawn[2:]), "more chart"), "bar_chart", "more charts")):
    with fold:
        panels.charts("more-charts", drawn[2:])

if found.gain and not found.detail.protocol.by_people:
    panels.section_row("agreement", drift.self_agreement_section(found))
if len(found.sittings) > 1:
    panels.section_row("sittings", drift.sittings_section(found))
if len(chain.releases) > 1:
    with panels.row("chain"):
        panels.title("The chain of releases", "Each was duelled against the one before, so the uncertainty adds up.")
        releases = releases_table(chain)
        panels.table(releases.columns, releases.rows)
        if notes := chain_notes(chain):
            text.facts(notes)
