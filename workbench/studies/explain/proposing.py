"""The first step of an explanation: a model proposes themes from a sample of the justifications."""

import re

from workbench.errors import Notice, count
from workbench.messages import setting
from workbench.protocol import Sealed
from workbench.studies.explain.asking import GROUPS, MOST_THEMES, plan, pose
from workbench.studies.explain.results import Proposal
from workbench.studies.results import common_warnings, count_unanswered, state_of
from workbench.trial import Log

__all__ = ["analyse", "plan", "pose"]

_LINE = re.compile(r"[\s*#•|-]*(?:T?\d+\s*[.):|]\s+)?([^|]{1,120})\|(.{1,500})")


def read_themes(text: str) -> tuple[list[tuple[str, str]], int]:
    """Reads the titles and descriptions in a reply, and counts the lines that gave no further theme."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    themes: dict[str, tuple[str, str]] = {}
    for line in filter(None, map(_LINE.fullmatch, lines)):
        title = line[1].strip(" *.")
        if any(map(str.isalpha, title)) and title != "Title" and len(themes) < MOST_THEMES:
            themes.setdefault(title.casefold(), (title, line[2].strip(" |")))
    return list(themes.values()), len(lines) - len(themes)


def analyse(sealed: Sealed, log: Log) -> Proposal:
    sitting, outcomes = log.sittings[0]
    unanswered = count_unanswered(plan(sealed, sitting), outcomes)
    themes, unused = read_themes("\n".join(str(one.value) for one in outcomes if one.value))
    notices = []
    if not themes and not unanswered:
        other = setting("judge", app="another model") + ", or another sample with " + setting("seed")
        notices.append(Notice("no_themes", "The model's reply held no theme that could be read. Try " + other + "."))
    elif unused:
        message = (
            f"Left out {count(unused, 'line')} of the proposal: no theme, a repeat, or beyond the {MOST_THEMES}th."
        )
        notices.append(Notice("themes_left_out", message))
    sample = count(sum(map(len, sealed.attachments[GROUPS].values())), "justification")
    done = "is to propose themes" if unanswered else f"proposed {count(len(themes), 'theme')}"
    return Proposal(
        name=sealed.name,
        seal=sealed.seal,
        state=state_of(unanswered, log),
        simulated=sealed.protocol.simulated,
        summary=f"The first step of an explanation: {sealed.protocol.judges[0].label} {done} from {sample}.",
        proposed=themes,
        usage=log.usage,
        warnings=[*notices, *common_warnings(sealed, log, unanswered), *sealed.notices],
    )
