"""Draws the blocks that findings are worded as, and charts and warnings. Users' text stays text in all."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.charts import Chart
from workbench.errors import Notice, count
from workbench.presentation.blocks import Checklist, Section, Tile
from workbench.settings import for_app
from workbench.ui import text

_MOST_WARNINGS = 3


def tiles(shown: Iterable[Tile]) -> None:
    cards = ""
    for label, value, words, tone, *_ in shown:
        figure = " figure" if value[-1:].isdigit() and " " not in value else ""
        cards += (
            f'<section class="wb-tile {tone}"><p class="label">{escape(label)}</p>'
            f'<p class="value{figure}">{escape(value)}</p><p>{escape(for_app(words))}</p></section>'
        )
    if cards:
        st.html(f'<div class="wb-tiles">{cards}</div>')


def checklist(shown: Checklist) -> None:
    """Draws a decision in a card, with its conditions."""
    st.html(
        f'<section class="wb-tile wb-checklist {shown.tone}"><p class="label">{shown.label}</p>'
        f'<p class="value">{shown.answer}</p><p>{escape(for_app(shown.summary))}</p>{_conditions(shown)}</section>'
    )


def conditions(shown: Checklist) -> None:
    """Draws a decision's conditions alone."""
    st.html(f'<div class="wb-checklist">{_conditions(shown)}</div>')


def _conditions(shown: Checklist) -> str:
    rows = "".join(
        f'<tr class="{tone}"><th scope="row"><span>{status}</span></th>'
        f"<td><strong>{escape(condition)}.</strong> {escape(for_app(words))}</td></tr>"
        for status, condition, words, tone in shown.lines
    )
    return f"<table>{rows}</table>" if rows else ""


def table(columns: Sequence[str], rows: Iterable[Sequence[str]], links: Sequence[str] = ()) -> None:
    """Draws rows of text. `links` has a URL for each row, which its first cell opens."""
    head = "".join(f'<th scope="col">{escape(column)}</th>' for column in columns)
    cells = [[escape(for_app(cell)) for cell in row] for row in rows]
    for own, link in zip(cells, links, strict=False):
        own[0] = f'<a href="{escape(link)}" target="_self">{own[0]}</a>'
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in own) + "</tr>" for own in cells)
    st.html(f'<div class="wb-table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>')


def section(shown: Section, most_rows: int = 200) -> None:
    title(shown.title, shown.lead)
    blocks(shown, most_rows)


def blocks(shown: Section, most_rows: int = 200) -> None:
    """Draws a section's tables, tiles, facts and texts, without its heading."""
    for heading, columns, rows, *_ in shown.tables:
        if heading:
            text.body(f"{heading}:")
        table(columns, rows[:most_rows])
        if len(rows) > most_rows:
            text.caption(f"The first {most_rows} of {len(rows):,}. The JSON report has them all.")
    tiles(shown.tiles)
    if shown.facts:
        text.facts(shown.facts)
    for passage in shown.texts:
        text.caption(passage.label)
        st.code(passage.text, language=None, wrap_lines=True)


def _raises_doubt(notice: Notice) -> bool:
    return notice.kind.severity == "grave" or ("gate" in notice.kind.topics and not notice.kind.folded)


def warnings(notices: Sequence[Notice]) -> None:
    """Draws the warnings that put the answer in doubt and a few others, and folds the rest."""
    # Every nightly sitting may repeat these; the latest speak for the rest.
    earlier = [one for one in notices if "sitting" in one.kind.topics][:-2]
    grave = [one for one in notices if _raises_doubt(one) and one not in earlier]
    remarks = [one for one in notices if one.kind.folded]
    others = [one for one in notices if one not in (*earlier, *grave, *remarks)]
    grave.sort(key=lambda one: one.kind.severity != "grave")
    room = max(_MOST_WARNINGS - len(grave), 1)
    more = [*others[room:], *earlier]
    folded = {"more warning": more, "remark": remarks}
    with st.container(gap=None):  # one block, however many there are
        text.notices([*grave, *others[:room]])
        if label := " and ".join(count(len(group), noun) for noun, group in folded.items() if group):
            with st.expander(label, icon=":material/info:"):
                text.notices(more)
                for one in remarks:
                    text.notice(one.message, "info")


def title(heading: str, reading: str = "") -> None:
    with st.container(gap="xxsmall"):
        text.heading(heading)
        if reading:
            text.caption(reading)


def chart(shown: Chart, *, clickable: bool = False, opens: str = "duels") -> str | None:
    """Draws a chart under its title. With `clickable`, returns the `customdata` of the mark that was clicked."""
    hint = f" Click one to open its {opens}." if clickable and shown.figure else ""
    title(shown.title, shown.reading + hint)
    if shown.figure is None:
        return None
    options: dict[str, Any] = {
        "theme": None,
        "alt": f"{shown.title}. {shown.reading}",
        "config": {"displayModeBar": False},
    }
    if not clickable:
        st.plotly_chart(shown.figure, key=f"chart-{shown.key}", **options)
        return None
    event = st.plotly_chart(
        shown.figure, key=f"wb-clickable-{shown.key}", on_select="rerun", selection_mode="points", **options
    )
    return next((str(point["customdata"][0]) for point in event.selection.points if point.get("customdata")), None)


def charts(key: str, shown: Sequence[Chart]) -> None:
    """Draws charts two abreast."""
    for place, one in zip(places(key, len(shown)), shown, strict=True):
        with place:
            chart(one)


def lazy_fold(label: str, icon: str, key: str, *, expanded: bool = False) -> DeltaGenerator | None:
    """Draws an expander, and returns it only while it is open, so that a closed one costs nothing to fill."""
    fold = st.expander(label, expanded, icon=f":material/{icon}:", on_change="rerun", key=key)
    return fold if st.session_state[key] else None


def places(key: str, number: int) -> Iterator[DeltaGenerator]:
    """Makes room for this many panels, two abreast where the window is wide enough."""
    for start in range(0, number, 2):
        yield from row(f"{key}-{start}").columns(min(2, number - start), gap="medium")


def row(key: str) -> DeltaGenerator:
    """Makes a block with some air above it."""
    return st.container(key=f"wb-row-{key}")


def section_row(key: str, shown: Section) -> None:
    """Draws a section across the page."""
    with row(key):
        section(shown)
