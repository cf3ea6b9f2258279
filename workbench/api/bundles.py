"""Verifying a study or a bundle, and adding a bundle to the workspace."""

from typing import cast

from workbench.api.results import (
    Findings,
    Result,
    StudyResult,
    VerificationResult,
    Workspace,
    name_of,
    result_of,
    workspace_of,
)
from workbench.bundles import BundleSource, load_bundle, verify_target
from workbench.shipped import shipped
from workbench.store import Store, workspace_folder


def verify(target: BundleSource | Result, *, workspace: Workspace = None) -> VerificationResult:
    """Checks the seal and the digests of a study or a .zip bundle, and recomputes its findings. It needs no key."""
    folder = workspace_of(target, workspace)
    target = name_of(target) if isinstance(target, Result) else target
    with Store(folder, create=False) as store:
        return VerificationResult._of(folder, verify_target(store, target))


def load(source: BundleSource, *, workspace: Workspace = None) -> StudyResult:
    """Verifies a bundle, adds it to the workspace, and gives the findings of its subject.

    Loading it again adds only what is new in it, such as later sittings or labels.
    """
    folder = workspace_folder(workspace)
    sealed, notices = load_bundle(source, folder)
    with Store(folder) as store:
        return result_of(store, sealed, notices)


def example(*, workspace: Workspace = None) -> Findings:
    """Adds the example to the workspace: invented campaigns with model-labelled verdicts. It needs no key."""
    return cast(Findings, load(shipped("data") / "example.zip", workspace=workspace))
