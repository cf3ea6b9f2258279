"""Asks judges directly, many trials at a time."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from workbench.digest import seeded
from workbench.errors import Notice
from workbench.judges import judge_locally
from workbench.judges.reply import FATAL, Reply
from workbench.judges.wire import to_json
from workbench.runner.ledger import Ledger
from workbench.runner.requests import Posed, by_task
from workbench.runner.retry import LONGEST_WAIT, Attempts, Pace
from workbench.trial import FINAL, Trial

if TYPE_CHECKING:
    from workbench.judges.remote import Connection

_LEAST_LEAD = 16
_TICK = 0.05


class Live:
    def __init__(self, ledger: Ledger, connections: Mapping[str, "Connection"]) -> None:
        self._ledger, self._connections = ledger, connections
        self._paces = {label: Pace(ledger.options.concurrency) for label in ledger.pose.judges}
        self._open: Counter[int] = Counter()
        """The unsettled trials of each begun task, by the task's place in the order of asking."""
        self._changed = asyncio.Event()
        self._halted = asyncio.Event()

    async def answer(self, trials: Iterable[Trial]) -> None:
        ledger = self._ledger
        tasks = list(by_task(ledger.sealed, trials))
        if ledger.watch is None and (troubled := ledger.store.troubled_items(ledger.sitting.id)):
            # Left at the front, tasks that always fail would make a sound judge look down on every run.
            tasks.sort(key=lambda task: task[0].item in troubled)
        lookout = asyncio.create_task(self._look_out())
        try:
            async with asyncio.TaskGroup() as group:
                for place, task in enumerate(tasks):
                    posed = [ledger.pose(trial) for trial in task]
                    holds = [ledger.dearest(one, "live") for one in posed]
                    if not await self._admit(place, task, sum(holds)):
                        break
                    self._open[place] = len(task)
                    for one, held in zip(posed, holds, strict=True):
                        pace = self._paces[one.trial.judge]
                        pace.open_trials += 1
                        pace.queued += 1
                        group.create_task(self._settle(place, one, held, pace))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            lookout.cancel()
            ledger.note = ""

    async def _look_out(self) -> None:
        while not self._ledger.halted:
            paused = [(label, pace.paused_for) for label, pace in self._paces.items() if pace.paused_for > 1]
            self._ledger.note = "; ".join(f"{label} asked for a pause of {wait:.0f} s" for label, wait in paused)
            await asyncio.sleep(_TICK)
        self._halted.set()
        self._changed.set()

    async def _admit(self, place: int, task: list[Trial], money: float) -> bool:
        ledger = self._ledger
        paces = {trial.judge: self._paces[trial.judge] for trial in task}
        # While the evidence waits for one slow task, the rest must not run far ahead of it.
        lead = max(_LEAST_LEAD, 2 * ledger.options.concurrency) if ledger.watch else None
        while not ledger.halted:
            for label, pace in paces.items():
                if pace.suspect and not pace.open_trials:
                    ledger.halt(_down(label))
                    return False
            busy = any(pace.suspect or pace.queued >= pace.most for pace in paces.values())
            if not busy and not (lead and place - next(iter(self._open), place) > lead):
                if ledger.allowance.hold(len(task), money, spare=True):
                    return True
                if not self._open:
                    ledger.tell(ledger.allowance.refusal(len(task), money))
                    return False
            await self._change()
        return False

    async def _settle(self, place: int, posed: Posed, held: float, pace: Pace) -> None:
        """Asks until the trial has a final answer or the policy gives up."""
        ledger, connection = self._ledger, self._connections.get(posed.trial.judge)
        attempts, verdicts, again = Attempts(), pace.verdicts, False
        while True:
            await pace.enter(again=again)
            pace.queued -= not again
            self._changed.set()
            while pace.paused_for and not ledger.halted:
                await self._rest(pace.paused_for)
            without = connection.without if connection else frozenset()
            reply = None if ledger.halted else await self._call(posed, held, without, again)
            pace.leave()
            if reply is None or reply.verdict.status in FINAL or reply.trouble in FATAL:
                break
            if connection and reply.trouble and connection.without != without and not ledger.halted:
                note_fallback(ledger, connection)
                wait: float | None = 0.0
            else:
                wait = attempts.wait_after(reply, others_served=pace.verdicts > verdicts)
            verdicts, again = pace.verdicts, True
            if wait is None or not await self._hold_again(held):
                ledger.give_up(posed.trial, reply)
                break
            await self._rest(wait)
        pace.open_trials -= 1
        self._open[place] -= 1
        if not self._open[place]:
            del self._open[place]
        self._changed.set()

    async def _call(self, posed: Posed, held: float, without: frozenset[str], again: bool) -> Reply:
        ledger, trial, question, pace = self._ledger, posed.trial, posed.question, self._paces[posed.trial.judge]
        connection, body, began = self._connections.get(trial.judge), to_json(posed.body(without)), time.monotonic()
        if connection:
            reply = await connection.ask(body, question.form, question.range)
        else:
            # Without the seats or the sitting's id: the same blind question gets the same answer in any comparison.
            protocol = ledger.sealed.protocol
            nonce = seeded(protocol.seed, protocol.study, ledger.sitting.number, trial.judge, trial.item, trial.draw)
            reply = judge_locally(posed.judge, question, nonce)
        cost = ledger.record(posed, posed.key(ledger.sitting), body, reply, "live")
        pace.observe(trial.item, reply, began, again=again)
        if connection and reply.trouble in FATAL:
            ledger.halt(fatal_notice(connection, reply))
        elif reply.trouble and pace.silent_for(2 * max(ledger.options.timeout, LONGEST_WAIT)):
            ledger.give_up(trial, reply)
            ledger.halt(_down(trial.judge), grace=0)
        # Replies that arrive together share one commit, and each keeps its place in flight until it is stored.
        await asyncio.sleep(0)
        ledger.save()
        ledger.allowance.settle(held, held if cost is None else cost)
        if ledger.finished:
            ledger.halt(None)
        return reply

    async def _hold_again(self, money: float) -> bool:
        allowance = self._ledger.allowance
        while not self._ledger.halted:
            if allowance.hold(1, money):
                return True
            if not allowance.held_calls:
                self._ledger.tell(allowance.refusal(1, money))
                break
            await self._change()
        return False

    async def _change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    async def _rest(self, seconds: float) -> None:
        if seconds:
            try:
                await asyncio.wait_for(self._halted.wait(), seconds)
            except TimeoutError:
                return


def fatal_notice(connection: "Connection", reply: Reply) -> Notice:
    said = (reply.verdict.reason or "").rstrip(".")
    return Notice(f"judge_{reply.trouble}", f"Stopped at {connection.judge.label}. {said}. " + connection.advice(reply))


def note_fallback(ledger: Ledger, connection: "Connection") -> None:
    if "schema" in connection.without:
        message = f"{connection.judge.label} refused the reply schema, so it was asked for plain JSON."
        ledger.tell(Notice("schema_refused", message))


def _down(label: str) -> Notice:
    return Notice(
        "judge_down", f"Stopped, because {label} gave no verdict in many calls in a row. Mend the cause and run again."
    )
