"""The second step: where the verdicts come from, and what else is measured."""

from typing import cast

import streamlit as st

from workbench.api.reading import fields_found
from workbench.api.types import Source
from workbench.errors import count
from workbench.settings import label
from workbench.ui import text
from workbench.ui.inputs import optional_number
from workbench.ui.judge_form import judge_form
from workbench.ui.new_comparison.campaigns import Chosen
from workbench.ui.new_comparison.memory import remembered, upload
from workbench.ui.new_comparison.start import Start
from workbench.ui.sharing import setup

_ASK, _IMPORT, _SCORES = "Ask a judge", label("verdicts"), "Scores only"
_COLUMNS = {"verdicts": ", with the columns task_id and verdict", "labels": ", with task_id, reviewer and winner"}


def choose_judging(start: Start, chosen: Chosen | None) -> dict[str, object] | None:
    """Draws the second step and returns its settings, or None until there is something to judge by."""
    key, own = start.key, start.settings
    in_file = len(chosen.baseline.verdicts) if chosen and chosen.candidate is None else 0
    usual = _usual_way(start, in_file)
    way = st.segmented_control(
        "Where the verdicts come from",
        (_ASK, _IMPORT, _SCORES),
        default=usual,
        required=True,
        key=f"{key} way {usual}",
        persist_state="session",
        label_visibility="collapsed",
    )
    values: dict[str, object] = {}
    if way == _ASK:
        values["judge"] = judges = judge_form(f"{start.judge_key or key} judges", start.judges)
        if not any(one["spec"] == "human" for one in judges or ()):
            values |= _asking(start)
    elif way == _IMPORT:
        values["verdicts"] = _file("verdicts", f"{key} verdicts", own.verdicts)
        if in_file and values["verdicts"] is None:
            text.notice(f"The campaigns' file holds {count(in_file, 'verdict')}, which will be used.", "success")
    else:
        st.caption("No duels: this splits a change in the average score into the system's part and the judge's.")
        values["rescored"] = _file("rescored", f"{key} scores", own.rescored)
    values |= _other_evidence(start, rescored=way != _SCORES)
    if files := [values[name] for name in ("verdicts", "labels", "rescored") if values.get(name) is not None]:
        values["field"] = _columns(start, cast(list[Source], files))
    if way != _SCORES:
        values |= choose_probes(start)
    ready = {_ASK: values.get("judge"), _IMPORT: values.get("verdicts") or in_file, _SCORES: values["rescored"]}
    return values if ready[way or _ASK] else None


def _usual_way(start: Start, verdicts_in_file: int) -> str:
    own = start.settings
    if start.imported or verdicts_in_file or own.verdicts:
        return _IMPORT
    return _SCORES if own.rescored is not None and not start.judges and not own.rescore else _ASK


def _other_evidence(start: Start, *, rescored: bool) -> dict[str, object]:
    """Draws the fields for people's labels and, with `rescored`, for scores that were given later."""
    key, own = start.key, start.settings
    values: dict[str, object] = {}
    prefilled = own.same_judge or own.labels is not None or (own.rescored is not None and rescored)
    with st.expander("Other evidence: people's labels, and scores given later", prefilled, key=f"{key} evidence"):
        left, right = st.columns(2)
        with left:
            values["labels"] = _file("labels", f"{key} labels", own.labels)
            if values["labels"] is not None:
                values["random_labels"] = st.checkbox(
                    label("random_labels"), own.random_labels, key=f"{key} random labels", persist_state="session"
                )
        if rescored:
            with right:
                values["rescored"] = _file("rescored", f"{key} rescored", own.rescored)
        values["same_judge"] = st.checkbox(
            label("same_judge"), own.same_judge, key=f"{key} same judge", persist_state="session"
        )
    return values


def _columns(start: Start, files: list[Source]) -> list[str]:
    """Asks for the columns of the files of verdicts, labels and scores, beginning with those of the protocol."""
    own = start.settings
    found = remembered("columns", [files, own.field], lambda: fields_found(files, own))
    usual = "; ".join(f"{name}={column}" for name, column in found.items())
    typed = st.text_input(
        "Columns of these files, where they are not recognised",
        usual,
        placeholder="task_id=Ticket; verdict=Outcome",
        key=f"{start.key} columns {usual}",
        persist_state="session",
    )
    return [pair for pair in typed.split(";") if pair.strip()]


def _file(name: str, key: str, otherwise: object) -> object:
    """Draws the upload for a setting, and returns the file, or else the setting's earlier value."""
    file = upload(label(name) + _COLUMNS.get(name, ""), key)
    if file is None and otherwise is not None:
        text.caption(f"Without an upload, {getattr(otherwise, 'name', otherwise)} is used.")
    return file or otherwise


def _asking(start: Start) -> dict[str, object]:
    """Draws the settings that apply only where a model is asked."""
    key, own = start.key, start.settings
    left, right = st.columns(2)
    with left.container(gap="xxsmall"):
        rescore = st.checkbox(
            label("rescore"),
            own.rescore or own.rescore_sample is not None,
            key=f"{key} rescore",
            persist_state="session",
        )
        st.caption("Tells a change in the system from a change in the judge, for about twice the calls.")
    with right.container(gap="xxsmall"):
        early = st.checkbox(label("stop_early"), own.stop_early, key=f"{key} early", persist_state="session")
        st.caption("Saves calls where one side is clearly better, but the gain then tends to run high.")
    sample = None
    if rescore:
        with left:
            sample = optional_number(label("rescore_sample"), own.rescore_sample, f"{key} rescore sample", width=200)
    return {"rescore": rescore, "rescore_sample": sample, "stop_early": early}


def choose_probes(start: Start) -> dict[str, object]:
    """Draws the choice among the operator's probes. No page takes a command, and none comes from a sealed study."""
    if lacking := {probe.name for probe in start.probes if probe not in setup.probes}:
        text.notice(
            f"The probes {', '.join(sorted(lacking))} are not carried over. To run them, start the app with the "
            "--protocol file that holds them."
        )
    if not setup.probes:
        return {}
    names = st.multiselect(
        label("probe"),
        list(dict.fromkeys(probe.name for probe in setup.probes)),
        list(dict.fromkeys(probe.name for probe in start.probes if probe in setup.probes)),
        key=f"{start.key} probes",
        persist_state="session",
        help="The operator set these up when starting the app. The judge sees their results.",
    )
    probes = [probe for probe in setup.probes if probe.name in names]
    if probes:
        with st.expander("The probes' commands", key=f"{start.key} commands"):
            st.code("\n\n".join(f"# {probe.name}\n{probe.command.strip()}" for probe in probes), language="bash")
    return {"probe": probes, **setup.sandbox} if probes else {}
