"""Finds where a task is: in the campaigns that are paired with one that has it, in their copies, and in studies."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.campaign import Submission
from workbench.digest import digest
from workbench.store import Store, StudyRow, Task
from workbench.studies.explain.reasons import REASONS
from workbench.trial import SIDES


class Reach(NamedTuple):
    """All that forgetting some tasks touches."""

    tasks: set[Task]
    studies: list[tuple[StudyRow, set[str]]]
    """The studies of those tasks' campaigns, each with the keys of its items on them."""
    explanations: list[StudyRow]
    """The steps of explanations that read a justification on them. Any of their themes may repeat it."""


def marks_of(store: Store, task: Task) -> set[tuple[str, str]]:
    """Returns the digests that a task has in any campaign: that of its row, and that of its id with its prompt."""
    marks = set()
    for one in store.task_submissions(task):
        marks.add(one.digest)
        if one.has_text:
            marks.add(digest([one.task_id, _brief(one) or one.without_text().work_digest]))
    return {(task[1], mark) for mark in marks}


def copies_of(store: Store, marks: set[tuple[str, str]], campaigns: Collection[str]) -> set[Task]:
    """Finds the tasks of these campaigns that have one of the marks."""
    ids = {task_id for task_id, _ in marks}
    return {(own, task_id) for own in campaigns for task_id in ids if marks & marks_of(store, (own, task_id))}


def reach_of(store: Store, start: Collection[Task], settled: Collection[Task] = ()) -> Reach:
    """Follows tasks through pairs and copies. It does not go on through the `settled`, which are erased already."""
    studies, campaigns = store.study_rows(), {entry.digest for entry in store.campaigns()}
    tasks, waiting, marks = set(start), list(start), set[tuple[str, str]]()
    while waiting:
        task = waiting.pop()
        marks |= marks_of(store, task)
        found = {one for study in studies if task[0] in study.campaigns for one in _partners(store, study, task)}
        if not waiting and found <= {*tasks, *settled}:
            found |= copies_of(store, marks, campaigns)
        waiting += found.difference(tasks, settled)
        tasks.update(waiting)
    ids = defaultdict(set)
    for campaign, task_id in tasks:
        ids[campaign].add(task_id)
    touched = [(study, _items_on(store, study, ids)) for study in studies if study.campaigns & ids.keys()]
    explanations = [study for study, _ in touched if _has_read(store, study, touched, ids)]
    return Reach(tasks, [one for one in touched if one[0] not in explanations], explanations)


def _brief(one: Submission) -> str:
    return " ".join((one.prompt or (one.messages[0].content if one.messages else "")).split())


def _task_id(key: str | None) -> str:
    return (key or "").partition("\x1f")[0]


def _partners(store: Store, study: StudyRow, task: Task) -> Iterator[Task]:
    """Yields the same task in a study's other campaigns: by its id or, where only one has ids, by its prompt."""
    for other in study.campaigns - {task[0]}:
        if store.campaign_facts(other)[0] == store.campaign_facts(task[0])[0]:
            if store.task_submissions((other, task[1])):
                yield other, task[1]
            continue
        briefs = set(map(_brief, store.task_submissions(task))) - {""}
        yield from ((other, one.task_id) for one in store.submissions(other) if _brief(one) in briefs)
        for item in store.attachment_as_stored(study.protocol.attachments["items"]):
            pair = {(getattr(study.protocol, side), _task_id(item[side])) for side in SIDES if side in item}
            if task in pair:
                yield from pair


def _items_on(store: Store, study: StudyRow, ids: Mapping[str, set[str]]) -> set[str]:
    sides = {side: ids.get(getattr(study.protocol, side), set()) for side in SIDES}
    items = store.attachment_as_stored(study.protocol.attachments["items"])
    return {item["key"] for item in items if any(_task_id(item.get(side)) in own for side, own in sides.items())}


def _has_read(
    store: Store, study: StudyRow, touched: Sequence[tuple[StudyRow, set[str]]], ids: Mapping[str, set[str]]
) -> bool:
    """Tells whether a study is a step of an explanation that holds a justification on one of the tasks."""
    if REASONS not in study.protocol.attachments:
        return False
    keys = {key for other, own in touched if other.campaigns >= study.campaigns for key in own}
    own_ids = {task_id for campaign in study.campaigns for task_id in ids.get(campaign, ())}
    read = store.attachment_as_stored(study.protocol.attachments[REASONS]) or ()
    return any(key in keys or key in own_ids or key.rpartition("#")[0] in own_ids for key in read)
