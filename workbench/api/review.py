"""Blind review: a reviewer's queue, the duel as they may see it, and the labels that they add.

Only `open_queue` needs the findings. Everything else reads the labels alone, so that a vote is quick.
"""

import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple

from workbench.api.results import sealed_comparison
from workbench.blinding import Material
from workbench.digest import shuffled
from workbench.errors import WorkbenchError
from workbench.protocol import Sealed
from workbench.question import MARGINS
from workbench.stats.agreement import kappa
from workbench.store import Store
from workbench.studies.comparison.analysis import margin_of
from workbench.studies.comparison.people import reviewer_tables
from workbench.studies.comparison.results import Comparison, Duel
from workbench.studies.comparison.review import (
    REVIEW_SAMPLE,
    first_for,
    review_order,
    review_queue,
    standing,
    votes_by_item,
)
from workbench.studies.questions import material_of, seated
from workbench.trial import Label, Side, unseat
from workbench.votes import in_order, person, stamped

BOTH_BAD = "both_bad"
EXTENSION = 25
"""How many duels a reviewer adds to the random sample at a time."""
LONGEST_NAME = 60


class ReviewProgress(NamedTuple):
    """How far one reviewer has come through a queue."""

    waiting: list[str]
    """The duels still to do, the next one first."""
    voted: int
    skipped: list[str]
    last: Label | None
    """The vote or skip that an undo would withdraw."""
    seen: set[str]
    sample: int
    beyond: int
    """Duels outside the queue, by which the sample can be extended."""
    unjudged: int
    """Where people are the judge: the duels that have nobody's blind vote."""
    restorable: int
    """The blind votes that the reviewer withdrew or replaced after seeing the duel unblinded."""

    @property
    def total(self) -> int:
        return self.voted + len(self.skipped) + len(self.waiting)


class ReviewerPair(NamedTuple):
    """How far two reviewers agree."""

    one: str
    other: str
    duels: int
    agreement: float
    kappa: float | None


def reviewer_name(typed: str, labels: Iterable[Label] = ()) -> str:
    """Checks a reviewer's name and spells it as the labels already do, so that `ann` and `Ann` are one person."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not name or len(name) > LONGEST_NAME:
        raise WorkbenchError("bad_reviewer", f"Give a name of 1 to {LONGEST_NAME} characters to keep your votes under.")
    return next((label.reviewer for label in _own(labels, name)), name)


def _own(labels: Iterable[Label], reviewer: str) -> list[Label]:
    return in_order(label for label in labels if person(label.reviewer) == person(reviewer))


def seat_a(sealed: Sealed, reviewer: str, key: str) -> Side:
    """Returns the side that this reviewer sees as A. Showing it unblinds the duel."""
    return first_for(sealed.protocol, person(reviewer), key)


def note_seen(folder: Path, sealed: Sealed, reviewer: str, keys: Iterable[str]) -> None:
    """Records that the reviewer has seen these duels unblinded. Their later votes on them are marked."""
    with Store(folder, create=False) as store:
        labels = store.labels(sealed)
        name = reviewer_name(reviewer, labels)
        if new := sorted((set(keys) & sealed.items.keys()) - _seen(labels, name)):
            store.add_labels(sealed, stamped([Label(item=key, reviewer=name, action="seen") for key in new], labels))


def _seen(labels: Iterable[Label], reviewer: str) -> set[str]:
    return {label.item for label in _own(labels, reviewer) if label.action == "seen"}


def _blind_votes_lost(labels: Iterable[Label], reviewer: str) -> list[Label]:
    """Finds the votes that stood when the reviewer first saw their duels unblinded, and were withdrawn since."""
    own, seen, before = _own(labels, reviewer), set(), []
    for label in own:
        if label.action == "seen":
            seen.add(label.item)
        elif label.item not in seen:
            before.append(label)
    lost = seen - votes_by_item(own, blind_only=True).keys()
    return [votes[0] for key, votes in votes_by_item(before, blind_only=True).items() if key in lost]


@dataclass(frozen=True)
class Queue:
    """One comparison's duels for review. It holds nothing that a vote changes, so reviewers can share it."""

    folder: Path
    sealed: Sealed
    duels: Sequence[Duel]
    for_review: frozenset[str]
    order: Sequence[str]

    def progress(self, reviewer: str, sample: int = 0) -> ReviewProgress:
        """Works out what the reviewer has done and what is left.

        `sample` is the least size of the random sample. One that the reviewer has extended before stays extended.
        """
        protocol, sample = self.sealed.protocol, max(sample, REVIEW_SAMPLE)
        with Store(self.folder, create=False) as store:
            labels, forgotten = store.labels(self.sealed), store.forgotten_items(self.sealed.name)
        name = reviewer_name(reviewer, labels)
        own = {key: label for (who, key), label in standing(labels).items() if who == name}
        gone = forgotten - own.keys()
        order = [key for key in self.order if key not in gone]
        if protocol.by_people:
            # Each reviewer has an order of their own and starts with what nobody has judged, so a team shares the work.
            judged = votes_by_item(labels, blind_only=True)
            queue = sorted(shuffled(self.order, protocol.seed, f"review by {name}"), key=judged.__contains__)
            unjudged = sum(key not in judged and key not in forgotten for key in queue)
        else:
            sample = max(sample, self._sample_reached(order, own))
            queue, unjudged = review_queue(protocol, self.duels, self.for_review, sample), 0
        queue = [key for key in queue if key not in gone]
        return ReviewProgress(
            waiting=[key for key in queue if key not in own],
            voted=sum(key in own and own[key].action == "vote" for key in queue),
            skipped=[key for key in queue if key in own and own[key].action == "skip"],
            last=next((label for label in reversed(own.values()) if label.source == "review"), None),
            seen=_seen(labels, name),
            sample=sample,
            beyond=len(order) - len(queue),
            unjudged=unjudged,
            restorable=len(_blind_votes_lost(labels, name)),
        )

    def _sample_reached(self, order: Sequence[str], done: Container[str]) -> int:
        """Returns the size of the random sample that a reviewer has got into, in whole extensions."""
        drawn = (key for key in order if key not in self.for_review)
        reached = sum(1 for _ in takewhile(done.__contains__, drawn))
        return reached + (REVIEW_SAMPLE - reached) % EXTENSION

    def blind(self, reviewer: str, key: str) -> Material:
        """Returns what the judge saw, in this reviewer's seats."""
        with Store(self.folder, create=False) as store:
            material = material_of(self.sealed, self.sealed.items[key], store.submission)
        return material._replace(exhibits=seated(material.exhibits, seat_a(self.sealed, reviewer, key)))

    def judged_margin(self, key: str) -> int | None:
        """Returns the margin nearest to the judge's verdicts on a duel; None without any, or where people judge."""
        protocol = self.sealed.protocol
        tally = next((duel.tally for duel in self.duels if duel.item.key == key), None)
        return margin_of(tally.gain, protocol.scale) if tally and not protocol.by_people else None

    def vote(self, reviewer: str, key: str, choice: str, note: str = "") -> None:
        """Stores a vote. `choice` is a key of `MARGINS`, by seat, or `BOTH_BAD`, which counts as a tie."""
        if choice != BOTH_BAD and choice not in MARGINS:
            raise WorkbenchError("bad_vote", f"A vote is one of {', '.join(MARGINS)} or {BOTH_BAD}.")
        steps = 0 if choice == BOTH_BAD else unseat(choice, seat_a(self.sealed, reviewer, key))
        self._add(reviewer, key, "vote", note, steps, both_bad=choice == BOTH_BAD)

    def skip(self, reviewer: str, key: str, note: str = "") -> None:
        self._add(reviewer, key, "skip", note)

    def undo(self, reviewer: str, key: str) -> None:
        """Adds a label that withdraws the reviewer's vote or skip; nothing is erased."""
        self._add(reviewer, key, "undo")

    def restore(self, reviewer: str) -> None:
        """Casts again, unchanged, the votes that the reviewer had cast blind before seeing those duels unblinded."""
        with Store(self.folder, create=False) as store, store.transaction():
            labels = store.labels(self.sealed)
            store.add_labels(self.sealed, stamped(_blind_votes_lost(labels, reviewer), labels))

    def notes(self) -> list[Label]:
        """Returns the labels with a note, the latest first: votes that stand, and skips even if a vote followed."""
        with Store(self.folder, create=False) as store:
            labels = in_order(store.labels(self.sealed))
        stands = set(standing(labels).values())
        noted = (label for label in labels if label.note and (label.action == "skip" or label in stands))
        return [*{(label.reviewer, label.item, label.note): label for label in noted}.values()][::-1]

    def _add(
        self,
        reviewer: str,
        key: str,
        action: Literal["vote", "skip", "undo"],
        note: str = "",
        steps: int | None = None,
        both_bad: bool = False,
    ) -> None:
        with Store(self.folder, create=False) as store, store.transaction():
            if store.seal_of(self.sealed.name) != self.sealed.seal or key not in self.order:
                raise WorkbenchError("not_in_queue", "That duel is not in this queue any more. Reload the page.")
            labels = store.labels(self.sealed)
            name = reviewer_name(reviewer, labels)
            label = Label(
                item=key,
                reviewer=name,
                action=action,
                steps=steps,
                both_bad=both_bad,
                note=note.strip(),
                unblinded=key in _seen(labels, name),
            )
            store.add_labels(self.sealed, stamped([label], labels))


def open_queue(folder: Path, found: Comparison) -> Queue:
    with Store(folder, create=False) as store:
        sealed = sealed_comparison(store, found.name)
    duels = found.detail.duels
    return Queue(folder, sealed, duels, frozenset(found.detail.for_review), review_order(sealed.protocol, duels))


def reviewer_pairs(found: Comparison) -> list[ReviewerPair]:
    """Measures how often each two reviewers name the same winner, over the duels on which both voted blind."""
    return [
        ReviewerPair(*names, table.total(), sum(table[way, way] for way in (-1, 0, 1)) / table.total(), kappa(table))
        for names, table in sorted(reviewer_tables(found.detail.votes).items())
    ]
