"""The Overview's table of comparisons. It is drawn before anything is analysed, and its decisions follow."""

from collections.abc import Callable, Mapping

import streamlit as st

from workbench.api import workspace
from workbench.api.overview import DECISION_WORDS, Standing, rows_by_chain, standings
from workbench.errors import WorkbenchError
from workbench.phrases import Figures
from workbench.settings import for_app
from workbench.ui import components, session, text

PAGE_SIZE = 20
_KNOWN = "overview standings"


def table() -> Callable[[], None]:
    """Draws the search field and one page of the table. Returns what fills in the decisions, to be called last."""
    st.session_state["overview search"] = search = st.query_params.get("search", "")
    st.text_input(
        "Search",
        key="overview search",
        on_change=_follow_search,
        placeholder="Search by name, campaign, judge or date",
        label_visibility="collapsed",
        icon=":material/search:",
        width=440,
    )
    folder = session.workspace()
    rows = rows_by_chain(folder, search)
    if not rows:
        text.body(f"No comparison matches “{search}”.")
        return lambda: None
    shown, paging = components.paged(rows, PAGE_SIZE)
    slot = st.empty()
    names = [row.entry.name for row in shown]

    def draw(key: str, known: Mapping[str, Standing | WorkbenchError]) -> None:
        cells = [(row, _cells(known.get(row.entry.name))) for row in shown]
        with slot:
            components.plain_sheet(
                "comparisons", key=key, rows=cells, address=components.address, search=search or None, **paging
            )

    # What this visitor has been shown is cached, and so comes at once.
    seen = (folder, names, workspace.revision(folder))
    if st.session_state.get(_KNOWN) == seen:
        draw("decided", standings(folder, names))
        return lambda: None
    draw("waiting", {})

    def fill() -> None:
        draw("decided", standings(folder, names))
        st.session_state[_KNOWN] = seen

    return fill


def _follow_search() -> None:
    search = st.session_state["overview search"].strip()
    st.query_params.from_dict({"search": search} if search else {})


def _cells(standing: Standing | WorkbenchError | None) -> dict[str, object]:
    """Words a row's decision, gain and marks."""
    blank: dict[str, object] = {"style": "", "why": "", "gain": "", "marks": [], "summary": ""}
    if standing is None:
        return blank | {"decision": "…"}
    if isinstance(standing, WorkbenchError):
        return blank | {"decision": "Cannot open", "summary": for_app(standing.text)}
    found, gate, running = standing
    unasked = found.state == "sealed"
    return {
        "decision": "No verdict yet" if unasked else DECISION_WORDS[gate.decision],
        "style": {"pass": "passed", "fail": "failed"}.get(gate.decision, ""),
        "why": for_app(gate.summary),
        "gain": Figures(found.detail.protocol.width).estimate(found.gain) if found.gain else "",
        "marks": [mark for mark in text.marks(found, running=running) if mark != "sealed"],
        "summary": for_app(found.summary),
    }
