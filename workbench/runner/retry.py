"""The retry policy, and the throttle on each judge's calls."""

import asyncio
import math
import random
import time
from collections import deque
from dataclasses import dataclass

from workbench.judges.reply import Reply

MOST_UNREADABLE = 3
MOST_FAULTS = 6
MOST_ATTEMPTS = 20
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
SUSPECT_TASKS = 8
"""So many tasks in a row without a verdict, and no new one is begun until a verdict comes."""

_CUT, _GROWTH = 0.7, 0.1


@dataclass
class Attempts:
    """One trial's failures in this run."""

    total: int = 0
    unreadable: int = 0
    faults: int = 0

    def wait_after(self, reply: Reply, *, others_served: bool = False) -> float | None:
        """Counts a failure, and returns the seconds until the next attempt, or None to give up.

        Being throttled while others are served is no fault.
        """
        self.total += 1
        if reply.trouble is None:
            self.unreadable += 1
        elif not (reply.trouble == "throttled" and others_served):
            self.faults += 1
        spent = self.unreadable >= MOST_UNREADABLE or self.faults >= MOST_FAULTS or self.total >= MOST_ATTEMPTS
        if spent or reply.trouble not in (None, "passing", "lost", "throttled"):
            return None
        if reply.trouble is None:
            return 0.0
        backoff = FIRST_WAIT * 2 ** max(0, self.faults - 1) * random.uniform(0.5, 1)
        return min(LONGEST_WAIT, max(backoff, reply.retry_after or 0))


class Throttle:
    """Limits one judge's calls in flight: fewer after a 429, and more again with each verdict."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.limit = float(most)
        self.verdicts = 0
        self.open_trials = 0
        self.queued = 0
        """Trials that have yet to make their first call."""
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._paused_until = self._last_cut = -math.inf
        self._last_verdict = time.monotonic()
        self._failures = 0
        self._failing: set[str] = set()

    @property
    def suspect(self) -> bool:
        """Whether so many tasks in a row have failed that the judge may be down."""
        return len(self._failing) >= SUSPECT_TASKS

    def silent_for(self, seconds: float) -> bool:
        """Whether the judge has only failed for this long.

        A judge that hangs fails too slowly to be found out by counting tasks.
        """
        return self._failures >= MOST_UNREADABLE and time.monotonic() - self._last_verdict > seconds

    @property
    def paused_for(self) -> float:
        return max(0.0, self._paused_until - time.monotonic())

    async def enter(self, *, again: bool) -> None:
        """Waits for a place in flight. Retries go first, so that begun tasks end soon."""
        turn = asyncio.get_running_loop().create_future()
        (self._waiting.appendleft if again else self._waiting.append)(turn)
        self._admit()
        await turn

    def leave(self) -> None:
        self._in_flight -= 1
        self._admit()

    def observe(self, item: str, reply: Reply, began: float, *, again: bool) -> None:
        """Adjusts the limit, the pause and the count of failures to one reply."""
        if reply.verdict.status in ("valid", "declined"):
            self.verdicts += 1
            self._last_verdict, self._failures = time.monotonic(), 0
            self.limit = min(self.most, self.limit + _GROWTH)
            self._failing.clear()
            return
        self._failures += 1
        if not again:  # That a few tasks fail time after time says nothing about the rest.
            self._failing.add(item)
        if reply.trouble == "throttled":
            if began > self._last_cut:  # Calls sent before the last cut say nothing about the new limit.
                self.limit, self._last_cut = max(1.0, self.limit * _CUT), time.monotonic()
            pause = min(LONGEST_WAIT, reply.retry_after or 0)
            self._paused_until = max(self._paused_until, time.monotonic() + pause)

    def _admit(self) -> None:
        while self._waiting and self._in_flight < int(self.limit):
            turn = self._waiting.popleft()
            if not turn.done():
                self._in_flight += 1
                turn.set_result(None)
