import io
import json
import sys

import pytest

from tests.importers.samples import CASES, notices, refusal, submissions, upload
from workbench.campaign import ToolCall
from workbench.importers import Upload

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

HEADER = {"status": "success", "eval": {"model": "lab/m1", "scorers": [{"name": "match"}, {"name": "style"}]}}
REPLY = {"role": "assistant", "content": [{"type": "reasoning", "reasoning": "SECRET"}, {"type": "text", "text": "4"}]}


def sample(id=1, epoch=1, **changes):
    return {
        "id": id,
        "epoch": epoch,
        "input": "2+2?",
        "target": ["4", "four"],
        "messages": [{"role": "system", "content": "RULES"}, {"role": "user", "content": "Think: 2+2?"}, REPLY],
        "output": {"choices": [{"message": REPLY}]},
        "scores": {"style": {"value": 70}, "match": {"value": "P"}},
        "metadata": {"category": "sums"},
        "events": [{"event": "model"}],
    } | changes


def archive(*samples, header="header.json"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_ZSTANDARD) as log:
        log.writestr(header, json.dumps(HEADER if header == "header.json" else {"eval": HEADER["eval"]}))
        for each in samples:
            log.writestr(f"samples/{each['id']}_epoch_{each['epoch']}.json", json.dumps(each))
    return Upload("run.eval", data.getvalue())


def document(*samples):
    return upload(json.dumps(HEADER | {"samples": samples}, indent=1), "run.json")


@pytest.fixture(params=[archive, document])
def log(request):
    return request.param


def test_a_sample(log):
    (s,) = submissions(log(sample()))
    assert (s.task_id, s.sample, s.prompt, s.output, s.reference) == ("1", None, "2+2?", "4", "4\nfour")
    assert (s.score, s.category, s.model) == (0.5, "sums", "lab/m1")
    assert "SECRET" in s.trace
    assert "RULES" in s.trace


def test_the_user_may_choose_the_scorer(log):
    assert "--field score=scores.style" in notices(log(sample()))["several_scorers"]
    for name in ("scores.style", "style"):
        assert submissions(log(sample()), fields={"score": name})[0].score == 70
        assert not notices(log(sample()), fields={"score": name})


def test_epochs_and_a_failed_sample(log):
    failed = sample(epoch=2, error={"message": "timed out"}, scores=None, output={"choices": []}, messages=[])
    assert [(s.sample, s.failed, s.score) for s in submissions(log(sample(), failed))] == [
        ("1", False, 0.5),
        ("2", True, None),
    ]


def test_several_user_turns_make_a_conversation(log):
    messages = [*sample()["messages"], {"role": "user", "content": "attachment://k"}, REPLY]
    (found,) = submissions(log(sample(messages=messages, attachments={"k": "Sure?"})))
    assert [turn.content for turn in found.messages] == ["Think: 2+2?", "4", "Sure?", "4"]


def test_an_unfinished_run_is_reported():
    assert "unfinished_log" in notices(archive(sample(), header="_journal/start.json"))


def test_logs_that_cannot_be_used(log):
    assert "no samples" in refusal(document()).message
    assert refusal(log({"id": 1, "epoch": 1})).code == "unreadable_file"


def test_the_options_of_multiple_choice_are_in_the_brief():
    (found,) = submissions(CASES / "inspect-choices/log.json")
    assert found.prompt == "Which of these is a seabird?\n\nA) Wren\nB) Tern\nC) Robin"
    assert (found.output, found.reference) == ("ANSWER: B", "B")


SHOTS = [
    {"role": "system", "content": "RULES"},
    {"role": "user", "content": "1+1?"},
    {"role": "assistant", "content": "2"},
    {"role": "user", "content": "2+2?"},
]


@pytest.mark.parametrize(
    "changes",
    [
        {"input": SHOTS, "messages": [*SHOTS, REPLY]},
        {"input": SHOTS, "messages": []},
        {"messages": [*SHOTS, REPLY | {"source": "generate"}]},
    ],
)
def test_canned_turns_are_in_the_brief_and_are_not_graded(changes):
    (found,) = submissions(document(sample(**changes)))
    assert (found.prompt, found.output, found.system) == ("User: 1+1?\n\nAssistant: 2\n\nUser: 2+2?", "4", "RULES")


def test_a_conversation_begins_after_the_canned_turns():
    (found,) = submissions(document(sample(input=SHOTS, messages=[*SHOTS, REPLY, SHOTS[3], REPLY])))
    assert (found.prompt, [turn.content for turn in found.messages]) == (
        "User: 1+1?\n\nAssistant: 2",
        ["2+2?", "4"] * 2,
    )


def test_an_agent_keeps_its_instructions_and_calls(log):
    call = {"role": "assistant", "content": "", "tool_calls": [{"id": "1", "function": "add", "arguments": {"x": 2}}]}
    result = {"role": "tool", "tool_call_id": "1", "content": "", "error": {"type": "timeout", "message": "Too slow"}}
    (found,) = submissions(log(sample(messages=[*sample()["messages"][:2], call, result, REPLY])))
    assert (found.system, found.output) == ("RULES", "4")
    assert found.tool_calls == (ToolCall("add", '{"x": 2}', "Error: Too slow"),)
