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
MOST_PAUSES = 16
"""A rate limit that lets nothing through is waited for so many times: about three minutes in all."""
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
SUSPECT_TASKS = 8
"""So many tasks in a row without a verdict, and no new one is begun until a verdict comes."""

_CUT, _GROWTH = 0.7, 0.1


def _backoff(failures: int) -> float:
    """Returns the seconds to wait after so many failures in a row. They double, up to 16."""
    return FIRST_WAIT * 2.0 ** min(5, max(0, failures - 1))


@dataclass
class Attempts:
    """One trial's failures in this run."""

    total: int = 0
    unreadable: int = 0
    faults: int = 0
    pauses: int = 0

    def wait_after(self, reply: Reply, *, others_served: bool = False) -> float | None:
        """Counts a failure, and returns the seconds until the next attempt, or None to give up.

        Being throttled is no fault. While nothing is served, the limit is waited out.
        """
        if reply.trouble == "throttled" and not others_served:
            self.pauses += 1
            return self._wait(self.pauses, reply) if self.pauses < MOST_PAUSES else None
        self.pauses = 0
        self.total += 1
        if reply.trouble is None:
            self.unreadable += 1
        elif reply.trouble != "throttled":
            self.faults += 1
        spent = self.unreadable >= MOST_UNREADABLE or self.faults >= MOST_FAULTS or self.total >= MOST_ATTEMPTS
        if spent or reply.trouble not in (None, "passing", "lost", "throttled"):
            return None
        return 0.0 if reply.trouble is None else self._wait(self.faults, reply)

    @staticmethod
    def _wait(failures: int, reply: Reply) -> float:
        return min(LONGEST_WAIT, max(_backoff(failures) * random.uniform(0.5, 1), reply.retry_after or 0))


class Throttle:
    """Limits one judge's calls in flight: fewer after a 429, and more again with each verdict."""

    def __init__(self, most: int, *, slow_start: bool = False) -> None:
        """With `slow_start`, one call goes first, and each verdict adds another."""
        self.most = most
        self.limit = 1.0 if slow_start else float(most)
        self.verdicts = 0
        self.open_trials = 0
        self.queued = 0
        """Trials that have yet to make their first call."""
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._paused_until = self._last_cut = -math.inf
        self._last_verdict = time.monotonic()
        self._failures = self._pauses = 0
        self._failing: set[str] = set()

    @property
    def suspect(self) -> bool:
        """Whether so many tasks in a row have failed that the judge may be down."""
        return len(self._failing) >= SUSPECT_TASKS

    @property
    def shut_out(self) -> bool:
        """Whether a rate limit has let nothing through for longer than a passing one would."""
        return self._pauses >= MOST_PAUSES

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
            self._last_verdict, self._failures, self._pauses = time.monotonic(), 0, 0
            self.limit = min(self.most, self.limit + (_GROWTH if self._last_cut > -math.inf else 1))
            self._failing.clear()
            return
        self._failures += 1
        if not again:  # That a few tasks fail time after time says nothing about the rest.
            self._failing.add(item)
        if reply.trouble == "throttled":
            if began > self._last_cut:  # Calls sent before the last cut say nothing about the new limit.
                self.limit, self._last_cut = max(1.0, self.limit * _CUT), time.monotonic()
                self._pauses += 1
            # The whole judge waits once fewer calls have not helped, since refused calls may count towards the limit.
            pause = min(LONGEST_WAIT, max(_backoff(self._pauses) if self._pauses > 1 else 0, reply.retry_after or 0))
            self._paused_until = max(self._paused_until, time.monotonic() + pause)

    def _admit(self) -> None:
        while self._waiting and self._in_flight < int(self.limit):
            turn = self._waiting.popleft()
            if not turn.done():
                self._in_flight += 1
                turn.set_result(None)
