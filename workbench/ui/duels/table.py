"""The table of duels and its filters. The URL holds the filters, so that every view can be linked to."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypedDict

import streamlit as st

from workbench.api import workspace
from workbench.api.duels import MARGIN_FILTERS, SHOWS, DuelTable, Filters
from workbench.api.texts import Texts, open_texts
from workbench.api.types import Comparison
from workbench.errors import WorkbenchError
from workbench.ui import components, session, text
from workbench.ui.themes import explanation_of

PAGE_SIZE = 50

_QUICK_TO_READ = 200
_ALWAYS_OFFERED = ("all", "disputed", "wins", "losses", "addressed")
_ORDERS = {"all": ", disputes first", "disputed": ", most conflicted first", "wins": ", largest first"}
_ORDERS |= dict.fromkeys(("losses", "decisive-losses", "decisive-wins"), _ORDERS["wins"])


class _Binding(TypedDict):
    key: str
    on_change: Callable[[], None]
    label_visibility: Literal["collapsed"]


@st.cache_resource(max_entries=8, show_spinner=False)
def _texts(folder: Path, name: str, seal: str, revision: int) -> Texts:
    """Keeps what was read until the studies change, as they do when their text is restored."""
    return open_texts(folder, name)


def table_of(found: Comparison) -> DuelTable:
    """Returns the table for these findings, which the session keeps until they change."""
    table: DuelTable | None = st.session_state.get("duel_table")
    themes = {theme.title: theme.duels for theme in explained.themes} if (explained := explanation_of(found)) else {}
    if table is None or table.found is not found or table.themes != themes:
        texts = _texts(session.workspace(), found.name, found.seal, workspace.revision(session.workspace())[0])
        table = st.session_state["duel_table"] = DuelTable(found, texts, themes)
    return table


def here(**changes: object) -> str:
    """Returns this page's URL with its filters, and with no duel unless one is given."""
    return components.address(**{**st.query_params.to_dict(), "duel": None, **changes})


def asked_filters() -> Filters:
    """Reads the filters from the URL."""
    return Filters(**{name: value for name in Filters._fields if (value := st.query_params.get(name))})


def _bound(name: str, options: Sequence[str] | None = None) -> _Binding:
    """Returns the arguments that tie a widget to the filter of that name."""
    key, value = f"filter_{name}", getattr(asked_filters(), name)
    st.session_state[key] = value if options is None or value in options else None

    def follow() -> None:
        st.query_params.pop("page", None)
        if st.session_state[key] in (None, "", Filters._field_defaults[name]):
            st.query_params.pop(name, None)
        else:
            st.query_params[name] = st.session_state[key]

    return {"key": key, "on_change": follow, "label_visibility": "collapsed"}


def filter_controls(table: DuelTable) -> None:
    filters = asked_filters()
    shows = [show for show in SHOWS if show in (*_ALWAYS_OFFERED, filters.show) or table.groups[show]]
    quick = len(table.duels) <= _QUICK_TO_READ or filters.show == "addressed"
    counts = {}
    with suppress(WorkbenchError):  # the table says which filter is wrong, and these controls must be there to clear it
        counts = table.counts(filters, [show for show in shows if show in table.groups or quick])
    titles = {show: SHOWS[show] + (f" · {counts[show]:,}" if show in counts else "") for show in shows}
    st.pills("Show", shows, format_func=titles.__getitem__, **_bound("show", shows))
    with st.container(horizontal=True):
        st.text_input("Search", placeholder="Search ids, briefs, submissions and traces", **_bound("search"))
        _choice("margin", MARGIN_FILTERS, lambda margin: margin.replace("_", ", ").capitalize())
        # A category from the URL is offered even if no duel has it, so that it can be cleared.
        if categories := sorted({*table.categories, *filter(None, [filters.category])}):
            _choice("category", categories)
        if criteria := list(dict.fromkeys([*table.found.detail.criteria, *filter(None, [filters.criterion])])):
            _choice("criterion", criteria)
        if themes := list(dict.fromkeys([*table.themes, *filter(None, [filters.theme])])):
            _choice("theme", themes)


def _choice(name: str, options: Sequence[str], title: Callable[[str], str] = str) -> None:
    bound = _bound(name, options)
    st.selectbox(name.capitalize(), options, None, format_func=title, placeholder=f"Any {name}", width=200, **bound)


def show_table(table: DuelTable) -> None:
    filters = asked_filters()
    if not (keys := table.select(filters)):
        text.body("No duel matches. Choose All, or clear the search and the filters.")
        return
    shown, paging = components.paged(keys, PAGE_SIZE)
    criterion, search = filters.criterion, filters.search.strip()
    components.sheet(
        "table",
        table.found,
        top=str(paging["page"]),
        highlight=search,
        hits=table.texts.holding(search) if search else {},
        rows=table.rows(shown),
        order=f", worst on {criterion} first" if criterion else _ORDERS.get(filters.show, ""),
        criterion=criterion,
        on_criterion=table.found.detail.criteria[criterion].gains if criterion else {},
        shows=SHOWS,
        address=here,
        **paging,
    )
