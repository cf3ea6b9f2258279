"""Splits a table into campaigns: side by side in two columns, or one under the other with a version column."""

import re
from collections import defaultdict
from copy import copy
from typing import NamedTuple

from workbench.campaign import PARTS
from workbench.importers.columns import Column, Columns
from workbench.importers.fields import names_of, words
from workbench.importers.table import SourceRow
from workbench.importers.values import as_name, as_text
from workbench.trial import SIDES

SIDE_FIELDS = ("baseline", "candidate", "baseline_score", "candidate_score")
OWN_FIELDS = ("output", "messages", "score", "model", "revised_prompt", "trace", "failed", "error")
_BEFORE = frozenset({"baseline", "base", "old", "before", "previous", "control"})
_AFTER = frozenset({"candidate", "new", "after", "treatment"})
_BACKWARDS = (("b", "a"), ("2", "1"))
"""Alone these say nothing: release 2 is the baseline of release 3."""
_NO_VERSION = re.compile(
    r"(raw|parsed|clean|cleaned|expected|reference|gold|correct|true|ideal|target|user|judge|final)"
)


class CampaignRows(NamedTuple):
    """The rows and columns of one campaign."""

    name: str | None
    rows: list[SourceRow]
    columns: Columns


def _in_order(names: list[str]) -> list[str]:
    """Puts the baseline's name first where the names say which it is, and otherwise keeps their order."""
    if len(names) != 2:
        return names
    first, second = (name.casefold() for name in names)
    return names[::-1] if first in _AFTER or second in _BEFORE or (first, second) in _BACKWARDS else names


def _tagged(columns: Columns, field: str) -> dict[str, str]:
    """Finds columns such as `output_v1` or `Old score`, by the tag that is left without the field's name."""
    names, found = names_of(field), {}
    used = [str(column) for name, column in columns.by_field.items() if name in (field, *SIDE_FIELDS)]
    for column in (*columns.unused(), *used):
        parts = words(column)
        for cut in range(1, min(len(parts), 10)):
            before, after = parts[:cut], parts[cut:]
            if "".join(after) in names and not _NO_VERSION.fullmatch(before[-1]):
                found["-".join(before)] = column
            elif "".join(before) in names and _is_version("-".join(after)):
                found["-".join(after)] = column
    return found


def _is_version(tag: str) -> bool:
    """Tells a version's tag from other words after a field's name, as in `response_time`."""
    return tag in _BEFORE or tag in _AFTER or tag in ("a", "b") or any(letter.isdigit() for letter in tag)


def side_by_side(columns: Columns) -> list[CampaignRows]:
    """Returns the baseline and the candidate of a table with an output column for each, or else nothing."""
    if not (chosen := _output_columns(columns)):
        return []
    parts = [_side(columns, side, tag, column) for side, (tag, column) in zip(SIDES, chosen, strict=True)]
    models = [{as_name(part.columns.get(row.record, "model")) for row in part.rows} for part in parts]
    if all(len(names) == 1 and None not in names for names in models) and models[0] != models[1]:
        return [part._replace(name=names.pop()) for part, names in zip(parts, models, strict=True)]
    return parts


def _output_columns(columns: Columns) -> list[tuple[str, Column]]:
    """Finds the two output columns, the baseline's first, each with the tag that marks its side's other columns."""
    named, both = columns.named.intersection(SIDES), all(side in columns for side in SIDES)
    if named and not both:
        raise columns.missing("candidate" if "baseline" in columns else "baseline")
    if not named and ("output" in columns or "messages" in columns):
        return []
    outputs = _tagged_outputs(columns)
    if both and (named or len(outputs) != 2):
        tags = {column: tag for tag, column in outputs.items()}
        sides = [columns.by_field[side] for side in SIDES]
        return [(tags.get(column, "-".join(words(str(column)))), column) for column in sides]
    return [(tag, outputs[tag]) for tag in _in_order(list(outputs))] if len(outputs) == 2 else []


def _tagged_outputs(columns: Columns) -> dict[str, Column]:
    """Finds columns such as `output_v1`, or else ones named only `v1` or `old`."""
    found = _tagged(columns, "messages") | _tagged(columns, "output")
    found = found or {name: name for name in columns.unused() if re.fullmatch(r"[vV][\d.]+|old|new", name)}
    return {tag: Column((name,)) for tag, name in found.items()}


def _side(columns: Columns, side: str, tag: str, output: Column) -> CampaignRows:
    """Maps the fields of one side: the shared columns, and those that carry its tag."""
    own = copy(columns)
    # A lone score is the earlier one, and a lone revised brief the later.
    lone = "score" if side == "baseline" else "revised_prompt"
    own.by_field = {
        name: column
        for name, column in columns.by_field.items()
        if name not in (*OWN_FIELDS, *SIDE_FIELDS, "version", "tool_calls") or name == lone
    }
    for field in (*OWN_FIELDS[2:], *PARTS):
        if column := _tagged(columns, field).get(tag):
            own.by_field[field] = Column((column,))
    if score := columns.by_field.get(f"{side}_score"):
        own.by_field["score"] = score
    own.by_field["messages" if str(output) in _tagged(columns, "messages").values() else "output"] = output
    return CampaignRows(str(output), columns.table.rows, own)


def by_version(columns: Columns) -> list[CampaignRows]:
    """Splits the rows by a column that the user named, or under two of whose values the same task comes."""
    rows = columns.table.rows
    for field in ("version", "model"):
        if field not in columns:
            continue
        groups: defaultdict[str | None, list[SourceRow]] = defaultdict(list)
        for row in rows:
            groups[as_name(columns.get(row.record, field))].append(row)
        if len(groups) > 1 and ((field == "version" and field in columns.named) or _share_tasks(columns, groups)):
            if None in groups:
                raise columns.fault(groups[None][0], field, "it is empty, so the row belongs to no campaign.")
            return [CampaignRows(name, groups[name], columns) for name in _in_order([name for name in groups if name])]
    columns.by_field.pop("version", None)  # it splits nothing, so it is kept like any other field
    return [CampaignRows(None, rows, columns)]


def _share_tasks(columns: Columns, groups: dict[str | None, list[SourceRow]]) -> bool:
    def key(row: SourceRow) -> tuple[str | None, str | None]:
        task = columns.get(row.record, "task_id" if "task_id" in columns else "prompt")
        if task is None and isinstance(messages := columns.get(row.record, "messages"), list):
            task = [message for message in messages if isinstance(message, dict) and message.get("role") == "user"][:1]
        return as_name(task or as_text(task)), as_name(columns.get(row.record, "sample"))

    keys = [set(map(key, rows)) for rows in groups.values()]
    return len(set().union(*keys)) < sum(map(len, keys))
