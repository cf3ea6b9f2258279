import json

import pytest

from tests.importers.samples import csv_text, imported, jsonl_text, notices, refusal, submissions, upload


def result(test, question, output="Yes", *, column=0, model="m1", template="Answer: {{q}}", **changes):
    return {
        "id": f"random-{test}-{column}",
        "testIdx": test,
        "promptIdx": column,
        "provider": {"id": f"openai:chat:{model}", "label": ""},
        "prompt": {"raw": template.replace("{{q}}", question), "label": template},
        "vars": {"q": question},
        "testCase": {"description": question.lower(), "metadata": {"category": "faq"}},
        "response": {"output": output},
        "gradingResult": {"reason": "checked"},
        "namedScores": {"tone": 0.25},
        "score": 0.5,
        "success": True,
        "failureReason": 0,
    } | changes


def document(*results):
    return upload(json.dumps({"evalId": "e", "results": {"version": 3, "results": results}}, indent=1), "out.json")


def test_json_jsonl_and_csv_agree():
    results = [result(1, "B", "=1+1"), result(0, "A")]
    grid = [
        ["Description", "q", "[m1] Answer: {{q}}", "Status", "Score", "Named Scores", "Grader Reason"],
        ["a", "A", "Yes", "PASS", "0.50", '{"tone":0.25}', ""],
        ["b", "B", "'=1+1", "PASS", "0.50", '{"tone":0.25}', ""],
    ]
    for source in (document(*results), upload(jsonl_text(results)), upload(csv_text(grid))):
        assert [(s.task_id, s.prompt, s.output, s.score, s.model, s.sample) for s in submissions(source)] == [
            ("a", "Answer: A", "Yes", 0.5, "m1", None),
            ("b", "Answer: B", "=1+1", 0.5, "m1", None),
        ]
        assert submissions(source, fields={"score": "namedScores.tone"})[0].score == 0.25


def test_providers_are_campaigns_in_their_configured_order():
    found = imported(document(result(0, "A", column=1, model="alpha"), result(0, "A", model="zeta")))
    assert [campaign.name for campaign in found.campaigns] == ["zeta", "alpha"]


def test_csv_repeats_its_headers_for_each_provider():
    grid = [
        ["q", "[m1] terse", "Status", "Score", "[m2] terse", "Status", "Score"],
        ["A", "No", "FAIL", "0.00", "API error: 500", "ERROR", "0.00"],
    ]
    found = [s for campaign in imported(upload(csv_text(grid))).campaigns for s in campaign.submissions.values()]
    assert [(s.model, s.prompt, s.output, s.score, s.failed) for s in found] == [
        ("m1", "A", "No", 0, False),
        ("m2", "A", None, None, True),
    ]


@pytest.mark.parametrize(
    ("changes", "failed", "score"),
    [
        ({"error": "Expected 84", "failureReason": 1, "score": 0}, False, 0),
        ({"error": "Expected 84", "failureReason": 1, "score": 0, "response": {"output": ""}}, False, 0),
        ({"error": "API error", "failureReason": 2, "score": 0, "response": {"error": "API error"}}, True, None),
        ({"gradingResult": {"reason": "No assertions"}, "score": 1}, False, None),
    ],
)
def test_only_a_real_error_is_a_failure(changes, failed, score):
    (found,) = submissions(document(result(0, "A", **changes)))
    assert (found.failed, found.score) == (failed, score)


def test_repeats_are_samples():
    found = submissions(document(result(1, "A", "second"), result(0, "A", "first")))
    assert [(s.task_id, s.sample, s.output) for s in found] == [("a", "1", "first"), ("a", "2", "second")]


def test_a_shared_description_is_no_id():
    (campaign,) = imported(
        document(*(result(n, q, testCase={"description": "FAQ"}) for n, q in enumerate("AB")))
    ).campaigns
    assert campaign.derived_ids
    assert len({s.task_id for s in campaign.submissions.values()}) == 2


def test_when_prompts_are_compared_the_brief_gives_neither_away():
    found = imported(document(result(0, "A"), result(0, "A", column=1, template="Be kind. {{q}}")))
    assert [(c.name, c.submissions["a"].prompt) for c in found.campaigns] == [
        ("m1-1", "A"),
        ("m1-2", "A"),
    ]


def test_a_chat_prompt_withholds_its_system_turn():
    template = json.dumps([{"role": "system", "content": "SECRET"}, {"role": "user", "content": "{{q}}"}])
    (found,) = submissions(document(result(0, "A", template=template)))
    assert found.prompt == "A"
    assert "SECRET" in found.trace


def test_reasoning_put_before_the_output_is_withheld():
    (found,) = submissions(document(result(0, "A", "Thinking: SECRET\n\nmore\nSignature: Eq0B+/==\n\nYes")))
    assert found.output == "Yes"
    assert "SECRET" in found.trace


def test_reasoning_with_no_marked_end_is_reported():
    assert "showThinking" in notices(document(result(0, "A", "Thinking: Hm.\n\nYes")))["reasoning_in_output"]


def test_an_unknown_layout_is_refused():
    assert "promptfoo" in refusal(document(result(0, "A"), {"vars": {}})).message
