from tests.importers.samples import imported, jsonl_text, submissions, upload
from workbench.campaign import Turn

QUESTION = {"role": "user", "content": "Hi"}
OPENAI = {"model": "m1", "choices": [{"message": {"role": "assistant", "content": "Hello"}}]}
ANTHROPIC = {
    "model": "m1",
    "role": "assistant",
    "content": [{"type": "thinking", "thinking": "SECRET"}, {"type": "text", "text": "Hello"}],
}


def test_a_request_with_its_reply():
    for reply in (OPENAI, ANTHROPIC):
        (found,) = submissions([{"request": {"system": "RULES", "messages": [QUESTION]}, "response": reply}])
        assert (found.prompt, found.output, found.model) == ("Hi", "Hello", "m1")
        assert "RULES" in found.trace


def test_batch_results_take_their_briefs_from_the_requests():
    requests = [{"custom_id": task, "body": {"messages": [QUESTION]}} for task in "ab"]
    openai = [
        {"id": "r1", "custom_id": "a", "response": {"status_code": 200, "body": OPENAI}, "error": None},
        {"id": "r2", "custom_id": "b", "response": {"status_code": 500, "body": {"error": {"message": "down"}}}},
    ]
    anthropic = [
        {"custom_id": "a", "result": {"type": "succeeded", "message": ANTHROPIC}},
        {"custom_id": "b", "result": {"type": "expired"}},
    ]
    for results in (openai, anthropic):
        assert [(s.task_id, s.prompt, s.output, s.failed) for s in submissions(results, tasks=requests)] == [
            ("a", "Hi", "Hello", False),
            ("b", "Hi", None, True),
        ]


def test_a_bare_list_of_messages_is_a_conversation():
    talk = [QUESTION, ANTHROPIC]
    for text in (jsonl_text([talk]), jsonl_text(talk)):
        assert submissions(upload(text))[0].messages == (Turn("user", "Hi"), Turn("assistant", "Hello"))
    assert len(submissions(upload(jsonl_text([talk, [QUESTION | {"content": "Hey"}, ANTHROPIC]])))) == 2


def test_a_row_for_each_turn():
    text = "conversation_id,version,turn,Speaker,Text,score\n" + "".join(
        f"c1,{version},2,agent,Hello {version},7\nc1,{version},1,client,Hi,\n" for version in ("v1", "v2")
    )
    baseline, candidate = imported(upload(text), target_role="agent").campaigns
    assert baseline.submissions["c1"].score == 7
    assert candidate.submissions["c1"].messages == (Turn("client", "Hi"), Turn("agent", "Hello v2"))
