"""The first step: the two campaigns, and how their tasks pair."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from workbench.api import workspace
from workbench.api.reading import pair, read_stored
from workbench.api.types import CampaignEntry, Imported, ReadOptions, Upload
from workbench.campaign import DEFAULT_TARGET_ROLE, Campaign
from workbench.errors import Notice, WorkbenchError, count
from workbench.settings import label
from workbench.trial import SIDES
from workbench.ui import session, text
from workbench.ui.new_comparison.mapper import Mapped, read_with_mapper
from workbench.ui.new_comparison.memory import remembered, upload
from workbench.ui.new_comparison.start import Start

_UPLOAD, _STORED, _PATH = "Upload", "From the workspace", "A path"
_TITLES = {"baseline": "Baseline", "candidate": "Candidate", "both": "Both campaigns"}
_MEANINGS = {
    "baseline": "The version that you have now.",
    "candidate": "The version that you want to judge.",
    "both": "In two columns, or with a column for the version. Another tool's export works too.",
}
_FORMATS = "CSV, Excel, JSON, JSONL or Parquet; an export of promptfoo, Inspect or AlpacaEval; or a zip of projects."


class Chosen(NamedTuple):
    """The campaigns that were read, and the settings that were chosen with them."""

    baseline: Imported
    candidate: Imported | None
    """None where the first holds both."""
    settings: dict[str, object]

    @property
    def campaigns(self) -> list[Campaign]:
        return [*self.baseline.campaigns, *(self.candidate.campaigns if self.candidate else ())]


def choose_campaigns(start: Start) -> Chosen | None:
    """Draws the first step. Returns None until both campaigns are read and their tasks pair."""
    key, own = start.key, start.settings
    both = st.toggle("One file holds both campaigns", key=f"{key} both", persist_state="session")
    sides = ["both"] if both else list(SIDES)
    boxes = [column.container(border=True, height="stretch") for column in st.columns(len(sides))]
    mappers = st.container()
    with st.expander("Conversations and briefs", key=f"{key} briefs"):
        left, right = st.columns(2)
        role = left.text_input(
            label("target_role"),
            own.target_role or "",
            placeholder=DEFAULT_TARGET_ROLE,
            key=f"{key} role",
            persist_state="session",
            help="The other speaker's turns are shown as context, and earn nothing.",
        ).strip()
        with right:
            tasks = upload(label("tasks"), f"{key} tasks", help="Projects in a zip need this.")
    options = ReadOptions(own.field, tasks or own.tasks, role or None, own.encoding, own.sheet, own.decimal)
    read: list[Imported] = []
    mapped: list[Mapped] = []
    for side, box in zip(sides, boxes, strict=True):
        with box, session.errors():
            if not (source := _source(side, start)):
                continue
            if isinstance(source, CampaignEntry):
                whole = remembered(f"{side} stored", [source], partial(read_stored, session.workspace(), source))
            else:
                whole = read_with_mapper(
                    source, options, f"{key} {side}", mappers, _TITLES[side], both=both, earlier=mapped
                )
            read.append(_narrowed(whole, side, key))
    if len(read) < len(sides):
        return None
    with session.errors():
        chosen = Chosen(read[0], None if both else read[1], {"target_role": role or None})
        chosen.settings["common_tasks"] = _pairing(chosen, start)
        return chosen
    return None


def _source(side: str, start: Start) -> Upload | Path | CampaignEntry | None:
    """Asks where one side's campaign comes from."""
    key, before = f"{start.key} {side}", start.campaigns.get(side)
    stored = workspace.campaigns(session.workspace())
    text.party(_TITLES[side], side)
    st.caption(_MEANINGS[side])
    ways = [_UPLOAD, *[_STORED] * bool(stored and side != "both"), *[_PATH] * (not session.viewer().shared)]
    way: str | None = _UPLOAD
    if len(ways) > 1:
        way = st.segmented_control(
            f"Where the {side} comes from",
            ways,
            default=_STORED if before else _UPLOAD,
            required=True,
            key=f"{key} way",
            persist_state="session",
            label_visibility="collapsed",
        )
    if way == _STORED:
        name = st.selectbox(
            f"Stored {side}",
            stored,
            index=list(stored).index(before.reference) if before else None,
            placeholder="Choose a campaign",
            key=f"{key} stored",
            persist_state="session",
            label_visibility="collapsed",
        )
        return stored[name] if name else None
    if way == _PATH:
        hint = "A file or a folder on this machine"
        typed = st.text_input(
            f"Path of the {side}",
            placeholder=hint,
            key=f"{key} path",
            persist_state="session",
            label_visibility="collapsed",
        )
        return Path(typed.strip()) if typed.strip() else None
    file = upload(f"{_TITLES[side]} file", f"{key} upload", label_hidden=True)
    if file is None:
        st.caption(_FORMATS)
    return file


def _narrowed(read: Imported, side: str, key: str) -> Imported:
    """Keeps one of a file's campaigns for a side, or two for both, and asks which where it holds more."""
    by_name, sides = {one.name: one for one in read.campaigns}, SIDES if side == "both" else (side,)
    if len(by_name) < len(sides):
        raise WorkbenchError("one_campaign", "This file holds one campaign. Name its columns below, or give two files.")
    if len(by_name) > 1 and not (read.verdicts and len(by_name) == len(sides)):  # its verdicts fix who is who
        picked = [
            st.selectbox(
                f"The {one}", by_name, index=SIDES.index(one), key=f"{key} {side} as {one}", persist_state="session"
            )
            for one in sides
        ]
        if len(set(picked)) < len(picked):
            raise WorkbenchError("one_campaign", "Choose two different campaigns.")
        read = read.only([by_name[name] for name in picked])
    for campaign in read.campaigns:
        scored = sum(one.score is not None for one in campaign.submissions.values())
        scores = f"{scored:,} with an earlier score" if scored else "no earlier scores"
        text.body(f"{campaign.name}: {count(len(campaign.submissions), 'submission')}, {scores}")
    return read


def _pairing(chosen: Chosen, start: Start) -> bool:
    """Says how the tasks pair, and returns whether to leave out those that the candidate lacks."""
    baseline, candidate = chosen.campaigns
    key = f"{start.key} common"
    common = st.session_state.get(key, start.settings.common_tasks)
    inputs = [chosen.baseline, chosen.candidate, common]
    pairing = remembered("pairing", inputs, lambda: pair(baseline, candidate, common))
    paired = len({item.task_id for item in pairing.items if item.candidate is not None})
    rest = f"{pairing.unpaired:,} left over" if pairing.unpaired else "none left over"
    text.notice(f"{count(paired, 'task pairs', 'tasks pair')} up, with {rest}.", "success")
    said: list[Notice] = [*pairing.notices, *chosen.baseline.notices, *(chosen.candidate or chosen.baseline).notices]
    text.notices(dict.fromkeys(said))
    st.session_state["said of the campaigns"] = said
    if not common and all(item.candidate is not None for item in pairing.items):
        return False
    title = f"{label('common_tasks')}, instead of counting them as missing"
    return st.checkbox(title, start.settings.common_tasks, key=key, persist_state="session")
