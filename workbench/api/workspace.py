"""Quick, read-only look-ups in a workspace, for a front end that must not open the store itself."""

from pathlib import Path

from workbench.api.results import sealed_comparison
from workbench.protocol import Sealed
from workbench.store import CampaignEntry, Store, StudyEntry, workspace_folder
from workbench.studies import Family
from workbench.trial import Call

__all__ = [
    "Family",
    "campaigns",
    "first_calls",
    "former_names",
    "renamed_campaign",
    "revision",
    "sealed",
    "studies",
    "workspace_folder",
]


def studies(folder: Path, *families: Family) -> list[StudyEntry]:
    """Lists the studies of these families, or all of them, newest first."""
    with Store(folder, create=False) as store:
        return store.studies(*families)[::-1]


def campaigns(folder: Path) -> dict[str, CampaignEntry]:
    """Lists the stored campaigns by the name that refers to each, newest first."""
    with Store(folder, create=False) as store:
        return {entry.reference: entry for entry in reversed(store.campaigns())}


def sealed(folder: Path, name: str, *, comparison: bool = False) -> Sealed:
    """Returns the sealed study of this name. With `comparison`, it refuses any other kind."""
    with Store(folder, create=False) as store:
        return sealed_comparison(store, name) if comparison else store.sealed(name)


def former_names(folder: Path) -> dict[str, str]:
    """Returns the current names of the renamed studies, by their former names."""
    with Store(folder, create=False) as store:
        return store.former_names()


def renamed_campaign(folder: Path, name: str) -> str | None:
    """Returns what refers now to the campaign that had this name, unless one still has it."""
    with Store(folder, create=False) as store:
        entries, former = store.campaigns(), store.former_campaign(name)
    if any(name in (one.name, one.reference) for one in entries):
        return None
    return next((one.reference for one in entries if one.digest == former), None)


def first_calls(folder: Path, name: str, item: str | None) -> list[Call]:
    """Lists the calls on one item in a study's first sitting."""
    with Store(folder, create=False) as store:
        return list(store.calls(store.sittings(store.sealed(name))[0].id, item))


def revision(folder: Path) -> tuple[int, ...]:
    """Returns a key for caches: four numbers that change when a study, a sitting, a call or a label is added."""
    with Store(folder, create=False) as store:
        return store.revision()
