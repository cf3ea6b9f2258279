"""The state of one run, which every transport shares: what is unanswered, what came back and what it cost."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Collection
from functools import cache
from typing import Literal

from workbench.errors import Notice, count
from workbench.judges.parse_verdict import READING
from workbench.judges.prices import Price
from workbench.judges.reply import Reply, Tokens
from workbench.messages import joined, setting
from workbench.progress import Progress
from workbench.protocol import Sealed
from workbench.runner.budget import Budget
from workbench.runner.options import RunResult, price_for
from workbench.runner.quoting import likely_tokens
from workbench.runner.requests import RequestBuilder, TrialRequest, early_stop_of
from workbench.settings import RunOptions
from workbench.store import Store
from workbench.studies import study_of
from workbench.trial import FINAL, Call, Outcome, Sitting, Trial, now

Source = Literal["live", "batch", "file"]

TICK = 0.05
"""The seconds between two looks at whether the run has halted."""
_MOST_UNSAVED = 500
_CAP_SLACK = 16  # Tokens, since some servers count their own markers on top of the cap.


class RunState:
    """Tracks one run's trials, calls, spending and notices.

    Only `halt` and `progress` may be called from outside the run's own thread.
    """

    def __init__(self, store: Store, sealed: Sealed, sitting: Sitting, options: RunOptions) -> None:
        self.store, self.sealed, self.sitting, self.options = store, sealed, sitting, options
        self.request_for = RequestBuilder(sealed, store.submission)
        self.judges = self.request_for.judges
        self.budget = Budget(options)
        outcomes = store.outcomes(sitting.id)
        answered = {outcome[:5] for outcome in outcomes}
        planned = list(study_of(sealed).plan(sealed, sitting))
        self.unanswered = dict.fromkeys(trial for trial in planned if trial not in answered)
        """In the order of asking."""
        self.early_stop = early_stop_of(sealed, sitting, outcomes)
        self.given_up: dict[Trial, str] = {}
        """With the last reason."""
        self.note = ""
        self.halted = False
        """No further call may begin."""
        self.deadline = float("inf")
        """When calls in flight are no longer waited for."""
        self.in_flight = 0
        self._outputs: Counter[str] = Counter()
        self._replies: Counter[str] = Counter()
        self._notices: dict[str, Notice] = {}
        self._total, self._at_start, self._began = len(planned), len(self.unanswered), time.monotonic()
        self._calls, self._spend, self._spend_known = 0, 0.0, True
        self._unsaved: list[Call] = []
        self._price = cache(self._find_price)

    @property
    def finished(self) -> bool:
        return not self.unanswered or (self.early_stop is not None and self.early_stop.stopped)

    def tell(self, notice: Notice) -> None:
        """Adds a notice to the result, unless one with its code is there already."""
        self._notices.setdefault(notice.code, notice)

    def halt(self, notice: Notice | None, grace: float = 30.0) -> None:
        """Stops new calls. Those in flight are paid for, so they get `grace` seconds to arrive."""
        if notice:
            self.tell(notice)
        self.deadline = min(self.deadline, time.monotonic() + grace)
        self.halted = True

    async def rest(self, seconds: float) -> None:
        """Sleeps, but wakes if the run halts."""
        end = time.monotonic() + seconds
        while not self.halted and (left := end - time.monotonic()) > 0:
            await asyncio.sleep(min(left, TICK))

    def max_cost(self, asked: TrialRequest, source: Source) -> float:
        """Returns the most that a call can cost, which is held against the budget."""
        price = None if self.options.budget is None else self._price(asked.judge.label, source)
        return price(asked.most_tokens) if price else 0.0

    def hold_task(self, task: Collection[TrialRequest], source: Source) -> bool:
        """Reserves a whole task's calls for a batch or a file, or tells the user that they do not fit."""
        money = sum(self.max_cost(asked, source) for asked in task)
        if not (held := self.budget.hold(len(task), money)):
            self.tell(self.budget.refusal(len(task), money))
        return held

    def record(self, asked: TrialRequest, key: str, body: str, reply: Reply, source: Source) -> float | None:
        """Queues a call to be stored, and returns its cost, or None where that is unknown.

        Nothing counts as answered until `save`, which a full queue calls by itself.
        """
        if len(self._unsaved) >= _MOST_UNSAVED:
            self.save()
        tokens, lost = reply.tokens, reply.trouble == "lost"
        if tokens:
            self._observe(asked, tokens, source)
        priced = self._lost_tokens(asked) if lost else tokens
        price = self._price(asked.judge.label, source) if priced else None
        cost = price(priced) if price and priced else None
        self._calls += 1
        self._spend += cost or 0.0
        billed = asked.judge.paid and (tokens is not None or reply.verdict.status in ("valid", "invalid"))
        self._spend_known &= cost is not None or not billed
        self._unsaved.append(
            Call(
                sitting=self.sitting.id,
                key=key,
                trial=asked.trial,
                verdict=reply.verdict,
                request=body,
                reply=reply.text,
                raw=reply.raw,
                served_model=reply.served_model,
                input_tokens=tokens.input if tokens else None,
                output_tokens=tokens.output if tokens else None,
                cost=cost,
                source=source,
                reading=READING,
                at=now(),
            )
        )
        return None if (billed and cost is None) or lost else cost or 0.0

    def _observe(self, asked: TrialRequest, tokens: Tokens, source: Source) -> None:
        """Notes a reply's length. One that passes the output cap voids the reservations, and so ends a budgeted run."""
        label, cap = asked.judge.label, asked.judge.options.max_tokens
        self._outputs[label] += tokens.output
        self._replies[label] += 1
        if tokens.output <= cap + _CAP_SLACK or not asked.judge.paid or source == "file":
            return
        said = f"{label} billed {tokens.output:,} output tokens for one reply, though its cap is {cap:,}. "
        if self.options.budget is None:
            self.tell(Notice("cap_ignored", said + "All are counted, but the cap does not limit what a call costs."))
        else:
            fix = "Run again with " + setting("max_calls", "N") + " as the limit, and no budget."
            self.halt(
                Notice("cap_ignored", said + "The run stopped, since the budget relies on that cap. " + fix), math.inf
            )

    def _lost_tokens(self, asked: TrialRequest) -> Tokens:
        """Estimates the tokens of a call that was sent and never answered, which the vendor may bill all the same."""
        likely, label = likely_tokens(asked), asked.judge.label
        return likely._replace(output=self._outputs[label] // self._replies[label]) if self._replies[label] else likely

    def save(self) -> None:
        """Stores the queued calls, and marks the trials that they answer."""
        calls, self._unsaved = self._unsaved, []
        if not calls:
            return
        self.store.add_calls(calls)
        for call in calls:
            if call.verdict.status in FINAL and call.trial in self.unanswered:
                del self.unanswered[call.trial]
                self.given_up.pop(call.trial, None)
                if self.early_stop:
                    self.early_stop.add(Outcome(*call.trial, call.verdict.value))

    def give_up(self, trial: Trial, reply: Reply) -> None:
        """Leaves a trial unanswered in this run, and keeps the reason."""
        self.given_up[trial] = reply.reason

    def progress(self) -> Progress:
        left, failed = len(self.unanswered), len(self.given_up)
        settled = self._at_start - left + failed
        each = (time.monotonic() - self._began) / settled if settled and not self.note else None
        seconds = 0.0 if self.finished else each and each * max(0, left - failed)
        spend = self._spend if self._spend_known else None
        stopping = "interrupted" in self._notices and self.in_flight > 0
        note = self.note
        if stopping:
            seconds = None
            note = f"waiting for {count(self.in_flight, 'call')} in flight; stop again to give them up"
        return Progress(self._total - left, self._total, failed, spend, seconds, self._calls, note, stopping)

    def result(self) -> RunResult:
        """Sums up the run, with a notice for the trials that got no verdict."""
        if self.given_up and not self.finished:
            reasons = Counter(self.given_up.values()).most_common(3)
            why = joined(" ", (f"({times:,}×) " + reason for reason, times in reasons))
            failed = count(len(self.given_up), "trial")
            self.tell(Notice("unanswered", f"{failed} got no verdict; run again to ask once more. " + why))
        if self.finished:
            for code in ("max_calls", "budget"):
                self._notices.pop(code, None)
        notices = list(self._notices.values())
        return RunResult(self.finished, notices, self._calls, self.progress().spend, self.budget.charged)

    def _find_price(self, label: str, source: Source) -> Price | None:
        judge = self.judges[label]
        # What the user's own cluster costs is not ours to say.
        return price_for(self.options, judge, batch=source != "live") if judge.remote else None
