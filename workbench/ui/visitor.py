"""Tracks who is at a browser, and which duels they have opened unblinded. A cookie ties tabs and reloads together."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from workbench.api.review import note_seen
from workbench.protocol import Sealed
from workbench.ui import components, session, text
from workbench.ui.sharing import Role

_COOKIE = "workbench_visitor"


@dataclass
class Visitor:
    """The person at one browser, in one role."""

    reviewer: str = ""
    """The name last given on the Review page."""
    opened: set[tuple[str, str, str]] = field(default_factory=set)
    """By comparison, seal and duel."""


@st.cache_resource(max_entries=10_000, show_spinner=False)
def _visitor(token: str, role: Role) -> Visitor:
    """The role is part of the key because a sign-in can also end by expiring, and another person then signs in."""
    return Visitor()


def recognise() -> None:
    """Identifies the browser by its cookie. Call it once on each page that shows duels."""
    with st.sidebar:
        components.mount("visitor", "visitor_cookie", {"cookie": _COOKIE, "id": _token()}, _adopt)


def _token() -> str:
    return str(st.session_state.setdefault("visitor", st.context.cookies.get(_COOKIE) or secrets.token_hex(16)))


def _adopt(token: str) -> None:
    """Switches to the token that the browser already has, and carries over what this session has noted."""
    before = current()
    st.session_state["visitor"] = token
    current().opened.update(before.opened)
    current().reviewer = before.reviewer or current().reviewer


def current() -> Visitor:
    return _visitor(_token(), session.viewer().role)


def reviewer() -> str:
    """Returns the name given in this tab, or nothing if its bearer has since left the browser."""
    name = current().reviewer
    return name if st.session_state.get("reviewer") == name else ""


def introduce(name: str) -> None:
    st.session_state["reviewer"] = current().reviewer = name


def forget() -> None:
    """Forgets the person, so that what they opened is not held against the next one, nor the other way round."""
    current().reviewer = ""
    current().opened.clear()


def name_tag(sentence: str) -> None:
    """Says in the sidebar whom the browser is taken for, with a button for when that is wrong."""
    with st.sidebar:
        text.caption(sentence)
        st.button("I am someone else", type="tertiary", on_click=forget)


def note_opened(sealed: Sealed, key: str) -> None:
    """Notes that this browser has shown a duel unblinded."""
    current().opened.add((sealed.name, sealed.seal, key))
    if name := current().reviewer:
        record_opened(sealed, name)


def record_opened(sealed: Sealed, reviewer: str) -> None:
    """Puts what this browser has opened on the reviewer's record, where it outlasts the browser and the server."""
    if keys := [key for name, seal, key in tuple(current().opened) if (name, seal) == (sealed.name, sealed.seal)]:
        note_seen(session.workspace(), sealed, reviewer, keys)
