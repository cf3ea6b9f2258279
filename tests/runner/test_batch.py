import json
import sqlite3

import pytest

from tests.runner.conftest import codes, new_wins, task_of
from tests.standin import DROP, HTML, Error
from workbench.errors import WorkbenchError
from workbench.judges.batches import BATCH_APIS
from workbench.runner import batch
from workbench.store.batches import open_batches
from workbench.trial import unseat


@pytest.fixture(params=["openai", "anthropic"])
def made(request, study, server):
    server.answer = new_wins
    return study(f"{request.param}:m")


def api_of(made):
    return BATCH_APIS[made.sealed.protocol.judges[0].provider]


def test_unordered_results_reach_their_trials_at_half_price(made, server):
    result = made.run(batch=True, price=(2, 10))
    assert (result.finished, result.calls, len(server.batches)) == (True, 8, 1)
    assert [unseat(outcome.value, outcome.first) for outcome in made.outcomes] == [2] * 8
    usage = made.store.usage([made.sitting.id])
    assert result.spend == pytest.approx((usage.input_tokens * 1 + usage.output_tokens * 5) / 1e6)
    assert [json.loads(call.request) for call in made.calls] == [seen.body for seen in server.requests[::-1]]
    assert {call.source for call in made.calls} == {"batch"}


def test_the_stand_ins_batches_fit_the_sdks_own_types(made, server):
    from anthropic.types.messages import MessageBatch, MessageBatchIndividualResponse
    from openai.types import Batch

    server.answer = lambda s, user, f: [DROP, Error(400, "invalid_request_error"), "tie", "tie"][task_of(user)]
    made.run(batch=True)
    for name, shown in server.batches.items():
        (Batch if "status" in shown else MessageBatch).model_validate(shown)
        for line in server.files.get(name, "").splitlines():
            MessageBatchIndividualResponse.model_validate_json(line)
    assert len(made.outcomes) == 4


@pytest.mark.parametrize("with_flag", [True, False])
def test_a_restart_collects_and_never_submits_twice(made, server, with_flag):
    server.hold_batches = True
    assert codes(made.run(batch=True, wait=False)) == codes(made.run(batch=with_flag, wait=False)) == ["batch_pending"]
    server.hold_batches = False
    assert made.run(batch=with_flag).finished
    assert (len(server.batches), len(server.requests), len(made.calls)) == (1, 8, 8)


def test_a_run_waits_until_the_batch_ends(made, server):
    def progress(now):
        server.hold_batches &= "Waiting for 1 batch of 8 requests" not in now.note

    server.hold_batches = True
    assert made.run(batch=True, progress=progress).finished


@pytest.mark.parametrize("answer", [DROP, HTML])
def test_a_submission_whose_answer_was_lost_is_found_again(made, server, answer):
    server.on_submit = answer
    assert made.run(batch=True).finished
    assert len(server.batches) == 1


def test_a_crash_before_the_id_is_stored_does_not_submit_twice(made, server, monkeypatch):
    def crash_on_id(store, one, save=batch.save_batch):
        if one.remote_id:
            raise sqlite3.ProgrammingError
        save(store, one)

    with monkeypatch.context() as patch, pytest.raises(sqlite3.ProgrammingError):
        patch.setattr(batch, "save_batch", crash_on_id)
        made.run(batch=True)
    assert made.run(batch=True).finished
    assert len(server.batches) == 1


def test_a_submission_that_did_not_arrive_is_repeated_and_a_refused_one_is_not(made, server):
    server.on_submit = Error(401)
    assert (codes(made.run(batch=True)), open_batches(made.store, made.sitting.id)) == (["judge_key"], [])
    server.on_submit = Error(500)
    assert made.run(batch=True).finished
    assert len(server.batches) == 1


def test_only_failed_and_expired_rows_are_submitted_again(made, server):
    first = [DROP, Error(500), "junk", Error(400, "invalid_request_error")]
    server.answer = lambda *_: first.pop() if first else "tie"
    result = made.run(batch=True)
    assert (codes(result), len(made.unanswered), len(server.batches), result.calls) == (["unanswered"], 1, 2, 11)


@pytest.mark.parametrize(("limit", "value", "batches"), [("most_requests", 3, 3), ("most_bytes", 1, 8)])
def test_batches_are_split_at_the_vendors_limits(made, server, monkeypatch, limit, value, batches):
    monkeypatch.setattr(api_of(made), limit, value)
    assert made.run(batch=True).finished
    assert (len(server.batches), len(server.requests)) == (batches, 8)


def test_limits_hold_for_batches(made, server):
    assert (codes(made.run(batch=True, max_calls=5)), len(server.requests)) == (["max_calls"], 4)
    result = made.run(batch=True, budget=0.05, price=(0, 10), wait=False)
    assert result.finished
    assert len(server.batches) == 3


def test_a_batch_that_the_vendor_does_not_know_is_looked_for_once_more(made, server):
    server.hold_batches = True
    made.run(batch=True, wait=False)
    server.hold_batches, server.batches = False, {}
    assert (codes(made.run(batch=True)), server.batches) == (["batch_not_found"], {})
    assert made.run(batch=True).finished


def test_a_batch_that_failed_whole_says_why(study, server):
    made, server.hold_batches = study("openai:m"), True
    made.run(batch=True, wait=False)
    server.hold_batches = False
    server.batches["batch_0"] |= {"status": "failed", "errors": {"data": [{"message": "Token limit reached."}]}}
    result = made.run(batch=True)
    assert (result.finished, len(server.batches)) == (False, 1)
    assert "Token limit reached" in result.notices[0].message


def test_other_providers_have_no_batches(study, server):
    with pytest.raises(WorkbenchError, match="export_requests"):
        study("ollama:m").run(batch=True)


@pytest.mark.parametrize("wait", [True, False])
def test_batches_are_cut_to_the_queues_limit_and_their_files_are_deleted(study, server, wait):
    made, server.queue_limit = study("openai:m", tasks=12), 3000
    for _ in range(30):
        server.hold_batches = not wait
        result = made.run(batch=True, wait=wait, max_calls=24)
        if result.finished:
            break
        assert codes(result) == ["batch_pending"]
        server.released = set(server.batches)
    statuses = [one["status"] for one in server.batches.values()]
    assert (result.finished, result.notices, len(server.requests), server.files) == (True, [], 24, {})
    assert statuses.count("failed") == 1 and statuses.count("completed") > 3


def test_a_queue_without_room_for_one_request_stops_the_run(study, server):
    made, server.queue_limit = study("openai:m"), 10
    result = made.run(batch=True)
    assert (codes(result), len(server.batches), server.files) == (["batch_failed"], 2, {})
    assert "Limit: 10 enqueued tokens" in result.notices[0].message


def test_the_file_of_a_refused_submission_is_deleted(study, server):
    server.on_submit = Error(400)
    assert (codes(study("openai:m").run(batch=True)), server.files) == (["batch_failed"], {})


def test_a_file_that_cannot_be_deleted_costs_only_a_warning(study, server, monkeypatch):
    async def refuse(*_):
        raise ConnectionResetError

    monkeypatch.setattr(BATCH_APIS["openai"], "delete", refuse)
    result = study("openai:m").run(batch=True)
    assert (result.finished, codes(result)) == (True, ["batch_files_kept"])
    assert "file-1" in result.notices[0].message
