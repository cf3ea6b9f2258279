"""Custom elements of the Duels and Review pages, made from HTML templates that escape all text."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import TypedDict, TypeVar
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


def plain_sheet(template: str, *, key: str = "", **values: object) -> None:
    """Draws a template that is about no one comparison. To draw it twice in a run, give each a `key`."""
    mount("sheet", f"sheet_{template}{key}", {"html": render(template, **values), "top": None}, _follow)
    _leave_if_asked()


def sheet(template: str, found: Comparison, *, top: str | None = None, highlight: str = "", **values: object) -> None:
    """Draws a template about a comparison, whose links work without a reload.

    A new `top` scrolls the page up. `highlight` is marked wherever users' text holds it.
    """
    names = {"baseline": found.baseline, "candidate": found.candidate}
    if found.baseline == found.candidate:
        names = {side: f"{name} ({side})" for side, name in names.items()}
    values |= {"names": names, "figures": phrases.Figures(found.detail.protocol.width), "simulated": found.simulated}
    mount(
        "sheet", f"sheet_{template}", {"html": render(template, **values), "top": top, "highlight": highlight}, _follow
    )
    _leave_if_asked()


def _leave_if_asked() -> None:
    if link := st.session_state.pop("leaving", None):
        session.go(link["page"], **link["query"])


def address(page: str = "", /, **query: object) -> str:
    """Makes the URL for a link in a template; without `page`, to the page that it is on."""
    return f"{page}?{urlencode({name: value for name, value in query.items() if value is not None})}"


def _follow(link: _Link) -> None:
    if link["page"]:
        st.session_state["leaving"] = link
    else:
        st.query_params.from_dict(link["query"])
