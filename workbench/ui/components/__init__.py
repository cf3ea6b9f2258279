"""Custom elements of the Duels and Review pages, made from HTML templates that escape all text."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any, TypedDict, TypeVar
from urllib.parse import urlencode

import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbench import phrases
from workbench.api.duels import winner_of
from workbench.api.types import Comparison
from workbench.charts import palette
from workbench.errors import count
from workbench.question import MARGIN_NAMES
from workbench.ui import session

Event = TypeVar("Event")
Row = TypeVar("Row")


class _Link(TypedDict):
    page: str
    query: dict[str, str]


_FOLDER = Path(__file__).parent

_templates = Environment(
    loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_templates.globals.update(
    count=count,
    percent=phrases.percent,
    coefficient=phrases.coefficient,
    dollars=phrases.dollars,
    winner=winner_of,
    margin=lambda steps: MARGIN_NAMES[abs(steps)],
)


def render(template: str, **values: object) -> str:
    """Fills in one of the templates in this folder."""
    return _templates.get_template(f"{template}.html").render(values)


@cache
def _source(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def mount(script: str, key: str, data: Mapping[str, object], on_event: Callable[[Event], None]) -> None:
    """Runs one of the scripts here in the page. What it sends back reaches `on_event` before the next drawing."""
    colours = f":host {{ --baseline: {palette.BASELINE}; --candidate: {palette.CANDIDATE}; --tie: {palette.NEUTRAL}; }}"
    component = st.components.v2.component(
        f"workbench_{script}",
        html="<div class=sheet></div>",
        css=colours + _source("style.css"),
        js=_source(f"{script}.js"),
    )

    def receive() -> None:
        if event := st.session_state[key].get("event"):
            on_event(event)

    component(key=key, data=data, on_event_change=receive)


def plain_sheet(template: str, *, key: str = "", top: str | None = None, highlight: str = "", **values: object) -> None:
    """Draws a template, whose links work without a reload. To draw it twice in a run, give each a `key`.

    A new `top` scrolls the page up. `highlight` is marked wherever users' text holds it.
    """
    data = {"html": render(template, **values), "top": top, "highlight": highlight}
    mount("sheet", f"sheet_{template}{key}", data, _follow)
    if link := st.session_state.pop("leaving", None):
        session.go(link["page"], **link["query"])


def sheet(template: str, found: Comparison, **values: Any) -> None:
    """Draws a template about a comparison, as `plain_sheet` does, with its campaigns' names and its figures."""
    names = {"baseline": found.baseline, "candidate": found.candidate}
    if found.baseline == found.candidate:
        names = {side: f"{name} ({side})" for side, name in names.items()}
    figures = phrases.Figures(found.detail.protocol.width)
    plain_sheet(template, names=names, figures=figures, simulated=found.simulated, **values)


def paged(rows: Sequence[Row], size: int) -> tuple[Sequence[Row], dict[str, Any]]:
    """Returns the rows of the page that the URL asks for, and what a template needs to link to the other pages."""
    pages, asked = ceil(len(rows) / size), st.query_params.get("page", "")
    page = min(max(int(asked), 1), pages) if asked.isdecimal() and len(asked) < 10 else 1
    return rows[(page - 1) * size : page * size], {"total": len(rows), "page": page, "pages": pages}


def address(page: str = "", /, **query: object) -> str:
    """Makes the URL for a link in a template; without `page`, to the page that it is on."""
    return f"{page}?{urlencode({name: value for name, value in query.items() if value is not None})}"


def _follow(link: _Link) -> None:
    if link["page"]:
        st.session_state["leaving"] = link
    else:
        st.query_params.from_dict(link["query"])
