"""What a judge may see of a row, and what goes to the trace."""

import json

import pytest

from tests.importers.samples import notices, only, refusal
from workbench.campaign import Turn

HELLO = (Turn("user", "Hi"), Turn("assistant", "Hello"))
MESSAGES = [turn._asdict() for turn in HELLO]


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (42, "42"),
        (True, "true"),
        ({"stock": 84, "unit": "café"}, '{"stock": 84, "unit": "café"}'),
        (["a", "b"], '["a", "b"]'),
        ({"type": "file", "name": "a.txt"}, '{"type": "file", "name": "a.txt"}'),
        ({"role": "chef", "text": "A job"}, '{"role": "chef", "text": "A job"}'),
        ([{"type": "text", "text": "One"}, {"type": "text", "text": "Two"}], "One\nTwo"),
        ([{"role": r, "text": ""} for r in "ab"], '[{"role": "a", "text": ""}, {"role": "b", "text": ""}]'),
        ("  spaces stay \n", "  spaces stay \n"),
        ("Use `<think>` and `</think>` tags.", "Use `<think>` and `</think>` tags."),
        ("```\n<think>sample</think>\n```", "```\n<think>sample</think>\n```"),
        ("A <think> tag opens it.", "A <think> tag opens it."),
    ],
)
def test_an_output_becomes_its_text(given, text):
    assert only({"output": given}).output == text


@pytest.mark.parametrize(
    "output",
    [
        "<think>SECRET</think>\n\nHello",
        "<THINKING>SECRET ``` </THINKING>Hello<think>SECRET</think>",
        "SECRET</think>Hello",
        "Hello\n<think>SECRET, cut off",
        "Hello <tool_call>SECRET</tool_call>",
        [{"type": "thinking", "thinking": "SECRET"}, {"type": "text", "text": "Hello"}],
        [{"type": "text", "text": "Hello"}, {"type": "tool_use", "name": "SECRET", "input": {}}],
        {"choices": [{"message": {"role": "assistant", "content": "Hello", "reasoning_content": "SECRET"}}]},
        {
            "object": "response",
            "output": [
                {"type": "reasoning", "summary": [{"text": "SECRET"}]},
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hello"}]},
            ],
        },
    ],
)
def test_reasoning_in_an_output_goes_to_the_trace(output):
    for given in (output, output if isinstance(output, str) else json.dumps(output)):
        found = only({"output": given})
        assert found.output == "Hello"
        assert "SECRET" in found.trace


def test_system_turns_and_tool_history_go_to_the_trace():
    messages = [
        {"role": "system", "content": "S1"},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": None, "tool_calls": [{"function": {"name": "S2"}}]},
        {"role": "tool", "content": "S3"},
        {"role": "assistant", "content": [{"type": "tool_use", "name": "S4"}]},
        {"role": "user", "content": [{"type": "tool_result", "content": "S5"}]},
        {"role": "assistant", "content": "<think>S6</think>Hello", "name": "model-1"},
    ]
    found = only({"messages": messages, "system": "S7", "trace": "S8"})
    assert found.messages == HELLO
    assert all(f"S{number}" in found.trace for number in range(1, 9))


def test_an_image_leaves_a_placeholder_and_a_notice():
    content = [{"type": "text", "text": "What is this?"}, {"type": "image_url", "image_url": {"url": "data:AAAA"}}]
    row = {"messages": [{"role": "user", "content": content}, MESSAGES[1]]}
    assert only(row).messages[0].content == "What is this?\n[image not shown]"
    assert "image" in notices([row])["content_not_shown"]


@pytest.mark.parametrize(
    "row",
    [
        {"messages": json.dumps(MESSAGES)},
        {"messages": repr(MESSAGES)},
        {"conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Hello"}]},
        {"messages": [{"Role": "User", "Content": "Hi"}, {"role": "model", "parts": [{"text": "Hello"}]}]},
        {"messages": MESSAGES, "output": "Hello"},
        {"output": MESSAGES},
        {"output": json.dumps(MESSAGES)},
    ],
)
def test_the_forms_of_a_conversation(row):
    found = only(row)
    assert (found.messages, found.output) == (HELLO, None)


def test_an_output_answers_the_messages_before_it():
    opening = [{"role": "system", "content": "SECRET"}, MESSAGES[0]]
    for prompt in (opening, json.dumps(opening)):
        single = only({"input": prompt, "output": "Hello"})
        assert (single.prompt, single.output, single.messages) == ("Hi", "Hello", ())
    longer = only({"messages": [*MESSAGES, MESSAGES[0]], "output": "Again"})
    assert longer.messages == (*HELLO, HELLO[0], Turn("assistant", "Again"))


@pytest.mark.parametrize("messages", [[{"content": "Hi"}], [{"role": "user"}], 7, '[{"role": "user", "content": '])
def test_a_bad_conversation_is_named(messages):
    assert "record 1, field 'messages'" in refusal([{"id": 1, "messages": messages}]).message


@pytest.mark.parametrize(
    "cell",
    [
        "Client: It broke.\nAgent: Sorry. Note: keep the box.\nClient: Fine.",
        "Client: It broke. Agent: Sorry. Note: keep the box. Client: Fine.",
        "Client: It broke. Agent: Sorry. Note: keep the box.\nClient: Fine.",
        "[10:02] **Client:** It broke.\n\n[10:03] **Agent:** Sorry. Note: keep the box.\n\n[10:04] **Client:** Fine.",
    ],
)
@pytest.mark.parametrize("column", ["output", "transcript"])
def test_a_typed_conversation_is_split_only_when_the_role_is_named(cell, column):
    assert only({column: cell}, target_role="agent").messages == (
        Turn("Client", "It broke."),
        Turn("Agent", "Sorry. Note: keep the box."),
        Turn("Client", "Fine."),
    )
    assert only({column: cell}).output == cell
    assert "--target-role" in notices([{"id": 1, column: cell}])["looks_like_conversation"]


def test_headings_are_not_speakers():
    cell = "Mina: Why?\nTutor: Two steps.\nStep 1: add.\nNote: carry.\nMina: Thanks."
    assert [turn.role for turn in only({"output": cell}, target_role="Tutor").messages] == ["Mina", "Tutor", "Mina"]
    assert not notices([{"id": 1, "output": "Subject: Refund\nSummary: done\nNext: nothing"}])


def test_a_target_who_never_speaks_is_reported():
    rows = [{"id": 1, "messages": [{"role": "client", "content": "Hi"}, {"role": "agent", "content": "Hello"}]}]
    assert "agent, client" in notices(rows)["target_role_absent"]
    assert not notices(rows, target_role="Agent")
