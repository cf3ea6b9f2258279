"""What all charts share: the `Chart` type, one look for light and dark pages, and inert text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from plotly.graph_objects import Figure

from workbench.charts.palette import NEUTRAL, tint
from workbench.phrases import Bounded

Spec = dict[str, Any]
"""A Plotly trace, axis, shape or annotation."""

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
_SHADE = tint(NEUTRAL, 0.16)


@dataclass(frozen=True)
class Chart:
    """A figure with its title and how to read it.

    `title` and `reading` are plain text that may hold users' names, so escape them where they are shown.
    """

    key: str
    title: str
    reading: str
    """How to read it; without a figure, what would supply the evidence."""
    figure: Figure | None = None


def inert(text: str, most: int = 60) -> str:
    """Shortens and escapes users' text for a label. Plotly would read tags in it, and TeX between dollar signs."""
    text = " ".join(text.split())
    if len(text) > most:
        # Names of releases tend to differ at their ends.
        text = f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"
    return escape(text, quote=False).replace("$", "&#36;")


def padded(values: Iterable[float], share: float = 0.1, least: float = 1e-9) -> list[float]:
    """Returns an axis range that holds the values with room to spare."""
    ends = sorted(values)
    room = max((ends[-1] - ends[0]) * share, least)
    return [ends[0] - room, ends[-1] + room]


def whiskers(estimates: Sequence[Bounded], centres: Sequence[float], colour: str) -> Spec:
    """Returns error bars that reach from the centres to the ends of the intervals."""
    return {
        "array": [estimate.high - centre for estimate, centre in zip(estimates, centres, strict=True)],
        "arrayminus": [centre - estimate.low for estimate, centre in zip(estimates, centres, strict=True)],
        "color": colour,
        "thickness": 1.6,
        "width": 5,
    }


class Canvas:
    """Collects the parts of one figure. Panels are numbered from 1, and each has an x and a y axis."""

    def __init__(self, height: int, *, dark: bool, simulated: bool) -> None:
        self.ink, self.muted = ("#E8EAED", "#A9B0BB") if dark else ("#1F2530", "#5B6472")
        self.paper = "#1B1F27" if dark else "#FFFFFF"
        self._traces: list[Spec] = []
        self.layout: Spec = {
            # Streamlit changes Plotly's default template, and a report must not depend on who built it.
            "template": "none",
            "height": height,
            "font": {"family": FONT, "size": 13, "color": self.ink},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "margin": {"l": 8, "r": 8, "t": 30, "b": 8},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": self.paper, "font": {"color": self.ink, "family": FONT}, "align": "left"},
            "dragmode": False,
            "barmode": "overlay",
            "showlegend": False,
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
            "shapes": [],
            "annotations": [],
        }
        if simulated:
            mark = {"xanchor": "right", "yanchor": "bottom", "yshift": 6, "borderpad": 2, "bordercolor": NEUTRAL}
            self.note("<b>SIMULATED</b>", 1, 1, "paper", "paper", size=10, **mark)

    def axes(self, x: Spec, y: Spec, panel: int = 1) -> None:
        usual = {
            "automargin": True,
            "fixedrange": True,
            "zeroline": False,
            "gridcolor": _SHADE,
            "tickfont": {"size": 12, "color": self.muted},
        }
        for letter, other, own in (("x", "y", x), ("y", "x", y)):
            axis = {**usual, "anchor": ref(other, panel), **own}
            if "title" in own:
                axis["title"] = {"text": own["title"], "font": {"size": 12, "color": self.muted}, "standoff": 8}
            self.layout[ref(f"{letter}axis", panel)] = axis

    def rows(self, x: Spec, labels: Sequence[str], negligible: float, **y: Any) -> None:
        """Sets up one row for each label, top down, with zero and the negligible zone marked along `x`."""
        ticks = {"tickvals": list(range(len(labels))), "ticktext": [f"{label} " for label in labels]}
        self.axes(x, {"range": [len(labels) - 0.5, -0.7], **ticks, **y, "showgrid": False})
        self.zone("x", -negligible, negligible)
        self.rule("x", 0)

    def add(self, kind: str, panel: int = 1, *, name: str | None = None, **trace: Any) -> None:
        """Adds a trace. One with a name enters the legend, once."""
        listed = name is not None and all(other["legendgroup"] != name for other in self._traces)
        self.layout["showlegend"] |= listed
        self._traces.append(
            {
                "type": kind,
                "xaxis": ref("x", panel),
                "yaxis": ref("y", panel),
                "name": name or "",
                "legendgroup": name,
                "showlegend": listed,
                "hoverinfo": "text" if "hovertext" in trace else "skip",
                **trace,
            }
        )

    def note(self, text: str, x: float | str, y: float, xref: str, yref: str, *, size: int = 12, **more: Any) -> None:
        place = {"x": x, "y": y, "xref": xref, "yref": yref, "showarrow": False}
        self.layout["annotations"].append({"text": text, "font": {"size": size, "color": self.muted}, **place, **more})

    def heading(self, text: str, panel: int) -> None:
        place = (f"{ref('x', panel)} domain", f"{ref('y', panel)} domain")
        font = {"size": 13, "color": self.ink}
        self.note(text, 0, 1, *place, xanchor="left", yanchor="bottom", yshift=4, align="left", font=font)

    def placeholder(self, text: str, panel: int) -> None:
        self.note(text, 0.5, 0.5, f"{ref('x', panel)} domain", f"{ref('y', panel)} domain")

    def rule(
        self,
        letter: str,
        at: float | str,
        panel: int = 1,
        *,
        dash: str = "solid",
        colour: str = NEUTRAL,
        width: float = 1,
    ) -> None:
        """Draws a line across the panel where the axis `letter` has the value `at`."""
        self._across("line", letter, (at, at), panel, line={"color": colour, "width": width, "dash": dash})

    def zone(self, letter: str, low: float, high: float, panel: int = 1, *, colour: str = _SHADE) -> None:
        """Shades the panel between two values of the axis `letter`."""
        self._across("rect", letter, (low, high), panel, fillcolor=colour, line={"width": 0})

    def _across(self, kind: str, letter: str, ends: tuple[float | str, float | str], panel: int, **style: Any) -> None:
        other = "y" if letter == "x" else "x"
        along = {f"{letter}ref": ref(letter, panel), f"{letter}0": ends[0], f"{letter}1": ends[1]}
        across = {f"{other}ref": f"{ref(other, panel)} domain", f"{other}0": 0, f"{other}1": 1}
        self.layout["shapes"].append({"type": kind, "layer": "below", **along, **across, **style})

    def figure(self) -> Figure:
        return Figure({"data": self._traces, "layout": self.layout})


def ref(name: str, panel: int) -> str:
    """Returns Plotly's name for a panel's axis, such as `x` or `x2`."""
    return name if panel == 1 else f"{name}{panel}"
