"""Estimates what a run will cost, before anything is sent."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.campaign import SubmissionLookup
from workbench.digest import seeded
from workbench.errors import count
from workbench.judges.prices import WITH_PRICE
from workbench.judges.reply import Tokens
from workbench.messages import in_app
from workbench.phrases import dollars
from workbench.protocol import Sealed
from workbench.runner.options import price_for
from workbench.runner.requests import RequestBuilder, TrialRequest
from workbench.settings import RunOptions
from workbench.trial import Trial

_SAMPLE = 200
_BYTES_A_TOKEN = 4
_SCHEMA_TOKENS = 80
_VERDICT_TOKENS = 250
_CRITERION_SCHEMA_TOKENS = 45
_CRITERION_VERDICT_TOKENS = 40
"""For a criterion's margin, and the sentence that the justification spends on it."""


@dataclass(frozen=True)
class Quote:
    """The estimated calls, tokens and cost of a run."""

    calls: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    """US dollars; None where some judge's price is unknown."""
    paid: bool
    """Whether the run would make calls that may cost money."""

    def __str__(self) -> str:
        calls = count(self.calls, "call")
        if not self.input_tokens:
            return f"{calls}, at no cost." if self.calls else "No calls are needed."
        size = f"{calls}, about {_rounded(self.input_tokens)} tokens in and {_rounded(self.output_tokens)} out"
        if self.cost is None:
            return f"{size}. The price is unknown; give it " + in_app(WITH_PRICE, "under Limits when you run") + "."
        if not self.cost:
            return f"{size}, at no cost."
        return f"{size}: about {dollars(self.cost)}, and more if the judge thinks at length."


def quote(sealed: Sealed, trials: Sequence[Trial], lookup: SubmissionLookup, options: RunOptions) -> Quote:
    """Estimates the trials' tokens and cost from a sample of each judge's requests."""
    request_for = RequestBuilder(sealed, lookup)
    by_judge: dict[str, list[Trial]] = defaultdict(list)
    for trial in trials:
        by_judge[trial.judge].append(trial)
    input_tokens = output_tokens = cost = 0.0
    known = True
    for label, own in by_judge.items():
        judge = request_for.judges[label]
        if judge.local:
            continue
        sample = [likely_tokens(request_for(trial)) for trial in _sample(own)]
        weight = len(own) / len(sample)
        input_tokens += weight * sum(tokens.input for tokens in sample)
        output_tokens += weight * sum(tokens.output for tokens in sample)
        if price := price_for(options, judge, batch=options.batch or options.by_file):
            cost += weight * sum(map(price, sample))
        else:
            known = False
    paid = not options.by_file and any(request_for.judges[label].paid for label in by_judge)
    return Quote(len(trials), round(input_tokens), round(output_tokens), cost if known else None, paid)


def _sample(trials: list[Trial]) -> list[Trial]:
    """Draws one trial from each of equal stretches, since a fixed stride could hit the same arm every time."""
    if len(trials) <= _SAMPLE:
        return trials
    return [trials[(part * len(trials) + seeded("quote", part) % len(trials)) // _SAMPLE] for part in range(_SAMPLE)]


def likely_tokens(asked: TrialRequest) -> Tokens:
    """Estimates one call's tokens from its request alone."""
    criteria = len(asked.question.criteria)
    schema = _SCHEMA_TOKENS + criteria * _CRITERION_SCHEMA_TOKENS
    output = _VERDICT_TOKENS + criteria * _CRITERION_VERDICT_TOKENS
    if asked.question.form == "text":
        work = asked.question.exhibits[0].work
        output = asked.question.reply_tokens or len(work.encode("utf-8", "replace")) // _BYTES_A_TOKEN
    return Tokens(asked.size // _BYTES_A_TOKEN + schema, min(output, asked.judge.options.max_tokens))


def _rounded(number: int) -> str:
    """Writes a number to two significant digits."""
    return f"{round(number, 2 - len(str(number))):,}"
