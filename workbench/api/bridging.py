"""The bridge: asks a comparison's questions of another judge, or under another rubric."""

from pathlib import Path
from typing import Unpack

from workbench.api.keywords import BridgeKeywords
from workbench.api.results import Findings, Result, Workspace, name_of, sealed_comparison, workspace_of
from workbench.jobs import Job
from workbench.sealing.bridge import draft_bridge
from workbench.settings import Keywords, sort_choices
from workbench.store import Store


def bridge(comparison: str | Result, /, *, workspace: Workspace = None, **settings: Unpack[BridgeKeywords]) -> Findings:
    """Asks a comparison's questions of another judge or under another rubric. The same call again resumes it.

    The findings' `bridge` says how far the old and the new agree. With `anchor=` on them, the chain goes on from the
    old calibrated score, and marks the break.

    Args:
        comparison: Its name, or its result.
        workspace: The folder that holds all state.
        settings: The new judge or rubric, and the limits of the run; see `BridgeKeywords`.
    """
    job = bridge_job(name_of(comparison), workspace_of(comparison, workspace), settings)
    return Findings._of(job.folder, job.run())


def bridge_job(name: str, folder: Path, values: Keywords) -> Job:
    """Drafts a bridge from a comparison."""
    choices = sort_choices("bridge", folder, values)
    with Store(folder, create=False) as store:
        job = Job.of(draft_bridge(store, sealed_comparison(store, name), choices.settings), choices)
    job.require_text()
    return job
