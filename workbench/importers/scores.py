"""Reads scores as people write them. A column is read as a whole, since one cell cannot say what `1,234` means."""

import re
import unicodedata
from typing import NamedTuple

from workbench.errors import Notice
from workbench.importers.columns import Column
from workbench.importers.fields import choose_in_app, field_option
from workbench.importers.table import RowNotices, SourceRow, SourceTable
from workbench.importers.values import means_nothing, shown
from workbench.messages import Mention, Message

_DECIMAL_MARKS = Message.of(
    [
        Mention(
            "--decimal ',' or --decimal '.'", 'decimal="," or decimal="."', "Decimal mark, under How the file is read"
        )
    ]
)
_WORDS = {"true": 1.0, "pass": 1.0, "passed": 1.0, "yes": 1.0, "false": 0.0, "fail": 0.0, "failed": 0.0, "no": 0.0}
_WRITTEN = re.compile(r"([+-]?[.,]?\d[\d.,' ]{0,40}?(?:e-\d{1,3}|e\+?\d{1,2})?) ?(%|(?:/|out of) ?\d+)?")
_THOUSANDS_OR_NOT = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = {
    mark: re.compile(rf"[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{other}' ]\d{{3}})+)(?:[{mark}]\d*)?(?:e[+-]?\d+)?")
    for mark, other in (".,", ",.")
}


class _Written(NamedTuple):
    """A number that was given as text, before its decimal mark is known."""

    digits: str
    unit: str
    """`%`, `/10` or nothing."""


def read_scores(
    table: SourceTable, rows: list[SourceRow], column: Column, decimal: str | None
) -> tuple[list[float | None], list[Notice]]:
    """Reads a column's score for each row, or None where it is empty."""
    remarks = RowNotices(table.name)
    cells = [_cell(table, row, column) for row in rows]
    written = [(row, cell) for row, cell in zip(rows, cells, strict=True) if isinstance(cell, _Written)]
    marks = {mark for _, cell in written if (mark := _decimal_mark(cell.digits))}
    scores = [
        _number(table, row, column, cell.digits, decimal, marks) if isinstance(cell, _Written) else cell
        for row, cell in zip(rows, cells, strict=True)
    ]
    units = {cell.unit: row for row, cell in written if cell.unit}
    if len(units) > 1:
        raise table.fault(
            list(units.values())[1].place,
            str(column),
            f"the scores are on different scales ({', '.join(units)}). Write them all on one.",
        )
    if "%" in units:
        scores = _with_percentages(rows, cells, scores, remarks)
    return scores, remarks.notices()


def _cell(table: SourceTable, row: SourceRow, column: Column) -> _Written | float | None:
    value = column.get(row.record)
    if isinstance(value, dict):
        value = value.get("score", value.get("value", value))
    if isinstance(value, int | float) and abs(value) < 1e300:
        return float(value)
    if means_nothing(value):
        return None
    text = unicodedata.normalize("NFKC", str(value)).strip().casefold().replace("−", "-").replace("’", "'")
    if text in _WORDS:
        return _WORDS[text]
    match = _WRITTEN.fullmatch(text.removeprefix("'"))
    if not match:
        advice = "Correct or empty it, name another column with " + field_option("score")
        advice += ", or read no scores with " + field_option("score", column="")
        raise table.fault(row.place, str(column), f"{shown(value)} is not a number. " + choose_in_app(advice))
    return _Written(match[1].strip(), (match[2] or "").replace("out of", "/").replace(" ", ""))


def _decimal_mark(digits: str) -> str | None:
    """Returns the mark that this number proves to be the decimal one, if any."""
    if _THOUSANDS_OR_NOT.fullmatch(digits):
        return None
    fitting = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(digits)]
    return fitting[0] if len(fitting) == 1 else None


def _number(
    table: SourceTable, row: SourceRow, column: Column, digits: str, decimal: str | None, marks: set[str]
) -> float:
    """Reads digits by their own decimal mark, else the user's, else the one in `marks` that the column proves."""
    mark = _decimal_mark(digits)
    if mark is None and _THOUSANDS_OR_NOT.fullmatch(digits):
        mark = decimal or ("." if "," not in marks and "." in digits else None)
        if mark is None and (len(marks) != 1 or "." in digits):
            raise table.fault(
                row.place,
                str(column),
                f"in {digits!r} the mark could set off decimals or thousands. Say which marks decimals with "
                + _DECIMAL_MARKS
                + ".",
                "ambiguous_number",
            )
        mark = mark or next(iter(marks))
    mark = mark or "."
    if not _NUMBER[mark].fullmatch(digits):
        raise table.fault(row.place, str(column), f"{digits!r} is not a number. Correct it or empty it.")
    return float(re.sub(rf"[^\de+\-{mark}]", "", digits).replace(",", "."))


def _with_percentages(
    rows: list[SourceRow], cells: list[_Written | float | None], scores: list[float | None], remarks: RowNotices
) -> list[float | None]:
    """Reads `85%` as 85, or as 0.85 where the column's other scores show that its scale is 0 to 1."""
    percent = [isinstance(cell, _Written) and cell.unit == "%" for cell in cells]
    bare = [score for score, marked in zip(scores, percent, strict=True) if score and not marked]
    fractions = bool(bare) and max(bare) <= 1
    remark = f"percentages were read on a scale of 0 to {'1, like the other scores' if fractions else '100'}."
    for row, marked in zip(rows, percent, strict=True):
        if marked:
            remarks.add("percent_scores", remark, row.place)
    return [
        round(score / 100, 12) if score and marked and fractions else score
        for score, marked in zip(scores, percent, strict=True)
    ]
