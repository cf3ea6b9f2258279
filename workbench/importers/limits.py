"""Declares the most that is read. Anything larger is refused, never cut."""

from collections.abc import Iterator
from contextlib import contextmanager

from workbench.errors import WorkbenchError

FILE_BYTES = 2**30
UPLOAD_BYTES = 200 * 2**20
SUBMISSION_BYTES = 5 * 2**20
TASKS = 500_000
ROWS = 5_000_000
DEPTH = 100


def too_large(what: str, limit: str, fix: str) -> WorkbenchError:
    return WorkbenchError("too_large", f"{what} is over the limit of {limit}. {fix}")


def check_file_size(name: str, size: int) -> None:
    if size > FILE_BYTES:
        raise too_large(name, "1 GB a file, unpacked", "Split it, or leave out the fields that you do not need.")


def check_rows(name: str, rows: int) -> None:
    if rows > ROWS:
        raise too_large(name, f"{ROWS:,} rows", "Split it.")


@contextmanager
def within_memory(name: str) -> Iterator[None]:
    """Refuses a source that is within the limits, but does not fit in the memory that this process may use."""
    try:
        yield
    except MemoryError as error:
        error.__traceback__ = None  # frees the rows that were read
        raise too_large(name, "this machine's memory", "Split it, or take a sample.") from None


def too_deep(place: str) -> WorkbenchError:
    return too_large(f"{place}: the nesting", f"{DEPTH} levels", "Flatten the record, or leave the deep field out.")
