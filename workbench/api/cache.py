"""Keeps studies' findings in memory for all of the app's visitors, since a large study takes a while to analyse."""

import threading
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from workbench import runner
from workbench.api.reporting import preview_html
from workbench.errors import WorkbenchError
from workbench.jobs import own_findings
from workbench.protocol import Sealed
from workbench.sealing.surroundings import with_surroundings
from workbench.store import Store
from workbench.studies import family_of
from workbench.studies.comparison.analysis import Analysis, analyse_verdicts
from workbench.studies.results import StudyFindings

_MOST_KEPT = 64
_STALE_SECONDS = 2.0
_GRACE_SECONDS = 15.0
"""During a run, findings that expired no longer ago than this are still shown while newer ones are computed."""


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    revision: tuple[object, ...] = ()
    own_revision: tuple[object, ...] = ()
    data: StudyFindings | None = None
    """From the study's own calls."""
    whole: StudyFindings | None = None
    """With what the rest of the workspace adds."""
    analysis: Analysis | None = None
    """Kept so that a vote costs only the part on people."""
    good_until: float = 0
    """Set only where the data was worked out during the study's run."""
    refreshing: bool = False


_entries: OrderedDict[tuple[Path, str], _Entry] = OrderedDict()
_guard = threading.Lock()


def analysed(folder: Path, name: str) -> StudyFindings:
    """Returns a study's findings, computed again only if the study has changed. They are shared: never change them.

    While the study is being run, its newest calls may be up to about 20 seconds late.
    """
    with _guard:
        entry = _entries.setdefault((folder, name), _Entry())
        _entries.move_to_end((folder, name))
        if len(_entries) > _MOST_KEPT:
            _entries.popitem(last=False)
    with entry.lock, Store(folder, create=False) as store:
        # A workspace that was deleted and filled again can reach the same revision.
        born = [study.created for study in store.studies() if study.name == name]
        revision = (born, *store.revision())
        if entry.whole is not None and revision == entry.revision:
            return entry.whole
        sealed, began = store.sealed(name), time.monotonic()
        _, studies, sittings, _, labels = revision
        calls = sum(map(store.count_calls, store.sitting_ids(sealed)))
        # Another study's run changes the workspace's revision, but not this one's.
        own = (born, studies, sittings, calls, labels)
        if own[:-1] == entry.own_revision[:-1] and entry.analysis:
            if own != entry.own_revision:
                entry.data, entry.own_revision = entry.analysis.with_labels(store.labels(sealed)), own
        elif own != entry.own_revision:
            running = runner.status(store, sealed).running
            if entry.whole is not None and running and entry.good_until and began < entry.good_until + _GRACE_SECONDS:
                if began >= entry.good_until and not entry.refreshing:
                    entry.refreshing = True
                    refresh = partial(_refresh, folder, name, entry, entry.own_revision, own)
                    threading.Thread(target=refresh, daemon=True).start()
                return entry.whole
            (entry.data, entry.analysis), entry.own_revision = _afresh(store, sealed), own
            entry.good_until = _expiry(began) if running else 0
        assert entry.data is not None
        entry.whole, entry.revision = with_surroundings(store, sealed, entry.data), revision
        return entry.whole


def _expiry(began: float) -> float:
    """Leaves a run most of the time: the longer the findings took, the longer they are kept."""
    now = time.monotonic()
    return now + _STALE_SECONDS + 3 * (now - began)


def _refresh(folder: Path, name: str, entry: _Entry, before: tuple[object, ...], own: tuple[object, ...]) -> None:
    """Computes a running study's findings while the pages show the last ones. A page will report any fault."""
    began = time.monotonic()
    try:
        with suppress(WorkbenchError), Store(folder, create=False) as store:
            sealed = store.sealed(name)
            data, analysis = _afresh(store, sealed)
            whole = with_surroundings(store, sealed, data)
            with entry.lock:
                if entry.own_revision == before:  # or else a page has computed newer ones meanwhile
                    entry.data, entry.analysis, entry.whole = data, analysis, whole
                    entry.own_revision, entry.revision, entry.good_until = own, (), _expiry(began)
    finally:
        entry.refreshing = False


def _afresh(store: Store, sealed: Sealed) -> tuple[StudyFindings, Analysis | None]:
    """Computes the findings and, where a model judges a comparison, the part of them that no vote changes."""
    if family_of(sealed.protocol) != "comparison" or sealed.protocol.by_people:
        return own_findings(store, sealed), None
    log = store.log(sealed)
    analysis = analyse_verdicts(sealed, log)
    return analysis.with_labels(log.labels), analysis


def warm_up(folder: Path) -> None:
    """Analyses the newest study and previews its report, which also loads the statistics, charts and templates.

    The pages report any fault.
    """
    with suppress(WorkbenchError), Store(folder, create=False) as store:
        for study in store.studies()[-1:]:
            preview_html(folder, study.name, data=analysed(folder, study.name))


def drop_if_overtaken(folder: Path, name: str) -> bool:
    """Forgets findings that were computed while the run was going on, and returns whether there were any."""
    with _guard:
        overtaken = (folder, name) in _entries and bool(_entries[folder, name].good_until)
        if overtaken:
            del _entries[folder, name]
        return overtaken
