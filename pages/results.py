"""A comparison's answer, and all that is needed to weigh it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from workbench import charts
from workbench.presentation.answer import front
from workbench.presentation.comparison import can_be_extended, slices_are_small
from workbench.presentation.gate import settling_facts
from workbench.presentation.judges import judges_section
from workbench.ui import checks, panels, session, text
from workbench.ui.answer import audits_of, decision_cards, evidence, folded_details
from workbench.ui.run_panel import run_panel
from workbench.ui.themes import themes_panel

st.title("Results")
with st.container(horizontal=True, vertical_alignment="center"):
    name = session.pick_comparison()
    found, dark = session.findings(name), session.is_dark()
    text.badges(text.marks(found))
protocol = found.detail.protocol
answer = front(found, audits_of(found))


def opens_duels(chart: charts.Chart, by: str) -> None:
    if (clicked := panels.chart(chart, clickable=True)) is not None:
        session.go("duels", comparison=name, **{by: clicked})


def drawn(*made: charts.Chart) -> list[Callable[[], object]]:
    """Makes a panel of each chart that has its evidence. The Drift page explains the others."""
    return [partial(panels.chart, chart) for chart in made if chart.figure]


def abreast(key: str, shown: list[Callable[[], object]]) -> None:
    for place, show_panel in zip(panels.places(key, len(shown)), shown, strict=True):
        with place, session.errors():
            show_panel()


# At most four things stand above the first chart: the answer, the gate or the run, who changed, and the warnings.
text.headline(found.summary)
if found.state in ("sealed", "partial"):
    with st.container():
        run_panel(name)
        if protocol.by_people:
            session.link("review", "Vote on the duels", comparison=name)
decision_cards(found, answer)
# The run panel says what is unfinished. What later runs cannot see has no bearing on the answer.
later = [notice for notice in found.warnings if notice.code == "strictness_unseen"]
panels.warnings(
    [one for one in found.warnings if one not in later and (one.code != "unfinished" or protocol.by_people)]
)

if found.gain:
    margins = partial(opens_duels, charts.margins_chart(found, dark), "margin")
    abreast("first", [*drawn(charts.gain_chart(found, dark)), margins])
else:
    scores = [] if protocol.judges else [charts.histogram_chart(found, dark)]
    abreast("first", drawn(charts.waterfall_chart(found, dark), *scores))

with st.container(horizontal=True, vertical_alignment="center"):
    if can_be_extended(found):
        if found.tasks_needed is None:
            session.link("new", "Add more tasks", extends=name)
        elif st.button("Add more tasks", type="primary", icon=":material/add:"):
            session.go("new", extends=name)
    if found.bridge and found.bridge.differing:
        differing = f"Duels that differ across the bridge ({len(found.bridge.differing):,})"
        session.link("duels", differing, comparison=name, show="bridge")
    if found.gain or found.drift:
        session.link("drift", "System or judge, in full", comparison=name)
    if (duels := found.duels) and (harm := found.harm):
        for show, label, number in (
            ("decisive-losses", f"Decisive losses ({harm.decisive_losses:,})", harm.decisive_losses),
            ("decisive-wins", f"Decisive wins ({harm.decisive_wins:,})", harm.decisive_wins),
            ("disputed", f"Disputed duels ({duels.disputed:,})", duels.disputed),
            ("losses", "Largest losses", duels.losses),
            ("wins", "Largest wins", duels.wins),
        ):
            if number:
                session.link("duels", label, comparison=name, show=show)
        session.link("report", "Make a report", comparison=name)
if not protocol.gate:  # the card of a sealed rule has said it
    for _, words in settling_facts(found):
        text.caption(words)

with panels.row("evidence"):
    evidence(found, answer)
    text.notices(later)
if jury := judges_section(found):
    panels.section_row("judges", jury)
if found.duels and found.duels.wins + found.duels.losses and not protocol.by_people:
    with panels.row("why"), session.errors():
        themes_panel(found)

shown: list[Callable[[], object]] = []
if found.gain and found.criteria:
    shown.append(partial(opens_duels, charts.criteria_chart(found, dark), "criterion"))
categories = partial(opens_duels, charts.slices_chart(found, dark), "category") if found.slices else None
if categories and not slices_are_small(found):
    shown.append(categories)
shown += drawn(charts.evidence_chart(found, dark), charts.jury_chart(found, dark))
if found.probes:
    shown.append(partial(checks.probes, found, found.probes))
if found.human:
    shown.append(partial(checks.people, found, found.human))
abreast("results", shown)

with panels.row("details"), session.errors():
    panels.title("More detail")
    if categories and slices_are_small(found):
        with st.expander("The gain in each category (too few tasks in each to say much)", icon=":material/category:"):
            categories()
    folded_details(found, answer)
