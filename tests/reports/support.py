"""Comparisons to report on, and ways to read reports back."""

import csv
import io
import re
from html import unescape

import openpyxl

import workbench
from tests.builders import campaign, verdict, verdicts
from workbench.api.reporting import report_bytes
from workbench.store import workspace_folder

HOSTILE = (
    "</script><script>window.hacked=1</script><img src='http://127.0.0.1:9/x' onerror='window.hacked=1'>"
    "<a href='javascript:window.hacked=1'>press</a> ![x](http://127.0.0.1:9/y) @octocat #12 {{ 7*7 }} <!--"
)


def disputed(task):
    """Seat A wins decisively in both orders."""
    return [verdict(task, -10, "baseline"), verdict(task, 10, "candidate")]


def plain_comparison(name="demo", **settings):
    """Eleven tasks, of which t10 is disputed."""
    rows = verdicts([10, 5, 5, 5, 5, 2, 5, 5, -2, -5]) + disputed(10)
    rows = [row | {"justification": f"Reason for {row['task_id']} with {row['first']} first."} for row in rows]
    kinds = {"category": lambda number: ("odd", "even")[number % 2 == 0]}
    old, new = campaign("old", scores=range(60, 71), **kinds), campaign("new", scores=range(50, 61), **kinds)
    return workbench.compare(old, new, verdicts=rows, name=name, **settings)


def hostile_comparison(text=HOSTILE, name="hostile", **settings):
    """The text stands in every field that users fill."""
    fields = {"task_id": lambda number: f"{text}{number}", "prompt": text, "category": lambda n: f"{text}{n % 2}"}
    old, new = (campaign("", 12, output=f"{text} {side}", score=50, **fields) for side in ("old", "new"))
    rows = [
        row | {"task_id": f"{text}{row['task_id'][1:]}", "judge": text, "justification": text}
        for row in verdicts([-5] * 11) + disputed(11)
    ]
    labels = [{"task_id": f"{text}0", "reviewer": text, "winner": "tie", "note": text}]
    return workbench.compare(old, new, verdicts=rows, labels=labels, name=name, **settings)


def written(name, suffix, **options):
    return report_bytes(workspace_folder(), name, suffix, **options)


def words(page):
    """What an HTML report says, on one line."""
    body = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", page.decode())
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def workbook(data):
    return openpyxl.load_workbook(io.BytesIO(data))


def sheet_rows(sheet):
    header, *rows = sheet.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def everything_in(name, suffix, **options):
    data = written(name, suffix, **options)
    return repr([list(sheet.values) for sheet in workbook(data)]) if suffix == ".xlsx" else data.decode()
