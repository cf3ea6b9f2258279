"""Adds a verified bundle to a workspace, beside whatever the workspace holds of the same studies."""

from dataclasses import replace
from pathlib import Path

from workbench.absent_text import HOW_TO_RESTORE
from workbench.bundles.figures import corrected_figures, correction_notices
from workbench.bundles.verification import BundleSource, checked_bundle
from workbench.erasure import adopt_forgotten, keeping_forgotten
from workbench.errors import Notice, WorkbenchError, count
from workbench.messages import command
from workbench.protocol import Sealed
from workbench.sealing.terms import restore_terms
from workbench.store import Store, Task
from workbench.trial import FINAL, Label
from workbench.votes import lacking


def load_bundle(source: BundleSource, folder: Path) -> tuple[Sealed, list[Notice]]:
    """Verifies a bundle and adds all of it or nothing. Returns its subject as stored, and any warnings."""
    with checked_bundle(source) as (scratch, unpacked):
        if unpacked.problems or unpacked.manifest is None:
            listed = " ".join(unpacked.problems[:5])
            raise WorkbenchError("not_verified", f"The bundle does not verify, so nothing was added. {listed}")
        theirs = map(scratch.sealed, unpacked.claimed)
        notices = correction_notices([one for study in theirs for one in corrected_figures(study, scratch.log(study))])
        digests = {head.digest for head in unpacked.manifest.campaigns}
        with Store(folder) as store, keeping_forgotten(store, digests):
            for head in unpacked.manifest.campaigns:
                store.add_campaign(scratch.campaign_as_stored(head.digest, head.name))
            for study in unpacked.manifest.studies:
                store.add_ancestors(study.ancestors)
                for record in study.attempts:
                    store.add_attempt(record)
            subject, *others = unpacked.claimed
            # The subject comes last, which makes it the newest, and so the one that the app opens on.
            studies = [_copy(scratch, scratch.sealed(name), store, notices) for name in (*others, subject)]
            notices += [_still_here(store, task) for task in adopt_forgotten(store, unpacked.manifest.forgotten)]
            restore_terms(store)
            if any(scratch.submissions_without_text(own) and store.submissions_without_text(own) for own in digests):
                message = "The bundle lacks text. That is enough for the findings, the history and a next release, "
                notices.append(Notice("text_left_out", message + "but not to ask a judge again. " + HOW_TO_RESTORE))
        with Store(folder) as store:
            if store.seal_of(studies[-1].name) is None:
                message = f"{subject} drew on a task that was forgotten here, so it is left out. The rest was added."
                raise WorkbenchError("no_text", message)
            return store.sealed(studies[-1].name), notices


def _still_here(store: Store, task: Task) -> Notice:
    name = next(entry.reference for entry in store.campaigns() if entry.digest == task[0])
    return Notice(
        "forgotten_elsewhere",
        f"Task {task[1]} was forgotten where the bundle was made, but this workspace still holds its text. To go on "
        "without it here too, use " + command("forget", name, "--task", task[1]) + ", then load the bundle again.",
    )


def _copy(scratch: Store, theirs: Sealed, store: Store, notices: list[Notice]) -> Sealed:
    """Copies what the store lacks of one study, under a free name if the study is new there."""
    sittings = scratch.sittings(theirs)
    if known := store.owner_of(sittings[0].id):
        ours = store.sealed(known)
        if ours.seal != theirs.seal:
            raise WorkbenchError("bad_bundle", f"{theirs.name} claims a run of {known}, which has another seal.")
        store.add_attachments(theirs)
    else:
        ours = replace(theirs, name=store.free_name(theirs.name))
        if not store.name_again(ours, sittings[0].id):
            store.add_study(ours, [])
        if ours.name != theirs.name:
            notices.append(Notice("renamed", f"The name {theirs.name} is taken here, so it is now {ours.name}."))
    if differing := sum(_differing(scratch, store, sitting.id) for sitting in sittings):
        message = (
            f"The bundle differs from {ours.name} on {count(differing, 'verdict')} in the same run. Those held "
            "here are kept, so these are not the bundle's findings. To see those, load it in another workspace."
        )
        notices.append(Notice("verdicts_differ", message))
    for sitting in sittings:
        owner = store.owner_of(sitting.id)
        if owner is None:
            store.add_sitting(ours, replace(sitting, number=len(store.sittings(ours)) + 1))
        elif owner != ours.name:
            raise WorkbenchError("bad_bundle", f"{theirs.name} claims a run of {owner}.")
        elif store.calls_without_text(sitting.id):
            store.restore_calls(scratch.calls(sitting.id))
        store.add_calls(call for call in scratch.calls(sitting.id) if owner is None or call.verdict.status in FINAL)
    _merge_labels(store, ours, scratch.labels(theirs))
    return store.sealed(ours.name)


def _merge_labels(store: Store, ours: Sealed, offered: list[Label]) -> None:
    """Adds the labels that are new. One that differs only in a note that was left out is not, but may restore it."""
    held = store.labels(ours)
    new = set(lacking(map(Label.without_text, held), map(Label.without_text, offered)))
    differing = lacking(held, offered)
    store.restore_notes(ours, differing)
    store.add_labels(ours, [label for label in differing if label.without_text() in new])


def _differing(scratch: Store, store: Store, sitting_id: str) -> int:
    """Counts the trials that have another verdict in the bundle than here. The verdict held here is kept."""
    held = {outcome.trial: (outcome.value, outcome.criteria) for outcome in store.outcomes(sitting_id)}
    theirs = (outcome for outcome in scratch.outcomes(sitting_id) if outcome.trial in held)
    return sum(held[outcome.trial] != (outcome.value, outcome.criteria) for outcome in theirs)
