"""The files of people who evaluate agents and retrieval. Each sample is invented, in the shape of a real one."""

import json

import pytest

from tests.importers.samples import CASES, imported, notices, only, refusal, submissions, upload
from workbench.campaign import ToolCall, Turn

ASK, SAY = {"role": "user", "content": "Cancel it."}, {"role": "assistant", "content": "Done."}


def document(value):
    return upload(json.dumps(value, indent=1), "run.json")


def test_deepeval_gives_every_case():
    found = sorted(submissions(CASES / "deepeval-run/run.json"), key=lambda one: one.prompt)
    assert [(one.prompt, one.output, one.reference, one.context, one.score) for one in found] == [
        (f"When does ferry {n} leave?", f"At {n + 6}.", f"At {n + 6} sharp.", (f"Ferry {n}: {n + 6}:00",), 0.9)
        for n in range(3)
    ]


def test_deepeval_conversations_tools_and_metrics():
    metrics = [{"name": "Relevancy", "score": 0.5}, {"name": "Tool Correctness", "score": 1}]
    tools = [{"name": "cancel", "reasoning": "SECRET", "inputParameters": {"id": 7}, "output": "ok"}]
    single = {"name": "one", "input": "Hi", "actualOutput": "Hello", "metricsData": metrics, "toolsCalled": tools}
    talk = {
        "name": "talk",
        "metricsData": metrics,
        "turns": [ASK, SAY | {"toolsCalled": tools, "retrievalContext": ["P"]}],
    }
    run = document({"testCases": [single], "conversationalTestCases": [talk], "hyperparameters": {"model": "m1"}})
    one, two = submissions(run)
    call = ToolCall("cancel", '{"id": 7}', "ok")
    assert (one.task_id, one.score, one.model, one.tool_calls) == ("one", 0.5, "m1", (call,))
    assert two.steps("assistant") == [Turn(**ASK), call._replace(position=1), Turn(**SAY)]
    assert two.context == ("P",)
    assert "Relevancy, Tool Correctness" in notices(run)["several_scorers"]
    assert submissions(run, fields={"score": "scores.Tool Correctness"})[0].score == 1
    assert refusal(document({"testRunData": {"testCases": []}})).code == "empty_file"


def test_lm_eval_samples_are_read_as_they_are():
    (one,) = submissions(CASES / "lm-eval-samples/samples.jsonl")
    assert (one.task_id, one.prompt, one.output, one.reference, one.score) == ("0", "Q: 2+2?\nA:", "It is 4.", "4", 1)


def test_lm_eval_filters_repeats_and_chats():
    row = json.loads((CASES / "lm-eval-samples/samples.jsonl").read_text())
    filters = [row | {"filter": "strict", "exact_match": 0.0}, row | {"filter": "loose"}]
    assert [one.score for one in submissions(filters)] == [0]
    assert [one.score for one in submissions(filters, fields={"score": "scores.exact_match_loose"})] == [1]
    assert [one.output for one in submissions([row | {"resps": [["4", "5"]]}])] == ["4", "5"]
    assert submissions([row | {"exact_match": "0.5"}])[0].score == 0.5
    chat = [{"role": "system", "content": "S"}, ASK, SAY, ASK]
    (one,) = submissions([row | {"arguments": [[[json.dumps(chat)], {}]]}])
    assert (one.prompt, one.system) == ("User: Cancel it.\n\nAssistant: Done.\n\nUser: Cancel it.", "S")
    assert "no text to judge" in refusal([row | {"resps": [[["-1.5", "False"]], [["-2", "False"]]]}]).message


def test_a_table_that_the_user_maps_is_read_as_it_stands():
    fields = {"task_id": "doc_id", "prompt": "doc.problem", "output": "filtered_resps.0", "score": "exact_match"}
    (one,) = submissions(CASES / "lm-eval-samples/samples.jsonl", fields=fields)
    assert (one.prompt, one.output, "scores" in one.extra) == ("2+2?", "4", False)


def test_tau_bench_trials_are_samples():
    call = {"id": "1", "function": {"name": "cancel", "arguments": "{}"}}
    steps = [{"role": "assistant", "content": None, "tool_calls": [call]}, {"role": "tool", "content": "ok"}]
    traj = [{"role": "system", "content": "Policy"}, ASK, *steps, SAY]
    rows = [
        {"task_id": 0, "reward": 1.0, "info": {"task": {"instruction": "HIDDEN"}}, "traj": traj, "trial": 0},
        {"task_id": 0, "reward": 0.0, "info": {"error": "timed out"}, "traj": [], "trial": 1},
    ]
    done, failed = submissions(document(rows))
    assert (done.sample, done.score, done.system, done.prompt) == ("0", 1, "Policy", None)
    assert done.steps("assistant") == [Turn(**ASK), ToolCall("cancel", "{}", "ok", 1), Turn(**SAY)]
    assert (failed.sample, failed.failed, failed.score) == ("1", True, None)


def test_tau2_bench_simulations():
    def acts(role, name):
        call = {"role": role, "content": None, "tool_calls": [{"id": name, "name": name, "arguments": {}}]}
        return [call, {"id": name, "role": "tool", "content": "ok", "requestor": role, "error": False}]

    messages = [ASK, *acts("user", "reboot"), *acts("assistant", "cancel"), SAY | {"raw_data": {"model": "SECRET"}}]
    run = {
        "info": {"agent_info": {"llm": "m1"}, "environment_info": {"policy": "Policy"}},
        "tasks": [{"id": "1", "evaluation_criteria": {"nl_assertions": ["It refuses."]}}],
        "simulations": [
            {"id": f"run-{n}", "task_id": "1", "trial": n, "reward_info": {"reward": n}, "messages": messages}
            for n in range(2)
        ],
    }
    first, second = submissions(document(run))
    assert (first.task_id, first.model, first.system, first.task_rubric) == ("1", "m1", "Policy", "- It refuses.")
    assert [(call.role, call.name, call.result) for call in first.tool_calls] == [
        ("user", "reboot", "ok"),
        ("assistant", "cancel", "ok"),
    ]
    assert (second.sample, second.score) == ("1", 1)


def test_mtrag_grades_only_the_prediction():
    turns = [
        {"speaker": speaker, "text": text} for speaker, text in (("user", "Hi"), ("agent", "Yes?"), ("user", "When?"))
    ]
    row = {
        "conversation_id": "c",
        "task_id": "c::2",
        "input": turns,
        "contexts": [{"title": "T", "text": "P", "score": 9}],
    }
    (one,) = submissions([row | {"targets": [{"text": "Six."}], "predictions": [{"text": "At six."}]}])
    assert one.prompt == "User: Hi\n\nAgent: Yes?\n\nUser: When?"
    assert (one.output, one.reference, one.context, one.cluster) == ("At six.", "Six.", ("[T]\nP",), "c")


@pytest.mark.parametrize("column", ["truth", "gt_answer", "ground_truths"])
def test_a_likely_reference_is_pointed_out(column):
    row = {"query": "When?", "response": "Six.", column: "At six.", "retrieved_context": [{"doc_id": "7", "text": "P"}]}
    run = document({"input_data": [row]})
    assert submissions(run)[0].context == ("[7]\nP",)
    assert f"--field reference={column}" in notices(run)["column_suggested"]
    assert notices(run, fields={"reference": column}) == {}


def test_a_table_without_a_score_lists_its_numeric_columns():
    assert "--field score=faithfulness" in notices(CASES / "ragas-contexts/ragas.csv")["column_suggested"]
    columns = ["inputs", "outputs", "latency", "token_count", "relevance/v1/score", "relevance/v1/justification", "f1"]
    mlflow = document({"columns": columns, "data": [["When?", "Six.", 0.4, 9, 5, "Exact", 0.5]]})
    assert "columns are: relevance/v1/score, f1." in notices(mlflow)["column_suggested"]
    assert "relevance/v1/score, f1" in refusal(mlflow, scores_only=True).message
    assert notices(mlflow, fields={"score": "f1"}) == notices(mlflow, fields={"score": ""}) == {}


def cases(*numbers, output="answer"):
    return [{"case_id": f"c{number}", "query": f"Q{number}", output: f"A{number}"} for number in numbers]


@pytest.mark.parametrize(
    "run",
    [
        {"passed": 2, "failures": [{"case_id": "c2", "query": "Q2", "why": "x"}], "all_cases": cases(1, 2, 3)},
        {"version": 1, "run": {"name": "nightly", "cases": cases(1, 2, 3)}},
        {"summary": {"passed": 2}, "run": {"cases": cases(1, 2, 3)}},
        {"easy": cases(1), "hard": cases(2, 3)},
        {"suites": [{"name": "easy", "cases": cases(1)}, {"name": "hard", "cases": cases(2, 3)}]},
        [{"id": "run-1", "cases": cases(1, 2, 3)}],
    ],
)
def test_every_case_of_a_nested_list_is_read(run):
    assert [(one.task_id, one.output) for one in submissions(document(run))] == [(f"c{n}", f"A{n}") for n in (1, 2, 3)]
    assert "3 cases" in notices(document(run))["nested_cases"]


def test_no_suggested_column_reads_only_one_case():
    run = document({"ok": True, "run": {"cases": cases(1, 2, output="said")}})
    assert "columns are: case_id, query, said." in refusal(run).message
    assert len(submissions(run, fields={"output": "said"})) == 2
    by_place = {"task_id": "run.cases.0.case_id", "output": "run.cases.0.said"}
    assert "one of up to 2" in notices(run, fields=by_place)["nested_cases"]


def test_lists_with_tasks_in_common_are_campaigns_and_a_list_under_a_prompt_is_samples():
    both = imported(document({"v1": cases(1, 2), "v2": cases(1, 2)})).campaigns
    assert [(campaign.name, len(campaign.submissions)) for campaign in both] == [("v1", 2), ("v2", 2)]
    row = {"id": 1, "question": "When?", "runs": [{"answer": "Six."}, {"answer": "Ten."}]}
    assert [(one.sample, one.prompt, one.output) for one in submissions([row])] == [
        ("1", "When?", "Six."),
        ("2", "When?", "Ten."),
    ]
    assert refusal([{"id": 1, "question": "And?", "said": "x", "history": cases(1, 2)}]).code == "missing_column"
    assert "'skipped' were not" in notices(document({"results": cases(1), "skipped": cases(2)}))["nested_cases"]


def test_requests_of_the_responses_and_gemini_apis():
    responses = {"request": {"model": "m", "instructions": "S", "input": "Cancel it."}, "response": SAY}
    asked = {"systemInstruction": {"parts": [{"text": "S"}]}, "contents": [{"parts": [{"text": "Cancel it."}]}]}
    reply = {"candidates": [{"content": {"role": "model", "parts": [{"text": "Done."}]}}]}
    for row in (responses, {"request": asked, "response": reply}, asked | {"response": reply}):
        one = only(row)
        assert (one.system, one.prompt, one.output) == ("S", "Cancel it.", "Done.")


def test_a_batch_reply_continues_the_conversation_of_its_request():
    call = {"role": "assistant", "content": None, "tool_calls": [{"name": "cancel", "args": {}, "result": "ok"}]}
    requests = [{"custom_id": "t1", "body": {"messages": [ASK, call, SAY, ASK]}}]
    assert only({"output": "Again."}, tasks=requests).steps("assistant") == [
        Turn(**ASK),
        ToolCall("cancel", "{}", "ok", 1),
        Turn(**SAY),
        Turn(**ASK),
        Turn("assistant", "Again."),
    ]
