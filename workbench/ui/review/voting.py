"""The blind ballot. Nothing here may show a campaign, a task's id, a score or a verdict, until the operator asks."""

import secrets
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from workbench.api.review import BOTH_BAD, EXTENSION, Queue, ReviewProgress
from workbench.api.types import Comparison
from workbench.errors import WorkbenchError, count
from workbench.question import MARGINS
from workbench.trial import Label
from workbench.ui import components, exhibits, session, text, visitor

_DONE = {"skip": "Skipped.", "undo": "Undone. Here is that duel again.", BOTH_BAD: "Saved: both bad."}


@dataclass
class BallotState:
    """What the ballot in one browser tab shows."""

    reviewer: str
    key: str | None = None
    last: Label | None = None
    ticket: str = field(default_factory=secrets.token_hex)
    """Stands for `key` and `last` in the browser. An answer with any other ticket was meant for an earlier screen."""
    sample: int = 0
    """The size to which the reviewer has extended the random sample."""
    again: list[str] = field(default_factory=list)
    """Duels to come back to before the queue goes on."""
    notes: dict[str, str] = field(default_factory=dict)
    said: str = ""
    error: str = ""

    def turn_to(self, key: str | None, last: Label | None) -> None:
        """Puts another duel on screen, after which answers meant for the one before are ignored."""
        if (key, last) != (self.key, self.last):
            self.key, self.last, self.ticket = key, last, secrets.token_hex()


def _present(reviewer: str) -> bool:
    """Tells whether the reviewer is still signed in and at this browser. Callbacks and fragments skip the login."""
    return session.admitted() and visitor.reviewer() == reviewer


def _answer(queue: Queue, state: BallotState, event: dict[str, str]) -> None:
    """Handles a vote, a skip or an undo that the browser sent."""
    if event["ticket"] != state.ticket or not _present(state.reviewer):
        return
    choice, state.ticket, state.error = event["choice"], secrets.token_hex(), ""
    if state.key is not None:
        state.notes[state.key] = event["note"]
    try:
        visitor.record_opened(queue.sealed, state.reviewer)
        _act(queue, state, choice)
    except WorkbenchError as error:
        state.error = error.text if session.viewer().role == "operator" else "Try again, or tell the operator."
    else:
        state.said = _DONE.get(choice) or f"Saved: {choice.replace('_', ' ')}."


def _act(queue: Queue, state: BallotState, choice: str) -> None:
    if choice == "undo":
        if state.last:
            queue.undo(state.reviewer, state.last.item)
            state.notes[state.last.item] = state.last.note
            state.again.insert(0, state.last.item)
    elif state.key is not None:
        if choice == "skip":
            queue.skip(state.reviewer, state.key, state.notes[state.key])
        else:
            queue.vote(state.reviewer, state.key, choice, state.notes[state.key])
        state.again = [key for key in state.again if key != state.key]
    state.key = None


@st.fragment
def ballot(queue: Queue, found: Comparison, reviewer: str) -> None:
    """Draws the reviewer's next duel. As a fragment, a vote does not run the page and compute the findings again."""
    if not _present(reviewer):
        st.rerun()
    ballots = st.session_state.setdefault("ballots", {})
    state: BallotState = ballots.setdefault((found.name, found.seal, reviewer), BallotState(reviewer))
    with session.errors():
        visitor.record_opened(queue.sealed, reviewer)
        progress = queue.progress(reviewer, state.sample)
        if state.key is None:
            state.turn_to(next(iter(state.again or progress.waiting), None), progress.last)
        _draw(queue, found, state, progress)


def _draw(queue: Queue, found: Comparison, state: BallotState, progress: ReviewProgress) -> None:
    done = progress.total - len(progress.waiting)
    tally = f"{done:,} of {progress.total:,} done" + (f", {len(progress.skipped):,} skipped" * bool(progress.skipped))
    if found.detail.protocol.by_people:
        tally += f" · {count(progress.unjudged, 'duel')} without a blind vote"
    last = state.last if state.last and state.last.action == "vote" and session.viewer().role == "operator" else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(done / max(progress.total, 1), f"{tally} &ensp; :gray[{state.said}]")
        hint = "Your last vote beside the judge's. If you then change it, the new vote enters no figure."
        reveal = last is not None and st.button("Reveal last", type="tertiary", help=hint, key=f"reveal_{state.ticket}")
        view = exhibits.pick_view()
    # Always there, so that the ballot keeps its place among the elements, and with it a half-typed note.
    with st.container():
        if last and reveal:
            _reveal(queue, found, last)
        if state.error:
            text.notice("That was not saved. " + state.error, "error")
        if state.key is None:
            _finished(found, state, progress)
        elif state.key in progress.seen:
            text.notice("You have seen this duel unblinded. Your vote is marked, and enters no figure.", "info")
        if progress.restorable and (state.key is None or state.key in progress.seen):
            again = f"Restore {count(progress.restorable, 'blind vote')}"
            why = "What you voted before you saw the duel unblinded counts again."
            st.button(again, help=why, on_click=_restore, args=(queue, state))
    values: dict[str, object] = {"material": None, "can_undo": state.last is not None}
    if state.key is not None:
        material = queue.blind(state.reviewer, state.key)
        values |= {
            "material": material,
            "shared": exhibits.shared_parts(material),
            "pairs": exhibits.side_by_side(material.exhibits, view),
            "rubric": found.detail.protocol.rubric,
            "note": state.notes.get(state.key, ""),
        }
    data = {"html": components.render("ballot", margins=MARGINS, **values), "ticket": state.ticket}
    components.mount("ballot", "ballot", data, partial(_answer, queue, state))


def _reveal(queue: Queue, found: Comparison, vote: Label) -> None:
    """Shows the operator's last vote beside the judge's verdict, which unblinds that duel."""
    visitor.note_opened(queue.sealed, vote.item)
    components.sheet(
        "reveal",
        found,
        vote=vote,
        judged=queue.judged_margin(vote.item),
        address=components.address("duels", comparison=found.name, duel=vote.item),
    )


def _restore(queue: Queue, state: BallotState) -> None:
    if _present(state.reviewer):
        queue.restore(state.reviewer)
        state.key, state.again, state.said = None, [], "Restored."


def _finished(found: Comparison, state: BallotState, progress: ReviewProgress) -> None:
    """Draws the end of a reviewer's queue. Where people are the judge, it says who must still vote."""
    if progress.unjudged:
        text.headline(f"The comparison still needs a blind vote on {count(progress.unjudged, 'duel')}.")
        text.body(
            "A duel that you have seen unblinded needs the vote of someone who has not. Send them this page's address, "
            "or let them vote here. A duel that you only skipped, you can return to."
        )
        st.button("Let someone else vote here", on_click=visitor.forget)
    elif progress.total:
        text.headline("You have finished the queue. Thank you.")
        if session.viewer().role == "operator":
            text.body("Choose Agreement, above, to see what the votes say of the judge and the gain.")
    else:
        text.headline("There is nothing to review yet.")
    if progress.beyond:
        text.body("More votes on the random sample make the result more precise.")
    with st.container(horizontal=True):
        if progress.beyond:
            more = f"Review {min(EXTENSION, progress.beyond)} more"
            st.button(more, type="primary", on_click=setattr, args=(state, "sample", progress.sample + EXTENSION))
        if progress.skipped:
            back = f"Return to {count(len(progress.skipped), 'skipped duel')}"
            st.button(back, on_click=state.again.extend, args=(progress.skipped,))
        unfinished = found.state in ("sealed", "partial") and not found.detail.protocol.by_people
        if unfinished and st.button("Look for newly judged duels"):
            st.rerun()
