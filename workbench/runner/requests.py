"""Lists a sealed study's unanswered trials, and builds their requests."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from workbench.campaign import SubmissionLookup
from workbench.judges.batches import read_result
from workbench.judges.dialects import write_body
from workbench.judges.failures import checked_against
from workbench.judges.reply import Reply, Tokens
from workbench.prompts import opening, render
from workbench.protocol import Judge, Sealed, call_key
from workbench.providers import Dialect
from workbench.question import Question, Request
from workbench.studies import study_of
from workbench.studies.comparison.stopping import EarlyStop
from workbench.trial import Outcome, Sitting, Trial

_FRAME_TOKENS = 500  # At most, for the schema and the wrapping that a server adds to a request.
_CRITERION_TOKENS = 450  # At most, for a criterion's part of the schema, which holds its name twice.


class TrialRequest(NamedTuple):
    """A trial with its judge, its blind question and the text that asks it."""

    trial: Trial
    judge: Judge
    question: Question
    request: Request
    usual_instructions: bool = False
    """Whether its system instructions are those of the first request, and so likely those of all."""

    def key(self, sitting: Sitting) -> str:
        return call_key(sitting.id, self.judge, self.request, self.trial)

    def body(self, without: Collection[str] = (), dialect: Dialect | None = None) -> dict[str, Any]:
        """Writes the request's body, with the rubric and any usual system instructions marked as worth caching."""
        rubric = self.question.rubric
        start = self.request.user.find(rubric, 0, len(rubric) + 100)
        shared = 0 if start < 0 else start + len(rubric)
        if self.usual_instructions:
            shared = len(opening(self.question, self.judge.layout))
        criteria = self.question.criterion_names
        body = write_body(self.judge, dialect or self.judge.traits.dialect, self.request, shared, without, criteria)
        if self.judge.local:
            return {"model": self.judge.provider, "messages": body["messages"]}
        return body

    def reply_in(self, row: dict[str, Any]) -> Reply:
        """Reads the reply to this request from a row of a batch's results."""
        reply = read_result(row, self.question.form, self.question.range, self.question.criterion_names)
        return checked_against(reply, self.request)

    @property
    def size(self) -> int:
        """The length of its text, in bytes."""
        return len(((self.request.system or "") + self.request.user).encode("utf-8", "replace"))

    @property
    def most_tokens(self) -> Tokens:
        """The most that a call can use: no token is shorter than a byte, and writing the cache costs extra."""
        most = self.size + _FRAME_TOKENS + _CRITERION_TOKENS * len(self.question.criteria)
        return Tokens(most, self.judge.options.max_tokens, cache_write=most)


class RequestBuilder:
    """Builds the request for any trial of one study."""

    def __init__(self, sealed: Sealed, lookup: SubmissionLookup) -> None:
        self._sealed, self._study = sealed, study_of(sealed)
        self._lookup = lru_cache(maxsize=8)(lookup)  # An item's trials come together.
        self.judges = {judge.label: judge for judge in sealed.protocol.judges}
        self._usual: str | None = None

    def __call__(self, trial: Trial) -> TrialRequest:
        judge, question = self.judges[trial.judge], self._study.pose(self._sealed, trial, self._lookup)
        instructions = question.background.instructions
        self._usual = self._usual or instructions
        usual = instructions is not None and instructions == self._usual
        return TrialRequest(trial, judge, question, render(question, judge.layout), usual)


def early_stop_of(sealed: Sealed, sitting: Sitting, outcomes: Iterable[Outcome]) -> EarlyStop | None:
    """Returns the rule that stops a sitting early, if the protocol has one. A watch never stops early."""
    return EarlyStop(sealed, sitting, outcomes) if sealed.protocol.stop_early and not sitting.watch else None


def unanswered(sealed: Sealed, sitting: Sitting, outcomes: Collection[Outcome]) -> list[Trial]:
    """Lists the unanswered trials in the order of asking, or none once the sitting has stopped early."""
    if (early_stop := early_stop_of(sealed, sitting, outcomes)) and early_stop.stopped:
        return []
    answered = {outcome[:5] for outcome in outcomes}
    return [trial for trial in study_of(sealed).plan(sealed, sitting) if trial not in answered]


def by_task(sealed: Sealed, trials: Iterable[Trial]) -> Iterator[list[Trial]]:
    """Groups consecutive trials by their task."""
    return (list(group) for _, group in groupby(trials, lambda trial: sealed.items[trial.item].task_id))


def request_body(sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> dict[str, Any]:
    """Returns the body that would be sent for a trial. For a local judge it holds only the messages."""
    return RequestBuilder(sealed, lookup)(trial).body()
