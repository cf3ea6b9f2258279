import random
from collections import Counter

import pytest

from tests.runner.conftest import codes, judge
from tests.standin import DROP, Error, Reply
from workbench import runner
from workbench.errors import WorkbenchError
from workbench.protocol import JudgeOptions
from workbench.runner import RunOptions


def quote(made, **options):
    return runner.quote(made.sealed, made.unanswered, made.store.submission, RunOptions(**options))


def begun_tasks(made):
    return set(Counter(outcome.item for outcome in made.outcomes).values())


@pytest.mark.parametrize("spec", ["openai:m", "simulated"])
def test_max_calls_stops_on_whole_tasks(study, server, spec):
    made = study(spec, tasks=20, draws=2)
    result = made.run(max_calls=23)
    assert (result.finished, codes(result), result.calls, begun_tasks(made)) == (False, ["max_calls"], 20, {4})
    assert made.run(max_calls=60).finished


def test_retries_count_towards_max_calls_and_begun_tasks_come_first(study, server):
    chance = random.Random(1)
    server.answer, made = lambda *_: Error(500) if chance.random() < 0.2 else "tie", study("openai:m", tasks=60)
    made.run(max_calls=80)
    assert 79 <= len(server.requests) <= 80
    assert sum(number == 1 for number in Counter(outcome.item for outcome in made.outcomes).values()) <= 1


def test_the_budget_holds_even_if_every_call_in_flight_is_as_dear_as_can_be(study, server):
    def dearest(system, user, form):
        return Reply("tie", usage={"prompt_tokens": len(user.encode()), "completion_tokens": 4096}, delay=0.01)

    server.answer, made = dearest, study("openai:m", tasks=50)
    result = made.run(budget=1, price=(1, 10), concurrency=64)
    assert (codes(result), begun_tasks(made)) == (["budget"], {2})
    assert 0.9 < result.spend <= 1
    assert result.spend == pytest.approx(made.store.usage([made.sitting.id]).cost)


def test_cheap_replies_leave_room_for_more(study, server):
    result = study("openai:m", tasks=30).run(budget=0.2, price=(1, 10))
    assert result.finished
    assert 0 < result.spend < 0.2


@pytest.mark.parametrize("answer", [Reply("tie", usage={}), DROP])
def test_calls_of_unknown_cost_count_at_their_dearest(study, server, answer):
    server.answer = lambda *_: answer
    result = study("openai:m", tasks=30).run(budget=0.2, price=(0, 10))
    assert "budget" in codes(result)
    assert result.calls == 4


def test_a_budget_too_small_for_one_task_spends_nothing(study, server):
    result = study("openai:m").run(budget=0.01, price=(0, 10))
    assert server.requests == []
    assert "up to $0.0819" in result.notices[0].message


def test_a_quote_is_close_to_the_bill_and_halved_for_a_batch(study, server):
    made = study(judge("anthropic:claude-haiku-5-5", options=JudgeOptions(max_tokens=20)), tasks=110)
    live, batch = quote(made), quote(made, batch=True)
    assert (live.calls, live.paid, batch.cost) == (220, True, pytest.approx(live.cost / 2))
    assert str(live).startswith("220 calls, about")
    assert made.run().spend == pytest.approx(live.cost, rel=0.25)
    assert (str(quote(made)), quote(made).paid) == ("No calls are needed.", False)


def test_a_quote_is_honest_about_unknown_and_free_judges(study):
    unknown = quote(study("openai:no-such-model", "simulated"))
    assert (unknown.calls, unknown.cost, unknown.paid) == (16, None, True)
    assert "unknown" in str(unknown)
    # What it costs to have exported requests answered is not ours to know.
    for spec, cost in (("simulated", 0), ("ollama:m", 0), ("offline:m", None)):
        unpaid = quote(study(spec))
        assert (unpaid.cost, unpaid.paid) == (cost, False)


def test_a_budget_needs_a_price(study, server):
    with pytest.raises(WorkbenchError, match="price="):
        study("openai:no-such-model").run(budget=5)
    assert server.requests == []


def billed(completion, total=None):
    usage = {"prompt_tokens": 300, "completion_tokens": completion, "total_tokens": total or 300 + completion}
    return lambda *_: Reply("tie", usage=usage)


def test_thinking_that_shows_only_in_the_total_is_counted(study, server):
    server.answer, made = billed(50, total=3350), study("openai:m", tasks=30)
    result = made.run(budget=0.1, price=(1, 2))
    assert result.spend == pytest.approx(len(server.requests) * (300 + 2 * 3050) / 1e6)
    assert (codes(result), 0.07 < result.spend <= 0.1) == (["budget"], True)


@pytest.mark.parametrize("answer", [billed(18_000), billed(50, total=18_300)])
def test_a_reply_that_passes_the_cap_stops_a_budgeted_run_at_its_first_call(study, server, answer):
    server.answer, made = answer, study("openai:m", tasks=30)
    result = made.run(budget=0.1, price=(1, 2))
    assert (codes(result), len(server.requests), len(made.outcomes)) == (["cap_ignored"], 1, 1)
    assert result.spend == pytest.approx(0.0363)
    unlimited = made.run(price=(1, 2))
    assert (unlimited.finished, codes(unlimited)) == (True, ["cap_ignored"])


def test_deepseek_is_sent_the_cap_that_it_honours(study):
    made = study(judge("openai-compatible:m", base_url="https://api.deepseek.com/v1"))
    body = runner.request_body(made.sealed, made.unanswered[0], made.store.submission)
    assert (body["max_tokens"], "max_completion_tokens" in body) == (4096, False)


def test_a_small_budget_is_mostly_spent_and_the_stop_says_how_to_reserve_less(study, server):
    server.answer, made = billed(100), study("openai:m", tasks=100, draws=2)
    result = made.run(budget=0.01, price=(0.1, 0.5))
    assert (codes(result), begun_tasks(made)) == (["budget"], {4})
    assert 0.007 < result.spend <= 0.01
    assert "reserved" in result.notices[0].message and "max_tokens" in result.notices[0].message


def test_a_lost_call_costs_what_the_others_did(study, server):
    server.answer = lambda *_: DROP if len(server.requests) == 3 else billed(1000)()
    made = study("openai:m", tasks=2)
    result, usage = made.run(price=(0, 10), concurrency=1), made.store.usage([made.sitting.id])
    assert (usage.calls, usage.lost_calls, usage.output_tokens) == (5, 1, 4000)
    assert usage.cost == pytest.approx(result.spend) == 0.05
