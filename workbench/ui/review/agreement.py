"""For the operator: the judge against people, people against each other, and labels from a file."""

from functools import partial

import streamlit as st

import workbench
from workbench.api.review import open_queue, reviewer_pairs, seat_a
from workbench.api.types import Comparison, Human, Upload
from workbench.errors import count
from workbench.phrases import Figures
from workbench.presentation.criteria import verdict_sentence
from workbench.settings import label
from workbench.ui import components, session, text
from workbench.ui.duels.table import table_of

_LISTS = {"people-disagree": "Where the judge and people disagree", "reviewers-differ": "Where reviewers differ"}
"""The filters of the Duels page whose first duels are listed here, with their headings."""
_EXAMPLES = 10
_MOST_NOTES = 50


def show_agreement(found: Comparison) -> None:
    """Draws what the votes say of the judge and the gain, and where reviewers differ."""
    text.badges(text.marks(found))
    if found.human is None:
        text.body("Nobody has voted yet. Choose Vote and send that link to colleagues, or add labels below.")
    else:
        _figures(found, found.human)
    _notes(found)


def _figures(found: Comparison, human: Human) -> None:
    _gains(found, human)
    text.notices(notice for notice in found.warnings if "people" in notice.kind.topics)
    table = table_of(found)
    listed = {show: sorted(table.groups[show]) for show in _LISTS}
    components.sheet(
        "agreement",
        found,
        human=human,
        most=max(draws for row in human.confusion.values() for draws in row.values()),
        pairs=reviewer_pairs(found),
        lists=[(show, _LISTS[show], len(keys), table.rows(keys[:_EXAMPLES])) for show, keys in listed.items() if keys],
        votes=found.detail.votes,
        by_people=found.detail.protocol.by_people,
        address=partial(components.address, "duels", comparison=found.name),
    )


def _notes(found: Comparison) -> None:
    """Draws the latest notes, each with the seats that its writer saw, since a note speaks of A and B."""
    queue = open_queue(session.workspace(), found)
    if notes := queue.notes():
        components.sheet(
            "notes",
            found,
            noted=len(notes),
            notes=notes[:_MOST_NOTES],
            seat=lambda label: seat_a(queue.sealed, label.reviewer, label.item),
            address=partial(components.address, "duels", comparison=found.name),
        )


def _gains(found: Comparison, human: Human) -> None:
    """Draws the sealed gain beside the one that people's votes correct."""
    figures = Figures(found.detail.protocol.width)
    cards = [("The gain by the judge", found.gain, verdict_sentence(found))]
    if not found.detail.protocol.by_people:
        cards.append(("Gain corrected by people", human.corrected_gain, human.basis + " The judge's result stands."))
    *columns, last = st.columns(len(cards) + 1, border=True)
    for column, (title, gain, remark) in zip(columns, cards, strict=True):
        with column:
            st.metric(title, figures.signed(gain.mean) if gain else "Not yet")
            text.caption(
                f"{found.detail.protocol.confidence} interval {figures.span(gain)}. {remark}" if gain else remark
            )
    with last:
        st.metric("Duels with a blind vote", f"{human.labelled:,}")
        both_bad = f" Both sides were called bad in {count(human.both_bad, 'duel')}." if human.both_bad else ""
        text.caption(f"By {', '.join(human.reviewers)}.{both_bad}")


def label_upload(name: str) -> None:
    """Draws the form that adds labels from a file to a comparison."""
    with st.expander("Add labels from a file"), st.form("labels", border=False):
        st.caption(
            "Columns: `task_id`, `reviewer` and `winner` (baseline, candidate, tie or both_bad); "
            "optionally `margin` and `note`."
        )
        file = st.file_uploader(label("labels"), label_visibility="collapsed")
        hint = "Only then can labels on some of the tasks correct the gain. Do not tick it for tasks that were picked."
        is_random = st.checkbox(label("random_labels"), help=hint)
        if st.form_submit_button("Add labels"):
            if file is None:
                text.notice("Choose a file first.")
                return
            with session.errors():
                known = session.findings(name).warnings
                upload = Upload(file.name, file.getvalue())
                result = workbench.labels(name, upload, random_labels=is_random, workspace=session.workspace())
                text.notice(f"The labels in {file.name} are added.", "success")
                text.notices(one for one in result.warnings if one not in known and "people" not in one.kind.topics)
