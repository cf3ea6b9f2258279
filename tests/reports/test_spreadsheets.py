import pytest

import workbench
from tests.builders import campaign, judged
from tests.reports.support import csv_rows, hostile_comparison, plain_comparison, sheet_rows, workbook, written
from workbench.errors import WorkbenchError
from workbench.reports import spreadsheets


def test_both_have_a_row_for_each_duel_and_negative_gains_stay_numbers():
    found = plain_comparison(labels=[{"task_id": "t9", "reviewer": "r1", "winner": "baseline", "note": "wrong sum"}])
    data, book = written("demo", ".csv"), workbook(written("demo", ".xlsx"))
    assert data.startswith(b"\xef\xbb\xbfduel,") and b"\r\n" in data
    assert book.sheetnames == ["Summary", "Duels", "Draws", "Labels"]
    gains = dict(zip(*(found.duels_frame()[name] for name in ("duel", "gain")), strict=True))
    assert gains["t9"] == -5
    assert {row["duel"]: float(row["gain"]) for row in csv_rows(data)} == gains
    assert {row["duel"]: row["gain"] for row in sheet_rows(book["Duels"])} == gains
    draws = [(row["seat_a"], row["verdict"], row["winner"], row["points"]) for row in sheet_rows(book["Draws"])]
    assert len(draws) == 22
    assert [row["duel"] for row in csv_rows(data)] == list(gains) == [f"t{number}" for number in range(11)]
    assert draws[18:20] == [("baseline", "A_clear", "baseline", -5), ("candidate", "B_clear", "baseline", -5)]
    assert sheet_rows(book["Labels"])[0]["note"] == "wrong sum"
    assert book["Summary"]["B1"].value == found.summary


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@A1", "{=1+1}", "http://127.0.0.1/", "<r><f>1</f></r>"])
def test_text_never_becomes_a_formula_or_a_link(text):
    hostile_comparison(text)
    rows = csv_rows(written("hostile", ".csv"))
    for name in ("duel", "task_id", "category", "brief", "baseline_text"):
        assert rows[0][name].startswith(f"'{text}" if text[0] in "=+-@" else text)
    book = workbook(written("hostile", ".xlsx"))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert sheet_rows(book["Labels"])[0]["note"] == text


def test_white_space_does_not_hide_a_formula_and_other_scripts_survive():
    texts = ["\t=1", " \n=1", "＝1", '한국어, "따옴표"\n둘째 줄']
    judged([5] * 4, new=campaign("", 4, output=texts.__getitem__), name="demo")
    assert [row["candidate_text"] for row in csv_rows(written("demo", ".csv"))] == [
        *(f"'{text}" for text in texts[:3]),
        texts[3],
    ]


def test_a_text_too_long_for_a_cell_is_shortened_and_says_so():
    texts = ["x" * 40_000, "😀" * 20_000, "y" * 32_000]
    judged([5] * 3, new=campaign("", 3, output=texts.__getitem__), name="demo")
    book = workbook(written("demo", ".xlsx"))
    for rows in (sheet_rows(book["Duels"]), csv_rows(written("demo", ".csv"))):
        cells = [row["candidate_text"] for row in rows]
        assert all(len(cell.encode("utf-16-le")) // 2 <= 32_767 for cell in cells)
        assert [cell.endswith("more characters]") for cell in cells] == [True, True, False]
    assert "Longer texts (2) are shortened" in repr(list(book["Summary"].values))


def test_rows_past_the_limit_go_on_in_another_sheet_and_are_refused_in_csv(monkeypatch):
    monkeypatch.setattr(spreadsheets, "ROW_LIMIT", 5)
    judged([5] * 8, name="demo")
    book = workbook(written("demo", ".xlsx"))
    sheets = [sheet_rows(book[name]) for name in book.sheetnames if name.startswith("Duels")]
    assert [[row["duel"] for row in rows] for rows in sheets] == [["t0", "t1", "t2", "t3"], ["t4", "t5", "t6", "t7"]]
    assert "go on in Duels 2" in repr(list(book["Summary"].values))
    with pytest.raises(WorkbenchError, match="xlsx"):
        written("demo", ".csv")


def test_a_task_that_the_candidate_lacks_has_a_row_with_no_result():
    workbench.compare(campaign("old", 4), campaign("new", 3), judge="simulated", name="demo")
    last = csv_rows(written("demo", ".csv"))[-1]
    assert (last["winner"], last["gain"], last["candidate_text"], last["simulated"]) == ("", "", "", "True")
    assert last["baseline_text"] == "old answer 3"
