"""Asks judges through their vendors' batch APIs. What was submitted is in the store, so any later run collects it."""

import json
import math
import secrets
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TypeVar

from workbench.errors import Notice, count
from workbench.judges.batches import BATCH_APIS, Ended
from workbench.judges.dialects import to_json
from workbench.judges.remote import Connection
from workbench.judges.reply import FATAL, Reply, fault
from workbench.messages import setting
from workbench.runner.live import fatal_notice, note_fallback
from workbench.runner.requests import TrialRequest, by_task
from workbench.runner.retry import MOST_UNREADABLE, Attempts
from workbench.runner.state import RunState
from workbench.store.batches import Batch, known_batch_ids, open_batches, save_batch
from workbench.trial import FINAL, Trial, now

FIRST_POLL, LONGEST_POLL = 0.5, 60.0
_ROW_BYTES = 150  # Around each body.
_BYTES_A_TOKEN = 3  # Fewer than in English, so that a batch seldom has to be cut twice.
T = TypeVar("T")


class _Failed(Exception):
    """A request to a batch service failed."""

    def __init__(self, connection: Connection, reply: Reply) -> None:
        self.connection, self.reply = connection, reply


async def _attempt(connection: Connection, request: Awaitable[T]) -> T:
    """Awaits one request to a batch service, and raises any failure as `_Failed`."""
    try:
        return await request
    except connection.errors as error:
        raise _Failed(connection, connection.read_exception(error)) from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        # The SDKs hand back a web page that came with a 200 as if it were the object asked for.
        raise _Failed(connection, fault("passing", "Its answer could not be read.")) from error


def _queue_tokens(asked: TrialRequest) -> int:
    """Estimates what a request takes up of a vendor's limit on enqueued tokens."""
    return asked.most_tokens.input // _BYTES_A_TOKEN


class BatchTransport:
    """Submits a run's trials as batches, and collects their results."""

    def __init__(self, state: RunState, connections: Mapping[str, Connection]) -> None:
        self._state, self._connections = state, connections
        self._apis = {
            label: BATCH_APIS[api](connection)
            for label, connection in connections.items()
            if (api := connection.judge.traits.batch_api)
        }
        self._held: dict[Trial, float] = {}
        self._rejected: set[Trial] = set()
        self._submissions: Counter[Trial] = Counter()
        self._queue_room: dict[str, int] = {}
        """The estimated tokens that a judge's queue takes at a time, once it has refused a batch."""

    async def answer(self) -> None:
        """Collects the open batches and then, in a batch run, submits the rest.

        Halts the run if any batch is still open.
        """
        state = self._state
        try:
            await self._collect_all()
            while state.options.batch and not state.halted and not state.finished and await self._submit_all():
                await self._collect_all()
        except _Failed as failure:
            connection, reply = failure.connection, failure.reply
            if reply.trouble in FATAL:
                state.halt(fatal_notice(connection, reply))
            else:
                problem = f"The batch service of {connection.judge.label} failed. " + reply.reason
                state.halt(Notice("batch_failed", problem + " Run again to go on; nothing is submitted twice."))
        finally:
            state.note = ""

    async def _submit_all(self) -> bool:
        """Submits the unanswered trials that fit the budget and the queues, and returns whether there were any."""
        state = self._state
        trials: dict[str, dict[str, Trial]] = defaultdict(dict)
        bodies: dict[str, dict[str, str]] = defaultdict(dict)
        sizes: dict[str, int] = defaultdict(int)
        for asked in self._next_tasks():
            if state.halted or not state.hold_task(asked, "batch"):
                break
            for one in asked:
                label, key = one.trial.judge, one.key(state.sitting)
                api, body = self._apis[label], to_json(one.body(self._connections[label].without))
                size = len(body) + _ROW_BYTES
                if bodies[label] and (len(bodies[label]) >= api.most_requests or sizes[label] + size > api.most_bytes):
                    await self._submit(label, trials.pop(label), bodies.pop(label))
                    sizes[label] = 0
                trials[label][key], bodies[label][key] = one.trial, body
                sizes[label] += size
                self._held[one.trial] = state.max_cost(one, "batch")
                self._submissions[one.trial] += 1
        for label in trials:
            await self._submit(label, trials[label], bodies[label])
        return bool(trials)

    def _next_tasks(self) -> Iterator[list[TrialRequest]]:
        """Yields the requests that are still worth submitting, task by task, until a queue is full."""
        state, queued = self._state, Counter[str]()
        left = [
            one for one in state.unanswered if one not in self._rejected and self._submissions[one] < MOST_UNREADABLE
        ]
        for task in by_task(state.sealed, left):
            asked: list[TrialRequest] = []
            for one in map(state.request_for, task):
                label, tokens = one.trial.judge, _queue_tokens(one)
                if queued[label] and queued[label] + tokens > self._queue_room.get(label, math.inf):
                    yield asked
                    return
                queued[label] += tokens
                asked.append(one)
            yield asked

    async def _submit(self, label: str, trials: dict[str, Trial], bodies: dict[str, str]) -> None:
        """Submits one batch. It is stored first, so that an interrupted submission is never paid for twice."""
        state, connection, attempts = self._state, self._connections[label], Attempts()
        while not state.halted:
            token, sitting = secrets.token_hex(12), state.sitting.id
            batch = Batch(
                token=token,
                sitting=sitting,
                judge=label,
                trials=trials,
                without=connection.without,
                at=now(),
                queue_room=self._queue_room.get(label),
            )
            save_batch(state.store, batch)
            try:
                remote_id = await _attempt(connection, self._apis[label].submit(bodies, token))
            except _Failed as failure:
                reply = failure.reply
            else:
                save_batch(state.store, replace(batch, remote_id=remote_id))
                return
            wait = attempts.wait_after(reply) if reply.trouble else None
            await state.rest(wait or 0)
            if reply.trouble not in ("lost", "passing"):
                save_batch(state.store, replace(batch, state="closed"))
            elif await self._recover(batch):
                return
            if upload := self._apis[label].uploads.get(token):
                await self._delete(label, [upload])
            if wait is None:
                raise _Failed(connection, reply)

    async def _recover(self, batch: Batch) -> list[Batch]:
        """Asks the vendor whether a submission that was cut off arrived after all."""
        store, since = self._state.store, datetime.fromisoformat(batch.at).timestamp()
        alike = await self._with_retries(
            batch.judge, lambda: self._apis[batch.judge].find(batch.token, len(batch.trials), since)
        )
        # A batch that only looks like ours holds none of our ids, and collecting it adds nothing.
        names = sorted(set(alike) - known_batch_ids(store))
        found = [replace(batch, token=f"{batch.token}-{name}", remote_id=name) for name in names]
        with store.transaction():
            for one in (replace(batch, state="closed"), *found):
                save_batch(store, one)
        return found

    async def _collect_all(self) -> None:
        """Polls the open batches until all have ended, or the run is not to wait."""
        state, pause = self._state, FIRST_POLL
        out: list[Batch] = []
        for batch in open_batches(state.store, state.sitting.id):
            if batch.queue_room:
                self._queue_room[batch.judge] = batch.queue_room
            out += [batch] if batch.remote_id else await self._recover(batch)
        while out := [batch for batch in out if not await self._collect(batch)]:
            size = f"{count(len(out), 'batch', 'batches')} of {count(sum(len(one.trials) for one in out), 'request')}"
            if state.halted or not state.options.wait:
                names = ", ".join(str(batch.remote_id) for batch in out)
                message = f"The vendor is working on {size} ({names}). Run again to collect; it can take 24 hours."
                state.halt(Notice("batch_pending", message))
                return
            state.note = f"Waiting for {size}. You can stop, and run again later to collect."
            await state.rest(pause)
            pause = min(LONGEST_POLL, pause * 1.5)

    async def _collect(self, batch: Batch) -> bool:
        """Stores a batch's results if it has ended, and returns whether the wait for it is over."""
        state = self._state
        try:
            ended = await self._with_retries(batch.judge, lambda: self._apis[batch.judge].collect(str(batch.remote_id)))
        except _Failed as failure:
            if failure.reply.trouble != "model":
                raise
            if batch.state == "open":
                save_batch(state.store, replace(batch, state="not_found"))
                message = (
                    f"The vendor of {batch.judge} does not know the batch {batch.remote_id}. Run again with a key of "
                    "the account that submitted it. If it is not found then either, its requests are asked afresh."
                )
                state.halt(Notice("batch_not_found", message))
                return True
            ended = Ended(b"")
        if ended is None:
            return False
        with state.store.transaction():
            if not ended.queue_limit:
                self._record(batch, ended.results.splitlines())
            save_batch(state.store, replace(batch, state="closed"))
        await self._delete(batch.judge, ended.files)
        if ended.queue_limit:
            self._fit_queue(batch, ended.queue_limit, ended.failure or "")
        elif ended.failure:
            message = f"The batch {batch.remote_id} failed: {ended.failure.rstrip('.')}. Mend that and run again; "
            limit = setting("max_calls", app="Most calls, under Limits,")
            state.halt(Notice("batch_failed", message + limit + " makes a batch smaller."))
        return True

    def _fit_queue(self, refused: Batch, limit: int, why: str) -> None:
        """Makes the next batches smaller than one that the queue refused, or halts if its size was not the cause."""
        state = self._state
        for trial in refused.trials.values():
            if (held := self._held.pop(trial, None)) is not None:
                state.budget.release(held)
                self._submissions[trial] -= 1
        tokens = sum(_queue_tokens(state.request_for(trial)) for trial in refused.trials.values())
        if len(refused.trials) > 1 and 4 * tokens > limit:
            self._queue_room[refused.judge] = limit if tokens > limit else tokens // 2
            return
        message = f"The batch queue of {refused.judge} has no room even for {count(len(refused.trials), 'request')}: "
        fix = ". Run again when the account's other batches have ended, or without " + setting("batch") + "."
        state.halt(Notice("batch_failed", message + why.rstrip(".") + fix))

    async def _delete(self, label: str, files: Iterable[str]) -> None:
        """Deletes files at the vendor, which hold the users' work. A failure costs only a warning."""
        for name in files:
            try:
                await self._with_retries(label, partial(self._apis[label].delete, name))
            except _Failed as failure:
                if failure.reply.trouble != "model":  # A 404: it is gone already.
                    said = (
                        f"Batch files such as {name} could not be deleted at the vendor of {label}. Delete them there. "
                    )
                    self._state.tell(Notice("batch_files_kept", said + failure.reply.reason))

    def _record(self, batch: Batch, lines: Iterable[bytes]) -> None:
        """Stores each row of a batch's results as a call."""
        state, connection, waiting = self._state, self._connections[batch.judge], dict(batch.trials)
        for line in lines:
            try:
                row = json.loads(connection.access.scrub(line.decode("utf-8", "replace")))
                asked = state.request_for(waiting.pop(row["custom_id"]))
            except (ValueError, LookupError, TypeError):
                continue  # The trial of a missing or garbled row stays unanswered.
            reply = asked.reply_in(row)
            cost = state.record(asked, row["custom_id"], to_json(asked.body(batch.without)), reply, "batch")
            if (held := self._held.pop(asked.trial, None)) is not None:
                state.budget.settle(held, held if cost is None else cost)
            connection.learn_from(reply)
            reply = connection.unless_lasting(reply, batch.without)
            if reply.verdict.status not in FINAL:
                state.give_up(asked.trial, reply)
            if reply.trouble in FATAL:
                state.halt(fatal_notice(connection, reply))
            elif connection.without != batch.without:
                note_fallback(state, connection)
            elif reply.trouble == "rejected":
                self._rejected.add(asked.trial)
        state.save()
        for trial in waiting.values():
            if trial in state.unanswered:
                state.given_up[trial] = "The batch's results had no row for this request."

    async def _with_retries(self, label: str, action: Callable[[], Awaitable[T]]) -> T:
        """Makes a request that is safe to repeat, under the retry policy."""
        connection, attempts = self._connections[label], Attempts()
        while True:
            try:
                return await _attempt(connection, action())
            except _Failed as failure:
                if (wait := attempts.wait_after(failure.reply)) is None or self._state.halted:
                    raise
            await self._state.rest(wait)
