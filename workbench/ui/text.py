"""Draws text as text, naming controls where a message mentions settings.

Streamlit's Markdown would fetch images and set mathematics, so none of this uses it.
"""

from collections.abc import Iterable
from html import escape
from typing import Literal

import streamlit as st

from workbench.api.running import status
from workbench.api.types import StudyFindings
from workbench.charts.palette import BASELINE, CANDIDATE
from workbench.errors import Notice
from workbench.settings import for_app

Severity = Literal["info", "success", "warning", "error"]

_BADGES = {
    "example": ("violet", "It comes with the workbench: its campaigns are invented."),
    "simulated": ("violet", "The verdicts are made up, and say nothing of a real system."),
    "imported": ("gray", "Verdicts were made elsewhere, and are not known to be blind."),
    "not pre-registered": ("gray", "Verdicts existed before these settings were sealed."),
    "unfinished": ("amber", "Some questions have no answer yet, so the figures may change."),
    "not run": ("amber", "The judge has not been asked yet."),
    "batch to collect": ("amber", "A batch is with the vendor, and its replies have yet to be collected."),
    "running": ("teal", "The judge is being asked now."),
    "stopped early": ("teal", "The evidence sufficed before every task was judged."),
    "fragile": ("amber", "The missing tasks could change the verdict."),
    "sealed": ("gray", "The settings are fixed and cannot be changed."),
}


def _show(tag: str, style: str, text: str) -> None:
    st.html(f'<{tag} class="wb-{style}" dir="auto">{escape(for_app(text))}</{tag}>')


def run_script(name: str, source: str) -> None:
    """Runs JavaScript in the page, where it takes no room. Nothing is escaped, so it must hold no user's text."""
    st.container(key=f"wb-unseen-{name}").html(f"<script>{source}</script>", unsafe_allow_javascript=True)


def headline(text: str) -> None:
    """Draws the answer, in large type."""
    _show("p", "headline", text)


def lead(text: str) -> None:
    """Draws a sentence that stands out, less than a headline does."""
    _show("p", "lead", text)


def step(number: int, title: str, meaning: str) -> None:
    """Draws the numbered heading of a step."""
    words = f'<h2>{escape(title)}</h2><p class="wb-caption">{escape(meaning)}</p>'
    st.html(f'<div class="wb-step"><span>{number}</span><div>{words}</div></div>')


def party(title: str, side: str) -> None:
    """Draws a heading beside the colour of `baseline` or `candidate`; any other side gets both."""
    colours = {"baseline": [BASELINE], "candidate": [CANDIDATE]}.get(side, [BASELINE, CANDIDATE])
    dots = "".join(f'<span class="wb-swatch" style="background:{colour}"></span>' for colour in colours)
    st.html(f'<h3 class="wb-heading">{dots}{escape(title)}</h3>')


def heading(text: str) -> None:
    _show("h3", "heading", text)


def body(text: str) -> None:
    _show("p", "body", text)


def caption(text: str) -> None:
    _show("p", "caption", text)


def notice(text: str, severity: Severity = "warning") -> None:
    role = "alert" if severity == "error" else "note"
    st.html(f'<div class="wb-notice wb-{severity}" role="{role}" dir="auto">{escape(for_app(text))}</div>')


def notices(found: Iterable[Notice]) -> None:
    """Draws warnings, and after them what is only for information."""
    for one in sorted(found, key=lambda one: one.kind.severity == "info"):
        notice(one.message, "info" if one.kind.severity == "info" else "warning")


def facts(rows: Iterable[tuple[str, str]]) -> None:
    """Draws a list of labels with their values."""
    cells = "".join(f'<dt>{escape(label)}</dt><dd dir="auto">{escape(for_app(value))}</dd>' for label, value in rows)
    st.html(f'<dl class="wb-facts">{cells}</dl>')


def marks(found: StudyFindings, *, running: bool = False) -> list[str]:
    """Lists the badges that a comparison, a scoring or an audit has earned."""
    imported = getattr(getattr(found, "detail", None), "imported", False)
    batched = found.state in ("sealed", "partial") and status(found.name, None).batched
    earned = {
        "example": any(one.code == "example" for one in found.warnings),
        "running": running,
        "not run": found.state == "sealed" and not running and not batched,
        "batch to collect": batched and not running,
        "unfinished": found.state == "partial",
        "stopped early": found.state == "stopped_early",
        "simulated": found.simulated,
        "imported": imported,
        "not pre-registered": not imported and not getattr(found, "preregistered", True),
        "fragile": getattr(found, "fragile", False) and found.state != "partial",
        "sealed": True,
    }
    return [mark for mark, on in earned.items() if on]


def badges(names: Iterable[str]) -> None:
    """Draws badges, usually those of `marks`. Any other text makes a grey one."""
    spans = ""
    for name in names:
        colour, meaning = _BADGES.get(name, ("gray", ""))
        spans += f'<span class="wb-badge wb-{colour}" title="{meaning}">{escape(name)}</span>'
    st.html(f'<div class="wb-badges">{spans}</div>')
