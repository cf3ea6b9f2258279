"""Bad input and the limits."""

import gzip

import pandas
import pytest

from tests.importers.samples import CASES, GRIDS, notices, refusal, submissions, upload, workbook
from workbench.importers import Upload, limits

ROW = '{"id": 1, "output": "x"}\n'


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("", "empty_file", "no rows"),
        ("id,output\n", "empty_file", "no rows"),
        ("[]", "empty_file", "no rows"),
        ("id,text\n1,x\n", "missing_column", "id, text"),
        ("output\nx\n", "missing_column", 'field={"task_id": "COLUMN"}'),
        ("id,output\n1,x\n,y\n", "bad_row", "line 3, field 'id'"),
        ("id,output,score\n1,Yes, gladly,8\n", "bad_row", "line 2 has 4 cells"),
        ('id,output\n1,x\n2,"cut short\n3,y\n', "bad_quotes", "line 3"),
        ("id,output,output\n1,x,y\n", "ambiguous_column", "'output', 'output (2)'"),
        (ROW + '{"id": 2, "output": "cut\n' + ROW, "bad_json", "line 2"),
        (ROW + '{"id": 2, "output": "y"\n' + ROW, "bad_json", "line 2"),
        ('[\n{"id": 1, "output": "x"},\n{"id": 2 "output": "x"}\n]', "bad_json", "line 3, column 10"),
        (ROW + '{"id": 2, "output": "x", "output": "y"}', "bad_json", "'output' is given twice"),
        (ROW + "7\n", "bad_row", "line 2"),
        ("%PDF-1.7\n", "unreadable_file", "not a table"),
    ],
)
def test_the_place_and_the_cause_are_named(text, code, words):
    error = refusal(upload(text))
    assert (error.code, error.message[:6]) == (code, "v1.csv")
    assert words in error.message


def test_a_short_row_is_reported():
    assert "line 3" in notices(upload("id,output,score\n1,x,5\n2,cut sho"))["short_rows"]


def test_damaged_files():
    cut = [workbook(Sheet=GRIDS["campaign"]).data[:900], gzip.compress(ROW.encode())[:-9], b"PAR1 and no more"]
    for data in (*cut, b"\xd0\xcf\x11\xe0" + bytes(600)):
        assert refusal(Upload("v1", data)).code == "unreadable_file"


def test_bad_sources_and_options(tmp_path):
    assert refusal(tmp_path / "absent.csv").code == "file_not_found"
    assert refusal(tmp_path, "verdicts").code == "unreadable_file"
    assert refusal({"id": 1}).code == "bad_source"
    assert refusal(pandas.DataFrame([[1, 2]], columns=["id", "id"])).code == "ambiguous_column"
    assert "encoding=" in refusal(upload(ROW), encoding="klingon").message
    assert "decimal takes" in refusal(upload(ROW), decimal=";").message


@pytest.mark.parametrize("depth", [100, 5000])
def test_nesting(depth):
    def nested(levels):
        return upload(ROW + '{"id": 2, "output": "x", "deep": ' + "[" * levels + "]" * levels + "}")

    assert len(submissions(nested(99))) == 2
    assert "line 2: the nesting is over the limit of 100" in refusal(nested(depth)).message


def test_a_submission_is_measured_in_bytes():
    assert submissions(upload("id,output\n1," + "e" * 3_000_000))
    assert (
        "line 2: the text of task 1 is over the limit of 5 MB"
        in refusal(upload("id,output\n1," + "é" * 3_000_000)).message
    )


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "1 GB" in refusal(tmp_path / "huge.jsonl").message


def test_size_is_measured_unpacked(monkeypatch):
    text = "id,output\n1," + "x" * 30_000
    frame = pandas.DataFrame({"id": range(100), "output": "x" * 1000})
    book = workbook(Sheet=[["id", "output"], [1, "x" * 30_000]])
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    for data in (gzip.compress(text.encode()), frame.to_parquet(), book.data):
        assert len(data) < limits.FILE_BYTES
        assert refusal(Upload("v1", data)).code == "too_large"


@pytest.mark.parametrize("limit", ["TASKS", "ROWS", "UPLOAD_BYTES"])
def test_the_other_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    assert refusal(upload("id,output\n1,x\n2,x\n3,x\n")).code == "too_large"


def test_a_space_after_a_closing_quote_is_no_part_of_the_cell():
    assert [one.output for one in submissions(CASES / "csv-space-after-quote/t.csv")] == ["Hello", "Goodbye"]
    for separator in ",;\t":
        text = 'id,output,note\r\n1,"a ""b"" \r\nc"  ,x\r\n'.replace(",", separator)
        assert submissions(upload(text))[0].output == 'a "b" \nc'
    assert refusal(upload('id,output\n1,"a" \n2,"b" c\n')).message.startswith("v1.csv, line 3")


@pytest.mark.parametrize("text", ["id,output\n" + "1,x\n" * 4, ROW * 4])
def test_too_many_rows_are_refused_before_any_is_kept(monkeypatch, text):
    monkeypatch.setattr(limits, "ROWS", 3)
    assert len(submissions(upload('id,output\n1,"a\nb\nc\nd"\n'))) == 1
    monkeypatch.delattr("workbench.importers.table.SourceRow")
    assert "limit of 3 rows" in refusal(upload(text)).message


def test_a_source_that_does_not_fit_in_memory_is_refused():
    def rows():
        yield {"id": 1, "output": "x"}
        raise MemoryError

    assert "memory" in refusal(rows()).message
