"""The page that stands in for every other until a password is given."""

import streamlit as st

from workbench.errors import WorkbenchError
from workbench.ui import text
from workbench.ui.sharing import Doorkeeper

_doorkeeper = Doorkeeper()


def signed_in() -> bool:
    return "role" in st.session_state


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
                st.session_state["role"] = _doorkeeper.admit(password, st.context.ip_address)
            except WorkbenchError as error:
                text.notice(error.message, "error")
            else:
                st.rerun()


def sign_out_button() -> None:
    st.sidebar.button("Sign out", icon=":material/logout:", type="tertiary", on_click=st.session_state.clear)
