"""Reading one file: which column holds which field, with a preview of what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.api.reading import FIELDS, change_stamps, describe, read_campaigns
from workbench.api.types import Description, Imported, ReadOptions, Upload
from workbench.campaign import PARTS, Campaign, Submission
from workbench.errors import WorkbenchError
from workbench.settings import label
from workbench.ui import text
from workbench.ui.new_comparison.memory import remembered

_MAIN_FIELDS = ("task_id", "prompt", "output", "messages", "score", "reference")
_FIELDS_OF_BOTH = ("version", "baseline", "candidate", "baseline_score", "candidate_score")
_ROWS_SHOWN = 5
_LONGEST_CELL = 400


class Mapped(NamedTuple):
    """A file's columns, and those that the user chose for its fields."""

    columns: set[str]
    fields: dict[str, str]


def _shared(earlier: Sequence[Mapped], found: Description) -> dict[str, str]:
    """Takes over all choices for a file with the same headers, and otherwise those for fields not recognised."""
    return {
        name: column
        for other in earlier
        for name, column in other.fields.items()
        if other.columns == set(found.columns) or (column in found.columns and name not in found.mapping)
    }


def read_with_mapper(
    source: Upload | Path,
    options: ReadOptions,
    slot: str,
    place: DeltaGenerator,
    title: str,
    *,
    both: bool,
    earlier: list[Mapped],
) -> Imported:
    """Reads a file with the columns that the user chooses in `place`, or raises why it cannot be read.

    `earlier` holds the choices for the file before it, which serve this one where the headers match, and gains its own.
    """
    key, file = f"{slot} {source.name}", [source, change_stamps(source)]

    def read(options: ReadOptions) -> Imported:
        return remembered(f"{slot} read", [*file, options], lambda: read_campaigns(source, options))

    def needs_help() -> bool:
        try:
            return len(read(options).campaigns) < 1 + both
        except WorkbenchError:
            return True

    # Judged by the file as it came, so that the mapper stays open while it is being used.
    opened = remembered(f"{slot} opened", file, needs_help)
    with place.expander(f"{title}: columns and preview", opened, key=f"{key} mapper"):
        grid, row = st.container(), st.container(horizontal=True)
        more = row.popover("More fields", key=f"{key} more")
        with row.popover("How the file is read", key=f"{key} reading"):
            chosen = _reading(key, options)
        found = remembered(f"{slot} described", [*file, chosen], lambda: describe(source, chosen))
        shared = _shared(earlier, found)
        hints = {name: f"{column or 'None'}, as for the file before" for name, column in shared.items()}
        hinted = found._replace(mapping=found.mapping | hints)
        fields = shared | _fields(hinted, key, grid, more, both) if found.columns else {}
        earlier.append(Mapped(set(found.columns), fields))
        try:
            imported = read(replace(chosen, fields={**options.fields, **fields}))
        except WorkbenchError:
            _table("The file's first rows", found.rows)
            raise
        for campaign in imported.campaigns[:2]:
            _preview(campaign, found.format, {(found.mapping | fields).get(part, "") for part in PARTS})
    return imported


def _fields(found: Description, key: str, grid: DeltaGenerator, more: DeltaGenerator, both: bool) -> dict[str, str]:
    """Draws a selector of columns for each field, and returns the choices that the user has made."""
    main = (*_MAIN_FIELDS, *(_FIELDS_OF_BOTH if both else ()), *(part for part in PARTS if part in found.mapping))
    fields: dict[str, str] = {}
    grid.caption("Grey names are the columns that were recognised. Choose another where one is wrong or missing.")
    for first in range(0, len(main), 3):
        for column, name in zip(grid.columns(3), main[first : first + 3], strict=False):
            fields |= _column_for(column, name, found, key)
    for name in FIELDS:
        if name not in (*main, *_FIELDS_OF_BOTH):
            fields |= _column_for(more, name, found, key)
    return fields


def _reading(key: str, options: ReadOptions) -> ReadOptions:
    """Draws the fields that say how a file is read, and returns the options with their values."""
    encoding, sheet, decimal = (
        st.text_input(
            label(name),
            getattr(options, name) or "",
            key=f"{key} {name}",
            persist_state="session",
            placeholder="Automatic",
        )
        or None
        for name in ("encoding", "sheet", "decimal")
    )
    return replace(options, encoding=encoding, sheet=sheet, decimal=decimal)


def _column_for(place: DeltaGenerator, name: str, found: Description, key: str) -> dict[str, str]:
    column = place.selectbox(
        name.replace("_", " ").capitalize(),
        [*filter(None, found.columns), ""],
        index=None,
        format_func=lambda column: column or "(read no column)",
        placeholder=found.mapping.get(name, "–"),
        help=f"{FIELDS[name][0].upper()}{FIELDS[name][1:]}.",
        key=f"{key} field {name}",
        persist_state="session",
    )
    return {} if column is None else {name: column}


def _preview(campaign: Campaign, form: str, of_parts: set[str]) -> None:
    rows = [_as_read(one, of_parts) for one in islice(campaign.submissions.values(), _ROWS_SHOWN)]
    filled = [name for name in rows[0] if any(row[name] not in (None, "") for row in rows)]
    _table(
        f"The first tasks of {campaign.name}, as read ({form})", [{name: row[name] for name in filled} for row in rows]
    )


def _as_read(one: Submission, of_parts: set[str]) -> dict[str, object]:
    """Returns a submission as a row of the preview. `of_parts` are the columns that parts were read from."""
    others = [column for column in one.extra if column not in of_parts]
    return {
        "Task id": one.task_id,
        "Prompt": one.prompt,
        "Output": one.output,
        "Messages": " ".join(f"[{turn.role}] {turn.content}" for turn in one.messages),
        "Files": ", ".join(file.path for file in one.files),
        "System": one.system,
        "Context": " | ".join(one.context),
        "Tool calls": "; ".join(f"{call.name} {call.arguments}" for call in one.tool_calls),
        "Task rubric": one.task_rubric,
        "Score": one.score,
        "Reference": one.reference,
        "Category": one.category,
        "Model": one.model,
        "Withheld from the judge": ", ".join([*(["trace"] if one.trace else []), *others]),
    }


def _table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        text.caption(title)
        cells = [
            {name: "" if cell is None else str(cell)[:_LONGEST_CELL] for name, cell in row.items()} for row in rows
        ]
        widths = {
            name: st.column_config.TextColumn(width=220) for name in ("Prompt", "Output", "Messages", "Reference")
        }
        st.dataframe(cells, hide_index=True, column_config=widths)
