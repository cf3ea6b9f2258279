"""However a file was saved, it reads as the clean one does."""

import csv
import gzip
import io
import json
import os

import pandas
import pytest

from tests.importers.samples import (
    GRIDS,
    csv_text,
    jsonl_text,
    notices,
    read,
    records,
    refusal,
    submissions,
    upload,
    workbook,
)
from workbench.importers import Upload

OTHER_NAMES = {"task_id": "ID", "prompt": "Question", "output": "Response", "reviewer": "Annotator"}


def headers(change):
    return lambda grid: [[change(name) for name in grid[0]], *grid[1:]]


def numbers(change):
    return lambda grid: [[change(cell) if isinstance(cell, int | float) else cell for cell in row] for row in grid]


def padded(grid, *cells):
    return [*cells, *[""] * (len(grid[0]) - len(cells))]


RECORD_FORMS = {
    "clean": lambda grid: grid,
    "capitals": headers(str.upper),
    "spaced headers": headers(lambda name: f" {name.replace('_', ' ').title()} "),
    "camel case": headers(lambda name: name.replace("_i", "I")),
    "other names": headers(lambda name: OTHER_NAMES.get(name, name)),
    "scale in the header": headers(lambda name: name.replace("score", "Score (0-10)")),
    "numbers as text": numbers(lambda number: f" {number} "),
    "decimal commas": numbers(lambda number: str(float(number)).replace(".", ",")),
    "exponents": numbers(lambda number: f"{number:E}"),
    "rows reversed": lambda grid: [grid[0], *grid[:0:-1]],
    "columns reversed": lambda grid: [row[::-1] for row in grid],
    "padded ids": lambda grid: [grid[0], *([f" {row[0]}\u00a0", *row[1:]] for row in grid[1:])],
}
GRID_FORMS = RECORD_FORMS | {
    "title": lambda grid: [["Release check, March"], ["Model:", "helper"], [], *grid],
    "padded title": lambda grid: [padded(grid, "Release check"), padded(grid), *grid],
    "comments": lambda grid: [["# exported nightly"], *grid[:2], ["# second batch"], *grid[2:]],
    "empty rows": lambda grid: [[], grid[0], padded(grid), *grid[1:], [], padded(grid)],
    "empty columns": lambda grid: [["", *row, "", ""] for row in grid],
    "header again": lambda grid: [*grid[:2], grid[0], *grid[2:]],
    "total": lambda grid: [*grid, padded(grid, "Average", "", "", 4.7)],
    "footnote": lambda grid: [*grid, [], padded(grid, "Exported on 3 May")],
}
BYTE_FORMS = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "windows": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "code fence": lambda text: f"```text\n{text}```\n".encode(),
}


def parquet(grid):
    data = io.BytesIO()
    pandas.DataFrame(records(grid)).to_parquet(data)
    return Upload("v1.parquet", data.getvalue())


def as_json(shape):
    return lambda grid: upload(json.dumps(shape(records(grid)), indent=2), "v1.json")


CONTAINERS = {
    "semicolons": lambda grid: upload(csv_text(GRID_FORMS["decimal commas"](grid), delimiter=";")),
    "separator line": lambda grid: upload("sep=;\n" + csv_text(grid, delimiter=";")),
    "tabs": lambda grid: upload(csv_text(grid, delimiter="\t"), "v1.txt"),
    "bars": lambda grid: upload(csv_text(grid, delimiter="|")),
    "all quoted": lambda grid: upload(csv_text(grid, quoting=csv.QUOTE_ALL)),
    "space after commas": lambda grid: upload(csv_text(grid, quoting=csv.QUOTE_ALL).replace('","', '", "')),
    "json list": as_json(lambda rows: rows),
    "json wrapper": as_json(lambda rows: {"id": "run-1", "results": rows}),
    "json columns": as_json(lambda rows: {name: [row[name] for row in rows] for name in rows[0]}),
    "pandas json": lambda grid: upload(pandas.DataFrame(records(grid)).to_json(), "v1.json"),
    "pandas split": lambda grid: upload(pandas.DataFrame(records(grid)).to_json(orient="split"), "v1.json"),
    "indented jsonl": lambda grid: upload("\n".join(json.dumps(row, indent=1) for row in records(grid)), "v1.jsonl"),
    "wrong suffix": lambda grid: upload(jsonl_text(records(grid)), "v1.csv"),
    "parquet": parquet,
    "data frame": lambda grid: pandas.DataFrame(records(grid)),
    "indexed frame": lambda grid: pandas.DataFrame(records(grid)).convert_dtypes().set_index("task_id"),
    "notes sheet": lambda grid: workbook(About=[["Read me first"]], Data=grid),
}


@pytest.fixture(params=GRIDS)
def kind(request):
    return request.param


def clean(kind):
    return read(kind, records(GRIDS[kind]))


def test_the_clean_campaign_keeps_ids_and_outputs_as_text():
    found = submissions(upload(csv_text(GRIDS["campaign"])))
    assert [[s.task_id, s.prompt, s.output, s.score, s.category] for s in found] == GRIDS["campaign"][1:]


@pytest.mark.parametrize("form", GRID_FORMS)
def test_csv_and_excel(kind, form):
    grid = GRID_FORMS[form](GRIDS[kind])
    assert read(kind, upload(csv_text(grid))) == clean(kind)
    assert read(kind, workbook(Sheet=grid)) == clean(kind)


@pytest.mark.parametrize("form", RECORD_FORMS)
def test_jsonl(kind, form):
    assert read(kind, upload(jsonl_text(records(RECORD_FORMS[form](GRIDS[kind]))), "v1.jsonl")) == clean(kind)


@pytest.mark.parametrize("form", BYTE_FORMS)
def test_bytes(kind, form):
    assert read(kind, Upload("v1.csv", BYTE_FORMS[form](csv_text(GRIDS[kind])))) == clean(kind)
    assert read(kind, Upload("v1.jsonl", BYTE_FORMS[form](jsonl_text(records(GRIDS[kind]))))) == clean(kind)


@pytest.mark.parametrize("form", CONTAINERS)
def test_containers(kind, form):
    assert read(kind, CONTAINERS[form](GRIDS[kind])) == clean(kind)


def test_rows_that_are_passed_over_are_named():
    grid = GRID_FORMS["padded title"](GRIDS["campaign"])
    assert "line 1" in notices(upload(csv_text(grid)))["rows_skipped"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Здравствуйте! Ваш заказ уже отправлен и будет доставлен завтра до полудня."),
        ("shift_jis", "ご注文の商品は本日発送いたしました。明日の午前中にお届けする予定です。"),
        ("cp1252", "Größe und Gebühr ändern sich – bitte prüfen Sie die Bestellung."),
    ],
)
def test_a_guessed_encoding_is_reported(encoding, text):
    source = upload(csv_text([["id", "output"], [1, text]]), encoding=encoding)
    assert submissions(source)[0].output == text
    assert "--encoding" in notices(source)["encoding_guessed"]


def test_a_named_encoding_settles_it_and_leaves_unicode_files_alone():
    text = "id,output\n1,Děkuji\n"
    for saved_as in ("cp1250", "utf-8"):
        assert submissions(upload(text, encoding=saved_as), encoding="cp1250")[0].output == "Děkuji"


def test_damaged_utf8_is_refused_rather_than_garbled():
    error = refusal(Upload("v1.csv", "id,output\n1,déjà vu à Noël\n2,".encode() + b"\xff\n"))
    assert error.code == "bad_encoding"
    assert "line 3" in error.message


def test_tsv_written_without_quoting():
    assert submissions(upload('id\toutput\n1\t"Yes," she said\n'))[0].output == '"Yes," she said'


def test_a_nul_in_a_cell_does_not_make_the_file_binary():
    assert submissions(upload("id,output\n1,done\0\n"))[0].output == "done\0"


def test_records_keyed_by_id_and_a_model_around_them():
    assert submissions(upload('{"a": {"output": "x"}, "b": {"output": "y"}}'))[1].task_id == "b"
    assert submissions(upload('{"model": "m1", "outputs": [{"id": 1, "output": "x"}]}'))[0].model == "m1"


def test_a_single_record_is_not_mistaken_for_a_wrapper():
    (found,) = submissions(upload('{"id": 1, "output": "x", "results": [{"id": 2, "output": "y"}]}'))
    assert (found.task_id, found.output) == ("1", "x")


def test_a_pipe_is_read():
    reading, writing = os.pipe()
    os.write(writing, b"id,output\n1,x\n")
    os.close(writing)
    try:
        assert submissions(f"/dev/fd/{reading}")[0].output == "x"
    finally:
        os.close(reading)


def test_a_merged_cell_is_in_each_of_its_rows():
    book = workbook(merge="C2:C3", Sheet=[["id", "output", "cluster"], [1, 4, "c1"], [2, True, None], [3, "z", "c2"]])
    assert [(s.task_id, s.output, s.cluster) for s in submissions(book)] == [
        ("1", "4", "c1"),
        ("2", "true", "c1"),
        ("3", "z", "c2"),
    ]


def test_the_sheet_is_chosen_by_its_columns_or_by_the_user():
    book = workbook(March=GRIDS["campaign"], April=GRIDS["campaign"][:2], Verdicts=GRIDS["verdicts"])
    assert read("verdicts", book) == clean("verdicts")
    assert "March, April. Choose one with sheet=" in refusal(book).message
    assert len(submissions(book, sheet="april")) == len(submissions(book, sheet="2")) == 1
    assert "March, April, Verdicts" in refusal(book, sheet="May").message
