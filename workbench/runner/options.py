"""What a run is given that is not sealed, and what it gives back."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.errors import Notice, WorkbenchError
from workbench.judges.prices import BATCH_SHARE, Price, price_of
from workbench.protocol import Judge
from workbench.settings.jury import check_address, check_key_variable

MOST_CONCURRENCY = 1024


@dataclass(frozen=True, slots=True)
class Progress:
    done: int
    """The sitting's trials that have a final answer, from earlier runs too."""
    total: int
    failed: int = 0
    """Trials that this run has given up on."""
    spend: float | None = None
    """US dollars in this run; None where unknown."""
    seconds_left: float | None = None
    calls: int = 0
    note: str = ""
    """What the run is waiting for, if anything."""


@dataclass(frozen=True)
class RunResult:
    finished: bool
    notices: list[Notice]
    calls: int
    spend: float | None

    @property
    def interrupted(self) -> bool:
        """The user asked it to stop, so no further run should follow."""
        return any(notice.code == "interrupted" for notice in self.notices)


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    concurrency: int = 16
    """The most calls in flight, for each judge."""
    max_calls: int | None = None
    budget: float | None = None
    price: tuple[float, float] | None = None
    """US dollars for a million input and output tokens of live calls."""
    batch: bool = False
    wait: bool = True
    """Whether to wait for batches to end."""
    export_requests: Path | None = None
    import_replies: Path | None = None
    timeout: float = 300.0
    base_url: str | None = None
    api_key_env: str | None = None
    keys: Mapping[str, str] = field(default_factory=dict, repr=False)
    """By judge label. They live only in memory."""
    progress: Callable[[Progress], None] | None = field(default=None, repr=False)
    """Called a few times a second, in the thread that called `run`."""

    def __post_init__(self) -> None:
        _require(
            _is_number(self.concurrency, int) and 1 <= self.concurrency <= MOST_CONCURRENCY,
            f"--concurrency must be a whole number from 1 to {MOST_CONCURRENCY}, not {self.concurrency!r}.",
        )
        _require(
            self.max_calls is None or _is_number(self.max_calls, int),
            f"--max-calls must be a whole number, 0 or more, not {self.max_calls!r}.",
        )
        _require(
            self.budget is None or _is_number(self.budget),
            f"--budget must be an amount in US dollars, 0 or more, not {self.budget!r}.",
        )
        _require(
            _is_number(self.timeout) and self.timeout > 0,
            f"--timeout must be a number of seconds above 0, not {self.timeout!r}.",
        )
        pair = isinstance(self.price, tuple | list) and len(self.price) == 2 and all(map(_is_number, self.price))
        _require(
            self.price is None or pair,
            "--price takes the US dollars for a million input and output tokens, such as 0.1,0.5.",
        )
        _require(
            not (self.batch and self.by_file), "--batch cannot be combined with --export-requests or --import-replies."
        )
        if self.base_url is not None:
            check_address(self.base_url)
        if self.api_key_env is not None:
            check_key_variable(self.api_key_env)
        for name in ("export_requests", "import_replies"):
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(path).expanduser())

    @property
    def by_file(self) -> bool:
        """Files stand in for the servers: no remote judge is called."""
        return self.export_requests is not None or self.import_replies is not None

    def price_for(self, judge: Judge, *, batch: bool) -> Price | None:
        live = price_of(judge.model_copy(update={"base_url": self.base_url or judge.base_url}), self.price)
        return (lambda tokens: BATCH_SHARE * live(tokens)) if live and batch else live


def _is_number(value: Any, kind: Any = int | float) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool) and 0 <= value < math.inf


def _require(sound: bool, message: str) -> None:
    if not sound:
        raise WorkbenchError("bad_option", message)
