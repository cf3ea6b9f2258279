"""What the workspace holds, and what to do next."""

import streamlit as st

from workbench.ui import overview, session, text

comparisons, scorings = session.comparisons(), session.studies("scoring")

st.title("Did the system change, or its judge?")
text.body(
    "When a judge's average score falls, the release may be worse, or the judge stricter. Duel Workbench shows one "
    "judge both versions' work on each task, unnamed, and tells you which it was and how sure you can be."
)

if rankings := session.studies("ranking"):
    st.header("Rankings")
    overview.cards(rankings, "rankings")

if comparisons:
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="bottom"):
        st.header("Comparisons", width="content")
        if st.button("New comparison", type="primary", icon=":material/add:"):
            session.go("new")
    overview.cards(comparisons, "comparisons")
else:
    overview.first_steps()

if scorings:
    st.header("Scorings")
    st.caption("Absolute scores for one campaign. Compare them within a campaign, never between two.")
    overview.cards(scorings, "scorings")

overview.bundle_upload()
