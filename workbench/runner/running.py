"""Runs a study: a thread with its own event loop asks the judges, while the caller's thread reports progress."""

import asyncio
import math
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AsyncExitStack
from importlib import import_module

from workbench.digest import digest, short
from workbench.errors import Notice, Terminated, WorkbenchError, count
from workbench.judges.remote import Connection
from workbench.messages import setting
from workbench.protocol import Sealed
from workbench.runner.batch import BatchTransport
from workbench.runner.control import RunFiles
from workbench.runner.files import export_requests, import_replies
from workbench.runner.live import LiveTransport
from workbench.runner.options import RunResult
from workbench.runner.preflight import check_ready, resolve_servers
from workbench.runner.requests import unanswered
from workbench.runner.state import RunState
from workbench.settings import RunOptions
from workbench.store import Store
from workbench.store.batches import open_batches
from workbench.trial import Call, Sitting, Verdict, now

TERMINATION_GRACE = 3.0
"""The seconds that calls in flight get after SIGTERM. Docker kills a process ten seconds after it."""
_REPORT_EVERY = 0.2
_FIRST_CALLS_SENT = 0.15
_STORAGE_FAULTS = ("disk_full", "workspace_busy", "workspace_unusable")
_INTERRUPTED = Notice("interrupted", "Stopped on request. The replies so far are stored; run again to go on.")


def run(store: Store, sealed: Sealed, sitting: Sitting, options: RunOptions) -> RunResult:
    """Asks what is unanswered. Ctrl-C, a judge's faults and a full disk end it unfinished, with a notice."""
    files = RunFiles(store, sealed)
    with files.exclusive():
        _decline_forgotten(store, sealed, sitting)
        state = RunState(store, sealed, sitting, options)
        if options.by_file or not state.finished:
            check_ready(sealed, options, _judges_needed(state))
        try:
            with ThreadPoolExecutor(1, "workbench-run") as pool:
                _supervise(state, files, pool.submit(asyncio.run, _until_deadline(state)))
        except WorkbenchError as error:
            if error.code not in _STORAGE_FAULTS:
                files.publish(state.progress(), [error.text])
                raise
            state.tell(Notice(error.code, error.text))
        result = state.result()
        files.publish(state.progress(), [notice.message for notice in result.notices])
    if options.progress:
        options.progress(state.progress())
    return result


def _decline_forgotten(store: Store, sealed: Sealed, sitting: Sitting) -> None:
    """Closes the unanswered trials of forgotten tasks without asking anyone. They count as missing."""
    if forgotten := store.forgotten_items(sealed.name):
        verdict = Verdict("declined", reason="the task was forgotten")
        trials = [one for one in unanswered(sealed, sitting, store.outcomes(sitting.id)) if one.item in forgotten]
        store.add_calls(
            Call(
                sitting=sitting.id,
                key=short(digest([sitting.id, trial]), 40),
                trial=trial,
                verdict=verdict,
                source="inherited",  # no call was made, so none is counted
                at=now(),
                text_digest=digest(None),
            )
            for trial in trials
        )


def _judges_needed(state: RunState) -> set[str]:
    """Names the judges that have calls to make or batches to collect."""
    batches = open_batches(state.store, state.sitting.id)
    return {trial.judge for trial in state.unanswered} | {batch.judge for batch in batches}


def _supervise(state: RunState, files: RunFiles, work: Future[None]) -> None:
    """Publishes progress until the work ends, and halts it on Ctrl-C or a request to stop.

    The calls in flight are paid for, so the first request waits for them. A second one does not.
    """
    interrupts, grace = 0, math.inf
    try:
        while not work.done():
            try:
                if requests := interrupts + files.stop_requests():
                    state.halt(_INTERRUPTED, grace if requests == 1 else 0)
                progress = state.progress()
                files.publish(progress)
                if state.options.progress:
                    state.options.progress(progress)
                wait([work], _REPORT_EVERY)
            except KeyboardInterrupt as interrupt:
                interrupts += 1
                grace = TERMINATION_GRACE if isinstance(interrupt, Terminated) else grace
                state.halt(_INTERRUPTED, grace)
    finally:
        state.halt(None, 0)
    work.result()


async def _until_deadline(state: RunState) -> None:
    """Answers the trials, and cancels the calls still in flight once a halt's grace is over."""
    work = asyncio.create_task(_answer(state))
    while not work.done() and time.monotonic() < state.deadline:
        await asyncio.wait([work], timeout=0.05)
    work.cancel()
    await asyncio.wait([work])
    if not work.cancelled():
        work.result()
    state.save()


def _prepare_for_findings() -> asyncio.TimerHandle:
    """Imports SciPy, which the findings need, while the first replies are awaited."""
    loop = asyncio.get_running_loop()
    return loop.call_later(_FIRST_CALLS_SENT, lambda: loop.run_in_executor(None, import_module, "scipy.special"))


async def _answer(state: RunState) -> None:
    """Imports replies, asks by batch or live, and exports requests, as the options say."""
    options, judges = state.options, state.judges
    if options.import_replies:
        import_replies(state, options.import_replies)
    if not state.finished:
        async with AsyncExitStack() as stack:
            connections = {}
            jury = () if options.by_file else state.sealed.protocol.judges
            for judge, access in resolve_servers(
                jury, options, loaded=state.sealed.loaded, asking=_judges_needed(state)
            ):
                connections[judge.label] = Connection(judge, access, options.timeout)
                stack.push_async_callback(connections[judge.label].close)
            if connections:
                stack.callback(_prepare_for_findings().cancel)  # a closing loop has no executor
            # Without --batch too: what is out with a vendor is paid for, and must not be asked again.
            if options.batch or (connections and open_batches(state.store, state.sitting.id)):
                await BatchTransport(state, connections).answer()
            if not options.batch and not state.finished:
                live = {label for label, judge in judges.items() if judge.local} | {*connections}
                await LiveTransport(state, connections).answer(
                    [trial for trial in state.unanswered if trial.judge in live]
                )
    if options.export_requests:
        export_requests(state, options.export_requests)
    elif not state.finished:
        waiting = sum(options.by_file or judges[trial.judge].offline for trial in state.unanswered)
        if waiting:
            export = "Write them out with " + setting("export_requests", "FILE")
            fix = export + ", have them answered, then run again with " + setting("import_replies", "FILE") + "."
            state.tell(Notice("replies_needed", f"Replies are still needed for {count(waiting, 'request')}. " + fix))
