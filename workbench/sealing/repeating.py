"""Finds the study that a command sealed before a task was forgotten, so that the command resumes it and pays nothing.

Without that task's text the command gives another seal: lengths, seats and unused terms change, and an audit samples
another task in its place. So the studies are compared without these.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from workbench.digest import canonical
from workbench.protocol import Protocol, Sealed
from workbench.redaction import sealed_terms
from workbench.redaction.sealed import TERMS
from workbench.sealing.links import is_called, nameless
from workbench.store import Store
from workbench.studies.audits.design import ASKED

_DERIVED = ("items", TERMS, ASKED)
"""The attachments that follow from the campaigns, the other attachments and the user's choices."""


def find_repeated(store: Store, forms: Sequence[Sealed], name: str | None) -> Sealed | None:
    """Finds the study that differs from a draft only by forgotten tasks. The arguments are those of `find_renamed`."""
    if not _forgotten(store, forms[0].protocol):
        return None
    alike = called(store, name, *(one.protocol for one in forms))
    return next((old for old in alike if _same(store, old, forms[0])), None)


def called(store: Store, name: str | None, *protocols: Protocol) -> Iterator[Sealed]:
    """Yields the studies that a command with this name, or with none, may have sealed with one of these protocols."""
    former, wanted = store.former_names(), [*map(_choices, protocols)]
    for entry in store.studies():
        if _choices(entry.protocol) in wanted and is_called(entry, name, former):
            yield store.sealed(entry.name)


def repeats(store: Store, old: Sealed, new: Sealed) -> bool:
    """Tells whether a draft differs from a stored study only by forgotten tasks."""
    alike = _choices(old.protocol) == _choices(new.protocol) and _forgotten(store, old.protocol)
    return old.seal == new.seal or bool(alike and _same(store, old, new))


def _forgotten(store: Store, protocol: Protocol) -> set[str]:
    campaigns = (protocol.baseline, protocol.candidate)
    return {task_id for campaign, task_id in store.forgotten_tasks() if campaign in campaigns}


def _choices(protocol: Protocol) -> Protocol:
    return nameless(protocol).model_copy(update={"attachments": {}})


def _same(store: Store, old: Sealed, new: Sealed) -> bool:
    """Compares the tasks and the attachments of two studies whose protocols are alike."""
    gone = _forgotten(store, old.protocol)
    was, now = ({item.task_id for item in one.items.values()} for one in (old, new))
    spares = (was ^ now) - gone  # only a full sample takes another task for each that is forgotten
    full = old.protocol.sample in (None, max(len(was), len(now)))
    if old.lacking or len(spares) > (len((was ^ now) & gone) if full else 0):
        return False
    items = [item for one in (old, new) for item in one.items.values() if item.task_id in gone | spares]
    keys = {key for item in items for key in (item.key, item.baseline, item.candidate) if key}
    return _given(old, keys) == _given(new, keys)


def _given(sealed: Sealed, left_out: Collection[str]) -> tuple[object, ...]:
    """Returns what the user gave a study besides its protocol, apart from whatever stands under these keys."""
    terms = sealed_terms(sealed.protocol, sealed.attachments)
    parts = {part: _without(sealed.attachments[part], left_out) for part in sealed.attachments if part not in _DERIVED}
    return terms.given, terms.kept, canonical(parts)


def _without(value: Any, keys: Collection[str]) -> Any:
    if not isinstance(value, dict):
        return value
    return {key: rest for key, own in value.items() if key not in keys and (rest := _without(own, keys)) != {}}
