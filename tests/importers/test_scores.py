import pytest

from tests.importers.samples import notices, refusal, submissions


def column(*cells):
    return [{"id": number, "output": "x", "score": cell} for number, cell in enumerate(cells)]


@pytest.mark.parametrize(
    ("cells", "scores"),
    [
        (["8,5", "1,234", "7"], [8.5, 1.234, 7]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234"], [1.234]),
        (["1.234,5", "1 000", "−2", ".5", "+3", "'4"], [1234.5, 1000, -2, 0.5, 3, 4]),
        (["85%", "7,5 %", 90], [85, 7.5, 90]),
        (["85%", 0.9, 0], [0.85, 0.9, 0]),
        (["8/10", "7.5 out of 10"], [8, 7.5]),
        ([True, "FAIL", {"score": 0.5}], [1, 0, 0.5]),
        (["", None, "n/a", "NaN", float("inf"), "#DIV/0!", 0], [None] * 6 + [0]),
    ],
)
def test_scores_as_people_write_them(cells, scores):
    assert [submission.score for submission in submissions(column(*cells))] == scores


@pytest.mark.parametrize("cells", [["1,234"], ["1.234", "2,5"]])
def test_an_ambiguous_number_names_the_flag_that_settles_it(cells):
    error = refusal(column(*cells))
    assert error.code == "ambiguous_number"
    assert "decimal=" in error.message
    assert {submissions(column(*cells), decimal=mark)[0].score for mark in ".,"} == {1234, 1.234}


@pytest.mark.parametrize("cell", ["about 8", "1,2,3", "7 8", "inf", "8-9", [8], "4/5"])
def test_anything_else_is_refused_by_row_and_field(cell):
    assert "record 2, field 'score'" in refusal(column("7/10", cell)).message


def test_missing_scores_and_percentages_are_reported():
    said = notices(column("85%", "n/a"))
    assert "record 2" in said["no_score"]
    assert "0 to 100" in said["percent_scores"]
