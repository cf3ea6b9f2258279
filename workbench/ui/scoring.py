"""A scoring on the Drift page: how the judge uses the range, and why each submission got its score."""

from typing import cast

import streamlit as st

from workbench import charts
from workbench.api.scores import ScoreRecord, score_record
from workbench.api.types import Scoring
from workbench.presentation.common import figures_of, first_day
from workbench.presentation.drift import score_sittings_section
from workbench.presentation.scoring import habit_tiles, lowest_first, verdict_facts
from workbench.ui import components, panels, session, text
from workbench.ui.answer import locked_protocol
from workbench.ui.exhibits import alone, shared_parts
from workbench.ui.over_time import answer, over_time
from workbench.ui.run_panel import run_panel


def pick_scoring(names: list[str]) -> Scoring:
    """Draws the selector of scorings, which the URL follows, and returns the chosen one or stops the page."""
    asked = st.query_params.get("scoring")
    if asked and asked not in names:
        text.notice(f"There is no scoring named “{asked}” here.")
    place = names.index(asked) if asked in names else None if asked else 0
    name = st.selectbox(
        "Scoring", names, place, placeholder="Choose a scoring", label_visibility="collapsed", width=440
    )
    if name is None:
        st.stop()
    if name != asked:
        st.query_params.from_dict({"scoring": name})
        st.rerun()
    return cast(Scoring, session.study_findings(name))


def show_scoring(found: Scoring) -> None:
    latest = found.latest
    answer(latest.summary if latest else found.summary, latest.description if latest else "", found.warnings)
    if found.score:
        histogram, retest, drift = charts.scoring_charts(found, session.is_dark())
        over_time(found.name, drift, histogram)
        with panels.row("habits"):
            panels.title("How the judge scores", found.summary if found.latest else "")
            panels.tiles(habit_tiles(found.judge, figures_of(found), first_day(found)))
            if retest.figure:
                panels.chart(retest)
        if len(found.sittings) > 1:
            panels.section_row("sittings", score_sittings_section(found))
    else:
        run_panel(found.name)
    with panels.row("submissions"), session.errors():
        _submissions(found)
    locked_protocol(found)


def _submissions(found: Scoring) -> None:
    panels.title("Each submission", "Lowest first. Click one to read why it got its score.")
    scores, figures = lowest_first(found), figures_of(found)
    columns = {
        "Submission": [one.item for one in scores],
        "Score": [one.score for one in scores],
        "Draws": [", ".join(map(figures.plain, one.draws)) for one in scores],
    }
    event = st.dataframe(
        columns,
        height=min(250, 38 + 35 * len(scores)),
        column_config={"Score": st.column_config.NumberColumn(format=f"%.{figures.decimals}f", alignment="left")},
        on_select="rerun",
        selection_mode="single-cell",
        # The order changes while scores come in, and a selection holds only a row's number.
        key=f"scores {found.name} {found.usage.calls}",
    )
    for row, _ in event.selection.cells:
        st.query_params["submission"] = scores[row].item
    key = st.query_params.get("submission", scores[0].item)
    record = score_record(session.workspace(), found.name, key)
    score = next(one.score for one in scores if one.item == key)
    text.heading(f"{key}: {'no score' if score is None else figures.plain(score)}")
    work, verdicts = panels.places("submission", 2)
    with work:
        shared, pairs = shared_parts(record.material), alone(record.material.exhibits[0])
        components.plain_sheet("scored", shared=shared, pairs=pairs, withheld=record.withheld)
    with verdicts:
        _verdicts(record, found)


def _verdicts(record: ScoreRecord, found: Scoring) -> None:
    if not record.calls:
        text.body("The judge has not been asked yet.")
    for sitting, call in record.calls:
        with st.container(border=True, gap="xxsmall"):
            text.caption(f"{call.trial.judge} · run {sitting} · draw {call.trial.draw}")
            text.facts(verdict_facts(call, figures_of(found)))
