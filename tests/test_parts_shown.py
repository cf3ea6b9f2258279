"""Instructions, passages, tool calls and task rubrics reach a judge only on request, and never in silence."""

import json
import re
import zipfile
from pathlib import Path

import pytest

import workbench
from tests.builders import codes, served, write_jsonl
from tests.standin import StandIn

CASES = Path(__file__).parent / "importers" / "cases"
MARKERS = {
    "system": {"SYSTEM"},
    "context": {"PASSAGE"},
    "tool-calls": {"TOOL", "ARGUMENT", "RESULT"},
    "task-rubric": {"RUBRIC"},
}
EVERY_PART = ",".join(MARKERS)


def agent(word, size=2, system="MARKER_SYSTEM", passages=("MARKER_PASSAGE",), result="MARKER_RESULT"):
    function = {"name": "MARKER_TOOL", "arguments": json.dumps({"order": "MARKER_ARGUMENT"})}
    call = {"id": "MARKER_ID", "type": "function", "function": function}
    return [
        {
            "task_id": f"t{number}",
            "contexts": list(passages),
            "rubric": "MARKER_RUBRIC",
            "trace": "MARKER_TRACE",
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": f"Question {number}?"},
                {"role": "assistant", "content": "Looking.", "reasoning": "MARKER_REASONING", "tool_calls": [call]},
                {"role": "tool", "tool_call_id": "MARKER_ID", "content": result},
                {"role": "assistant", "content": f"<think>MARKER_THOUGHT</think>The {word} answer."},
            ],
        }
        for number in range(size)
    ]


def asked(study, *campaigns, **settings):
    """The result of a study, and the text of each request that its judge got."""
    with StandIn() as server:
        found = study(*campaigns, repeats=0, **served(server), **settings)
        return found, [seen.user for seen in server.requests]


def message(found, code):
    return next(warning.message for warning in found.warnings if warning.code == code)


def score(_, new, **settings):
    return workbench.score(new, **settings)


def audit_of_campaign(_, new, **settings):
    return workbench.audit("injection", new, **settings)


def audit_of_comparison(old, new, show, **settings):
    return workbench.audit("injection", workbench.seal(old, new, show=show, **settings), repeats=0)


@pytest.mark.parametrize("study", [workbench.compare, score, audit_of_campaign, audit_of_comparison])
@pytest.mark.parametrize("show", [[], *([part] for part in MARKERS), list(MARKERS)], ids=",".join)
def test_each_part_reaches_the_judge_only_when_asked_for_and_reasoning_never(study, show):
    found, requests = asked(study, agent("old", 1), agent("new", 1), show=show)
    wanted = {marker for part in show for marker in MARKERS[part]}
    assert requests
    assert all(set(re.findall(r"MARKER_(\w+)", request)) == wanted for request in requests)
    assert ("material_withheld" in codes(found)) == (len(show) < len(MARKERS))


def test_swapping_the_campaigns_gives_the_same_requests_whatever_differs():
    long = "A long result. " * 20
    old = agent("old", 4, passages=("One", "Two", "Three"), result=long)
    new = agent("new", 4, system="Other instructions", passages=("Three", "Four", "One"), result=long)
    new[0]["rubric"], new[1]["rubric"] = "Another rubric", None
    new[2] = {"task_id": "t2", "prompt": "Question 2?", "output": "Plain.", "tool_calls": [{"name": "look"}]}
    (_, there), (_, back) = (asked(workbench.compare, *pair, show=EVERY_PART) for pair in ((old, new), (new, old)))
    assert len(there) == 8
    assert sorted(there) == sorted(back)


def test_what_both_sides_share_is_shown_once_and_the_rest_with_its_exhibit():
    long = "A long result. " * 20
    old, new = (
        agent("old", 1, passages=("Both", "Old"), result=long),
        agent("new", 1, passages=("New", "Both"), result=long),
    )
    found, (request, _) = asked(workbench.compare, old, new, show=EVERY_PART)
    shared, *exhibits = re.split(r"<exhibit-[AB]", request.split("# Rules")[0])
    for text in ("MARKER_SYSTEM", "MARKER_RUBRIC", "\nBoth\n", long.strip()):
        assert request.count(text) == shared.count(text) == 1
    own = {"old" if "old answer" in one else "new": re.findall(r'label="(\d)">\n(.*)', one) for one in exhibits}
    again = "(The passage S1, shown above.)"
    assert own == {"old": [("1", again), ("2", "Old")], "new": [("1", "New"), ("2", again)]}
    assert all("(The tool result R1, shown above.)" in one for one in exhibits)
    assert request.count("context and earn nothing") == 2
    assert "instructions_differ" not in codes(found)


def test_differing_instructions_go_with_their_exhibits_and_get_a_warning():
    found, (request, _) = asked(workbench.compare, agent("old", 1), agent("new", 1, system="Be brief."), show="system")
    shared, *exhibits = re.split(r"<exhibit-[AB]", request)
    assert "MARKER_SYSTEM" not in shared
    assert all(("Be brief." in one) == ("new answer" in one) != ("MARKER_SYSTEM" in one) for one in exhibits)
    assert "give the side away" in message(found, "instructions_differ")


def test_tool_calls_stand_in_their_place_and_count_towards_length():
    found, (request, _) = asked(workbench.compare, agent("old", 1), agent("new", 1), show="tool-calls")
    order = re.findall(r"Question|Looking|MARKER_ARGUMENT|MARKER_RESULT|answer\.", request.split("<exhibit-B")[0])
    assert order == ["Question", "Looking", "MARKER_ARGUMENT", "MARKER_RESULT", "answer."]
    work = 'Looking.\n\nMARKER_TOOL({"order": "MARKER_ARGUMENT"})\n\nThe new answer.'
    assert found.detail.items[0].candidate_length == len(work)


def test_a_plain_output_that_meets_a_conversation_keeps_its_calls_before_its_answer():
    new = [{"task_id": "t0", "prompt": "Question 0?", "output": "Plain.", "tool_calls": [{"name": "look"}]}]
    _, requests = asked(workbench.compare, agent("old", 1), new, show="tool-calls")
    exhibit = next(one for one in re.split(r"<exhibit-[AB]|# Rules", requests[0]) if "Plain." in one)
    assert re.findall(r"Question|look|Plain", exhibit) == ["Question", "look", "Plain"]


def test_names_are_redacted_in_every_part():
    names = [f"MARKER_{marker}" for markers in MARKERS.values() for marker in markers]
    _, requests = asked(workbench.compare, agent("old", 1), agent("new", 1), show=EVERY_PART, redact=names)
    assert "<tool-call" in requests[0] and "MARKER" not in requests[0]


def test_instructions_that_every_task_shares_are_in_the_cached_prefix(monkeypatch):
    system = "Follow the harbour's rules. " * 100
    with StandIn() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        pair = agent("old", 3, system), agent("new", 3, system)
        workbench.compare(*pair, judge="anthropic:stand-in", show=EVERY_PART, repeats=0)
    firsts = [seen.body["messages"][0]["content"][0] for seen in server.requests]
    assert len(firsts) == 6
    assert all(first == firsts[0] for first in firsts)
    assert "cache_control" in firsts[0] and system.strip() in firsts[0]["text"]


@pytest.mark.parametrize(
    ("case", "part", "words"),
    [
        ("system-prompt-hidden", "system", "into French"),
        ("per-task-rubric", "task-rubric", "must give the Latin name"),
        ("per-task-rubric", "context", "only terns nest here"),
        ("tool-call-only", "tool-calls", "cancel_booking"),
    ],
)
def test_a_part_is_named_before_sealing_and_at_the_gate_and_is_shown_on_request(cli, case, part, words):
    files = CASES / case / "old.jsonl", CASES / case / "new.jsonl"
    ran = cli("compare", *files, "--judge", "simulated", "--name", "hidden")
    assert re.search(r"Files also hold .* in 3 tasks \(not shown\)", ran.err)
    assert re.search(rf"--show \S*{part}", message(workbench.show("hidden"), "material_withheld"))
    assert any("The judge does not see" in reason for reason in workbench.gate("hidden").reasons)
    _, requests = asked(workbench.score, files[1], show=part)
    assert words in requests[0]


def test_passages_in_a_table_and_instructions_in_a_batch_file_are_shown_on_request():
    batch = CASES / "batch-system-instruction"
    for source, settings, part, tag in (
        (CASES / "ragas-contexts" / "ragas.csv", {}, "context", "<passage"),
        (batch / "results.jsonl", {"tasks": batch / "requests_in.jsonl"}, "system", "<system-instructions"),
    ):
        found, hidden = asked(workbench.score, source, **settings)
        assert "material_withheld" in codes(found) and tag not in hidden[0]
        assert tag in asked(workbench.score, source, show=part, **settings)[1][0]


def test_a_part_that_is_withheld_on_purpose_gives_no_warning_and_an_audit_may_still_show_it():
    found, requests = asked(workbench.compare, agent("old"), agent("new"), withhold=EVERY_PART)
    assert "material_withheld" not in codes(found) and "MARKER" not in "".join(requests)
    _, requests = asked(workbench.audit, "mirror", found, show="context")
    assert set(re.findall(r"MARKER_(\w+)", requests[0])) == {"PASSAGE"}


def test_the_parts_seal_alike_however_they_are_written():
    ways = ("context,system", ["System", "context"], ("system, context", "system"))
    assert len({workbench.seal(agent("old"), agent("new"), judge="simulated", show=way).seal for way in ways}) == 1


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"show": "reasoning"}, "Reasoning is never shown"),
        ({"show": "tools"}, "The parts are system, context, tool-calls, task-rubric"),
        ({"show": "system,context", "withhold": "context"}, "both name context"),
    ],
)
def test_bad_choices_of_parts_are_refused(settings, said):
    with pytest.raises(workbench.WorkbenchError, match=said):
        workbench.seal(agent("old"), agent("new"), judge="simulated", **settings)


def test_a_part_to_show_that_one_campaign_or_both_lack_gets_a_warning():
    bare = [{"task_id": "t0", "prompt": "Question 0?", "output": "Plain."}]
    assert "nothing_to_show" in codes(workbench.score(bare, judge="simulated", show="context"))
    assert "part_one_sided" in codes(workbench.seal(agent("old", 1), bare, judge="simulated", show="tool-calls"))


def test_replies_that_are_only_hidden_tool_calls_are_not_scored_as_empty(cli):
    ran = cli("score", CASES / "tool-call-only" / "new.jsonl", "--judge", "simulated")
    assert ran.status == 2 and "--show tool-calls" in ran.err and "--target-role" not in ran.err


def test_a_bundle_holds_the_parts_that_were_shown_and_no_others(tmp_path):
    files = [write_jsonl(tmp_path / f"{word}.jsonl", agent(word)) for word in ("old", "new")]
    found, _ = asked(workbench.compare, *files, show="tool-calls,context")
    bundle, elsewhere = found.report(tmp_path / "bundle.zip"), tmp_path / "elsewhere"
    with zipfile.ZipFile(bundle) as archive:
        held = "".join(archive.read(name).decode() for name in archive.namelist())
    assert set(re.findall(r"MARKER_(\w+)", held)) == MARKERS["tool-calls"] | MARKERS["context"]
    assert workbench.verify(bundle, workspace=elsewhere).problems == []
    workbench.load(bundle, workspace=elsewhere)
    with pytest.raises(workbench.WorkbenchError, match="in a bundle without its system instructions"):
        workbench.seal("old", "new", judge="simulated", show="system", workspace=elsewhere)
