"""How this judge fails: the judge card, and the audits of a comparison or a campaign."""

import streamlit as st

from workbench.api import workspace
from workbench.api.types import Audit
from workbench.ui import session, text
from workbench.ui.answer import audits_of
from workbench.ui.audits.card import list_audits, show_card
from workbench.ui.audits.findings import show_audit
from workbench.ui.audits.starting import start_audit
from workbench.ui.new_comparison.memory import upload

title = st.container(horizontal=True, vertical_alignment="center")
title.title("Audits")
studies = [session.study_findings(entry.name) for entry in session.studies("audit", "helper")]
by_name = {one.name: one for one in studies if isinstance(one, Audit)}
comparisons = session.comparisons()

if asked := st.query_params.get("audit"):
    if audit := by_name.get(asked):
        target = audit.detail.protocol.target
        owners = [entry.name for entry in comparisons if target and entry.seal == target.seal]
        with title:
            if owners:
                session.link(
                    "audits", "The judge card", comparison=audit.comparison if audit.comparison in owners else owners[0]
                )
            else:
                session.link("audits", "Audits of campaigns", campaign="")
        text.badges([audit.name, *text.marks(audit)])
        show_audit(audit)
        st.stop()
    text.notice(f"There is no audit named “{asked}” here.")

if "campaign" in st.query_params or not comparisons:
    if comparisons:
        with title:
            session.link("audits", "Audit a comparison")
    text.body("An audit alters a sample of your own work, and shows how far the judge's scores move.")
    campaigns = workspace.campaigns(session.workspace())
    left, right = st.columns(2)
    with right:
        uploaded = upload("Or a campaign file", "audited campaign")
    wanted = st.query_params.get("campaign")
    picked = left.selectbox(
        "A campaign in the workspace",
        campaigns,
        index=list(campaigns).index(wanted) if wanted in campaigns else 0,
        disabled=uploaded is not None or not campaigns,
    )
    if source := uploaded or campaigns.get(picked or ""):
        start_audit(source, None)
    held = {entry.seal for entry in comparisons}
    targets = [(one, one.detail.protocol.target) for one in by_name.values()]
    list_audits([one for one, target in targets if not (target and target.seal in held)])
    st.stop()

with title:
    session.link("audits", "Audit a campaign", campaign="")
with st.container(horizontal=True, vertical_alignment="center"):
    found = session.findings(session.pick_comparison())
    text.badges(text.marks(found))
audits = audits_of(found)
card, form = st.container(), st.container()
if "start" in st.query_params:  # the card's link led here, and the form must be in sight
    card, form = form, card
with card:
    show_card(found, audits)
with form:
    start_audit(found.name, found.detail.protocol)
list_audits(audits[::-1], found)
