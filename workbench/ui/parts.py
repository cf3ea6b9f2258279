"""The boxes that choose which parts of the files a judge sees."""

from collections.abc import Sequence

import streamlit as st

from workbench.api.reading import parts_of
from workbench.campaign import Campaign
from workbench.question import PARTS, Part
from workbench.settings import label

_HELP: dict[Part, str] = {
    "system": "Show them where they set the task. Instructions that differ between the versions can give a side away.",
    "context": "The judge checks the answers' claims against them. They earn nothing themselves.",
    "tool-calls": "The calls are judged as part of the work. Their results are context, and earn nothing.",
    "task-rubric": "The judge applies each together with the rubric above.",
}


def choose_parts(
    key: str, campaigns: Sequence[Campaign], show: Sequence[Part] = (), withhold: Sequence[Part] = ()
) -> dict[str, object]:
    """Draws a box for each part that the campaigns hold, and returns the settings `show` and `withhold`."""
    held = {part for campaign in campaigns for part in parts_of(campaign)}
    offered = [part for part in PARTS if part in held or part in show]
    if not offered:
        return {}
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{label('show')}**")
        st.caption("The files hold more than briefs and answers. The judge sees only what you tick, never reasoning.")
        shown = [
            part
            for part in offered
            if st.checkbox(
                PARTS[part].capitalize(),
                part in show,
                key=f"{key} show {part}",
                persist_state="session",
                help=_HELP[part],
            )
        ]
        rest = [part for part in offered if part not in shown]
        meant = bool(rest) and st.toggle(
            label("withhold") + ": " + ", ".join(PARTS[part] for part in rest),
            set(rest) <= set(withhold),
            key=f"{key} withhold {rest}",
            persist_state="session",
            help="Otherwise the findings and the gate warn that the judge did not see them.",
        )
    return {"show": shown, "withhold": rest if meant else []}
