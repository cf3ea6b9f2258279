"""Renames, deletes and forgets. Each is one transaction, so a kill leaves the workspace whole."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from workbench import runner
from workbench.erasure import Reach, erase, reach_of
from workbench.errors import WorkbenchError, count, some
from workbench.messages import command, setting
from workbench.runner.control import RunFiles
from workbench.sealing.links import links_of
from workbench.sealing.surroundings import attempt_record
from workbench.settings import Settings, validated
from workbench.store import CampaignEntry, Store, StudyRow, Task
from workbench.studies import family_of
from workbench.studies.members import MEMBERS

Kind = Literal["study", "campaign"]

_OUT_OF_REACH = (
    "Reports, bundles and exported requests that were already written, and the workspaces that loaded them.",
    "The logs of the judge's vendor, who was sent the text.",
    "Your own files, and backups or snapshots of the workspace.",
)


@dataclass(frozen=True)
class Housekeeping:
    """What renaming, deleting or forgetting did or would do. The attributes are the keys of the command's JSON."""

    name: str
    """The study or campaign; after a rename, its new name."""
    kind: Kind
    """Whether that is a `study` or a `campaign`."""
    done: bool
    """False for a dry run, which changes nothing."""
    summary: str
    """The outcome in one sentence."""
    goes: list[str] = field(default_factory=list)
    """What is deleted or erased."""
    stays: list[str] = field(default_factory=list)
    """What the workspace keeps."""
    out_of_reach: list[str] = field(default_factory=list)
    """Where copies of a forgotten task may remain."""

    def to_dict(self) -> dict[str, Any]:
        """Returns what the command prints with `--json`."""
        return asdict(self)

    @property
    def sections(self) -> dict[str, list[str]]:
        """The lists that hold anything, by their headings."""
        titled = {"What goes": self.goes, "What stays": self.stays, "What this cannot reach": self.out_of_reach}
        return {title: lines for title, lines in titled.items() if lines}

    def __str__(self) -> str:
        lists = ("\n".join([title, *(f"  {line}" for line in lines)]) for title, lines in self.sections.items())
        return "\n\n".join([self.summary, *lists])


def rename(store: Store, old: str, new: str, kind: Kind | None) -> Housekeeping:
    """Renames a study or a campaign. The old name still opens it, until something else takes that name."""
    try:
        validated(Settings, {"name": new or ""})  # None is a valid setting, and would hide the study
    except WorkbenchError as error:  # it begins with that setting, which a rename does not have
        raise WorkbenchError(error.code, f"The new name cannot be used: {error.message.partition(': ')[2]}") from None
    found = _named(store, old, kind)
    stays = [f"Links and commands that name {old} still open it."]
    if isinstance(found, CampaignEntry):
        with store.transaction():
            _refuse_taken(new, [entry.name for entry in store.campaigns()], "campaign")
            store.rename_campaign(found.digest, found.name, new)
        return Housekeeping(new, "campaign", True, f"The campaign {old} is now {new}.", stays=stays)
    sealed = store.sealed(old)
    with _idle(store, [found]):
        with store.transaction():
            _refuse_taken(new, [entry.name for entry in store.studies()], "study")
            store.rename_study(_unchanged(store, found), new)
        stem = RunFiles(store, replace(sealed, name=new)).lock
        for path in _run_records(store, found):
            path.replace(stem.with_suffix(path.suffix))
    return Housekeeping(new, "study", True, f"{old} is now {new}. Its seal is unchanged.", stays=stays)


def delete(store: Store, name: str, kind: Kind | None, *, dry_run: bool) -> Housekeeping:
    """Deletes a study or a campaign, unless it is running or a study depends on it."""
    found = _named(store, name, kind)
    if dry_run:
        _refuse_running(store, [found] if isinstance(found, StudyRow) else [])
        return _deletion(store, found)
    with _idle(store, [found] if isinstance(found, StudyRow) else []), store.transaction():
        planned = _deletion(store, found)
        if isinstance(found, StudyRow):
            entry = next(one for one in store.studies() if one.name == _unchanged(store, found).name)
            if family_of(found.protocol) == "comparison" and (record := attempt_record(store, entry, {})):
                store.add_attempt(record)
            _remove(_run_records(store, found))
            store.delete_study(found)
        else:
            if not _other_names(store, found):  # studies without a name never had a verdict
                for study in (one for one in store.study_rows() if found.digest in one.text):
                    store.delete_study(study)
            store.delete_campaign(found.digest, found.name)
    with suppress(WorkbenchError):  # it is deleted, and the next sweep frees the space
        store.sweep()
    return replace(planned, done=True, summary=f"Deleted the {planned.kind} {name}.")


def forget(store: Store, campaign: str, task_id: str, *, dry_run: bool) -> Housekeeping:
    """Erases a task's text from every campaign of this name, from those paired with them, and from their studies."""
    start = _tasks_named(store, campaign, task_id)
    reach = reach_of(store, start)
    studies = [study for study, _ in reach.studies] + reach.explanations
    if dry_run:
        _refuse_running(store, studies)
        return _forgetting(store, reach, campaign, task_id)
    with _idle(store, studies), store.transaction():
        reach = reach_of(store, start)  # a study may have come since
        planned = _forgetting(store, reach, campaign, task_id)
        spared = [one for one in store.study_rows() if one not in studies]
        stems = {RunFiles(store, store.sealed(one.name)).lock.stem for one in spared if one.name}
        _remove(path for path in store.folder.glob("runs/*") if path.stem not in stems and _may_quote(path))
        erase(store, reach)
    try:
        store.sweep()
    except WorkbenchError as error:
        message = "The text is erased from every record, but may still be in the database's unused space. "
        raise WorkbenchError(error.code, message + error.text + " Forget the task again to finish.") from error
    return replace(planned, done=True, summary=f"The text of task {task_id} is erased from this workspace.")


def _tasks_named(store: Store, campaign: str, task_id: str) -> set[Task]:
    former = store.former_campaign(campaign)
    entries = store.campaigns_named(campaign) or [one for one in store.campaigns() if one.digest == former]
    if not entries:
        known = some([entry.reference for entry in reversed(store.campaigns())]) or "none"
        raise WorkbenchError("unknown_name", f"No campaign is named {campaign!r}. The workspace holds: {known}.")
    start = {task for entry in entries if store.task_submissions(task := (entry.digest, task_id))}
    if not start:
        ids = some(list(dict.fromkeys(one.task_id for one in store.submissions(entries[0].digest))), 5)
        raise WorkbenchError("unknown_task", f"{campaign} has no task {task_id!r}. Its task ids include {ids}.")
    return start


def _named(store: Store, name: str, kind: Kind | None) -> StudyRow | CampaignEntry:
    """Finds what has this name now. A former name will not do, since it may not be what the user thinks."""
    if kind not in (None, "study", "campaign"):
        raise WorkbenchError("bad_setting", setting("kind") + f" is study or campaign, not {kind!r}.")
    studies = [one for one in store.study_rows() if one.name == name and kind != "campaign"]
    if studies and kind is None and store.campaigns_named(name):
        how = setting("kind", "study") + " or " + setting("kind", "campaign")
        raise WorkbenchError("ambiguous_name", f"A study and a campaign are both named {name}. Add " + how + ".")
    if studies:
        return studies[0]
    if kind != "study" and (campaign := store.campaign_named(name)):
        return campaign
    now = store.former_names().get(name)
    hint = f"It was renamed to {now}." if now else command("list", app="The Overview") + " shows the names."
    raise WorkbenchError("unknown_name", f"No {kind or 'study or campaign'} is named {name!r}. " + hint)


def _unchanged(store: Store, study: StudyRow) -> StudyRow:
    if study not in store.study_rows():
        raise WorkbenchError("unknown_name", f"{study.name} has just been renamed or deleted by someone else.")
    return study


def _refuse_taken(name: str, names: list[str], kind: Kind) -> None:
    if name in names:
        raise WorkbenchError("name_taken", f"A {kind} is already named {name}. Choose another name.")


def _refuse_running(store: Store, studies: Iterable[StudyRow]) -> None:
    for sealed in (store.sealed(one.name) for one in studies if one.name):
        if runner.status(store, sealed).running:
            raise RunFiles(store, sealed).busy()


@contextmanager
def _idle(store: Store, studies: list[StudyRow]) -> Iterator[None]:
    """Refuses if one of the studies is running, and keeps any from starting."""
    _refuse_running(store, studies)
    with ExitStack() as locks:
        for sealed in (store.sealed(one.name) for one in studies if one.name):
            locks.enter_context(RunFiles(store, sealed).exclusive())
        yield


def _run_records(store: Store, study: StudyRow) -> list[Path]:
    """Lists a study's files in the `runs` folder, apart from its locks."""
    files = RunFiles(store, store.sealed(str(study.name)))
    return [path for path in store.folder.glob(f"runs/{files.lock.stem}.*") if path not in (files.lock, files.launch)]


def _may_quote(path: Path) -> bool:
    return path.suffix not in (".lock", ".launch", ".stop", ".limits")


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        path.unlink(missing_ok=True)


def _other_names(store: Store, campaign: CampaignEntry) -> list[str]:
    return [one.name for one in store.campaigns() if one.digest == campaign.digest and one.name != campaign.name]


def _dependants(store: Store, found: StudyRow | CampaignEntry) -> list[str]:
    """Names the studies whose sealed text refers to a study or a campaign, in whichever field, or that rank it."""
    others = [one for one in store.study_rows() if one.name and one != found]
    if isinstance(found, CampaignEntry):
        return [] if _other_names(store, found) else [str(one.name) for one in others if found.digest in one.text]
    sittings, twins = store.holdings(found)[0], {one.name for one in others if one.seal == found.seal}

    def depends(study: StudyRow) -> bool:
        # One seal can be run twice, and then the link's name says which run is meant.
        meant = {store.current_name(link.name) for link in links_of(study.protocol) if link.seal == found.seal}
        if any(one in study.text for one in sittings) or (found.seal in study.text and not meant & twins):
            return True
        ranks = MEMBERS in study.protocol.attachments
        return ranks and any(one.name == found.name for one in store.members(store.sealed(str(study.name))))

    return [str(one.name) for one in others if depends(one)]


def _deletion(store: Store, found: StudyRow | CampaignEntry) -> Housekeeping:
    """Says what deleting would remove, or refuses."""
    name = str(found.name)
    if needed := _dependants(store, found):
        which = "depends on it. Delete that" if len(needed) == 1 else "depend on it. Delete those"
        raise WorkbenchError("in_use", f"{name} cannot be deleted while {some(needed[::-1])} {which} first.")
    if isinstance(found, CampaignEntry):
        size, also = count(found.size, "submission"), _other_names(store, found)
        goes = [f"The name {name}." if also else f"The campaign, with its {size}."]
        stays = [f"Its {size}, under the name {some(also)}."] if also else []
        return Housekeeping(name, "campaign", False, f"Deleting the campaign {name} cannot be undone.", goes, stays)
    sittings, calls, votes, batches = store.holdings(found)
    family, stays = family_of(found.protocol), ["Its campaigns."]
    goes = [f"Its seal, {count(len(sittings), 'run')}, {count(calls, 'call')} and {count(votes, 'vote')}."]
    if batches:
        goes.append(f"The record of {count(batches, 'open batch', 'open batches')}, which the vendor still bills.")
    if family == "audit":
        goes.append("Its result, which the gate and the judge card will no longer count, even if it was flagged.")
    if family == "comparison" and store.activity(name, by_people=found.protocol.by_people):
        stays.append("Its name and result, as an attempt that other comparisons of these two campaigns will list.")
    return Housekeeping(name, "study", False, f"Deleting the study {name} cannot be undone.", goes, stays)


def _forgetting(store: Store, reach: Reach, campaign: str, task_id: str) -> Housekeeping:
    """Says what forgetting would erase, or refuses."""
    for study, items in reach.studies:
        if store.awaits_batch(study, items):
            message = f"{study.name} awaits a batch of replies on this task. Collect it first with "
            raise WorkbenchError("in_use", message + command("run", str(study.name), app="its run") + ".")
    digests = {digest for digest, _ in reach.tasks}
    campaigns = [entry.reference for entry in store.campaigns() if entry.digest in digests]
    goes = [f"The task's text in {count(len(campaigns), 'campaign')}: {some(campaigns, 20)}."]
    if names := [study.name for study, items in reach.studies if study.name and items]:
        goes.append(f"Its requests, replies, justifications, notes, probe logs and variants in {some(names, 20)}.")
    if reach.studies:
        goes.append("The wording of the warnings that may quote a task, and the run logs, in their studies.")
    if names := [study.name for study in reach.explanations if study.name]:
        goes.append(f"The explanations whose themes drew on it, which you can make again: {some(names, 20)}.")
    stays = [
        "Its verdicts, votes and digests, so the comparisons' figures stand. No judge is asked about it again.",
        "Its id, category, cluster, scores and lengths, and anything in a sealed rubric, redacted term or probe.",
    ]
    summary = f"Forgetting task {task_id} cannot be undone."
    return Housekeeping(campaign, "campaign", False, summary, goes, stays, list(_OUT_OF_REACH))
