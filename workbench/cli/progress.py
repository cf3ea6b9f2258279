"""Progress on stderr: a bar in a terminal, and a line now and then in a log."""

import math
import sys
import time
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import TYPE_CHECKING

from workbench.cli.terminal import say

if TYPE_CHECKING:
    import rich.progress

    from workbench.api.types import Progress

_SECONDS_BETWEEN_LINES = 15


class Meter(AbstractContextManager["Meter"]):
    """Shows the progress of a run, or of probing."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._bar: rich.progress.Progress | None = None
        self._last_line = time.monotonic()
        self._stopping = False

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None

    def count(self, done: int, total: int, note: str = "") -> None:
        text = f"{done:,} of {total:,}{note}"
        if sys.stderr.isatty():
            bar = self._bar or self._start()
            bar.update(bar.task_ids[0], completed=done, total=total, note=text)
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(f"{self._label}: {text}")

    def __call__(self, progress: "Progress") -> None:
        from workbench.phrases import dollars

        if progress.stopping and not self._stopping:
            self._stopping, self._last_line = True, -math.inf  # A log says so at once.
        notes = (
            progress.failed and f"{progress.failed:,} failed",
            progress.spend and f"{dollars(progress.spend)} spent",
            progress.seconds_left and f"{timedelta(seconds=round(progress.seconds_left))} left",
            progress.note,
        )
        self.count(progress.done, progress.total, "".join(f", {note}" for note in notes if note))

    def _start(self) -> "rich.progress.Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TextColumn

        columns = (self._label, BarColumn(), TextColumn("{task.fields[note]}", markup=False))
        self._bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._bar.add_task("", note="")
        self._bar.start()
        return self._bar
