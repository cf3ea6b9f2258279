"""Reads the campaigns that users name: files, folders, frames, or campaigns in the workspace."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from workbench.campaign import Campaign
from workbench.errors import Notice, WorkbenchError, some
from workbench.importers import Imported, ImportedVerdict, ReadOptions, Upload, check_fields, read_campaigns
from workbench.settings import Settings
from workbench.store import CampaignEntry, Store

CampaignSource = Any
"""An importer's `Source`, what it `Imported`, a stored campaign's name, or its `CampaignEntry`."""


class Pair(NamedTuple):
    """A comparison's two campaigns, with any verdicts that their file holds."""

    baseline: Campaign
    candidate: Campaign
    verdicts: list[ImportedVerdict]
    notices: list[Notice]


def read_options(store: Store, settings: Settings, *campaigns: CampaignSource) -> ReadOptions:
    """Takes the importers' options from the settings, and checks the field mapping against the files."""
    options = ReadOptions(
        fields=settings.field,
        tasks=settings.tasks,
        target_role=settings.target_role,
        encoding=settings.encoding,
        sheet=settings.sheet,
        decimal=settings.decimal,
    )
    sources = [split_choice(source)[0] for source in campaigns if not isinstance(source, Imported | None)]
    files = [source for source in sources if _stored(store, source) is None]
    others = [source for source in (settings.rescored, settings.verdicts, settings.labels) if source is not None]
    return check_fields([*files, *others], options)


def _stored(store: Store, source: CampaignSource) -> CampaignEntry | None:
    """Finds the stored campaign that a source names. A file or folder wins over a stored campaign of the same name."""
    if isinstance(source, CampaignEntry):
        return source
    if not isinstance(source, str) or os.path.exists(source):  # noqa: PTH110
        return None
    if named := store.campaign_named(source):
        return named
    entries = store.campaigns()
    if former := store.former_campaign(source):
        # Under its old name, which is among the terms that a study of it hides.
        return next(entry._replace(name=source) for entry in entries if entry.digest == former)
    if entries and not Path(source).suffix and os.sep not in source:
        known = some([entry.reference for entry in reversed(entries)])
        raise WorkbenchError("unknown_name", f"{source} is no file, folder or campaign. The workspace holds: {known}.")
    return None


def read_source(store: Store, source: CampaignSource, options: ReadOptions, role: str) -> Imported:
    """Reads all the campaigns of a source. `role` names a campaign that has no file name."""
    if isinstance(source, Imported):
        return source
    if entry := _stored(store, source):
        return Imported([store.campaign(entry.digest, entry.name)], [], [])
    named = isinstance(source, str | os.PathLike | Upload)
    return read_campaigns(source, options, name=None if named else role)


def only_campaign(imported: Imported, role: str) -> Campaign:
    if len(imported.campaigns) > 1:
        names = some([campaign.name for campaign in imported.campaigns])
        raise WorkbenchError(
            "several_campaigns",
            f"The {role}'s file holds {len(imported.campaigns)} campaigns ({names}). Pick one as FILE#NAME, or give a "
            "file of two as the only argument of a comparison.",
        )
    return imported.campaigns[0]


def read_one(store: Store, source: CampaignSource, options: ReadOptions, role: str) -> Imported:
    """Reads exactly one campaign. `FILE#NAME` picks it from a file that holds several."""
    path, wanted = split_choice(source)
    imported = read_source(store, path, options, role)
    if wanted is None:
        return imported._replace(campaigns=[only_campaign(imported, role)])
    chosen = [campaign for campaign in imported.campaigns if campaign.name == wanted]
    if not chosen:
        names = some([campaign.name for campaign in imported.campaigns])
        raise WorkbenchError("unknown_name", f"{path} has no campaign {wanted!r}. It holds: {names}.")
    return imported.only(chosen)


def split_choice(source: CampaignSource) -> tuple[CampaignSource, str | None]:
    """Splits `FILE#NAME` into the file and the name. Any other source has no name."""
    if isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110
        for index in (index for index, character in enumerate(source) if character == "#"):
            if os.path.isfile(source[:index]):  # noqa: PTH113
                return source[:index], source[index + 1 :]
    return source, None


def folder_name(source: CampaignSource) -> str:
    """Names the folder of a source's file, which tells files of one name apart. Other sources have none."""
    return Path(source).absolute().parent.name if isinstance(source, str | os.PathLike) else ""


def read_pair(store: Store, baseline: CampaignSource, candidate: CampaignSource, options: ReadOptions) -> Pair:
    """Reads the baseline and the candidate, from two sources or from one file that holds both."""
    same_file = (
        isinstance(baseline, str | os.PathLike) and isinstance(candidate, type(baseline)) and baseline == candidate
    )
    if (candidate is None or same_file) and split_choice(baseline)[1] is None:
        both = read_source(store, baseline, options, "baseline")
        if len(both.campaigns) == 2:
            return Pair(both.campaigns[0], both.campaigns[1], both.verdicts, both.notices)
        only_campaign(both, "baseline")
    if candidate is None:
        raise WorkbenchError("one_campaign", "That is one campaign. Name the candidate too, or a file that holds both.")
    old, new = read_one(store, baseline, options, "baseline"), read_one(store, candidate, options, "candidate")
    first, second = old.campaigns[0], new.campaigns[0]
    if first.name == second.name:
        folders = [folder_name(baseline), folder_name(candidate)]
        marks = folders if len(set(folders) - {""}) == 2 else ["baseline", "candidate"]
        first, second = (
            replace(first, name=f"{marks[0]}-{first.name}"),
            replace(second, name=f"{marks[1]}-{second.name}"),
        )
    return Pair(first, second, [], list(dict.fromkeys(old.notices + new.notices)))
