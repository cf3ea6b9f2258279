"""Has the browser load Streamlit's chart library while the user reads, so that the first chart need not wait."""

from functools import cache
from pathlib import Path

import streamlit as st


@cache
def _script() -> str:
    """Finds the library's file, whose name differs between versions of Streamlit. Without it, nothing is loaded."""
    static = Path(st.__file__).with_name("static")
    paths = (path.relative_to(static).as_posix() for path in static.glob("static/js/PlotlyChart.*.js"))
    return "".join(f'requestAnimationFrame(() => setTimeout(() => import("/{path}"), 100));' for path in paths)


def chart_library() -> None:
    with st.container(key="wb-unseen-preload"):
        st.html(f"<script>{_script()}</script>", unsafe_allow_javascript=True)
