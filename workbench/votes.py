"""The order of labels in time, and who is who among reviewers.

Both depend only on which labels there are, so workspaces that hold the same labels agree however they came by them.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import lru_cache

from workbench.corrections import in_force
from workbench.trial import Label, now

_UNNAMED = "reviewer"


@lru_cache(maxsize=1024)
def person(reviewer: str) -> str:
    """Returns what all spellings of a name share, so that `Ann` and `ANN` are one reviewer."""
    return " ".join(unicodedata.normalize("NFC", reviewer).casefold().split())


def unnamed_reviewer(file: str) -> str:
    """Names the reviewer of a file that does not say whose labels it holds."""
    return f"{_UNNAMED} of {file}"


def is_unnamed(reviewer: str) -> bool:
    """Tells whether labels came from a file that named nobody. Release 0.1 gave all those one name."""
    return reviewer == _UNNAMED or reviewer.startswith(unnamed_reviewer(""))


def in_order(labels: Iterable[Label]) -> list[Label]:
    """Sorts labels by their time, and spells each reviewer's name as their first label does."""
    if in_force("later_votes"):
        labels = [label for _, label in sorted(_timed(labels), key=_place)]
    if not in_force("reviewer_names"):
        return list(labels)
    names: dict[str, str] = {}
    spelt = ((names.setdefault(person(label.reviewer), label.reviewer), label) for label in labels)
    return [label if name == label.reviewer else replace(label, reviewer=name) for name, label in spelt]


def lacking(held: Iterable[Label], offered: Iterable[Label]) -> list[Label]:
    """Returns the offered labels that are not held, with exact times that keep their order in any workspace."""
    known = {replace(label, at=at) for at, label in _timed(held)}
    return [exact for at, label in _timed(offered) if (exact := replace(label, at=at)) not in known]


def stamped(new: Sequence[Label], held: Iterable[Label]) -> list[Label]:
    """Dates new labels now, or just after their reviewers' latest if that is later, as where another clock ran fast."""
    people, moment = {person(label.reviewer) for label in new}, datetime.fromisoformat(now("microseconds"))
    for at, _ in _timed(label for label in held if person(label.reviewer) in people):
        with suppress(ValueError, TypeError, OverflowError):  # a bundle may state any text as a time
            moment = max(moment, datetime.fromisoformat(at) + timedelta(microseconds=1))
    return [replace(label, at=moment.isoformat(timespec="microseconds")) for label in new]


def _timed(labels: Iterable[Label]) -> Iterator[tuple[str, Label]]:
    """Yields each label with its time to the microsecond.

    Release 0.1 kept whole seconds, so a vote and its undo can share one. They are numbered in the order of storing.
    """
    earlier: Counter[tuple[str, str, str]] = Counter()
    for label in labels:
        if "." in label.at:
            yield label.at, label
        else:
            key = (person(label.reviewer), label.item, label.at)
            yield f"{label.at[:19]}.{earlier[key]:06}{label.at[19:]}", label
            earlier[key] += 1


def _place(timed: tuple[str, Label]) -> tuple[str | int, ...]:
    """Labels of the very same moment go by their content, which is arbitrary but the same everywhere."""
    at, one = timed
    return at, one.item, one.action, one.steps or 0, one.both_bad, one.unblinded, one.source, one.note, one.reviewer
