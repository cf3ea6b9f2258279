"""The page that stands in for every other until a password is given."""

import streamlit as st

from workbench.errors import WorkbenchError
from workbench.ui import text
from workbench.ui.sharing import LoginThrottle, Role

_doorkeeper = LoginThrottle()


def _cookie() -> str:
    """Cookies ignore ports, so two apps on one host need two names."""
    return f"workbench_pass_{st.get_option('server.port')}"


def _pass() -> str | None:
    token = st.session_state.get("pass") or st.context.cookies.get(_cookie())
    return token if isinstance(token, str) else None


def role() -> Role | None:
    return _doorkeeper.holder_of(_pass())


def sign_in() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=380):
        st.space("large")
        st.title("Duel Workbench")
        with st.form("sign in", clear_on_submit=True):
            password = st.text_input("Password", type="password", autocomplete="current-password")
            sent = st.form_submit_button("Sign in", type="primary", width="stretch")
        st.caption("Reviewers and the operator each have a password. Ask whoever sent you the link.")
        if sent:
            try:
                st.session_state["pass"] = _doorkeeper.admit(password, st.context.ip_address)
            except WorkbenchError as error:
                text.notice(error.text, "error")
            else:
                st.rerun()


def stay_signed_in() -> None:
    """A reload or a new tab is a new session, which the cookie lets in."""
    st.sidebar.button("Sign out", icon=":material/logout:", type="tertiary", on_click=_sign_out)
    if token := st.session_state.get("pass"):
        secure = '(location.protocol == "https:" ? "; Secure" : "")'
        script = f'document.cookie = "{_cookie()}={token}; Path=/; SameSite=Strict" + {secure}'
        with st.container(key="wb-unseen"):
            st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _sign_out() -> None:
    _doorkeeper.withdraw(_pass())
    st.session_state.clear()
