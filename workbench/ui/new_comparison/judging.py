"""The second step: where the verdicts come from, and what else is measured."""

from typing import Any

import streamlit as st

from workbench.errors import WorkbenchError, count
from workbench.importers import ReadOptions, Upload, check_fields
from workbench.ui import text
from workbench.ui.inputs import NumberOptions, optional_number
from workbench.ui.judge_form import judge_form
from workbench.ui.new_comparison.campaigns import Chosen
from workbench.ui.new_comparison.memory import remembered, upload
from workbench.ui.new_comparison.start import Start
from workbench.ui.sharing import setup

_ASK, _IMPORT, _SCORES = "Ask a judge", "Verdicts made elsewhere", "Scores only"
_RESCORED = "The baseline, re-scored by the candidate's judge"


def choose_judging(start: Start, chosen: Chosen | None) -> dict[str, Any] | None:
    """None until there is something to judge by."""
    key, own = start.key, start.settings
    in_file = len(chosen.baseline.verdicts) if chosen and chosen.candidate is None else 0
    scores_only = own.rescored is not None and not start.judges and not own.rescore
    usual = _IMPORT if start.imported or in_file or own.verdicts else _SCORES if scores_only else _ASK
    way = st.segmented_control(
        "Where the verdicts come from",
        (_ASK, _IMPORT, _SCORES),
        default=usual,
        required=True,
        key=f"{key} way {usual}",
        label_visibility="collapsed",
    )
    values: dict[str, Any] = {}
    if way == _ASK:
        values["judge"] = judge_form(f"{key} judges", start.judges)
        if not any(one["spec"] == "human" for one in values["judge"] or ()):
            values |= _asking(start)
    elif way == _IMPORT:
        values["verdicts"] = _file("Verdicts, with the columns task_id and verdict", f"{key} verdicts", own.verdicts)
        if in_file and values["verdicts"] is None:
            text.notice(f"The campaigns' file holds {count(in_file, 'verdict')}, which will be used.", "success")
    else:
        st.caption("No duels: this splits a change in the average score into the system's part and the judge's.")
        values["rescored"] = _file(_RESCORED, f"{key} scores", own.rescored)
    prefilled = own.same_judge or own.labels is not None or (own.rescored is not None and way != _SCORES)
    with st.expander("Other evidence: people's labels, and scores given later", prefilled, key=f"{key} evidence"):
        left, right = st.columns(2)
        with left:
            values["labels"] = _file("Labels, with task_id, reviewer and winner", f"{key} labels", own.labels)
            if values["labels"] is not None:
                label = "The labelled tasks are a random sample"
                values["random_labels"] = st.checkbox(label, own.random_labels, key=f"{key} random labels")
        if way != _SCORES:
            with right:
                values["rescored"] = _file(_RESCORED, f"{key} rescored", own.rescored)
        label = "The candidate's own scores came from this judge and rubric"
        values["same_judge"] = st.checkbox(label, own.same_judge, key=f"{key} same judge")
    if files := [values[name] for name in ("verdicts", "labels", "rescored") if values.get(name) is not None]:
        values["field"] = _columns(start, files)
    if way != _SCORES:
        values |= _probes(start)
    ready = {_ASK: values.get("judge"), _IMPORT: values.get("verdicts") or in_file, _SCORES: values["rescored"]}
    return values if ready[way or _ASK] else None


def _columns(start: Start, files: list[Any]) -> list[str]:
    """Begins with those of the protocol's mappings that name a column of these files."""
    own = start.settings

    def fits(name: str, column: str) -> bool:
        try:
            check_fields(files, ReadOptions({name: column}, encoding=own.encoding, sheet=own.sheet))
        except WorkbenchError as error:
            return error.code != "missing_column"  # a file that cannot be read says so at sealing
        return True

    usual = remembered(
        "columns",
        [files, own.field],
        lambda: "; ".join(f"{name}={one}" for name, one in own.field.items() if fits(name, one)),
    )
    typed = st.text_input(
        "Columns of these files, where they are not recognised",
        usual,
        placeholder="task_id=Ticket; verdict=Outcome",
        key=f"{start.key} columns {usual}",
    )
    return [pair for pair in typed.split(";") if pair.strip()]


def _file(label: str, key: str, otherwise: Any) -> Any:
    file: Upload | None = upload(label, key)
    if file is None and otherwise is not None:
        text.caption(f"Without an upload, {getattr(otherwise, 'name', otherwise)} is used.")
    return file or otherwise


def _asking(start: Start) -> dict[str, Any]:
    key, own = start.key, start.settings
    left, right = st.columns(2)
    with left.container(gap="xxsmall"):
        rescore = st.checkbox(
            "Score both campaigns again", own.rescore or own.rescore_sample is not None, key=f"{key} rescore"
        )
        st.caption("Tells a change in the system from a change in the judge, for about twice the calls.")
    with right.container(gap="xxsmall"):
        early = st.checkbox("Stop as soon as the evidence suffices", own.stop_early, key=f"{key} early")
        st.caption("Saves calls where one side is clearly better, but the gain then tends to run high.")
    sample = None
    if rescore:
        with left:
            shown: NumberOptions = {"min_value": 1, "step": 1, "placeholder": "All", "width": 200}
            sample = optional_number("Tasks to score again", own.rescore_sample, f"{key} rescore sample", **shown)
    return {"rescore": rescore, "rescore_sample": sample, "stop_early": early}


def _probes(start: Start) -> dict[str, Any]:
    """Only the operator's probes can be chosen: no page takes a command, and none comes from a sealed study."""
    if lacking := {probe.name for probe in start.probes if probe not in setup.probes}:
        text.notice(
            f"The probes {', '.join(sorted(lacking))} are not carried over. To run them, start the app with the "
            "--protocol file that holds them."
        )
    if not setup.probes:
        return {}
    names = st.multiselect(
        "Probes to run on every submission",
        list(dict.fromkeys(probe.name for probe in setup.probes)),
        list(dict.fromkeys(probe.name for probe in start.probes if probe in setup.probes)),
        key=f"{start.key} probes",
        help="The operator set these up when starting the app. The judge sees their results.",
    )
    probes = [probe for probe in setup.probes if probe.name in names]
    if probes:
        with st.expander("The probes' commands", key=f"{start.key} commands"):
            st.code("\n\n".join(f"# {probe.name}\n{probe.command.strip()}" for probe in probes), language="bash")
    return {"probe": probes, **setup.sandbox} if probes else {}
