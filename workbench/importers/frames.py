"""Reads pandas DataFrames and Parquet files."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError
from workbench.importers import limits
from workbench.importers.files import SourceFile
from workbench.importers.table import SourceTable, collect, numbered

if TYPE_CHECKING:
    import pandas
    import pyarrow


def read_frame(frame: "pandas.DataFrame") -> SourceTable:
    name = "the DataFrame"
    limits.check_rows(name, len(frame))
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = [".".join(filter(None, map(str, key))) if isinstance(key, tuple) else str(key) for key in frame.columns]
    if repeated := sorted({column for column in columns if columns.count(column) > 1}):
        raise WorkbenchError("ambiguous_column", f"The DataFrame has two columns named {repeated[0]!r}. Rename one.")
    cells = frame.itertuples(index=False, name=None)
    records = numbered("row", (dict(zip(columns, row, strict=True)) for row in cells))
    rows = [row for row in collect(name, records) if any(value is not None for value in row.record.values())]
    return SourceTable(name, "DataFrame", rows)


def read_parquet(file: SourceFile) -> SourceTable:
    import pyarrow
    from pyarrow import parquet

    try:
        with file.open() as stream:
            content = parquet.ParquetFile(stream)
            limits.check_rows(file.name, content.metadata.num_rows)
            groups = map(content.metadata.row_group, range(content.num_row_groups))
            limits.check_file_size(file.name, sum(group.total_byte_size for group in groups))
            rows = collect(file.name, numbered("row", _records(file.name, content.iter_batches(256))))
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise file.damaged("Parquet", error) from None
    return SourceTable(file.name, "Parquet", rows)


def _records(name: str, batches: Iterable["pyarrow.RecordBatch"]) -> Iterator[dict[str, object]]:
    size = 0  # repeated values are stored once, so the file's own figure can be far too low
    for batch in batches:
        size += batch.nbytes
        limits.check_file_size(name, size)
        yield from batch.to_pylist()
