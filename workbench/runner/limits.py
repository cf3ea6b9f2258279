"""A study's limits. Those set in the app hold for every run; those of a command are only offered again by the app."""

from contextlib import suppress
from decimal import Decimal
from pathlib import Path

from pydantic import ValidationError

from workbench.digest import short
from workbench.errors import WorkbenchError, count
from workbench.output_files import atomic_write
from workbench.protocol import Sealed
from workbench.settings import RunOptions

_KEPT = {"budget", "max_calls", "price", "concurrency", "batch"}


def _path(folder: Path, sealed: Sealed, *, standing: bool) -> Path:
    """Named by the seal alone, so that the limits outlast a new name."""
    return folder / "runs" / f"{short(sealed.seal, 20)}{'' if standing else '-last'}.limits"


def _read(folder: Path, sealed: Sealed, *, standing: bool) -> RunOptions | None:
    try:
        return RunOptions.model_validate_json(_path(folder, sealed, standing=standing).read_bytes())
    except (OSError, ValidationError):
        return None


def keep_limits(folder: Path, sealed: Sealed, options: RunOptions, *, standing: bool = True) -> None:
    with atomic_write(_path(folder, sealed, standing=standing), "the limits") as file:
        file.write(options.model_dump_json(include=_KEPT).encode())


def note_limits(folder: Path, sealed: Sealed, options: RunOptions) -> None:
    """Keeps the limits of a run that has any. One that may make no call only collects, and says nothing of them."""
    if options.max_calls or (options.budget is not None and options.max_calls is None):
        with suppress(WorkbenchError):
            keep_limits(folder, sealed, options, standing=False)


def kept_limits(folder: Path, sealed: Sealed) -> RunOptions:
    """Returns the limits that were set in the app, or else those of the last run that had any."""
    return _read(folder, sealed, standing=True) or _read(folder, sealed, standing=False) or RunOptions()


def with_standing_limits(folder: Path, sealed: Sealed, options: RunOptions) -> RunOptions:
    """Fills in what a run leaves open of the budget, its price and the limit on calls, as they were set in the app."""
    standing = _read(folder, sealed, standing=True) or options
    left_open = (name for name in ("budget", "max_calls", "price") if getattr(options, name) is None)
    return options.model_copy(update={name: getattr(standing, name) for name in left_open})


def limits_sentence(options: RunOptions) -> str:
    """Says what a run may use at most. The budget is never rounded."""
    limits = []
    if options.budget is not None:
        whole, _, cents = f"{Decimal(str(options.budget)):,f}".partition(".")
        limits.append(f"${whole}.{cents:0<2}")
    if options.max_calls is not None:
        limits.append(count(options.max_calls, "call"))
    return f"This run stops within {' and '.join(limits)}." if limits else "No limit on the cost or the calls."
