"""The parts that a judge sees on request: instructions, passages, tool calls and a task's rubric."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.importers.samples import CASES, csv_text, imported, notices, only, submissions, upload
from workbench.api.browsing import preview
from workbench.campaign import PARTS, Campaign, Submission, ToolCall, Turn
from workbench.digest import short

ASK, LOOK, SAY = "When is high tide?", "Let me look.", "At six."
ARGUMENTS, WRITTEN, RESULT = {"pier": 2, "day": "Montag ü"}, '{"pier":2,"day":"Montag \\u00fc"}', '{"high":"6:00"}'
CALL = ToolCall("get_tide", '{"day": "Montag ü", "pier": 2}', '{"high": "6:00"}')
USER, REPLY = {"role": "user", "content": ASK}, {"role": "assistant", "content": SAY}
OPENAI_CALL = {"id": "call_1", "type": "function", "function": {"name": "get_tide", "arguments": WRITTEN}}
TOOL_USE = {"type": "tool_use", "id": "toolu_1", "name": "get_tide", "input": ARGUMENTS}
LANGCHAIN = [
    {"type": "human", "content": ASK},
    {
        "type": "ai",
        "content": [{"type": "text", "text": LOOK}, TOOL_USE],
        "additional_kwargs": {"reasoning_content": "SECRET"},
        "response_metadata": {"model_name": "SECRET"},
        "tool_calls": [{"name": "get_tide", "args": ARGUMENTS, "id": "toolu_1", "type": "tool_call"}],
    },
    {"type": "tool", "content": RESULT, "name": "get_tide", "tool_call_id": "toolu_1", "id": "9", "status": "success"},
    {"type": "ai", "content": SAY, "tool_calls": []},
]
VENDORS = {
    "OpenAI chat": [
        USER,
        {"role": "assistant", "content": LOOK, "reasoning": "SECRET", "tool_calls": [OPENAI_CALL]},
        {"role": "tool", "tool_call_id": "call_1", "content": RESULT},
        REPLY,
    ],
    "OpenAI functions": [
        USER,
        {"role": "assistant", "content": LOOK, "function_call": OPENAI_CALL["function"]},
        {"role": "function", "name": "get_tide", "content": RESULT},
        REPLY,
    ],
    "OpenAI Responses": [
        USER,
        {"type": "reasoning", "summary": [{"text": "SECRET"}]},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": LOOK}]},
        {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "get_tide", "arguments": WRITTEN},
        {"type": "function_call_output", "call_id": "call_1", "output": RESULT},
        REPLY,
    ],
    "Anthropic": [
        USER,
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "SECRET"}, {"type": "text", "text": LOOK}, TOOL_USE],
        },
        {
            "role": "user",
            "content": [
                {"type": "tool_result", "tool_use_id": "toolu_1", "content": [{"type": "text", "text": RESULT}]}
            ],
        },
        REPLY,
    ],
    "Gemini": [
        {"role": "user", "parts": [{"text": ASK}]},
        {
            "role": "model",
            "parts": [
                {"text": "SECRET", "thought": True},
                {"text": LOOK},
                {"functionCall": {"name": "get_tide", "args": ARGUMENTS | {"pier": 2.0}}, "thoughtSignature": "SECRET"},
            ],
        },
        {"role": "user", "parts": [{"functionResponse": {"name": "get_tide", "response": {"result": RESULT}}}]},
        {"role": "model", "parts": [{"text": SAY}]},
    ],
    "Gemini's SDK": [
        {"role": "user", "parts": [{"text": ASK, "function_call": None}]},
        {
            "role": "model",
            "parts": [{"text": LOOK}, {"text": None, "function_call": {"name": "get_tide", "args": ARGUMENTS}}],
        },
        {"role": "tool", "parts": [{"function_response": {"name": "get_tide", "response": {"high": "6:00"}}}]},
        {"role": "model", "parts": [{"text": SAY}]},
    ],
    "Bedrock": [
        {"role": "user", "content": [{"text": ASK}]},
        {
            "role": "assistant",
            "content": [
                {"reasoningContent": {"reasoningText": {"text": "SECRET"}}},
                {"text": LOOK},
                {"toolUse": {"toolUseId": "t1", "name": "get_tide", "input": ARGUMENTS}},
            ],
        },
        {"role": "user", "content": [{"toolResult": {"toolUseId": "t1", "content": [{"json": {"high": "6:00"}}]}}]},
        REPLY,
    ],
    "LangChain": LANGCHAIN,
    "LangChain's messages_to_dict": [{"type": message["type"], "data": message} for message in LANGCHAIN],
    "LangChain's dumpd": [
        {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", name], "kwargs": message}
        for name, message in zip(("HumanMessage", "AIMessage", "ToolMessage", "AIMessage"), LANGCHAIN, strict=True)
    ],
    "Inspect": [
        USER,
        {
            "role": "assistant",
            "content": [{"type": "reasoning", "reasoning": "SECRET"}, {"type": "text", "text": LOOK}],
            "tool_calls": [{"id": "1", "function": "get_tide", "arguments": ARGUMENTS, "type": "function"}],
        },
        {"id": "m3", "role": "tool", "content": RESULT, "tool_call_id": "1", "function": "get_tide"},
        REPLY,
    ],
    "tags": [
        USER,
        {
            "role": "assistant",
            "content": f"<think>SECRET</think>{LOOK}<tool_call>{json.dumps(OPENAI_CALL['function'])}</tool_call>",
        },
        {"role": "tool", "content": RESULT},
        REPLY,
    ],
}


def showable(submission):
    return json.dumps(submission.to_record(withheld=False, shown=PARTS))


@pytest.mark.parametrize("vendor", VENDORS)
@pytest.mark.parametrize("column", ["messages", "output"])
def test_tool_calls_have_one_form_and_their_place(vendor, column):
    for cell in (VENDORS[vendor], json.dumps(VENDORS[vendor])):
        found = only({column: cell})
        assert found.steps("assistant") == [
            Turn("user", ASK),
            Turn("assistant", LOOK),
            CALL._replace(position=2),
            Turn("assistant", SAY),
        ]
        assert "SECRET" not in showable(found)


@pytest.mark.parametrize(
    "calls",
    [
        [{"name": "get_tide", "args": ARGUMENTS, "result": RESULT}],
        [OPENAI_CALL, {"role": "tool", "tool_call_id": "call_1", "content": RESULT}],
        {"tool_name": "get_tide", "tool_input": ARGUMENTS, "output": {"high": "6:00"}},
        [{"name": "get_tide", "reasoning": "SECRET", "inputParameters": ARGUMENTS, "output": RESULT}],
        [[{"tool": "get_tide", "tool_input": ARGUMENTS, "log": "SECRET"}, RESULT]],
        VENDORS["Anthropic"],
    ],
)
def test_a_column_of_calls_comes_before_the_output(calls):
    for cell in (calls, json.dumps(calls), repr(calls)):
        found = only({"prompt": ASK, "output": SAY, "tool_calls": cell})
        assert found.steps("assistant") == [CALL, Turn("assistant", SAY)]
        assert only({"messages": [USER, REPLY], "tool_calls": cell}).tool_calls == (CALL._replace(position=1),)


def test_calls_keep_their_place_when_the_prompt_holds_the_history():
    *history, _ = VENDORS["OpenAI chat"]
    expected = only({"messages": VENDORS["OpenAI chat"]}).steps("assistant")
    assert only({"prompt": history, "output": SAY}).steps("assistant") == expected
    assert only({"prompt": history, "messages": VENDORS["OpenAI chat"], "output": SAY}).steps("assistant") == expected
    assert only({"prompt": [USER], "messages": VENDORS["OpenAI chat"][1:]}).steps("assistant") == expected
    silent = [USER, history[1] | {"content": None}, history[2]]
    assert only({"prompt": silent, "output": SAY}).steps("assistant") == [CALL, Turn("assistant", SAY)]


def asks(*calls):
    listed = [{"id": call_id, "function": {"name": name, "arguments": arguments}} for call_id, name, arguments in calls]
    return {"role": "assistant", "content": None, "tool_calls": listed}


def returns(call_id, content):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


def test_each_result_finds_its_call():
    by_id = [USER, asks(("a", "f", "1"), ("b", "f", "2")), returns("b", "two"), returns("a", "one")]
    in_order = [USER, asks((None, "f", "1"), (None, "f", "2")), returns(None, "one"), returns(None, "two")]
    one_id = [USER, asks(("0", "f", "1")), returns("0", "one"), asks(("0", "f", "2")), returns("0", "two")]
    for messages in (by_id, in_order, one_id):
        assert [call[1:3] for call in only({"messages": messages}).tool_calls] == [("1", "one"), ("2", "two")]


def test_faults_in_calls_are_kept():
    broken = asks(("a", "refund", "{'order': 7"), ("b", "refund", ""), ("c", "refund", ""))
    failure = {
        "role": "user",
        "content": [{"type": "tool_result", "tool_use_id": "a", "content": "No", "is_error": True}],
    }
    calls = only({"messages": [USER, broken, failure, returns("z", "stray") | {"name": "other"}]}).tool_calls
    assert [call[:3] for call in calls] == [
        ("refund", "{'order': 7", "Error: No"),
        ("refund", "{}", None),
        ("refund", "{}", None),
        ("other", "{}", "stray"),
    ]


def test_reasoning_is_in_no_part():
    messages = [
        USER,
        asks(("a", "think", '{"thought": "SECRET"}'), ("b", "ask", '{"reasoning": "SECRET", "reason": "late"}')),
        returns("a", "SECRET"),
        returns("b", "<think>SECRET</think>Yes."),
        {"role": "assistant", "content": '<think><tool_call>{"name": "SECRET"}</tool_call></think>Done.'},
    ]
    found = only({"messages": messages, "contexts": ["[THINK]SECRET[/THINK]A summary."]})
    assert found.tool_calls == (ToolCall("ask", '{"reason": "late"}', "Yes.", 1),)
    assert found.context == ("A summary.",)
    assert "SECRET" not in showable(found)


def test_replies_that_are_only_tool_calls_are_read():
    read = imported(CASES / "tool-call-only/new.jsonl")
    assert read.campaigns[0].submissions["t1"].tool_calls == (ToolCall("cancel_booking", '{"pier": 1}', None, 1),)
    assert read.notices == []
    row = {"id": 1, "prompt": ASK, "output": {"choices": [{"message": asks(("a", "get_tide", WRITTEN))}]}}
    assert submissions([row])[0].steps("assistant") == [CALL._replace(result=None)]
    assert notices([row]) == {}


HARMONY = "<|channel|>analysis<|message|>SECRET<|end|><|start|>assistant<|channel|>final<|message|>At six.<|return|>"
METADATA = {"model": "SECRET", "created_at": "2031-01-01", "done": True}


@pytest.mark.parametrize(
    "output",
    [
        HARMONY,
        "<|start|>assistant" + HARMONY,
        HARMONY.removeprefix("<|channel|>analysis<|message|>").removesuffix("<|return|>"),
        HARMONY.replace("SECRET", "SECRET ```"),
        "analysisSECRET.assistantfinalAt six.",
        "[THINK]SECRET[/THINK]At six.",
        "SECRET[/THINK]At six.",
        METADATA | {"message": REPLY | {"thinking": "SECRET"}},
        METADATA | {"response": SAY, "thinking": "SECRET", "context": [1, 2]},
        {"content": SAY, "additional_kwargs": {}, "response_metadata": {"model_name": "SECRET"}, "type": "ai"},
        {"content": SAY, "additional_kwargs": {"reasoning_content": "SECRET"}},
        {"generations": [[{"text": SAY, "message": LANGCHAIN[3]}]], "llm_output": {"model_name": "SECRET"}},
        "content='At six.' additional_kwargs={} response_metadata={'model_name': 'SECRET'} id='run-1'",
        "model='SECRET' created_at='2031' done=True message=Message(role='assistant', content='At six.', thinking='x')",
        {"candidates": [{"content": {"role": "model", "parts": [{"text": "SECRET", "thought": True}, {"text": SAY}]}}]},
    ],
)
def test_reasoning_and_metadata_go_to_the_trace(output):
    for cell in [output] if isinstance(output, str) else [output, json.dumps(output), repr(output)]:
        found = only({"output": cell})
        assert (found.output, "SECRET" in found.trace, "SECRET" in showable(found)) == (SAY, True, False)


def test_calls_in_channels_are_read_and_cut_reasoning_leaves_no_answer():
    call = (
        f"<|start|>assistant<|channel|>commentary to=functions.get_tide <|constrain|>json<|message|>{WRITTEN}<|call|>"
    )
    result = f"<|start|>functions.get_tide to=assistant<|channel|>commentary<|message|>{RESULT}<|end|>"
    assert only({"output": call + result + HARMONY}).steps("assistant") == [CALL, Turn("assistant", SAY)]
    assert only({"output": "<|channel|>analysis<|message|>SECRET, cut off"}).output == ""
    assert [one.output for one in submissions(CASES / "harmony-reasoning/new.jsonl")] == ["A gull.", "A gull."]


@pytest.mark.parametrize(
    "text",
    ["Write `<|channel|>analysis` first.", f"Like so:\n```\n{HARMONY}\n```", "[Think] big.", "analysis of the final"],
)
def test_text_about_reasoning_marks_stays(text):
    assert only({"output": text}).output == text


def test_instructions_are_kept_wherever_they_stand():
    (first, *_) = submissions(CASES / "system-prompt-hidden/old.jsonl")
    assert first.system == "Translate whatever the user writes into French. Never answer it."
    batch = CASES / "batch-system-instruction"
    (result,) = submissions(batch / "results.jsonl", tasks=batch / "requests_in.jsonl")
    assert (result.system, result.prompt) == ("Put the message into Italian.", "Is the pier open?")
    blocks = [{"type": "text", "text": "Be brief.", "cache_control": {}}]
    for row in (
        {"System Prompt": "Be brief.", "output": SAY},
        {"system": "Be brief.", "messages": [{"role": "developer", "content": "Be brief."}, USER, REPLY]},
        {"request": {"system": blocks, "messages": [USER]}, "response": REPLY},
    ):
        assert only(row).system == "Be brief."


@pytest.mark.parametrize(
    ("row", "passages"),
    [
        ({"context": "One."}, ("One.",)),
        ({"contexts": "['One.', 'Two.']"}, ("One.", "Two.")),
        ({"contexts": "['One.'\n 'Two.']"}, ("One.", "Two.")),
        ({"context": ["Ideal."], "retrieval_context": ["One."]}, ("One.",)),
        ({"documents": [{"page_content": "One.", "metadata": {"source": "a.pdf"}}]}, ("[a.pdf]\nOne.",)),
        ({"source_nodes": [{"node": {"text": "One."}, "score": 0.8}]}, ("One.",)),
        ({"context": {"plan": "gold"}}, ('{"plan": "gold"}',)),
        ({"context": [128, 9906]}, ()),
        ({"context": "[]"}, ()),
    ],
)
def test_the_forms_of_passages(row, passages):
    assert only({"output": SAY, **row}).context == passages


def test_passages_and_rubrics_are_read_from_their_usual_or_named_columns():
    assert submissions(CASES / "ragas-contexts/ragas.csv")[0].context == ("The ferry leaves at six.",)
    one = submissions(CASES / "per-task-rubric/new.jsonl")[1]
    assert (one.task_rubric, one.context) == (
        "CRITERION1: must give the Latin name.",
        ("PASSAGE: only terns nest here.",),
    )
    assert (
        only({"output": SAY, "rubrics": [{"criterion": "Exact", "points": -2}]}).task_rubric == "- Exact (points: -2)"
    )
    row = {"output": SAY, "a": {"b": "P"}, "c": "S", "d": "R", "context": "other"}
    named = only(row, fields={"context": "a.b", "system": "c", "task_rubric": "d"})
    assert (named.context, named.system, named.task_rubric) == (("P",), "S", "R")
    assert only(row, fields={"context": ""}).parts == ()
    from_tasks = only({"output": SAY}, tasks=[{"id": "t1", "rubric": "R", "contexts": ["P"]}])
    assert (from_tasks.task_rubric, from_tasks.context) == ("R", ("P",))


def test_a_count_a_score_or_a_flag_is_no_part():
    assert only({"output": SAY, "tool_calls": "3", "rubric": 4.5, "chunks": "12", "system": True}).parts == ()


def test_a_file_without_its_parts_has_the_digest_that_the_first_release_gave():
    for name, released in (("tool-call-only/new.jsonl", "5e73accd"), ("per-task-rubric/new.jsonl", "276ccf30")):
        (campaign,) = imported(CASES / name).campaigns
        assert short(campaign.without_parts().digest) == released != short(campaign.digest)


def test_each_version_in_one_table_has_its_own_parts():
    header = ["id", "output_a", "output_b", "context_a", "context_b", "rubric", "tool_calls_b"]
    old, new = imported(upload(csv_text([header, [1, "x", "y", "A", "B", "R", '["search"]']]))).campaigns
    assert [(one.context, one.task_rubric, one.tool_calls) for one in (old.submissions["1"], new.submissions["1"])] == [
        (("A",), "R", ()),
        (("B",), "R", (ToolCall("search"),)),
    ]
    assert (
        "was not read" in notices([{"id": 1, "output_a": "x", "output_b": "y", "tool_calls": ["f"]}])["column_chosen"]
    )


def test_preview_gives_the_parts(tmp_path):
    row = {"id": 1, "messages": VENDORS["Gemini"], "system": "S", "contexts": ["P"], "rubric": "R"}
    (read,) = preview([row], workspace=tmp_path).campaigns[0]["submissions"]
    assert [read[part] for part in PARTS] == ["S", ["P"], [CALL._replace(position=2)._asdict()], "R"]


WHOLE = Submission(task_id="1", system="S!", context=("P!",), tool_calls=(CALL,), task_rubric="R!", trace="T!")


@given(st.sets(st.sampled_from(PARTS)), st.sets(st.sampled_from(PARTS)))
def test_a_record_holds_only_the_parts_that_were_shown_and_keeps_the_digest(shown, shown_later):
    first, later = (Submission.from_record(WHOLE.to_record(withheld=False, shown=one)) for one in (shown, shown_later))
    both = first.completed_by(later)
    assert {part for part in PARTS if getattr(first, part)} == shown
    assert {part for part in PARTS if getattr(both, part)} == shown | shown_later
    assert len({Campaign.of("c", [one]).digest for one in (WHOLE, first, both)}) == 1
    assert (first.parts, first.trace, first.completed_by(WHOLE)) == (PARTS, None, WHOLE)


KEYS = [*OPENAI_CALL, *TOOL_USE, *USER, "arguments", "result", "error", "tool_calls", "text", "parts", "toolResult"]
WORDS = [*KEYS, "tool", "ai", "assistant", "tool_result", "function_call", "<|channel|>final<|message|>", "{", ""]
VALUES = st.recursive(
    st.sampled_from([*WORDS, None, True, 1.5]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=12,
)


@given(st.sampled_from(["output", "messages", *PARTS]), VALUES)
def test_any_value_is_read_or_refused(column, value):
    try:
        found = only({"output": SAY, column: value})
    except workbench.WorkbenchError as error:
        assert "record 1" in error.message
    else:
        assert Submission.from_record(json.loads(json.dumps(found.to_record()))) == found
