"""Finds the pairs that cannot be judged, and so are missing. A free tie needs the same work before blinding."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.blinding import Blinder
from workbench.campaign import Campaign, Submission
from workbench.errors import Notice, count, some
from workbench.messages import in_app, setting
from workbench.protocol import UNSEEN_CAUSES, Item, Protocol, Unseen
from workbench.redaction import Terms
from workbench.sealing.pairing import submissions_of
from workbench.studies.questions import blinder
from workbench.trial import Side

_REMEDIES: Mapping[Unseen, str] = {
    "failed": "Run those tasks again.",
    "tool-calls": in_app("Judge them with " + setting("show", "tool-calls") + ".", "Show the judge the tool calls."),
    "redaction": "Keep a name with " + setting("no_redact") + ", or confirm it with " + setting("redact") + ".",
    "cut": "Raise " + setting("max_project_chars") + ".",
}


def mark_unseen(
    items: Sequence[Item], campaigns: Mapping[Side, Campaign], protocol: Protocol, named: Sequence[str]
) -> tuple[list[Item], list[Notice]]:
    """Marks a comparison's unseen pairs, and warns of them. `named` are the terms that the user gave to redact."""
    if not protocol.judges:
        return list(items), []
    views = {} if any(judge.imported for judge in protocol.judges) else _fuller_views(protocol, named)
    marked, found = [], defaultdict(list)
    for item in items:
        cause: Unseen | None = None
        if pair := submissions_of(item, campaigns):
            cause = "failed" if all(one.failed for one in pair) else _hidden(pair, views) if item.identical else None
        if cause:
            found[cause].append(item.key)
        marked.append(replace(item, identical=False, unseen=cause) if cause else item)
    notices = [
        Notice(
            "unseen_pairs",
            f"{what} in {count(len(keys), 'task')} ({some(sorted(keys), 5)}). They count as missing, not as ties. "
            + _REMEDIES[cause],
        )
        for cause, what in UNSEEN_CAUSES.items()
        if (keys := found[cause])
    ]
    return marked, notices


def _fuller_views(protocol: Protocol, named: Sequence[str]) -> dict[Unseen, Blinder]:
    """Returns blinders that each hide one thing less than the one before, of what the user did not choose to hide."""
    views: dict[Unseen, Blinder] = {"redaction": blinder(protocol, Terms(given=tuple(named)))}
    views["cut"] = replace(views["redaction"], max_project_chars=sys.maxsize)
    if "tool-calls" not in (protocol.withhold or ()):
        views["tool-calls"] = replace(views["cut"], show=("tool-calls",))
    return views


def _hidden(pair: Sequence[Submission], views: Mapping[Unseen, Blinder]) -> Unseen | None:
    """Names what hides a difference in the work of two submissions whose exhibits are identical."""
    old, new = pair
    if "tool-calls" in views and old.part_digests.get("tool_calls") != new.part_digests.get("tool_calls"):
        return "tool-calls"  # a bundle left them out, so only their digests can be compared
    if (old.output, old.messages, old.files, old.tool_calls) == (new.output, new.messages, new.files, new.tool_calls):
        return None
    for cause, view in views.items():
        works = {(one.work, *(file.path for file in one.files)) for one in view.material(pair).exhibits}
        if len(works) > 1:
            return cause
    return None
