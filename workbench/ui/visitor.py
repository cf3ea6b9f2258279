"""Tracks which duels a browser has opened unblinded. A cookie ties its tabs and reloads together."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from workbench.api.review import note_seen
from workbench.protocol import Sealed
from workbench.ui import components, session

_COOKIE = "workbench_visitor"


@dataclass
class Visitor:
    """One browser."""

    reviewer: str = ""
    """The name last given on the Review page."""
    opened: set[tuple[str, str, str]] = field(default_factory=set)
    """By comparison, seal and duel."""


@st.cache_resource(max_entries=10_000, show_spinner=False)
def _visitor(token: str) -> Visitor:
    return Visitor()


def recognise() -> None:
    """Identifies the browser by its cookie. Call it once on each page that uses `current`."""
    token = st.session_state.setdefault("visitor", st.context.cookies.get(_COOKIE) or secrets.token_hex(16))
    with st.sidebar:
        components.mount("visitor", "visitor_cookie", {"cookie": _COOKIE, "id": token}, _adopt)


def _adopt(token: str) -> None:
    """Switches to the token that the browser already has, and carries over what this session has noted."""
    _visitor(token).opened.update(current().opened)
    _visitor(token).reviewer = _visitor(token).reviewer or current().reviewer
    st.session_state["visitor"] = token


def current() -> Visitor:
    return _visitor(st.session_state["visitor"])


def note_opened(sealed: Sealed, key: str) -> None:
    """Notes that this browser has shown a duel unblinded."""
    current().opened.add((sealed.name, sealed.seal, key))
    if reviewer := st.session_state.get("reviewer") or current().reviewer:
        record_opened(sealed, reviewer)


def record_opened(sealed: Sealed, reviewer: str) -> None:
    """Puts what this browser has opened on the reviewer's record, where it outlasts the browser and the server."""
    if keys := [key for name, seal, key in tuple(current().opened) if (name, seal) == (sealed.name, sealed.seal)]:
        note_seen(session.workspace(), sealed, reviewer, keys)
