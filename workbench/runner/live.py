"""Asks judges directly, many trials at a time."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Literal

from workbench.digest import seeded
from workbench.errors import Notice
from workbench.judges import judge_locally
from workbench.judges.dialects import to_json
from workbench.judges.failures import checked_against, error_message
from workbench.judges.reply import FATAL, Reply, fault
from workbench.runner.requests import TrialRequest, by_task
from workbench.runner.retry import LONGEST_WAIT, Attempts, Throttle
from workbench.runner.state import TICK, RunState
from workbench.trial import FINAL, Trial

if TYPE_CHECKING:
    from workbench.judges.remote import Connection

_LEAST_LEAD = 16
_GIVEN_UP = fault("lost", "The run was stopped before the reply came.")


class LiveTransport:
    """Asks a run's trials concurrently, task by task, within the budget and each judge's throttle."""

    def __init__(self, state: RunState, connections: Mapping[str, "Connection"]) -> None:
        self._state, self._connections = state, connections
        # A server that ignores the output cap should be found out by one call, not by all that fit in flight.
        budgeted = state.options.budget is not None
        self._throttles = {
            label: Throttle(state.options.concurrency or judge.traits.concurrency, slow_start=budgeted and judge.paid)
            for label, judge in state.judges.items()
        }
        self._open: Counter[int] = Counter()
        """The unsettled trials of each begun task, by the task's place in the order of asking."""
        self._changed = asyncio.Event()

    async def answer(self, trials: Iterable[Trial]) -> None:
        """Asks the trials until all are settled or the run halts."""
        state = self._state
        tasks = list(by_task(state.sealed, trials))
        if state.early_stop is None and (troubled := state.store.troubled_items(state.sitting.id)):
            # Left at the front, tasks that always fail would make a sound judge look down on every run.
            tasks.sort(key=lambda task: task[0].item in troubled)
        watcher = asyncio.create_task(self._watch_for_halt())
        try:
            async with asyncio.TaskGroup() as group:
                for place, task in enumerate(tasks):
                    asked = [state.request_for(trial) for trial in task]
                    holds = [state.max_cost(one, "live") for one in asked]
                    if not (way := await self._admit(place, task, holds)):
                        break
                    for one, held in zip(asked, holds, strict=True):
                        if way == "in turn" and not await self._hold_again(held):
                            return
                        self._open[place] += 1
                        throttle = self._throttles[one.trial.judge]
                        throttle.open_trials += 1
                        throttle.queued += 1
                        group.create_task(self._answer_trial(place, one, held, throttle))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        finally:
            watcher.cancel()
            state.note = ""

    async def _watch_for_halt(self) -> None:
        """Reports judges' pauses while the run goes on, and wakes those who wait for a change when it halts."""
        while not self._state.halted:
            paused = [
                (label, throttle.paused_for) for label, throttle in self._throttles.items() if throttle.paused_for > 1
            ]
            self._state.note = "; ".join(
                f"waiting {wait:.0f} s for the rate limit of {label}" for label, wait in paused
            )
            await asyncio.sleep(TICK)
        self._changed.set()

    async def _admit(self, place: int, task: list[Trial], holds: list[float]) -> Literal["at once", "in turn"] | None:
        """Waits until a task may begin, and returns how its calls are reserved, or None if no more tasks may begin.

        `at once`, they have been. Near the end of a budget, each must be reserved `in turn`.
        """
        state, money = self._state, sum(holds)
        throttles = {trial.judge: self._throttles[trial.judge] for trial in task}
        # While the evidence waits for one slow task, the rest must not run far ahead of it.
        lead = max(_LEAST_LEAD, *(2 * one.most for one in throttles.values())) if state.early_stop else None
        while not state.halted:
            for label, throttle in throttles.items():
                if throttle.suspect and not throttle.open_trials:
                    state.halt(_down(label))
                    return None
            busy = any(throttle.suspect or throttle.queued >= throttle.most for throttle in throttles.values())
            if not busy and not (lead and place - next(iter(self._open), place) > lead):
                if state.budget.hold(len(task), money, spare=True):
                    return "at once"
                if not self._open:
                    if state.budget.fits_in_turn(holds):
                        return "in turn"
                    state.tell(state.budget.refusal(len(task), money))
                    return None
            await self._change()
        return None

    async def _answer_trial(self, place: int, asked: TrialRequest, held: float, throttle: Throttle) -> None:
        """Asks until the trial has a final answer or the policy gives up."""
        state, connection = self._state, self._connections.get(asked.trial.judge)
        attempts, verdicts, again = Attempts(), throttle.verdicts, False
        while True:
            await throttle.enter(again=again)
            throttle.queued -= not again
            self._changed.set()
            while throttle.paused_for and not state.halted:
                await state.rest(throttle.paused_for)
            without = connection.without if connection else frozenset()
            reply = None if state.halted else await self._call(asked, held, without, again)
            throttle.leave()
            if reply is None or reply.verdict.status in FINAL or reply.trouble in FATAL:
                break
            if connection and reply.trouble and connection.without != without and not state.halted:
                note_fallback(state, connection)
                wait: float | None = 0.0
            else:
                wait = attempts.wait_after(reply, others_served=throttle.verdicts > verdicts)
            verdicts, again = throttle.verdicts, True
            if wait is None or not await self._hold_again(held):
                state.give_up(asked.trial, reply)
                break
            await state.rest(wait)
        throttle.open_trials -= 1
        self._open[place] -= 1
        if not self._open[place]:
            del self._open[place]
        self._changed.set()

    async def _call(self, asked: TrialRequest, held: float, without: frozenset[str], again: bool) -> Reply:
        """Makes and stores one call, and halts the run if its reply calls for that."""
        state, trial, question, throttle = self._state, asked.trial, asked.question, self._throttles[asked.trial.judge]
        connection, began = self._connections.get(trial.judge), time.monotonic()
        body = (connection.encode if connection else to_json)(asked.body(without))
        if connection:
            state.in_flight += 1
            try:
                reply = await connection.ask(body, question.form, question.range, question.criterion_names)
            except asyncio.CancelledError:
                state.record(asked, asked.key(state.sitting), body, _GIVEN_UP, "live")
                state.budget.settle(held, held)
                raise
            finally:
                state.in_flight -= 1
            reply = checked_against(reply, asked.request)
        else:
            # Without the seats or the sitting's id: the same blind question gets the same answer in any comparison.
            protocol = state.sealed.protocol
            nonce = seeded(protocol.seed, protocol.study, state.sitting.number, trial.judge, trial.item, trial.draw)
            reply = judge_locally(asked.judge, question, nonce)
        cost = state.record(asked, asked.key(state.sitting), body, reply, "live")
        throttle.observe(trial.item, reply, began, again=again)
        if connection and reply.trouble in FATAL:
            state.halt(fatal_notice(connection, reply))
        elif reply.trouble == "throttled" and throttle.shut_out:
            state.halt(_shut_out(trial.judge, reply))
        elif reply.trouble and throttle.silent_for(2 * max(state.options.timeout, LONGEST_WAIT)):
            state.give_up(trial, reply)
            state.halt(_down(trial.judge), grace=0)
        # Replies that arrive together share one commit, and each keeps its place in flight until it is stored.
        await asyncio.sleep(0)
        state.save()
        state.budget.settle(held, held if cost is None else cost)
        if state.finished:
            state.halt(None)
        return reply

    async def _hold_again(self, money: float) -> bool:
        """Waits to reserve the cost of one more call, and returns whether it fits."""
        budget = self._state.budget
        while not self._state.halted:
            if budget.hold(1, money):
                return True
            if not budget.held_calls:
                self._state.tell(budget.refusal(1, money))
                break
            await self._change()
        return False

    async def _change(self) -> None:
        """Waits until a call begins, a trial ends or the run halts."""
        self._changed.clear()
        await self._changed.wait()


def fatal_notice(connection: "Connection", reply: Reply) -> Notice:
    """Words a fault that stops the run, with its remedy."""
    said = (reply.verdict.reason or "").rstrip(".")
    return Notice(f"judge_{reply.trouble}", f"Stopped at {connection.judge.label}. {said}. " + connection.advice(reply))


def note_fallback(state: RunState, connection: "Connection") -> None:
    """Tells the user if a judge is being asked without the reply schema, or without control of its context."""
    if "ollama" in connection.without:
        message = (
            f"The server of {connection.judge.label} lacks Ollama's /api/chat, so the context length cannot be set. "
            "Make sure that OLLAMA_CONTEXT_LENGTH on the server is above your longest request."
        )
        state.tell(Notice("context_not_set", message))
    if "schema" in connection.without:
        message = f"{connection.judge.label} refused the reply schema, so it was asked for plain JSON."
        state.tell(Notice("schema_refused", message))


def _shut_out(label: str, reply: Reply) -> Notice:
    said = error_message(reply.raw).rstrip(".")
    fix = "Check the account's limits, or run again later."
    return Notice("judge_limit", f"Stopped, because the rate limit of {label} did not pass: {said}. {fix}")


def _down(label: str) -> Notice:
    return Notice(
        "judge_down", f"Stopped, because {label} gave no verdict in many calls in a row. Mend the cause and run again."
    )
