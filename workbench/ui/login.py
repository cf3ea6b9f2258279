"""The page that stands in for every other until a password is given."""

from collections.abc import Callable

import streamlit as st

from workbench.errors import WorkbenchError
from workbench.ui import text
from workbench.ui.sharing import LoginThrottle, Role

_throttle = LoginThrottle()


def _cookie_name() -> str:
    """Names the cookie by the port. Cookies ignore ports, so two apps on one host need two names."""
    return f"workbench_pass_{st.get_option('server.port')}"


def _token() -> str | None:
    token = st.session_state.get("pass") or st.context.cookies.get(_cookie_name())
    return token if isinstance(token, str) else None


def role() -> Role | None:
    """Returns the role of the visitor, or None if they have not signed in."""
    return _throttle.holder_of(_token())


def sign_in() -> None:
    """Draws the password form."""
    with st.container(horizontal_alignment="center"), st.container(width=380):
        st.space("large")
        st.title("Duel Workbench")
        with st.form("sign in", clear_on_submit=True):
            password = st.text_input("Password", type="password", autocomplete="current-password")
            sent = st.form_submit_button("Sign in", type="primary", width="stretch")
        st.caption("Reviewers and the operator each have a password. Ask whoever sent you the link.")
        if sent:
            try:
                st.session_state["pass"] = _throttle.admit(password, st.context.ip_address)
            except WorkbenchError as error:
                text.notice(error.text, "error")
            else:
                st.rerun()


def stay_signed_in(on_leaving: Callable[[], None]) -> None:
    """Sets the cookie that lets a reload or a new tab in, and draws the button to sign out."""
    st.sidebar.button("Sign out", icon=":material/logout:", type="tertiary", on_click=_sign_out, args=(on_leaving,))
    if token := st.session_state.get("pass"):
        secure = '(location.protocol == "https:" ? "; Secure" : "")'
        text.run_script("pass", f'document.cookie = "{_cookie_name()}={token}; Path=/; SameSite=Strict" + {secure}')


def _sign_out(on_leaving: Callable[[], None]) -> None:
    on_leaving()
    _throttle.withdraw(_token())
    st.session_state.clear()
