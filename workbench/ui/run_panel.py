"""Starting, watching, stopping and resuming a run. The run is a process of its own, so it outlives the tab."""

import shlex
from dataclasses import replace
from pathlib import Path

import streamlit as st

from workbench.api import cache, running, workspace
from workbench.api.running import Opening
from workbench.api.types import Progress
from workbench.charts import evidence_chart
from workbench.errors import count
from workbench.messages import joined
from workbench.phrases import dollars
from workbench.protocol import Sealed
from workbench.settings import RunOptions, run_options
from workbench.ui import keys, panels, session, text
from workbench.ui.inputs import AT_ONCE, read_number
from workbench.ui.limits import limit_fields, read_limits
from workbench.ui.sharing import setup

_OFFERS = {
    "again": ("Ask the judge again", "Start a new run"),
    "watch": ("Watch the judge", "Watch now"),
    "reset": ("Watch the judge", "Reset the watch"),
}
"""The heading and the button for each way to open a sitting."""
_SAMPLE = "Tasks to ask again"
_RESET = "Accepts today's judge as the new normal, and asks it three times to learn what that is."


@session.errors()
def run_panel(name: str, opening: Opening | None = None) -> None:
    """Draws a study's run: its progress, or the offer to start or resume it.

    Where nothing is left to ask it draws nothing, or with an `opening` offers a new sitting.
    """
    folder = session.workspace()
    sealed = workspace.sealed(folder, name)
    revision = workspace.revision(folder)[:-1]  # votes change no quote
    protocol, status = sealed.protocol, running.status(name, folder)
    revision += (status.batched,)
    if status.running:
        with st.container(border=True):
            _watch(name, protocol.stop_early)
    elif cache.drop_if_overtaken(folder, name):
        st.rerun()
    elif any(judge.askable for judge in protocol.judges):
        left = None if _is_answered(name) else _next_run(folder, name, revision, {}, None, None)
        if left or opening:
            with st.container(border=True):
                for message in status.messages if left or not status.progress else ():
                    text.notice(message)
                _offer_next(sealed, revision, left, None if left else opening)


def _is_answered(name: str) -> bool:
    """Tells from a comparison's findings, which are at hand, that there is nothing left to quote."""
    if all(entry.name != name for entry in session.comparisons()):
        return False
    return all(sitting.finished for sitting in session.findings(name).sittings)


@st.cache_resource(max_entries=64, show_spinner=False)
def _next_run(
    folder: Path,
    name: str,
    revision: tuple[int, ...],
    pricing: dict[str, object],
    opening: Opening | None,
    sample: int | None,
) -> running.NextRun | None:
    return running.next_run(name, folder, pricing, opening, sample)


def _offer_next(
    sealed: Sealed, revision: tuple[int, ...], left: running.NextRun | None, opening: Opening | None
) -> None:
    """Shows the commands for a run that the app cannot start, or else offers to collect its batch or to start it."""
    judges = sealed.protocol.judges
    run = f"workbench {'watch' if opening == 'watch' else 'run'} {shlex.quote(sealed.name)}"
    begin = f"{run} --again" if opening == "again" else run
    if any(judge.traits.answers == "files" for judge in judges):
        text.body("This judge answers through files. Write its requests, run them, then bring the replies back:")
        st.code(f"{begin} --export-requests requests.jsonl", language=None)
        st.code(f"{run} --import-replies replies.jsonl", language=None)
    elif sealed.loaded and any(judge.base_url for judge in judges):
        text.body("This came in a bundle, so nothing is sent to its judge until you give the address yourself:")
        st.code(f"{begin} --base-url URL", language=None)
    elif left and left.batched:
        _offer_to_collect(sealed, left.batched)
    else:
        _offer(sealed, revision, opening)


def _ask_for_keys(sealed: Sealed, key: str) -> None:
    judges = list(sealed.protocol.judges)
    if sealed.loaded:
        judges = [judge.model_copy(update={"api_key_env": None}) for judge in judges]  # the run ignores it too
    for judge in {(one.provider, one.base_url): one for one in judges if running.lacks_key(one)}.values():
        keys.key_input(judge, key)


def _start(
    sealed: Sealed, values: dict[str, object], opening: Opening | None = None, sample: int | None = None
) -> None:
    access = {"keys": keys.typed_keys(sealed.protocol.judges), "header": setup.headers}
    running.start(sealed.name, session.workspace(), values | access, opening, sample)
    st.rerun()


def _offer_to_collect(sealed: Sealed, requests: int) -> None:
    """Draws the button that collects a batch. It allows no call, and so needs no consent."""
    text.heading("A batch is with the vendor")
    text.body(f"It holds {count(requests, 'request')}, and can take 24 hours. Collecting it sends nothing new.")
    _ask_for_keys(sealed, f"collect {sealed.name}")
    if st.button("Collect the batch", type="primary", icon=":material/download:", key=f"collect {sealed.name}"):
        _start(sealed, {"max_calls": 0, "price": running.kept_limits(session.workspace(), sealed).price})


def _offer(sealed: Sealed, revision: tuple[int, ...], opening: Opening | None) -> None:
    """Draws the quote, the limits, the consent and the button that starts the run."""
    name, key, top = sealed.name, f"run {sealed.name} {opening}", st.container()
    _ask_for_keys(sealed, key)
    consent, row = st.container(gap="xsmall"), st.container(horizontal=True, vertical_alignment="center")
    start = row.container(width="content")
    with row:
        fields = limit_fields(sealed, key)
        opening, typed_sample = _sitting_fields(name, key, opening)
    values, sample = None, None
    with consent, session.errors():
        number = read_number(_SAMPLE, typed_sample, whole=True)
        values, sample = read_limits(sealed, key, *fields), None if number is None else int(number)
    pricing = {option: values[option] for option in ("price", "batch") if values and values[option]}
    ahead = _next_run(session.workspace(), name, revision, pricing, opening, sample)
    if ahead is None:
        return
    first = ("The run is unfinished", "Resume the run") if ahead.begun else ("Ready to run", "Start the run")
    heading, action = _OFFERS[opening] if opening else first
    with top:
        text.heading(heading)
        text.body(("Still to ask: " if ahead.begun else "To ask: ") + str(ahead.quote))
    with consent:
        agreed = values is not None and _consent(ahead, run_options(values), key)
    pressed = start.button(
        action, type="primary", icon=":material/play_arrow:", disabled=not agreed, key=f"{key} start"
    )
    if pressed and agreed and values:
        _start(sealed, values, opening, sample)


def _sitting_fields(name: str, key: str, opening: Opening | None) -> tuple[Opening | None, str]:
    """Draws what only a new sitting takes. Returns how it is opened, and the number of tasks as it was typed."""
    if opening is None:
        return None, ""
    with st.popover("Tasks", key=f"{key} tasks"):
        sample = st.text_input(_SAMPLE, placeholder="All", key=f"{key} sample", live=AT_ONCE)
    watched = opening == "watch" and getattr(session.study_findings(name), "watch", None)
    return "reset" if watched and st.toggle("Reset", key=f"{key} reset", help=_RESET) else opening, sample


def _consent(ahead: running.NextRun, options: RunOptions, key: str) -> bool:
    """States the limits, and asks before calls that may cost money. Another quote or limit needs a new consent."""
    limits = running.limits_sentence(options)
    if ahead.quote.paid or options.max_calls is not None:
        text.body(limits)
    return not ahead.quote.paid or st.checkbox(
        "I agree to these calls, which may cost money", key=f"{key} consent {ahead} {limits}"
    )


@st.fragment(run_every=1)
@session.errors()
def _watch(name: str, with_evidence: bool) -> None:
    """Draws the progress of a run, anew every second."""
    status = running.status(name, session.workspace())
    if not (status.running and session.admitted()):
        st.rerun()
    progress = status.progress
    text.heading("The judge is at work")
    st.progress(progress.done / progress.total if progress and progress.total else 0.0)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.body(_progress_sentence(progress) if progress else "Starting")
        if st.button(
            "Stop without waiting" if progress and progress.stopping else "Stop the run",
            icon=":material/stop:",
            key=f"stop {name}",
        ):
            running.stop(name, session.workspace())
            st.toast("Stopping. Every reply so far is kept.")
    st.caption("You can close this tab: the run goes on, and each reply is stored as it arrives.")
    if with_evidence and (found := session.findings(name)).detail.evidence:
        panels.chart(replace(evidence_chart(found, session.is_dark()), key="live-evidence"))


def _progress_sentence(progress: Progress) -> str:
    parts = (
        f"{progress.done:,} of {count(progress.total, 'question')} answered",
        progress.failed and f"{progress.failed:,} failed",
        progress.spend and f"{dollars(progress.spend)} spent in this run",
        progress.seconds_left and f"about {_duration(progress.seconds_left)} left",
        progress.note,
    )
    return joined(" · ", (part for part in parts if isinstance(part, str) and part))


def _duration(seconds: float) -> str:
    unit, length = ("hour", 3600) if seconds > 7200 else ("minute", 60) if seconds > 90 else ("second", 1)
    return count(max(1, round(seconds / length)), unit)
