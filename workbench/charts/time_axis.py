"""Panels on one axis of real time, and the events that are marked across them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal, NamedTuple

from workbench.charts.canvas import Canvas, Spec, inert
from workbench.charts.palette import ALARM, CANDIDATE, NEUTRAL, tint
from workbench.phrases import day

EventKind = Literal["alarm", "model", "reset", "release"]

_LINES: dict[EventKind, tuple[str, str, float]] = {
    "alarm": (ALARM, "solid", 2),
    "model": (NEUTRAL, "dot", 1.5),
    "reset": (NEUTRAL, "dash", 1.5),
    "release": (tint(CANDIDATE, 0.55), "solid", 1),
}
"""Colour, dash and width, in the order in which events get room for their labels."""
_GAP, _ROW, _MOST_ROWS, _LONGEST = 46, 17, 3, 28
_LETTERS_ACROSS = 85
"""About how many letters of a label fit across a narrow chart."""


class Event(NamedTuple):
    """Something that happened at one moment. `label` is plain text."""

    kind: EventKind
    at: str
    label: str


class Placed(NamedTuple):
    """An event, and where its label goes. One without a row has no room, and is named on hovering."""

    event: Event
    row: int | None
    leftwards: bool


class TimeAxis:
    """Places moments from the first of some sittings to the last."""

    def __init__(self, stamps: Sequence[str]) -> None:
        moments = sorted(map(datetime.fromisoformat, stamps))
        self.lone = len(moments) == 1
        # A lone sitting shows no date, so that the same files give the same report on any day.
        self._offset = moments[0] - datetime(2000, 1, 1, tzinfo=UTC) if self.lone else timedelta()
        self.start, self._span = moments[0], max(moments[-1] - moments[0], timedelta(minutes=1))
        self._room = (0.5, 0.5) if self.lone else (0.05, 0.08)

    def x(self, stamp: str, further: float = 0) -> str:
        """Returns the coordinate of a time, or of one that lies a share of the whole span further on."""
        moment = datetime.fromisoformat(stamp).astimezone(UTC) - self._offset + further * self._span
        return moment.replace(tzinfo=None).isoformat()

    def share(self, stamp: str) -> float:
        """Returns how far across the chart a time lies, from 0 to 1."""
        return ((datetime.fromisoformat(stamp) - self.start) / self._span + self._room[0]) / (1 + sum(self._room))

    def stack(self, heights: Sequence[int], *, dark: bool, simulated: bool) -> Canvas:
        """Starts a chart with panels of these heights, one above the other."""
        total, start = sum(heights) + _GAP * (len(heights) - 1), self.start.isoformat()
        canvas = Canvas(total + 110, dark=dark, simulated=simulated)
        x: Spec = {"type": "date", "range": [self.x(start, -self._room[0]), self.x(start, 1 + self._room[1])]}
        if self.lone:
            x |= {"tickvals": [self.x(start), self.x(start, 1)], "ticktext": ["This run", "The next one"]}
        else:
            formats = ((0, 3_599_999, "%H:%M:%S"), (3_600_000, 86_399_999, "%H:%M UTC<br>%-d %b %Y"))
            stops = [{"dtickrange": ends, "value": value} for *ends, value in formats]
            stops += [{"dtickrange": [86_400_000, 28 * 86_400_000], "value": "%-d %b"}]
            x |= {"nticks": 8, "tickformat": "%b %Y", "tickformatstops": stops}
        top = total
        for panel, height in enumerate(heights, 1):
            y = {"domain": [(top - height) / total, top / total], "nticks": max(4, height // 36), "ticksuffix": " "}
            canvas.axes({**x, "showgrid": False, "showticklabels": panel == len(heights), "tickangle": 0}, y, panel)
            top -= height + _GAP
        return canvas

    def place(self, events: Sequence[Event]) -> list[Placed]:
        """Finds each label a row in which it touches no other, on the side of its line that is clear of other lines."""
        taken: list[list[tuple[float, float]]] = [[] for _ in range(_MOST_ROWS)]
        lines, placed = [1.0, *(self.share(event.at) for event in events)], []
        for event in sorted(events, key=lambda event: (list(_LINES).index(event.kind), -self.share(event.at))):
            at, width = self.share(event.at), (len(inert(event.label, _LONGEST)) + 2) / _LETTERS_ACROSS
            before, after = (any(0 < way * (line - at) < width for line in (0.0, *lines)) for way in (-1, 1))
            leftwards = at + width > 1 or (after and not before)
            left, right = (at - width, at) if leftwards else (at, at + width)
            free = (row for row, others in enumerate(taken) if all(right <= a or b <= left for a, b in others))
            if (row := next(free, None)) is not None:
                taken[row].append((left, right))
            placed.append(Placed(event, row, leftwards))
        return placed

    def mark(self, canvas: Canvas, panels: int, placed: Sequence[Placed]) -> None:
        """Draws a line for each event through all panels, with its label at the top of the first."""
        for event, row, leftwards in placed:
            colour, dash, width = _LINES[event.kind]
            for panel in range(1, panels + 1):
                canvas.rule("x", self.x(event.at), panel, dash=dash, colour=colour, width=width)
            name = inert(event.label, _LONGEST)
            ink = {"alarm": ALARM, "release": CANDIDATE}.get(event.kind, canvas.muted)
            canvas.note(
                "▾" if row is None else f"<b>{name}</b>",
                self.x(event.at),
                1,
                "x",
                "y domain",
                xanchor="center" if row is None else "right" if leftwards else "left",
                yanchor="top",
                xshift=0 if row is None else -2 if leftwards else 2,
                yshift=10 if row is None else -_ROW * row,
                font={"size": 12, "color": ink},
                hovertext=inert(event.label) + ("" if self.lone else f", {day(event.at)}"),
            )


def headroom(placed: Sequence[Placed]) -> int:
    """Returns the pixels that the labels of these events take."""
    return _ROW * (1 + max((row for _, row, _ in placed if row is not None), default=-1))
