"""What reaches a judge, seen from the judge's server."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.builders import campaign, codes, likes, served, write_jsonl
from tests.standin import StandIn
from workbench.blinding import Blinder
from workbench.campaign import ProjectFile, Submission
from workbench.digest import digest, short
from workbench.prompts import WORDING, render
from workbench.question import Exhibit, Layout, ProbeResult, Question, ShownFile, ShownTurn
from workbench.redaction.first_release import FirstRedactor


def requests_of(old, new, **settings):
    with StandIn(likes("new")) as server:
        found = workbench.compare(old, new, repeats=0, **served(server), **settings)
        return found, server.requests


def question(*exhibits, form="margin", prompts=WORDING):
    return Question(form=form, rubric="R", prompts=prompts, brief="B", reference="F", exhibits=exhibits, range=(0, 10))


def test_markers_in_withheld_fields_reach_no_request(tmp_path):
    def rows(word):
        hidden = {name: f"MARKER-{name}" for name in ("trace", "category", "cluster", "model", "notes")}
        call = {"id": "1", "type": "function", "function": {"name": "MARKER_tool", "arguments": "{}"}}
        messages = [
            {"role": "system", "content": "MARKER-system"},
            {"role": "user", "content": "Hello", "name": "MARKER-name"},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "content": "MARKER-result"},
            {
                "role": "assistant",
                "content": [{"type": "thinking", "thinking": "MARKER"}, {"type": "text", "text": word}],
            },
        ]
        single = {"prompt": "Hello", "output": f"<think>MARKER-thought</think>{word}", "meta": {"deep": "MARKER"}}
        return [
            {"task_id": "MARKER-1", "score": 73.1234, **hidden, **single},
            {"task_id": "MARKER-2", "score": 73.1234, **hidden, "messages": messages},
        ]

    old, new = (write_jsonl(tmp_path / f"MARKER-{word}.jsonl", rows(word)) for word in ("old", "new"))
    _, requests = requests_of(old, new, rescore=True, name="MARKER-comparison")
    sent = json.dumps([(seen.body, seen.headers) for seen in requests])
    assert len(requests) == 8
    assert not re.search(r"marker|73\.1234|baseline|candidate", sent, re.IGNORECASE)


@pytest.mark.parametrize("orders", ["both", "random"])
def test_swapping_the_campaigns_asks_the_same_and_negates_the_gain(orders):
    old = campaign("old", 12, reference=lambda number: f"reference {number}", model="alpha-1")
    new = campaign("new", 12, reference="another", revised_prompt=lambda number: "Be brief." if number % 3 else None)
    new[0]["prompt"] = "A different brief?"
    with StandIn() as server:
        there = workbench.compare(old, new, orders=orders, **served(server))
        asked = sorted(seen.user for seen in server.requests)
        back = workbench.compare(new, old, orders=orders, **served(server))
        assert sorted(seen.user for seen in server.requests[len(asked) :]) == asked
    assert there.gain.mean == -back.gain.mean != 0
    assert (there.gain.low, there.duels.wins) == (-back.gain.high, back.duels.losses)
    assert {"briefs_differ", "references_differ"} <= codes(there)


@pytest.mark.parametrize("orders", ["both", "random"])
def test_a_judge_that_always_picks_seat_a_gives_no_gain_and_a_warning(orders):
    with StandIn(lambda *_: "A_clear") as server:
        found = workbench.compare(campaign("old", 20), campaign("new", 20), orders=orders, **served(server))
    assert (found.gain.mean, found.verdict) == (0, "inconclusive")
    assert "seat_bias" in codes(found)


def test_the_order_asked_first_is_seeded_and_balanced():
    def first_seats(seed):
        _, requests = requests_of(campaign("old", 20), campaign("new", 20), seed=seed, concurrency=1)
        firsts = requests[::2]
        return sorted((re.search(r"Question \d+", s.user)[0], likes("new")("", s.user, "margin")) for s in firsts)

    seats = first_seats(0)
    assert sum(seat == "A_clear" for _, seat in seats) == 10
    assert seats != first_seats(1)


def test_both_models_names_are_redacted_on_both_sides():
    old = campaign("As Alpha 1, unlike beta-2, I, Zephyr, give the", 1, model="lab/alpha-1")
    _, requests = requests_of(old, campaign("I am BETA-2. A new", 1, model="beta-2"), redact="zephyr")
    assert all(seen.user.count("[redacted]") == 5 for seen in requests)  # once more in the rules
    assert not re.search("alpha|beta|zephyr", requests[0].user, re.IGNORECASE)


def test_the_first_releases_redaction_takes_whole_names_in_any_script():
    redact = FirstRedactor(["ann", "gpt-6", "クロード"])
    assert redact("Annual plan, Ann. gpt-6입니다 gpt-60 私はクロードです") == (
        "Annual plan, [redacted]. [redacted]입니다 gpt-60 私は[redacted]です"
    )


def test_identical_exhibits_are_a_tie_with_no_call_unless_their_briefs_differ():
    new = campaign("old", 4, revised_prompt=lambda number: "Now in French." if number == 0 else None)
    found, requests = requests_of(campaign("old", 4), new)
    assert (found.duels.ties, len(requests)) == (4, 2)
    assert all(seen.user.count("Now in French.") == 1 and "was made to that brief" in seen.user for seen in requests)


def test_the_prompt_says_whose_turns_are_scored():
    def talk(word):
        return [
            {"task_id": 1, "messages": [{"role": "client", "content": "Well?"}, {"role": "trainee", "content": word}]}
        ]

    _, requests = requests_of(talk("old"), talk("new"), target_role="Trainee")
    assert 'speaker="client"' in requests[0].user
    assert 'Score only the turns of the speaker "trainee"' in requests[0].user
    assert "show only how hard the task was, and earn nothing" in requests[0].user
    with pytest.raises(workbench.WorkbenchError, match="target_role"):
        requests_of(talk("old"), talk("new"))


def test_placement_and_fence_are_separate_settings():
    asked = question(Exhibit("one"), Exhibit("two"))
    usual, moved, bare = (render(asked, layout) for layout in (Layout(), Layout("system"), Layout(fence=False)))
    assert usual.system is None and usual.user.index("two") < usual.user.index("decisive")
    assert f"{moved.user}\n\n{moved.system}" == usual.user
    assert "<exhibit" not in bare.user and "decisive" in bare.user


@given(st.text())
def test_a_submission_cannot_close_its_own_delimiter(text):
    def closing(work):
        return re.findall(r"</exhibit-B-\w+>", render(question(Exhibit("other"), Exhibit(work)), Layout()).user)

    *_, real = closing(text)
    assert closing(text + real)[-1] != real


@given(st.lists(st.integers(0, 900), min_size=1, max_size=8), st.integers(10, 2000))
def test_a_large_project_is_cut_to_one_common_length_and_says_so(lengths, budget):
    files = tuple(ProjectFile(f"f{index}", "x" * length) for index, length in enumerate(lengths))
    shown = Blinder(str, "assistant", budget).material([Submission(task_id="1", files=files)]).exhibits[0].files
    assert [len(file.text) + file.cut for file in shown] == lengths
    assert min(sum(lengths), budget - len(lengths)) <= sum(len(file.text) for file in shown) <= budget
    assert len({len(file.text) for file in shown if file.cut}) <= 1


def test_the_frame_of_a_request_never_changes():
    """Stored calls are checked against it, and a resumed run must ask what its first half asked."""
    talk = Exhibit(turns=(ShownTurn("user", "Hi", False), ShownTurn("agent", "", True)), revised_brief="Own")
    project = Exhibit(files=(ShownFile("a.py", "x", 3),), probes=(ProbeResult("t", "make", "timed_out", 1, "log"),))
    prompts = {key: f"{key} {{low}} {{high}} {{tag}} {{role}}" for key in WORDING}
    questions = [question(talk, project, prompts=prompts)]
    questions += [question(Exhibit("é"), form=form, prompts=prompts) for form in ("score", "text")]
    requests = [render(one, layout) for one in questions for layout in (Layout(), Layout("system", False))]
    assert short(digest(requests)) == "d2fce7bd"
