"""What the workspace holds, and what to do next."""

import streamlit as st

from workbench.ui import session, text

st.title("Did the system change, or its judge?")
for entry in session.comparisons():
    text.heading(entry.name)
    text.body(session.findings(entry.name).summary)
