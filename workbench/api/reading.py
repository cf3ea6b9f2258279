"""Reading campaigns step by step, for a form that shows what it has read before anything is sealed."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from workbench.campaign import Campaign
from workbench.errors import WorkbenchError
from workbench.importers import FIELDS, Imported, ReadOptions, Source, Upload, check_fields, describe, read_campaigns
from workbench.importers.folder_rules import reason_by_name
from workbench.sealing.pairing import pair
from workbench.sealing.parts import parts_of
from workbench.sealing.scale import score_range
from workbench.settings import Settings
from workbench.store import CampaignEntry, Store

__all__ = ["FIELDS", "change_stamps", "describe", "fields_found", "pair", "parts_of", "read_campaigns", "read_stored"]


def read_stored(folder: Path, entry: CampaignEntry) -> Imported:
    """Reads a campaign from the workspace, as if from a file."""
    with Store(folder, create=False) as store:
        return Imported([store.campaign(entry.digest, entry.name)], [], [])


def earlier_range(folder: Path, campaigns: Sequence[Campaign]) -> tuple[str, tuple[float, float]] | None:
    """Returns the newest study of one of these campaigns with its range, unless a guess would give the same."""
    digests = {campaign.digest for campaign in campaigns}
    with Store(folder, create=False) as store:
        used = [one for one in store.studies() if digests & {one.protocol.baseline, one.protocol.candidate}]
    with suppress(WorkbenchError):  # the scores fit no usual range
        if used and used[-1].protocol.range == score_range(None, campaigns):
            return None
    return (used[-1].name, used[-1].protocol.range) if used else None


def change_stamps(source: Upload | Path) -> list[int] | None:
    """Returns when a file was last changed, or each part of a folder that is read: a key for a cache."""
    if isinstance(source, Upload):
        return None
    with suppress(OSError, ValueError, RuntimeError):  # the reader will say what is wrong with the path
        top = source.expanduser()
        stamps = [top.stat().st_mtime_ns]
        for folder, folders, files in os.walk(top):
            folders[:] = [name for name in folders if not reason_by_name(name)]
            stamps += [Path(folder, name).lstat().st_mtime_ns for name in (*folders, *files)]
        return stamps
    return None


def fields_found(files: Sequence[Source], settings: Settings) -> dict[str, str]:
    """Returns those entries of the `field` setting that name a column of these files."""
    found = dict(settings.field)
    for name, column in settings.field.items():
        try:
            check_fields(files, ReadOptions({name: column}, encoding=settings.encoding, sheet=settings.sheet))
        except WorkbenchError as error:
            if error.code == "missing_column":  # a file that cannot be read says so at sealing
                del found[name]
    return found
