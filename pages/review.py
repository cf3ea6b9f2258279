"""Blind review, and for the operator what the votes say of the judge. The two are never on screen together."""

import streamlit as st

from workbench.api.review import LONGEST_NAME, open_queue, reviewer_name
from workbench.errors import count
from workbench.ui import session, text, visitor
from workbench.ui.review import agreement, voting

VOTE, AGREEMENT = VIEWS = ("Vote", "Agreement")


def pick_view() -> str:
    """Draws the choice between voting and agreement. The URL holds it, so that Back and a reload work."""

    def follow() -> None:
        if st.session_state["review view"] == AGREEMENT:
            st.query_params["view"] = "agreement"
        else:
            st.query_params.pop("view", None)

    st.session_state["review view"] = AGREEMENT if st.query_params.get("view") == "agreement" else VOTE
    st.segmented_control(
        "View", VIEWS, required=True, key="review view", on_change=follow, label_visibility="collapsed"
    )
    return str(st.session_state["review view"])


def ask_name() -> None:
    text.body(
        "You will see two pieces of work on one task, as A and B, and say which is better and by how much. "
        "You are not told where they come from, or what the judge made of them."
    )
    with st.form("name", border=False, width=380):
        typed = st.text_input("Your name", visitor.current().reviewer, max_chars=LONGEST_NAME)
        opened = len(visitor.current().opened)
        stranger = opened and st.checkbox(f"Someone else opened the {count(opened, 'duel')} read in this browser")
        sent = st.form_submit_button("Start reviewing", type="primary")
    text.caption("Each vote is saved at once. Give the same name later to go on where you stopped.")
    if sent:
        reviewer = reviewer_name(typed)
        if stranger:
            visitor.forget()
        visitor.introduce(reviewer)
        st.rerun()


visitor.recognise()
st.title("Review")
with st.container(horizontal=True, vertical_alignment="center"):
    picker = st.container(width=440)
    view = pick_view() if session.viewer().role == "operator" else VOTE
    with picker:
        name = session.pick_comparison(neutral=view == VOTE)
found = session.findings(name)

if not found.detail.protocol.judges:
    text.body("This comparison has no duels to review.")
elif view == AGREEMENT:
    figures = st.container()
    agreement.label_upload(name)
    with figures:
        agreement.show_agreement(session.findings(name))
elif reviewer := visitor.reviewer():
    visitor.name_tag(f"Reviewing as {reviewer}")
    if found.state == "partial" and not found.detail.protocol.by_people:
        text.notice("The judge has not finished, so this queue will change. Your votes are kept.", "info")
    voting.ballot(open_queue(session.workspace(), found), found, reviewer)
else:
    ask_name()
