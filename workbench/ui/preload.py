"""Has the browser load Streamlit's chart library while the user reads, so that the first chart need not wait."""

from functools import cache
from pathlib import Path

import streamlit as st


@cache
def script() -> str:
    """Finds the library's file, whose name differs between versions of Streamlit. Without it, nothing is loaded."""
    static = Path(st.__file__).with_name("static")
    paths = (path.relative_to(static).as_posix() for path in static.glob("static/js/PlotlyChart.*.js"))
    # Running it holds the browser up for most of a second, so the page is left time to finish first.
    return "".join(f'setTimeout(() => import("/{path}"), 500);' for path in paths)
