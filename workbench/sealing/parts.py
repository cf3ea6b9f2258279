"""Counts the optional parts in a study's files, and warns where the judge will not see what the user expects."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.campaign import Campaign, Submission
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.messages import in_app, setting
from workbench.phrases import listed
from workbench.protocol import Item, Protocol
from workbench.question import PARTS, Part
from workbench.sealing.pairing import submissions_of
from workbench.trial import Side

Tasks = Mapping[str, Sequence[Submission]]
"""The submissions of each item, by its key."""


class Held(NamedTuple):
    """What a study's files hold besides briefs and work."""

    tasks: dict[Part, int]
    """The number of tasks that have each part, on either side."""
    notices: list[Notice]


def parts_of(holder: Submission | Campaign) -> list[Part]:
    """Lists the parts that a submission or a campaign has, by the names that users give them."""
    fields = holder.parts
    return [part for part in PARTS if part.replace("-", "_") in fields]


def check_parts(items: Sequence[Item], campaigns: Mapping[Side, Campaign], protocol: Protocol) -> Held:
    """Counts the parts in these items, and refuses a study that could not show its judge what it should."""
    if all(judge.imported for judge in protocol.judges):  # no judge will read anything
        return Held({}, [])
    tasks = {item.key: task for item in items if (task := submissions_of(item, campaigns))}
    found = Counter(part for task in tasks.values() for part in {part for one in task for part in parts_of(one)})
    held = {part: found[part] for part in PARTS if found[part]}
    for campaign in campaigns.values():
        _check_whole(campaign, protocol)
    notices = [*_withheld(held, tasks, protocol), *_absent(campaigns, protocol), *_instructions(tasks, protocol)]
    return Held(held, notices)


def _check_whole(campaign: Campaign, protocol: Protocol) -> None:
    left_out = {name.replace("_", "-") for one in campaign.submissions.values() for name in one.part_digests}
    if lacking := [PARTS[part] for part in protocol.show or () if part in left_out]:
        raise WorkbenchError(
            "part_absent",
            f"{campaign.name} came in a bundle without its {' and '.join(lacking)}, so they cannot be shown. Use the "
            "campaign's own file, or load a bundle that was written with them.",
        )


def _withheld(held: Mapping[Part, int], tasks: Tasks, protocol: Protocol) -> Iterator[Notice]:
    """Warns of the parts that are neither shown nor hidden on purpose."""
    parts = [part for part in held if part not in (*(protocol.show or ()), *(protocol.withhold or ()))]
    if not parts:
        return
    hidden = listed([f"{PARTS[part]} ({count(held[part], 'task')})" for part in parts])
    message = f"The judge does not see the {hidden} that the files hold. "
    names = ",".join(parts)
    remedy = in_app(
        "Show them with " + setting("show", names) + ", or confirm with " + setting("withhold", names) + ".",
        "Show them to the judge, or keep them hidden on purpose, when you seal or amend.",
    )
    if "tool-calls" in parts and (silent := _only_calls(tasks, protocol.target_role)):
        if silent == len(tasks) and protocol.baseline is None:
            raise WorkbenchError("only_tool_calls", "Every reply is only tool calls, and would look empty. " + remedy)
        message += f"In {count(silent, 'task')} a reply is only tool calls, and looks empty. "
    yield Notice("material_withheld", message + remedy)


def _only_calls(tasks: Tasks, role: str) -> int:
    return sum(any(one.tool_calls and not one.text(role).strip() for one in task) for task in tasks.values())


def _absent(campaigns: Mapping[Side, Campaign], protocol: Protocol) -> Iterator[Notice]:
    """Warns of a part that is to be shown, and that a whole campaign lacks."""
    for part in protocol.show or ():
        lacking = [campaign.name for campaign in campaigns.values() if part not in parts_of(campaign)]
        column = "If a column holds them, name it with " + setting("field", part.replace("-", "_") + "=COLUMN") + "."
        if len(lacking) == len(campaigns):
            yield Notice("nothing_to_show", f"No {PARTS[part]} were found, so the judge sees none. " + column)
        elif lacking and part != "task-rubric":
            message = (
                f"{lacking[0]} has no {PARTS[part]}, so the judge takes it that there were none. That is unfair if "
                "its file did not record them, or if an earlier release stored the campaign. "
            )
            yield Notice("part_one_sided", message + column)


def _instructions(tasks: Tasks, protocol: Protocol) -> Iterator[Notice]:
    if "system" not in (protocol.show or ()):
        return
    if keys := [key for key, task in tasks.items() if len({(one.system or "").strip() for one in task}) > 1]:
        yield Notice(
            "instructions_differ",
            f"The two sides have different system instructions in {count(len(keys), 'task')} ({some(sorted(keys))}). "
            "The judge sees each answer beside its own, which can give the side away, and holds each to its own.",
        )
