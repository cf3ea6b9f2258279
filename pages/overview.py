"""What the workspace holds, and what to do next."""

import streamlit as st

from workbench.ui import comparison_table, housekeeping, overview, panels, session, text, tour

comparisons, scorings = session.comparisons(), session.studies("scoring")

st.title("Did the system change, or its judge?")
text.body(
    "When a judge's average score falls, the release may be worse, or the judge stricter. Duel Workbench shows one "
    "judge both versions' work on each task, unnamed, and tells you which it was and how sure you can be."
)

# The places for findings are filled last, so that the page opens before anything is analysed.
newest = fill_table = None
if comparisons:
    stops = tour.stops_for(comparisons[0].name)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="bottom"):
        st.header("Start here: the examples" if stops else "Start here: the newest comparison", width="content")
        if st.button("New comparison", type="primary", icon=":material/add:"):
            session.go("new")
    if stops:
        tour.draw(stops)
    newest = st.container(border=True, gap="xsmall")
    with newest:
        text.heading(comparisons[0].name)
    st.header("All comparisons")
    st.caption(
        "The release gate says whether the candidate may ship, and a positive gain favours it. In a chain, each "
        "release is compared with the one before. Open a row for the reasons."
    )
    fill_table = comparison_table.table()
else:
    overview.first_steps()

others = st.container()
overview.bundle_upload()
housekeeping.panel()

if newest and fill_table:
    with newest:
        overview.card(comparisons[0])
    fill_table()

with others:
    if rankings := session.studies("ranking"):
        st.header("Rankings")
        overview.cards(rankings, "rankings")
    title = f"Scorings ({len(scorings):,})"
    if scorings and (fold := panels.lazy_fold(title, "straighten", "scorings", expanded=not comparisons)):
        with fold:
            st.caption("Absolute scores for one campaign. Compare them within a campaign, never between two.")
            overview.cards(scorings, "scorings")
