"""The watch: asks a study's questions again, and tests all its sittings for a change in the judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from workbench import runner
from workbench.api.keywords import RunKeywords
from workbench.api.results import Result, WatchResult, Workspace, name_of, workspace_of
from workbench.errors import Notice, WorkbenchError
from workbench.jobs import Job, led_by
from workbench.messages import command, setting
from workbench.protocol import Sealed
from workbench.settings import Keywords, run_options
from workbench.store import BrokenSealError, Store
from workbench.studies import Family, family_of
from workbench.studies.watch.analysis import analyse_watch
from workbench.studies.watch.results import Watch
from workbench.studies.watch.sittings import Held, is_watched, next_plan, since_reset
from workbench.studies.watch.wording import alarm_notice

_WATCHED: tuple[Family, ...] = ("comparison", "scoring")


class WatchJob(Job):
    """One sitting of a watch. Its result is the watch's, which is quicker to compute than the whole study's."""

    def result(self, notices: Sequence[Notice] = ()) -> Watch:
        with Store(self.folder, create=False) as store:
            return led_by(notices, watch_of(store, self.sealed))


def watch(
    name: str | Result,
    *,
    sample: int | None = None,
    reset: bool = False,
    workspace: Workspace = None,
    **options: Unpack[RunKeywords],
) -> WatchResult:
    """Asks a comparison or a scoring again, and says whether its judge has changed.

    An unfinished sitting is resumed in place of a new one. However often this is called, an unchanged judge has at
    most a 5% chance of ever raising the alarm.

    Args:
        name: The study's name, or its result.
        sample: Asks only a fresh sample of this many tasks.
        reset: Accepts today's judge as the new normal, and asks it three times to learn what that is.
        workspace: The folder that holds all state.
        options: The limits of the run; see `RunKeywords`.
    """
    job = watch_job(name_of(name), workspace_of(name, workspace), options, sample=sample, reset=reset)
    return WatchResult._of(job.folder, job.run())


def watch_job(name: str, folder: Path, values: Keywords, *, sample: int | None = None, reset: bool = False) -> WatchJob:
    """Picks the oldest unfinished sitting since the latest reset, or else plans a new one."""
    options = run_options(values)
    with Store(folder, create=False) as store:
        sealed = store.sealed(name)
        _check(store, sealed, sample, reset)
        held = _held(store, sealed)
    waiting = [one.sitting for one in since_reset(held) if not one.finished]
    if reset:  # it is also the way past a sitting that cannot be finished
        waiting = [sitting for sitting in waiting if sitting.is_reset]
    if waiting:
        sitting = waiting[0]
    elif options.import_replies:  # replies belong to the run that exported them
        sitting = held[-1].sitting
        if reset and not sitting.is_reset:
            message = ": the replies belong to the run that exported them, which was no reset. Leave it out."
            raise WorkbenchError("bad_setting", setting("reset", True) + message)
    else:
        sitting = replace(Store.new_sitting(len(held) + 1), watch=next_plan(sealed, held, sample, reset))
    job = WatchJob(folder, sealed, sitting, options)
    job.require_text()
    return job


def watch_of(store: Store, sealed: Sealed) -> Watch:
    """Tests a study's sittings as they stand, and asks nothing."""
    return analyse_watch(sealed, _held(store, sealed))


def alarms_elsewhere(store: Store, sealed: Sealed) -> Iterator[Notice]:
    """Yields the alarms that other studies' watches have raised about this study's judges.

    A nightly watch usually stays on one release, while later ones are gated.
    """
    identities = [judge.identity for judge in sealed.protocol.judges if judge.askable]
    for entry in store.studies(*_WATCHED):
        shared = [judge.label for judge in entry.protocol.judges if judge.identity in identities]
        if shared and entry.name != sealed.name:
            try:
                other = store.sealed(entry.name)
                found = watch_of(store, other) if is_watched(store.sittings(other)) else None
            except BrokenSealError as error:
                yield Notice("other_seal_broken", f"Any watch on {entry.name} is left out. " + error.text)
                continue
            if found and found.judge in shared:
                yield alarm_notice(found, f"The watch on {entry.name} has raised its alarm. ")


def _held(store: Store, sealed: Sealed) -> list[Held]:
    answered = ((sitting, store.outcomes(sitting.id)) for sitting in store.sittings(sealed))
    return [Held(sitting, own, not runner.unanswered(sealed, sitting, own)) for sitting, own in answered]


def _check(store: Store, sealed: Sealed, sample: int | None, reset: bool) -> None:
    """Refuses a watch that could measure nothing."""
    if family_of(sealed.protocol) == "ranking":
        raise WorkbenchError("not_a_comparison", f"{sealed.name} is a ranking. Watch one of its comparisons.")
    if family_of(sealed.protocol) not in _WATCHED:
        again = command("run", sealed.name, "--again")
        message = f"Only a comparison or a scoring can be watched. To ask {sealed.name} again: " + again + "."
        raise WorkbenchError("not_a_comparison", message)
    if not any(judge.askable for judge in sealed.protocol.judges):
        raise WorkbenchError("bad_setting", f"{sealed.name} has no judge that could be asked again.")
    if not store.has_verdicts(sealed):
        first = command("run", sealed.name, app="Start its run")
        raise WorkbenchError("bad_setting", f"{sealed.name} has no verdicts to watch yet. First: " + first + ".")
    if sample is not None and (type(sample) is not int or sample < 1):
        raise WorkbenchError("bad_setting", setting("sample") + " must be a whole number, 1 or more.")
    if type(reset) is not bool:
        raise WorkbenchError("bad_setting", setting("reset") + " must be true or false.")
