"""MT-Bench, FastChat's judgments and LLM Comparator, and verdicts that name their models."""

import json

import pytest

import workbench
from tests.importers.samples import CASES, imported, notices, refusal, submissions, upload
from workbench.campaign import Campaign, Submission, Turn
from workbench.importers import ReadOptions, read_verdicts


def test_two_turns_of_mt_bench_are_a_conversation():
    folder = CASES / "mtbench-two-turns"
    (old,), (new,) = (
        submissions(folder / name, tasks=folder / "question.jsonl") for name in ("old.jsonl", "new.jsonl")
    )
    assert old.messages == (
        Turn("user", "Write a line about a ferry."),
        Turn("assistant", "The ferry sails."),
        Turn("user", "Now say it again in capitals."),
        Turn("assistant", "THE FERRY SAILS."),
    )
    assert (old.prompt, old.category, new.messages[-1]) == (None, "writing", Turn("assistant", ""))
    assert "--tasks" in notices(folder / "old.jsonl")["no_brief"]
    questions = [{"question_id": 1, "turns": ["One", "Two"], "reference": ["", "SAILS"]}]
    assert submissions(folder / "old.jsonl", tasks=questions)[0].reference == "Turn 2: SAILS"


def test_fastchat_judgments_hold_both_campaigns_and_both_orders(tmp_path):
    file = CASES / "fastchat-pairwise/pair.jsonl"
    (old, new), verdicts, _ = imported(file)
    assert (old.name, old.submissions["0"].output, new.name, new.submissions["0"].output) == (
        *("old-bot", "Soon."),
        *("new-bot", "At 6."),
    )
    assert [(one.first, one.margin, one.judge) for one in verdicts[:2]] == [
        ("baseline", "B_clear", "j"),
        ("candidate", "A_clear", "j"),
    ]
    assert workbench.compare(file, workspace=tmp_path).gain.mean > 0


def judgment(task, one, two, winner="model_1", **more):
    models = {"question_id": task, "model_1": one, "model_2": two, "judge": ["j", "pair-v2"]}
    return models | {"g1_winner": winner, "g2_winner": winner} | more


def test_a_fastchat_row_may_name_the_models_the_other_way_round():
    rows = [
        judgment(1, "old", "new", question="Q", answer_1="o", answer_2="n"),
        judgment(2, "new", "old", question="Q", answer_1="n", answer_2="o", g2_winner="error"),
    ]
    (old, _), verdicts, _ = imported(rows)
    assert [one.output for one in old.submissions.values()] == ["o", "o"]
    assert [(one.first, one.margin) for one in verdicts[2:]] == [("baseline", None), ("candidate", "A_clear")]
    assert refusal([*rows, rows[0] | {"model_2": "third"}]).code == "several_candidates"


def about(rows, *models):
    campaigns = [Campaign.of("answers", [Submission(task_id="1", model=model)]) for model in models]
    verdicts, said = read_verdicts(rows, ReadOptions(), campaigns)
    return [(one.task_id, one.first, one.margin) for one in verdicts], " ".join(notice.message for notice in said)


def test_fastchat_verdicts_are_matched_to_the_campaigns_by_their_models():
    rows = [
        judgment(1, "new", "old", "model_2", turn=1),
        judgment(1, "new", "old", turn=2),
        judgment(1, "third", "old", turn=2),
    ]
    verdicts, said = about(rows, "old", "new")
    assert verdicts == [("1", "baseline", "B_clear"), ("1", "candidate", "A_clear")]
    assert "last turn" in said
    assert "third" in said
    assert "--verdicts" in refusal(rows).text


def test_arena_hard_judgments_against_another_baseline_are_left_out(tmp_path):
    def row(task, baseline, score):
        return {"uid": task, "model": "new", "baseline": baseline, "judge": "j", "games": [{"score": score}]}

    rows = [row("1", "old", "B>A"), row("2", "other", "A>>B"), row("3", "other", "A>>B")]
    assert about(rows, "old", "new") == (
        [("1", "baseline", "B_slight")],
        "the list: left out 2 verdicts about another baseline (other).",
    )
    with pytest.raises(workbench.WorkbenchError, match="old, other"):
        about(rows, "unknown", "new")
    old, new = (
        [{"id": task, "prompt": "Q", "output": text, "model": model} for task in "123"]
        for model, text in (("old", "Soon."), ("new", "At six."))
    )
    found = workbench.compare(old, new, verdicts=rows, workspace=tmp_path)
    assert (found.gain.n, found.gain.mean > 0) == (1, True)
    assert "verdicts_left_out" in [warning.code for warning in found.warnings]


def test_llm_comparator_has_b_as_the_baseline_and_its_margin_as_a_verdict():
    (old, new), verdicts, _ = imported(CASES / "llm-comparator/sxs.json")
    assert (old.name, new.name) == ("helper v1", "helper v2")
    assert {(one.output, one.score, one.category) for one in old.submissions.values()} == {("Soon.", None, "times")}
    margins = {new.submissions[one.task_id].output[:4]: (one.first, one.margin) for one in verdicts}
    assert margins == {"At 6": (None, "B_decisive"), "At 7": (None, "B_slight"), "At 8": (None, "B_clear")}


def compared(**example):
    example = {"input_text": "Q", "output_text_a": "new", "output_text_b": "old"} | example
    read = imported(upload(json.dumps({"models": [{"name": "a"}, {"name": "b"}], "examples": [example]}), "sxs.json"))
    return [(one.first, one.margin) for one in read.verdicts]


def test_llm_comparator_ratings_keep_their_seats():
    ratings = [{"score": 1, "is_flipped": False}, {"score": 0.5, "is_flipped": True}]
    assert compared(score=0.75, individual_rater_scores=ratings) == [("baseline", "B_slight"), ("candidate", "A_clear")]
    assert [compared(score=score) for score in (0, "-0.1", -9, float("nan"))] == [
        *([(None, margin)] for margin in ("tie", "A_slight", "A_decisive")),
        [],
    ]
