"""Erases a task's text wherever it is, and again whenever an import or a bundle brings it in."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from workbench.absent_text import LEFT_OUT
from workbench.erasure.reach import Reach, copies_of, marks_of, reach_of
from workbench.errors import WorkbenchError
from workbench.redaction.sealed import TERMS
from workbench.store import Store, StudyRow, Task
from workbench.studies import family_of
from workbench.studies.attachments import may_hold_text
from workbench.studies.audits.design import ASKED


def erase(store: Store, reach: Reach) -> None:
    """Erases all the text within reach in one transaction. Its bytes stay in the files until `Store.sweep`."""
    with store.unguarded():
        found = [store.erase_task(task, marks_of(store, task)) for task in reach.tasks]
        for study, items in reach.studies:
            in_words = family_of(study.protocol) == "helper"
            found += [store.erase_item(study, item, values=in_words) for item in items]
            found += [store.erase_notices(study), _erase_attachments(store, study, items, reach.tasks)]
        for study in reach.explanations:
            store.delete_study(study)
        found.append(store.prune_probe_results(store.study_rows()))
        store.note_change(erased=any(found))


@contextmanager
def keeping_forgotten(store: Store, campaigns: Collection[str] = ()) -> Iterator[None]:
    """Opens a transaction for adding these campaigns and their studies, which erases forgotten tasks before it ends.

    Only the outermost transaction can clear the files afterwards, so one around this must be of this kind too.
    """
    with store.transaction():
        yield
        settled = store.forgotten_tasks()
        back = {task for task in settled if task[0] in campaigns} | copies_of(store, store.forgotten_marks(), campaigns)
        if back:
            erase(store, reach_of(store, back, settled))
    if not store.db.in_transaction:
        with suppress(WorkbenchError):  # the import is stored, and the next one sweeps
            store.sweep()


def _erase_attachments(store: Store, study: StudyRow, items: set[str], tasks: Collection[Task]) -> bool:
    found = False
    for part, digest in study.protocol.attachments.items():
        if part == TERMS or not may_hold_text(study.protocol, part):  # terms are names of models, or the user's own
            continue
        held = store.attachment_as_stored(digest)
        if part == "probes" and held:
            erased = {
                side: _under(own, _keys(store, getattr(study.protocol, side), tasks), _without_logs)
                for side, own in held.items()
            }
        else:
            erased = _under(held, items, _without_quotes if part == ASKED else _without_words)
        if erased != held:
            store.replace_attachment(digest, erased)
            found = True
    return found


def _keys(store: Store, campaign: str, tasks: Collection[Task]) -> set[str]:
    return {one.key for task in tasks if task[0] == campaign for one in store.task_submissions(task)}


def _under(value: Any, keys: Collection[str], change: Callable[[Any], Any]) -> Any:
    """Changes whatever stands under one of these keys, at any depth."""
    if not isinstance(value, dict):
        return value
    return {key: change(own) if key in keys else _under(own, keys, change) for key, own in value.items()}


def _without_logs(results: Any) -> Any:
    return [[*result[:-1], LEFT_OUT] for result in results]


def _without_quotes(matches: Any) -> Any:
    return {side: _without_logs(own) for side, own in matches.items()} if isinstance(matches, dict) else matches


def _without_words(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_words(own) for key, own in value.items()}
    if isinstance(value, list):
        return [*map(_without_words, value)]
    return LEFT_OUT if isinstance(value, str) else value
