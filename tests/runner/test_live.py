import asyncio
import json
import time
from collections import Counter

import pytest

from tests.runner.conftest import codes, judge, new_wins, task_of
from tests.standin import HANG, KEY, Error, Reply, StandIn
from workbench import runner
from workbench.judges import reply
from workbench.runner import live, retry
from workbench.trial import Verdict, unseat


def in_turn(*answers, then=new_wins):
    left = list(answers)
    return lambda *request: left.pop(0) if left else then(*request)


@pytest.mark.parametrize("spec", ["openai:m", "anthropic:m"])
def test_each_draw_is_one_call_and_a_second_run_asks_nothing(study, server, spec):
    server.answer, made = new_wins, study(spec, draws=3)
    preview = runner.request_body(made.sealed, made.unanswered[0], made.store.submission)
    seen = []
    result = made.run(concurrency=1, progress=seen.append)
    assert (result.finished, result.calls, result.notices, result.spend) == (True, 24, [], None)
    assert [unseat(outcome.value, outcome.first) for outcome in made.outcomes] == [2] * 24
    assert [json.loads(call.request) for call in made.calls] == [request.body for request in server.requests]
    assert preview == server.requests[0].body
    assert (seen[-1].done, seen[-1].total, seen[-1].seconds_left) == (24, 24, 0)
    assert (made.run().calls, len(server.requests)) == (0, 24)


def test_it_works_inside_a_running_event_loop(study):
    async def notebook():
        return study("simulated").run()

    assert asyncio.run(notebook()).finished


def test_swapping_the_campaigns_negates_every_simulated_verdict_and_a_new_sitting_draws_afresh(study):
    plain, swapped = study("simulated", tasks=20), study("simulated", tasks=20, swapped=True)
    again = plain._replace(sitting=plain.store.new_sitting(2))
    plain.store.add_sitting(again.sealed, again.sitting)
    steps = []
    for made in (plain, swapped, again):
        made.run()
        steps.append(sorted((outcome.item, unseat(outcome.value, outcome.first)) for outcome in made.outcomes))
    assert steps[0] == sorted((item, -step) for item, step in steps[1])
    assert steps[0] != steps[2]


def test_junk_is_kept_and_the_trial_is_asked_again(study, server):
    server.answer, made = in_turn("junk", Error(500)), study("openai:m", tasks=1, orders="random")
    assert made.run().finished
    assert [(call.verdict.status, call.reply) for call in made.calls][:2] == [("invalid", "junk"), ("fault", "")]
    assert len({call.key for call in made.calls}) == 1


@pytest.mark.parametrize(
    ("answer", "attempts", "said"),
    [
        ("junk", 3, "no JSON object"),
        (Reply(stop="length"), 3, "max_tokens"),
        (Error(503), retry.MOST_FAULTS, "503"),
        (Error(400, message="Bad text"), 1, "Bad text"),
    ],
)
def test_attempts_are_bounded_and_the_trial_stays_unanswered(study, server, answer, attempts, said):
    server.answer, made = lambda *_: answer, study("openai:m", tasks=1)
    result = made.run()
    assert (result.finished, result.calls, made.outcomes) == (False, 2 * attempts, [])
    assert said in result.notices[0].message
    server.answer = new_wins
    assert made.run().finished


def test_a_refusal_is_final(study, server):
    server.answer, made = in_turn(Reply(refusal="No.")), study("openai:m", tasks=1)
    assert (made.run().calls, made.unanswered) == (2, [])
    assert Counter(outcome.value is None for outcome in made.outcomes) == {True: 1, False: 1}


@pytest.mark.parametrize("answer", [Error(500), "junk", Error(400)])
def test_a_judge_that_is_down_stops_the_run(study, server, answer):
    server.answer, made = lambda *_: answer, study("openai:m", tasks=100)
    result = made.run(concurrency=2)
    assert (result.finished, codes(result), made.outcomes) == (False, ["judge_down", "unanswered"], [])
    assert len({task_of(seen.user) for seen in server.requests}) < 15


def test_a_judge_that_hangs_stops_the_run(study, server, monkeypatch):
    monkeypatch.setattr(live, "LONGEST_WAIT", 0)
    server.answer = lambda *_: HANG
    result = study("openai:m", tasks=100).run(concurrency=2, timeout=0.05)
    assert "judge_down" in codes(result)
    assert result.calls < 12


def test_tasks_that_always_fail_do_not_hold_up_the_rest(study, server):
    server.answer = lambda s, user, f: Error(500) if task_of(user) % 5 == 0 else "tie"
    made = study("openai:m", tasks=60, orders="random")
    assert codes(made.run(concurrency=1)) == ["unanswered"]
    assert {int(trial.item) for trial in made.unanswered} == set(range(0, 60, 5))


def test_the_next_run_asks_failed_tasks_last(study, server):
    server.answer = lambda s, user, f: Error(400) if task_of(user) < 9 else "tie"
    made = study("openai:m", tasks=20, orders="random")
    made.run(concurrency=1, max_calls=9)
    made.run(concurrency=1)
    assert len(made.outcomes) == 11


@pytest.mark.parametrize(
    ("error", "code", "fix"),
    [
        (Error(404), "judge_model", "serves the model m"),
        (Error(401, message=f"Wrong key {KEY}"), "judge_key", "OPENAI_API_KEY"),
        (Error(429, "insufficient_quota"), "judge_balance", "Add credit"),
    ],
)
def test_a_fatal_fault_half_way_stops_the_run_and_names_the_fix(study, server, home, error, code, fix):
    server.answer, made = in_turn(*["tie"] * 6, then=lambda *_: error), study("openai:m", tasks=20)
    result = made.run(concurrency=1)
    assert (result.finished, codes(result), result.calls, len(made.outcomes)) == (False, [code], 7, 6)
    assert fix in result.notices[0].message
    assert not any(KEY.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_a_refused_schema_falls_back_to_plain_json(study, server):
    server.refuse["response_format"] = Error(400, message="response_format is not supported")
    result = study(judge("openai-compatible:m", base_url=server.base_url)).run(concurrency=2)
    assert (result.finished, codes(result)) == (True, ["schema_refused"])
    assert result.calls <= 10


def test_a_throttled_judge_is_pressed_less_and_the_other_is_not(study, server):
    with StandIn(latency=0.01) as narrow:
        narrow.answer = lambda *_: Error(429) if narrow.in_flight >= 3 else "tie"
        server.latency = 0.2
        made = study(judge("openai-compatible:m", base_url=narrow.base_url), "openai:m", tasks=40)
        assert made.run(concurrency=12).finished
    assert len(narrow.requests) < 2 * 80
    assert (len(server.requests), server.most_in_flight) == (80, 12)


def test_the_limit_falls_once_for_a_burst_of_429s_and_recovers():
    gauge, began = retry.Throttle(10), time.monotonic()
    for _ in range(10):
        gauge.observe("1", reply.fault("throttled", "429", retry_after=86400), began, again=False)
    assert gauge.limit == 7
    assert 0 < gauge.paused_for <= retry.LONGEST_WAIT
    for _ in range(50):
        gauge.observe("1", reply.Reply(Verdict("valid", "tie")), began, again=False)
    assert gauge.limit == 10


def test_retry_after_pauses_the_whole_judge(study, server):
    times, answer = [], in_turn(Error(429, headers={"retry-after": "0.2"}))
    server.answer = lambda *request: times.append(time.monotonic()) or answer(*request)
    assert study("openai:m").run(concurrency=1).finished
    assert times[1] - times[0] >= 0.2


def test_early_stopping_asks_little_beyond_the_stop_and_stays_stopped(study, server):
    server.answer, made = new_wins, study("openai:m", tasks=300, stop_early=True)
    result = made.run(concurrency=4)
    assert (result.finished, made.unanswered, made.run().calls) == (True, [], 0)
    assert 2 * 21 <= result.calls <= 2 * (21 + 17)
