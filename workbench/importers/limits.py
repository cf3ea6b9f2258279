"""Declares the most that is read. Anything larger is refused, never cut."""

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


def too_deep(place: str) -> WorkbenchError:
    return too_large(f"{place}: the nesting", f"{DEPTH} levels", "Flatten the record, or leave the deep field out.")
