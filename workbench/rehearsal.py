"""Lets tests and example scripts play many nights in a moment.

for night in range(60):
    with rehearse(date(2026, 3, 1) + timedelta(night), stricter=8 if night >= 40 else 0):
        workbench.watch(name, sample=20)
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from typing import NamedTuple


class Scene(NamedTuple):
    """What is being pretended."""

    moment: datetime | None = None
    stricter: float = 0.0


_scenes = [Scene()]  # not a context variable, since a run asks its judges in another thread


def scene() -> Scene:
    """Returns what is being pretended now, which outside `rehearse` is nothing."""
    return _scenes[-1]


@contextmanager
def rehearse(when: date, *, stricter: float = 0.0) -> Iterator[None]:
    """Dates all that this process seals and asks inside it.

    Args:
        when: A day, or a moment.
        stricter: By how much the `simulated` judge scores lower, in percent of the range. No other judge is affected.
    """
    moment = when.astimezone(UTC) if isinstance(when, datetime) else datetime.combine(when, time(), UTC)
    _scenes.append(Scene(moment, stricter))
    try:
        yield
    finally:
        _scenes.pop()
