"""Runs in a process of their own, which outlives its starter: quoting, starting, watching and stopping one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from workbench import runner
from workbench.api.jobs import sitting_job
from workbench.api.results import Workspace
from workbench.api.watching import watch_job
from workbench.errors import WorkbenchError
from workbench.jobs import Job
from workbench.judges.credentials import find_access
from workbench.protocol import Judge
from workbench.runner import Quote, RunOptions, RunStatus
from workbench.runner.control import Opening as Opening
from workbench.runner.limits import keep_limits as keep_limits
from workbench.runner.limits import kept_limits as kept_limits
from workbench.runner.limits import limits_sentence as limits_sentence
from workbench.series import total_quote
from workbench.settings import run_options
from workbench.store import Store, workspace_folder
from workbench.store.batches import batched_trials

keys_from_parent = runner.keys_from_parent


@dataclass(frozen=True)
class NextRun:
    """What running a study now would ask."""

    quote: Quote
    sitting: int
    begun: bool
    """Some of the sitting's questions have been asked already."""
    batched: int = 0
    """The requests that are with a vendor. They are paid for, and must be collected before anything else."""


def next_run(
    name: str,
    workspace: Workspace,
    values: Mapping[str, object],
    opening: Opening | None = None,
    sample: int | None = None,
) -> NextRun | None:
    """Quotes what a run with these options would ask, or returns None where nothing is left."""
    folder = workspace_folder(workspace)
    job = (
        watch_job(name, folder, values, sample=sample, reset=opening == "reset")
        if opening in ("watch", "reset")
        else sitting_job(name, folder, values, again=opening == "again", sample=sample)
    )
    if not job.pending:
        return None
    with Store(job.folder, create=False) as store:
        ids = [part.sitting.id for part in job.parts()]
        begun = bool(store.usage([job.sitting.id, *ids]).calls)
        batched = sum(len(batched_trials(store, one)) for one in ids)
    return NextRun(job.quote(), job.sitting.number, begun, batched)


def quote_beyond_batches(job: Job) -> tuple[Quote, int]:
    """Quotes what is not with a vendor already, and counts the requests that are."""
    with Store(job.folder, create=False) as store:
        parts = [(part, batched_trials(store, part.sitting.id)) for part in job.parts()]
    quote = total_quote([part.quote([one for one in part.pending if one not in out]) for part, out in parts])
    batched = sum(len(out) for _, out in parts)
    # What failed in a batch is asked again, so consent is still needed.
    return replace(quote, paid=not job.options.by_file) if batched else quote, batched


def start(
    name: str,
    workspace: Workspace,
    values: Mapping[str, object],
    opening: Opening | None = None,
    sample: int | None = None,
) -> None:
    """Starts a run in the background. With an `opening` it is a new sitting, of `sample` tasks."""
    with Store(workspace_folder(workspace), create=False) as store:
        runner.start_detached(store, store.sealed(name), run_options(values), opening, sample)


def status(name: str, workspace: Workspace) -> RunStatus:
    with Store(workspace_folder(workspace), create=False) as store:
        return runner.status(store, store.sealed(name))


def stop(name: str, workspace: Workspace) -> None:
    """Asks a run to stop, and returns without waiting for it."""
    with Store(workspace_folder(workspace), create=False) as store:
        runner.request_stop(store, store.sealed(name))


def lacks_key(judge: Judge) -> bool:
    """Whether the judge is a paid one for which the environment has no key."""
    try:
        return judge.paid and not judge.traits.on_cloud and find_access(judge).key is None
    except WorkbenchError as error:
        return error.code == "missing_key"


def test_connection(judge: Judge, keys: Mapping[str, str], header: Mapping[str, str]) -> str:
    """Makes one tiny call to the judge, and says who answered. `keys` are by the judges' labels."""
    return runner.test_connection(judge, RunOptions(keys=dict(keys), header=header))
