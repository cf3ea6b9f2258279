"""Verifying a study or a bundle, and adding a bundle to the workspace."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count as counting
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.api.choices import Workspace
from workbench.api.results import Result, name_of, result_of, workspace_of
from workbench.bundles import Unpacked, check_study, unpack
from workbench.errors import Notice, WorkbenchError, count
from workbench.importers import Upload
from workbench.protocol import Sealed
from workbench.shipped import shipped
from workbench.store import Store, workspace_folder
from workbench.trial import FINAL

BundleSource = str | os.PathLike[str] | Upload

_MOST_PROBLEMS = 50


@dataclass(frozen=True)
class Checked:
    name: str
    seal: str
    summary: str


@dataclass(frozen=True)
class Verification:
    verified: bool
    summary: str
    problems: list[str]
    studies: list[Checked]
    """With their findings as recomputed. Empty unless everything holds."""
    left_out: list[str]

    def __bool__(self) -> bool:
        return self.verified


def verify(target: BundleSource | Result, *, workspace: Workspace = None) -> Result:
    """Checks the seal and the digests of a study or a .zip bundle, and recomputes its findings. It needs no key."""
    folder = workspace_of(target, workspace)
    target = name_of(target) if isinstance(target, Result) else target
    with Store(folder, create=False) as store:
        if (
            isinstance(target, str)
            and not Path(target).is_file()
            and (store.seal_of(target) or not target.endswith(".zip"))
        ):
            return Result(folder, _verification(store, [target], list(_check_stored(store, target)), []))
    with _checked_bundle(target) as (scratch, unpacked):
        left_out = list(unpacked.manifest.left_out) if unpacked.manifest else []
        return Result(folder, _verification(scratch, list(unpacked.claimed), unpacked.problems, left_out))


def _check_stored(store: Store, name: str) -> Iterator[str]:
    try:
        sealed = store.sealed(name)
    except WorkbenchError as error:
        if error.code != "seal_broken":
            raise
        yield error.text
        return
    for role, digest in _campaigns(sealed).items():
        if store.campaign(digest, role).digest != digest:
            yield f"The {role} campaign of {name} is not the one that was sealed."
    yield from check_study(store, sealed)


def _campaigns(sealed: Sealed) -> dict[str, str]:
    roles = ("baseline", "candidate", "rescored")
    return {role: digest for role in roles if (digest := getattr(sealed.protocol, role))}


def _verification(store: Store, names: list[str], problems: list[str], left_out: list[str]) -> Verification:
    if problems:
        more = [f"And {len(problems) - _MOST_PROBLEMS:,} more."] if problems[_MOST_PROBLEMS:] else []
        summary = f"Not verified: {count(len(problems), 'check')} failed."
        return Verification(False, summary, problems[:_MOST_PROBLEMS] + more, [], left_out)
    results = [result_of(store, store.sealed(name)) for name in names]
    summary = "Verified: the seal and the digests hold, and the findings follow from the replies."
    return Verification(True, summary, [], [Checked(one.name, one.seal, one.summary) for one in results], left_out)


@contextmanager
def _checked_bundle(source: BundleSource) -> Iterator[tuple[Store, Unpacked]]:
    """In a workspace of its own, which is thrown away."""
    with TemporaryDirectory() as folder, Store(Path(folder)) as scratch:
        if isinstance(source, Upload):
            unpacked = unpack(io.BytesIO(source.data), source.name, scratch)
        else:
            unpacked = unpack(Path(source), os.fspath(source), scratch)
        for name, claimed in unpacked.claimed.items():
            if scratch.seal_of(name):  # damage further on rolls everything back
                unpacked.problems += check_study(scratch, scratch.sealed(name), claimed)
        yield scratch, unpacked


def load(source: BundleSource, *, workspace: Workspace = None) -> Result:
    """Verifies a bundle, adds it to the workspace, and gives the findings of its subject.

    Loading it again adds only what is new in it, such as later sittings or labels.
    """
    with _checked_bundle(source) as (scratch, unpacked):
        if unpacked.problems or unpacked.manifest is None:
            listed = " ".join(unpacked.problems[:5])
            raise WorkbenchError("not_verified", f"The bundle does not verify, so nothing was added. {listed}")
        notices: list[Notice] = []
        with Store(workspace_folder(workspace)) as store:
            with store.transaction():
                for head in unpacked.manifest.campaigns:
                    store.add_campaign(scratch.campaign(head.digest, head.name))
                subject, *others = unpacked.claimed
                # The subject comes last, which makes it the newest, and so the one that the app opens on.
                studies = [_copy(scratch, scratch.sealed(name), store, notices) for name in (*others, subject)]
            return result_of(store, studies[-1], notices)


def _copy(scratch: Store, theirs: Sealed, store: Store, notices: list[Notice]) -> Sealed:
    sittings = scratch.sittings(theirs)
    if known := store.owner_of(sittings[0].id):
        ours = store.sealed(known)
        if ours.seal != theirs.seal:
            raise WorkbenchError("bad_bundle", f"{theirs.name} claims a sitting of {known}, which has another seal.")
    else:
        names = (theirs.name if number == 1 else f"{theirs.name}-{number}" for number in counting(1))
        ours = replace(theirs, name=next(name for name in names if store.seal_of(name) is None))
        if not store.name_again(ours, sittings[0].id):
            store.add_study(ours, [])
        if ours.name != theirs.name:
            notices.append(Notice("renamed", f"The name {theirs.name} is taken here, so it is now {ours.name}."))
    if differing := sum(_differing(scratch, store, sitting.id) for sitting in sittings):
        message = (
            f"The bundle differs from {ours.name} on {count(differing, 'verdict')} in the same sitting. Those held "
            "here are kept, so these are not the bundle's findings. To see those, load it in another workspace."
        )
        notices.append(Notice("verdicts_differ", message))
    for sitting in sittings:
        owner = store.owner_of(sitting.id)
        if owner is None:
            store.add_sitting(ours, replace(sitting, number=len(store.sittings(ours)) + 1))
        elif owner != ours.name:
            raise WorkbenchError("bad_bundle", f"{theirs.name} claims a sitting of {owner}.")
        store.add_calls(call for call in scratch.calls(sitting.id) if owner is None or call.verdict.status in FINAL)
    held = set(store.labels(ours))
    store.add_labels(ours, [label for label in scratch.labels(theirs) if label not in held])
    return store.sealed(ours.name)


def _differing(scratch: Store, store: Store, sitting_id: str) -> int:
    """A trial keeps its first final call, so on these the bundle's is not added."""
    held = {outcome.trial: outcome.value for outcome in store.outcomes(sitting_id)}
    return sum(held.get(outcome.trial, outcome.value) != outcome.value for outcome in scratch.outcomes(sitting_id))


def example(*, workspace: Workspace = None) -> Result:
    """Adds the example to the workspace: invented campaigns with model-labelled verdicts. It needs no key."""
    return load(shipped("data") / "example.zip", workspace=workspace)
