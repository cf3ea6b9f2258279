from tests.importers.samples import read, refusal, submissions


def test_answers_take_their_briefs_from_the_questions_and_the_cluster_is_a_topic():
    questions = [{"question_id": "q1", "category": "v0.1", "cluster": "Chess", "turns": [{"content": "Open?"}]}]
    answers = [{"question_id": "q1", "model_id": "m1", "choices": [{"index": 0, "turns": [{"content": "e4"}]}]}]
    (s,) = submissions(answers, tasks=questions)
    assert (s.task_id, s.prompt, s.output, s.model, s.category, s.cluster) == ("q1", "Open?", "e4", "m1", "Chess", None)


def test_the_second_layout():
    questions = [{"uid": "q1", "category": "hard", "cluster": "Chess", "prompt": "Open?"}]
    reply = {"role": "assistant", "content": {"thought": "SECRET", "answer": "e4"}}
    answers = [{"uid": "q1", "ans_id": "x", "model": "m1", "messages": [{"role": "user", "content": "Open?"}, reply]}]
    (s,) = submissions(answers, tasks=questions)
    assert (s.prompt, s.output, s.trace, s.category, s.cluster) == ("Open?", "e4", "SECRET", "Chess", None)


def judgment(task, *games, model="m2"):
    return {"question_id": task, "model": model, "judge": "j1", "games": games}


def test_the_baseline_sits_first_in_the_first_game():
    rows = [
        judgment("q1", {"score": "A>>B", "judgment": "Why"}, {"score": "B>A"}),
        judgment("q2", {"score": "A=B"}, None),
    ]
    assert [(v.task_id, v.first, v.margin, v.justification) for v in read("verdicts", rows)] == [
        ("q1", "baseline", "A_clear", "Why"),
        ("q1", "candidate", "B_slight", ""),
        ("q2", "baseline", "tie", ""),
        ("q2", "candidate", None, ""),
    ]


def test_judgments_of_several_models_are_not_mixed():
    assert "m2, m3" in refusal([judgment("q1", None), judgment("q1", None, model="m3")], "verdicts").message


def test_a_record_without_its_games_is_named():
    rows = [judgment("q1", None), {"question_id": "q2", "model": "m2"}]
    assert "record 2, field 'games'" in refusal(rows, "verdicts").message
