"""Verifies a stored study or a bundle, and says what was found."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.bundles.checks import check_study
from workbench.bundles.figures import CorrectedFigure, corrected_figures, correction_notices
from workbench.bundles.no_text import unchecked
from workbench.bundles.reading import Unpacked, unpack
from workbench.errors import Notice, count
from workbench.importers import Upload
from workbench.phrases import CONCLUSIONS
from workbench.sealing.explanation import unfounded_reasons
from workbench.store import BrokenSealError, Store
from workbench.studies import study_of

BundleSource = str | os.PathLike[str] | Upload

_MOST_PROBLEMS = 50


@dataclass(frozen=True)
class Checked:
    """A study that was verified."""

    name: str
    """Its name in the workspace or the bundle."""
    seal: str
    """The digest of its protocol."""
    summary: str
    """Its findings in one sentence, as they were recomputed."""


@dataclass(frozen=True)
class Verification:
    """The outcome of verifying a study or a bundle. It is false unless every check passed."""

    verified: bool
    """Whether the seal and the digests hold, and the findings follow from the replies."""
    summary: str
    """The outcome in one sentence."""
    problems: list[str]
    """The checks that failed: the first 50, and how many more there are."""
    studies: list[Checked]
    """The studies that were verified. Empty unless every check passed."""
    left_out: list[str]
    """What the bundle says that it does not hold, such as the traces."""
    corrected: list[CorrectedFigure] = field(default_factory=list)
    """The figures that an earlier release gave differently, each with its old and new value and the reason."""
    warnings: list[Notice] = field(default_factory=list)
    """The same corrections in words."""
    unchecked: list[str] = field(default_factory=list)
    """What could not be checked, because its text was left out."""

    def __bool__(self) -> bool:
        return self.verified


def verify_target(store: Store, target: BundleSource) -> Verification:
    """Verifies the study of that name in the store, or the bundle at that path. A file that exists comes first."""
    if (
        isinstance(target, str)
        and not Path(target).is_file()
        and (store.seal_of(target) or not target.endswith(".zip"))
    ):
        return _verification(store, [target], list(_check_stored(store, target)), [])
    with checked_bundle(target) as (scratch, unpacked):
        left_out = list(unpacked.manifest.left_out) if unpacked.manifest else []
        for head in unpacked.manifest.studies if unpacked.manifest else ():
            left_out += [
                f"the comparison {one.name} of the same campaigns ({CONCLUSIONS[one.verdict]})"
                for one in head.attempts
                if not scratch.owner_of(one.sitting)
            ]
        return _verification(scratch, list(unpacked.claimed), unpacked.problems, left_out)


def _check_stored(store: Store, name: str) -> Iterator[str]:
    try:
        sealed = store.sealed(name)
    except BrokenSealError as error:
        yield error.text
        return
    for role in ("baseline", "candidate", "rescored"):
        if (digest := getattr(sealed.protocol, role)) and store.campaign_as_stored(digest, role).digest != digest:
            yield f"The {role} campaign of {name} is not the one that was sealed."
    yield from check_study(store, sealed)
    yield from unfounded_reasons(store, sealed)


def _verification(store: Store, names: list[str], problems: list[str], left_out: list[str]) -> Verification:
    if problems:
        more = [f"And {len(problems) - _MOST_PROBLEMS:,} more."] if problems[_MOST_PROBLEMS:] else []
        summary = f"Not verified: {count(len(problems), 'check')} failed."
        return Verification(False, summary, problems[:_MOST_PROBLEMS] + more, [], left_out)
    checked, corrected = [], []
    for sealed in map(store.sealed, names):
        log = store.log(sealed)
        checked.append(Checked(sealed.name, sealed.seal, study_of(sealed).analyse(sealed, log).summary))
        corrected += corrected_figures(sealed, log)
    summary = "Verified: the seal and the digests hold, and the findings follow from the replies."
    if gaps := list(unchecked(store, [*map(store.sealed, names)])):
        summary = "Verified without the text: the seal and the digests hold, and the findings follow from the verdicts."
    if corrected:
        summary += f" Today's methods correct {count(len(corrected), 'figure')} of an earlier release."
    return Verification(True, summary, [], checked, left_out, corrected, correction_notices(corrected), gaps)


@contextmanager
def checked_bundle(source: BundleSource) -> Iterator[tuple[Store, Unpacked]]:
    """Unpacks a bundle into a temporary workspace, and checks every study in it."""
    with TemporaryDirectory() as folder, Store(Path(folder)) as scratch:
        if isinstance(source, Upload):
            unpacked = unpack(io.BytesIO(source.data), source.name, scratch)
        else:
            unpacked = unpack(Path(source), os.fspath(source), scratch)
        for name, claimed in unpacked.claimed.items():
            if scratch.seal_of(name):  # damage further on rolls everything back
                unpacked.problems += check_study(scratch, scratch.sealed(name), claimed)
                unpacked.problems += unfounded_reasons(scratch, scratch.sealed(name))
        yield scratch, unpacked
