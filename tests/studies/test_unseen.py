"""A pair that the judge cannot tell apart is missing, never a tie, unless its work really is the same."""

import pytest

import workbench
from tests.builders import campaign, codes, likes, served, verdicts
from tests.standin import StandIn
from workbench.studies.comparison.review import review_queue


def calling(tool, size=60, words="Done.", **call):
    return campaign("", size, output=words, tool_calls=[{"name": tool, "arguments": {"order": 7}, **call}])


def compare(old, new, liked="refund_order", **settings):
    with StandIn(likes(liked)) as server:
        return workbench.compare(old, new, repeats=0, **served(server), **settings), len(server.requests)


def counts(found):
    return found.tasks.judged, found.tasks.missing, found.tasks.unseen


@pytest.mark.parametrize("new", [calling("delete_account"), campaign("", 60, output="Done.")], ids=["other", "none"])
def test_an_agent_that_says_the_same_and_does_otherwise_is_unseen_until_its_calls_are_shown(new):
    hidden, calls = compare(calling("refund_order"), new)
    assert (counts(hidden), calls, hidden.verdict) == ((0, 60, 60), 0, None)
    gate = workbench.gate(hidden)
    assert gate.decision == "undecided" and any("--show tool-calls" in reason for reason in gate.reasons)
    shown, _ = compare(calling("refund_order"), new, show="tool-calls")
    assert (counts(shown), shown.verdict, workbench.gate(shown).decision) == ((60, 0, 0), "baseline_better", "fail")


def test_calls_that_the_user_withholds_leave_a_tie():
    found, _ = compare(calling("refund_order"), calling("delete_account"), withhold="tool-calls")
    assert (counts(found), found.verdict) == ((60, 0, 0), "equivalent")


def test_reasoning_instructions_passages_and_tool_results_make_no_pair_unseen():
    def side(word):
        rows = calling("refund_order", 4, words=f"<think>{word}</think>Done.", result=word)
        return [row | {"system": word, "contexts": [word], "rubric": word} for row in rows]

    found, calls = compare(side("old"), side("new"))
    assert (counts(found), found.duels.ties, calls) == ((4, 0, 0), 4, 0)
    assert "material_withheld" in codes(found)


@pytest.mark.parametrize("imported", [False, True])
def test_rows_that_failed_on_both_sides_are_missing(imported):
    old, new = (campaign(word, 60, output="", error=f"{word} timed out") for word in ("old", "new"))
    found = workbench.compare(old, new, verdicts=verdicts([0] * 60)) if imported else compare(old, new)[0]
    assert (counts(found), workbench.gate(found).decision) == ((0, 60, 60), "undecided")
    assert "unseen_pairs" in codes(found)


def test_a_row_that_failed_on_one_side_is_judged():
    found, _ = compare(campaign("old", 3), campaign("new", 3, output="", error="timed out"), liked="old")
    assert (counts(found), found.duels.losses) == ((3, 0, 0), 3)


def test_a_pair_that_only_a_default_redaction_makes_identical_is_unseen():
    old, new = (campaign("", 3, model=name, output=f"I am {name}.") for name in ("falcon-9", "heron-4"))
    assert counts(compare(old, new)[0]) == (0, 3, 3)
    assert counts(compare(old, new, redact=["falcon-9", "heron-4"])[0]) == (3, 0, 0)


def test_projects_that_differ_only_beyond_the_cut_are_unseen(tmp_path):
    for word in ("old", "new"):
        (tmp_path / word / "task").mkdir(parents=True)
        (tmp_path / word / "task" / "main.py").write_text("x = 1\n" * 400 + f"y = {len(word) + (word == 'new')}")
    briefs = [{"task_id": "task", "prompt": "Write it."}]
    found, _ = compare(tmp_path / "old", tmp_path / "new", tasks=briefs, max_project_chars=1000)
    assert counts(found) == (0, 1, 1)


def partly_unseen(size, unseen):
    """The candidate's words are better, but in the first tasks they are the same and only the call differs."""
    old, new = calling("refund_order", size), calling("delete_account", size)
    return old, [row | ({"output": "Done splendidly."} if place >= unseen else {}) for place, row in enumerate(new)]


def test_unseen_pairs_enter_the_bounds_and_can_hold_the_gate():
    found, calls = compare(*partly_unseen(30, 12), liked="splendidly")
    assert (counts(found), calls, found.gain.mean) == ((18, 12, 12), 36, 5)
    assert found.bounds.worst.mean == pytest.approx((18 * 5 - 12 * 10) / 30)
    assert found.fragile and workbench.gate(found).decision == "undecided"
    assert workbench.gate(compare(*partly_unseen(30, 1), liked="splendidly")[0]).decision == "pass"


def test_early_stopping_counts_unseen_pairs_at_their_worst():
    clean, _ = compare(*partly_unseen(60, 0), liked="splendidly", stop_early=True, concurrency=1)
    assert (clean.state, clean.tasks.judged) == ("stopped_early", 21)
    found, _ = compare(*partly_unseen(60, 20), liked="splendidly", stop_early=True, concurrency=1)
    assert (found.state, counts(found)) == ("complete", (40, 20, 20))


def test_reviewers_are_not_given_unseen_pairs_and_nothing_waits_for_them():
    votes = [{"task_id": f"t{n}", "reviewer": "one", "winner": "candidate"} for n in (2, 3)]
    found = workbench.compare(*partly_unseen(4, 2), judge="human", labels=votes)
    assert sorted(review_queue(found.detail.protocol, found.detail.duels, (), 50)) == ["t2", "t3"]
    assert (found.state, counts(found)) == ("complete", (2, 2, 2))
