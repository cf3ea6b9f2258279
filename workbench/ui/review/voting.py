"""The blind ballot. Nothing here may show a campaign, a task's id, a score or a verdict, until the operator asks."""

import secrets
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from workbench.api.review import BOTH_BAD, EXTENSION, Queue, ReviewProgress
from workbench.errors import WorkbenchError, count
from workbench.question import MARGINS
from workbench.studies.comparison.analysis import margin_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.review import REVIEW_SAMPLE
from workbench.trial import Label
from workbench.ui import components, exhibits, session, text, visitor

_DONE = {"skip": "Skipped.", "undo": "Undone. Here is that duel again.", BOTH_BAD: "Saved: both bad."}


@dataclass
class Desk:
    """What one tab has on screen."""

    reviewer: str
    key: str | None = None
    last: Label | None = None
    ticket: str = field(default_factory=secrets.token_hex)
    """Stands for `key` and `last` in the browser. An answer with any other ticket was meant for an earlier screen."""
    sample: int = REVIEW_SAMPLE
    again: list[str] = field(default_factory=list)
    """Duels to come back to before the queue goes on."""
    notes: dict[str, str] = field(default_factory=dict)
    said: str = ""
    error: str = ""

    def turn_to(self, key: str | None, last: Label | None) -> None:
        if (key, last) != (self.key, self.last):
            self.key, self.last, self.ticket = key, last, secrets.token_hex()


def _answer(queue: Queue, desk: Desk, event: dict[str, str]) -> None:
    if event["ticket"] != desk.ticket or not session.admitted():
        return
    choice, desk.ticket, desk.error = event["choice"], secrets.token_hex(), ""
    if desk.key is not None:
        desk.notes[desk.key] = event["note"]
    try:
        visitor.record_opened(queue.sealed, desk.reviewer)
        _act(queue, desk, choice)
    except WorkbenchError as error:
        desk.error = error.text if session.viewer().role == "operator" else "Try again, or tell the operator."
    else:
        desk.said = _DONE.get(choice) or f"Saved: {choice.replace('_', ' ')}."


def _act(queue: Queue, desk: Desk, choice: str) -> None:
    if choice == "undo":
        if desk.last:
            queue.undo(desk.reviewer, desk.last.item)
            desk.notes[desk.last.item] = desk.last.note
            desk.again.insert(0, desk.last.item)
    elif desk.key is not None:
        if choice == "skip":
            queue.skip(desk.reviewer, desk.key, desk.notes[desk.key])
        else:
            queue.vote(desk.reviewer, desk.key, choice, desk.notes[desk.key])
        desk.again = [key for key in desk.again if key != desk.key]
    desk.key = None


@st.fragment
def ballot(queue: Queue, found: Comparison, reviewer: str) -> None:
    """A fragment, so that a vote does not run the page, which would compute the findings again."""
    if not session.admitted():
        st.rerun()
    desks = st.session_state.setdefault("desks", {})
    desk: Desk = desks.setdefault((found.name, found.seal, reviewer), Desk(reviewer))
    with session.errors():
        visitor.record_opened(queue.sealed, reviewer)
        progress = queue.progress(reviewer, desk.sample)
        if desk.key is None:
            desk.turn_to(next(iter(desk.again or progress.waiting), None), progress.last)
        _draw(queue, found, desk, progress)


def _draw(queue: Queue, found: Comparison, desk: Desk, progress: ReviewProgress) -> None:
    done = progress.total - len(progress.waiting)
    tally = f"{done:,} of {progress.total:,} done" + (f", {len(progress.skipped):,} skipped" * bool(progress.skipped))
    if found.detail.protocol.by_people:
        tally += f" · {count(progress.unjudged, 'duel')} without anyone's vote"
    last = desk.last if desk.last and desk.last.action == "vote" and session.viewer().role == "operator" else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(done / max(progress.total, 1), f"{tally} &ensp; :gray[{desk.said}]")
        hint = "Your last vote beside the judge's. If you then change it, the new vote is marked as unblinded."
        reveal = last is not None and st.button("Reveal last", type="tertiary", help=hint, key=f"reveal_{desk.ticket}")
        view = exhibits.pick_view()
    # Always there, so that the ballot keeps its place among the elements, and with it a half-typed note.
    with st.container():
        if last and reveal:
            _reveal(queue, found, last)
        if desk.error:
            text.notice(f"That was not saved. {desk.error}", "error")
        if desk.key is None:
            _finished(found, desk, progress)
        elif desk.key in progress.seen:
            text.notice("You have seen this duel unblinded. Your vote is marked, and enters no figure.", "info")
    values: dict[str, Any] = {"material": None, "can_undo": desk.last is not None}
    if desk.key is not None:
        material = queue.blind(desk.reviewer, desk.key)
        values |= {
            "material": material,
            "pairs": exhibits.side_by_side(material.exhibits, view),
            "rubric": found.detail.protocol.rubric,
            "note": desk.notes.get(desk.key, ""),
        }
    data = {"html": components.render("ballot", margins=MARGINS, **values), "ticket": desk.ticket}
    components.mount("ballot", "ballot", data, partial(_answer, queue, desk))


def _reveal(queue: Queue, found: Comparison, vote: Label) -> None:
    visitor.note_opened(queue.sealed, vote.item)
    tally = next((duel.tally for duel in queue.duels if duel.item.key == vote.item), None)
    components.sheet(
        "reveal",
        steps=vote.steps,
        judged=margin_of(tally.gain, found.scale) if tally and not found.detail.protocol.by_people else None,
        address=components.address("duels", comparison=found.name, duel=vote.item),
        **components.looks(found),
    )


def _finished(found: Comparison, desk: Desk, progress: ReviewProgress) -> None:
    text.headline("You have finished the queue. Thank you." if progress.total else "There is nothing to review yet.")
    if progress.total and session.viewer().role == "operator":
        text.body("Choose Agreement, above, to see what the votes say of the judge and the gain.")
    if progress.beyond:
        text.body("More votes on the random sample make the result more precise.")
    with st.container(horizontal=True):
        if progress.beyond:
            more = f"Review {min(EXTENSION, progress.beyond)} more"
            st.button(more, type="primary", on_click=setattr, args=(desk, "sample", progress.sample + EXTENSION))
        if progress.skipped:
            back = f"Return to {count(len(progress.skipped), 'skipped duel')}"
            st.button(back, on_click=desk.again.extend, args=(progress.skipped,))
        unfinished = found.state in ("sealed", "partial") and not found.detail.protocol.by_people
        if unfinished and st.button("Look for newly judged duels"):
            st.rerun()
