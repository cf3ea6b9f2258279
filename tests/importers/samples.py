"""Small files of each kind, and the means to write and read them."""

import csv
import io
import json
from pathlib import Path

import pytest

from workbench.errors import WorkbenchError
from workbench.importers import ReadOptions, Upload, read_campaigns, read_labels, read_verdicts

CASES = Path(__file__).parent / "cases"
GRIDS = {
    "campaign": [
        ["task_id", "prompt", "output", "score", "category"],
        ["007", "Where is my order, José?", 'It ships today; sorry for the "delay".', 8.5, "shipping"],
        ["t2", "Refund the café voucher", "Done.\nYou get €20 back.", 7.25, "billing"],
        ["t3", "Any known faults?", "None", 3, "product"],
        ["t4", "What is the part number?", "N/A", 0.125, "product"],
    ],
    "tasks": [
        ["task_id", "prompt", "reference", "cluster"],
        ["007", "Where is my order, José?", "Today", "orders"],
        ["t2", "Refund the café voucher", "€20, at once", "orders"],
    ],
    "verdicts": [
        ["task_id", "first", "draw", "verdict", "judge", "justification"],
        ["007", "baseline", 1, "A_clear", "j1", "A is right, B is naïve."],
        ["007", "candidate", 1, "B_slight", "j1", "Two\nlines"],
        ["t2", "baseline", 2, "", "j1", "No reply"],
    ],
    "labels": [
        ["task_id", "reviewer", "winner", "margin", "note"],
        ["007", "r1", "candidate", "slight", "Short, and names the café"],
        ["007", "r2", "baseline", "decisive", ""],
        ["t2", "r1", "tie", "", "Same"],
    ],
}


def records(grid):
    return [dict(zip(grid[0], row, strict=True)) for row in grid[1:]]


def csv_text(grid, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(grid)
    return text.getvalue()


def jsonl_text(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def upload(text, name="v1.csv", encoding="utf-8"):
    return Upload(name, text.encode(encoding))


def workbook(merge=None, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, grid in sheets.items():
        sheet = book.create_sheet(name)
        for row in grid:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    data = io.BytesIO()
    book.save(data)
    return Upload("v1.xlsx", data.getvalue())


def imported(source, **options):
    return read_campaigns(source, ReadOptions(**options))


def submissions(source, **options):
    (campaign,) = imported(source, **options).campaigns
    return list(campaign.submissions.values())


def only(record, **options):
    """The submission that one record becomes."""
    (submission,) = submissions([{"task_id": "t1", **record}], **options)
    return submission


def notices(source, **options):
    return {notice.code: notice.message for notice in imported(source, **options).notices}


def read(kind, source, **options):
    if kind == "campaign":
        return submissions(source, **options)
    if kind == "tasks":
        return submissions([{"task_id": task, "output": "x"} for task in ("007", "t2")], tasks=source, **options)
    return (read_verdicts if kind == "verdicts" else read_labels)(source, ReadOptions(**options))[0]


def refusal(source, kind="campaign", **options):
    with pytest.raises(WorkbenchError) as caught:
        read(kind, source, **options)
    return caught.value
