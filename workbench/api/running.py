"""Runs that outlive whoever started them: what one would ask, and starting, watching and stopping it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench import runner
from workbench.api.choices import Workspace, run_options
from workbench.api.jobs import sitting_job
from workbench.runner import Quote, RunStatus
from workbench.store import Store, workspace_folder


@dataclass(frozen=True)
class Prospect:
    quote: Quote
    sitting: int
    begun: bool
    """Some of the sitting's questions have been asked already."""


def prospect(
    name: str, workspace: Workspace, values: Mapping[str, Any], *, again: bool = False, sample: int | None = None
) -> Prospect | None:
    """What a run would ask; None where nothing is left."""
    job = sitting_job(name, workspace, values, again=again, sample=sample)
    if not job.pending:
        return None
    with Store(job.folder, create=False) as store:
        begun = bool(store.usage([job.sitting.id]).calls)
    return Prospect(job.quote(), job.sitting.number, begun)


def start(
    name: str, workspace: Workspace, values: Mapping[str, Any], *, again: bool = False, sample: int | None = None
) -> None:
    with Store(workspace_folder(workspace), create=False) as store:
        runner.start_detached(store, store.sealed(name), run_options(values), again, sample)


def status(name: str, workspace: Workspace) -> RunStatus:
    with Store(workspace_folder(workspace), create=False) as store:
        return runner.status(store, store.sealed(name))


def stop(name: str, workspace: Workspace) -> None:
    with Store(workspace_folder(workspace), create=False) as store:
        runner.request_stop(store, store.sealed(name))
