import pytest

from tests.importers.samples import GRIDS, read, records, refusal, submissions, upload
from workbench.importers import ReadOptions, read_labels, read_verdicts


def test_verdicts():
    assert [one[:-1] for one in read("verdicts", records(GRIDS["verdicts"]))] == [
        ("007", None, "baseline", 1, "j1", "A_clear", "A is right, B is naïve."),
        ("007", None, "candidate", 1, "j1", "B_slight", "Two\nlines"),
        ("t2", None, "baseline", 2, "j1", None, "No reply"),
    ]


@pytest.mark.parametrize(
    ("row", "margin"),
    [
        ({"verdict": "a"}, "A_clear"),
        ({"verdict": " b DECISIVE."}, "B_decisive"),
        ({"verdict": "Tie"}, "tie"),
        ({"winner": "model_b"}, "B_clear"),
        ({"verdict": "[[B>A]]"}, "B_slight"),
        ({"verdict": "A", "margin": "Slight"}, "A_slight"),
        ({"verdict": "baseline", "first": "Ｃandidate."}, "B_clear"),
        ({"verdict": None}, None),
    ],
)
def test_the_spellings_of_a_verdict(row, margin):
    assert read("verdicts", [{"task_id": 1, **row}])[0].margin == margin


@pytest.mark.parametrize(
    ("field", "value"), [("verdict", "A is weaker, so B wins"), ("verdict", 1), ("first", "A"), ("draw", 1.5)]
)
def test_nothing_is_guessed(field, value):
    assert f"record 1, field '{field}'" in refusal([{"task_id": 1, "verdict": "A", field: value}], "verdicts").message


def test_draws_without_numbers_do_not_depend_on_row_order():
    rows = [{"task_id": 1, "verdict": verdict} for verdict in ("B", "A", "tie", "A")]
    assert read("verdicts", rows) == read("verdicts", rows[::-1])
    assert [verdict.draw for verdict in read("verdicts", rows)] == [1, 2, 3, 4]


def test_verdicts_that_do_not_say_who_sat_first_are_reported_beside_those_that_do():
    rows = [{"task_id": 1, "verdict": "A", "first": first} for first in ("candidate", "")]
    verdicts, notices = read_verdicts(rows, ReadOptions())
    assert [verdict.first for verdict in verdicts] == ["baseline", "candidate"]
    assert "record 2" in notices[0].message


def test_a_draw_given_twice_is_refused():
    error = refusal(upload("task_id,draw,verdict\n1,1,A\n1,2,A\n1,1,B\n"), "verdicts")
    assert error.code == "duplicate_verdict"
    assert "line 2 and line 4" in error.message


def test_a_task_may_be_named_by_its_prompt():
    (submission,) = submissions([{"prompt": "1.0", "output": "x"}])
    assert read("verdicts", [{"prompt": "1.0 ", "verdict": "A"}])[0].task_id == submission.task_id


def test_labels():
    assert read("labels", records(GRIDS["labels"])) == [
        ("007", None, "r1", 1, False, "Short, and names the café"),
        ("007", None, "r2", -3, False, ""),
        ("t2", None, "r1", 0, False, "Same"),
    ]


def test_both_bad_is_kept_apart_from_a_tie_and_an_empty_winner_is_no_label():
    rows = [{"id": n, "winner": winner} for n, winner in enumerate(("Both bad", "tie", "", "candidate"))]
    labels, notices = read_labels(rows, ReadOptions())
    assert [(label.steps, label.both_bad) for label in labels] == [(0, True), (0, False), (2, False)]
    assert {notice.code for notice in notices} == {"unlabelled_rows", "one_reviewer"}


def test_labels_name_campaigns_never_seats_and_come_once():
    label = {"task_id": 1, "reviewer": "r1", "winner": "tie"}
    assert "are positions" in refusal([label | {"winner": "A"}], "labels").message
    assert refusal([label, label], "labels").code == "duplicate_label"
