"""What a newcomer should look at first in the examples."""

from collections.abc import Mapping
from typing import NamedTuple


class Stop(NamedTuple):
    """One thing to look at: a comparison, and the page of the app that shows it."""

    comparison: str
    page: str
    title: str
    meaning: str


FIRST = "shop-assistant"
_STOPS = (
    Stop(FIRST, "results", "Read a result", "Two releases of a shop's assistant on 100 tasks, judged by a model."),
    Stop(
        "simulated-5.0",
        "drift",
        "See a judge drift",
        "Simulated: six releases in two months, and a judge that turns stricter on the way.",
    ),
    Stop(
        "simulated-4.0",
        "duels",
        "Inspect disputed duels",
        "Simulated: a release that got worse, and a noisy judge that contradicts itself.",
    ),
)


def tour(names: Mapping[str, str]) -> list[Stop]:
    """Lists the stops that a workspace holds. `names` maps the examples' studies to their names there."""
    return [stop._replace(comparison=names[stop.comparison]) for stop in _STOPS if stop.comparison in names]
