"""Points out columns that were not read but may hold a field, and paths that read only one of several cases."""

from collections.abc import Iterator

from workbench.errors import Notice, some
from workbench.importers.columns import ROWS_SEARCHED, Column, Columns, all_columns
from workbench.importers.fields import field_option, folded, words
from workbench.importers.source import ReadOptions
from workbench.importers.values import is_number, means_nothing, structure
from workbench.importers.visible_text import is_conversation

_NO_SCORE = frozenset(
    {"id", "index", "idx", "order", "column", "unnamed", "time", "timestamp", "tstamp", "created", "latency"}
    | {"duration", "ms", "seconds", "cost", "token", "tokens", "length", "count", "seed", "temperature", "turn"}
)
_LIKE_A_REFERENCE = frozenset({"truth", "groundtruths", "gtanswer", "goldanswers", "goldenanswers", "targets"})


def unread_columns(columns: Columns, options: ReadOptions) -> Iterator[Notice]:
    """Suggests columns for a score or a reference that the table seems to hold under another name."""
    name = columns.table.name
    if "score" not in columns and "score" not in options.fields and (advice := score_advice(columns)):
        yield Notice("column_suggested", f"{name} has no column for 'score'. " + advice)
    if "reference" not in columns and "reference" not in options.fields:
        for column in [column for column in columns.unused() if folded(column) in _LIKE_A_REFERENCE][:1]:
            message = f"{name}: {column!r} is not shown to the judge. If it is the correct answer, give "
            yield Notice("column_suggested", message + field_option("reference", column=column) + ".")
    work = columns.by_field.get("output") or columns.by_field.get("messages")
    if work and (most := _rivals(columns, work)):
        message = f"{name}: {str(work)!r} is one of up to {most} records in a list, and the others are not read."
        yield Notice("nested_cases", message)


def score_advice(columns: Columns) -> str:
    """Lists the unread columns of numbers, and says how to read one as the score. Empty if there is none."""
    unused, rows = set(columns.unused()), columns.table.rows[:ROWS_SEARCHED]
    found = []
    for column in all_columns(columns.table):
        if column.path[0] in unused and "0" not in column.path and _NO_SCORE.isdisjoint(words(str(column))):
            cells = [cell for row in rows if not means_nothing(cell := column.get(row.record))]
            if cells and all(map(is_number, cells)):
                found.append(str(column))
    if not found:
        return ""
    option = field_option("score", column=found[0])
    return f"Its numeric columns are: {some(found, 20)}. To read one as the score, give " + option + "."


def _rivals(columns: Columns, work: Column) -> int:
    """Returns the length of the longest list of records that a path takes one of, or 0 if it has no rivals."""
    outer = [Column(work.path[:at]) for at, step in enumerate(work.path) if at and step.isdecimal()]
    lists = (structure(column.get(row.record)) for column in outer for row in columns.table.rows)
    sizes = [len(one) for one in lists if isinstance(one, list) and len(one) > 1 and not is_conversation(one)]
    return max(sizes, default=0)
