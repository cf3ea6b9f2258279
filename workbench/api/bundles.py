"""Verifying a study or a bundle, and adding a bundle to the workspace."""

from workbench.api.examples import add_examples, example_findings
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
    """Adds the examples to the workspace, and gives the findings of `support-assistant`. It needs no key.

    Their campaigns are invented. Start with `shop-assistant`, which has 100 tasks and model-labelled verdicts. The
    studies named `simulated-…` are two months of made-up releases. What the workspace holds is not loaded again.
    """
    folder = workspace_folder(workspace)
    return example_findings(folder, "support-assistant", add_examples(folder))
