"""The record of forgotten tasks in a bundle, by which another workspace goes on without them."""

from collections.abc import Collection, Iterable

from workbench.erasure.erasing import erase
from workbench.erasure.reach import copies_of, reach_of
from workbench.protocol import Frozen
from workbench.store import Store, Task


class ForgottenTask(Frozen):
    """A forgotten task's id, the digests of the campaigns that had it, and those by which later imports know it."""

    task_id: str
    campaigns: tuple[str, ...]
    marks: tuple[str, ...]


def forgotten_in(store: Store, campaigns: Collection[str]) -> tuple[ForgottenTask, ...]:
    """Lists the forgotten tasks of these campaigns."""
    tasks, marks = sorted(task for task in store.forgotten_tasks() if task[0] in campaigns), store.forgotten_marks()
    return tuple(
        ForgottenTask(
            task_id=task_id,
            campaigns=tuple(campaign for campaign, own in tasks if own == task_id),
            marks=tuple(sorted(mark for own, mark in marks if own == task_id)),
        )
        for task_id in sorted({task_id for _, task_id in tasks})
    )


def adopt_forgotten(store: Store, forgotten: Iterable[ForgottenTask]) -> list[Task]:
    """Notes a bundle's forgotten tasks as forgotten here too, unless that would erase text, which no bundle may do.

    Returns a place that holds the text of each task that is not noted.
    """
    held, campaigns = [], {entry.digest for entry in store.campaigns()}
    for one in forgotten:
        marks = {(one.task_id, mark) for mark in one.marks}
        start = {task for own in one.campaigns if store.task_submissions(task := (own, one.task_id))}
        reach = reach_of(store, start | copies_of(store, marks, campaigns))
        if whole := [task for task in reach.tasks if any(own.has_text for own in store.task_submissions(task))]:
            held.append(min(whole))
        elif start:
            erase(store, reach)
            store.add_marks(marks)
    return held
