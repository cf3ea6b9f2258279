"""Findings are computed from the calls, which takes a while for a large study. All sessions share the work."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench import runner
from workbench.api.results import data_of, result_of
from workbench.store import Store

_MOST_KEPT = 64
_STALE_SECONDS = 2.0


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: tuple[object, ...] = ()
    own_revision: tuple[object, ...] = ()
    data: Any = None
    good_until: float = 0
    """Set only where the data was worked out during the study's run."""


_entries: OrderedDict[tuple[Path, str], _Entry] = OrderedDict()
_guard = threading.Lock()


def analysed(folder: Path, name: str) -> Any:
    """The result of any study. While it is being run, the newest calls may be a few seconds late."""
    with _guard:
        entry = _entries.setdefault((folder, name), _Entry())
        _entries.move_to_end((folder, name))
        if len(_entries) > _MOST_KEPT:
            _entries.popitem(last=False)
    with entry.lock, Store(folder, create=False) as store:
        # A workspace that was deleted and filled again can reach the same revision.
        born = [study.created for study in store.studies() if study.name == name]
        revision = (born, *store.revision())
        if revision == entry.revision:
            return entry.data
        sealed, began = store.sealed(name), time.monotonic()
        _, studies, sittings, _, labels = revision
        calls = store.usage([sitting.id for sitting in store.sittings(sealed)]).calls
        # Another study's run changes the workspace's revision, but not this one's.
        if (own := (born, studies, sittings, labels, calls)) != entry.own_revision:
            running = runner.status(store, sealed).running
            if running and began < entry.good_until:
                return entry.data
            entry.data, entry.own_revision = data_of(result_of(store, sealed)), own
            now = time.monotonic()
            entry.good_until = now + _STALE_SECONDS + 3 * (now - began) if running else 0
        entry.revision = revision
        return entry.data


def drop_if_overtaken(folder: Path, name: str) -> bool:
    """For a study whose run has ended: whether the page was drawn from findings that lack the last calls."""
    with _guard:
        overtaken = (folder, name) in _entries and bool(_entries[folder, name].good_until)
        if overtaken:
            del _entries[folder, name]
        return overtaken
