"""Figures and verdicts in words, the same in the terminal, the pages and the reports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil, log10
from typing import Protocol

CONCLUSIONS = {
    "candidate_better": "candidate better",
    "baseline_better": "baseline better",
    "equivalent": "equivalent",
    "inconclusive": "inconclusive",
    None: "no verdict",
}
NOT_MEASURED = "not measured"
_MOST_DECIMALS = 12


class Bounded(Protocol):
    """Anything with an interval, and perhaps a mean."""

    @property
    def mean(self) -> float | None: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def enough_decimals(value: float, least: int, thresholds: Iterable[float]) -> int:
    """Returns the decimals at which a value, as written, lies on the same side of each threshold as it really does."""

    def side(number: float, threshold: float) -> int:
        gap = round(number - threshold, _MOST_DECIMALS - 1)
        return (gap > 0) - (gap < 0)

    sides = [(threshold, side(value, threshold)) for threshold in thresholds]
    for decimals in range(least, _MOST_DECIMALS):
        if all(side(round(value, decimals), threshold) == true for threshold, true in sides):
            return decimals
    return _MOST_DECIMALS


@dataclass(frozen=True)
class Figures:
    """Writes points with as many decimals as the range of scores calls for."""

    width: float
    thresholds: tuple[float, ...] = ()

    def against(self, *thresholds: float) -> "Figures":
        """Returns a writer that adds decimals wherever rounding would put a value on or across one of these."""
        return replace(self, thresholds=(*self.thresholds, *thresholds))

    @property
    def decimals(self) -> int:
        return max(1, ceil(log10(500 / self.width)))

    def plain(self, value: float | None) -> str:
        return NOT_MEASURED if value is None else self._write(value, "")

    def signed(self, value: float | None) -> str:
        return NOT_MEASURED if value is None else self._write(value, "+" if value else "")

    def _write(self, value: float, sign: str) -> str:
        extra = int(round(value, self.decimals) == 0 != round(value, self.decimals + 1))
        decimals = enough_decimals(value, self.decimals + extra, self.thresholds)
        text = f"{value:{sign},.{decimals}f}" if value else f"{0:.{self.decimals}f}"
        return text.replace("-", "−")

    def span(self, estimate: Bounded, *, signed: bool = True) -> str:
        write = self.against(0).signed if signed else self.plain  # an end that just passes zero must not read as zero
        return f"{write(estimate.low)} to {write(estimate.high)}"

    def estimate(self, estimate: Bounded | None, *, signed: bool = True) -> str:
        if estimate is None:
            return NOT_MEASURED
        span = self.span(estimate, signed=signed)
        if estimate.mean is None:
            return span
        return f"{(self.signed if signed else self.plain)(estimate.mean)} ({span})"


def percent(share: float | None, *thresholds: float, decimals: int = 0) -> str:
    """Writes a share. Like `Figures.against`, it adds decimals near a threshold. Only none is 0%, and only all 100%."""
    if share is None:
        return NOT_MEASURED
    decimals = enough_decimals(100 * share, decimals, [100 * one for one in (0, 1, *thresholds)])
    return f"{100 * share:.{decimals}f}%"


def coefficient(value: float | None, *thresholds: float) -> str:
    """Writes an alpha, a kappa or a correlation to two decimals, or to more near a threshold."""
    return NOT_MEASURED if value is None else f"{value:.{enough_decimals(value, 2, thresholds)}f}".replace("-", "−")


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """Joins words as a sentence does: `a, b and c`."""
    return f" {conjunction} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def too_few(tasks: int) -> str:
    return f"{tasks:,} {'task is' if tasks == 1 else 'tasks are'} too few to be sure"


def day(stamp: str) -> str:
    """Writes the day of a time in ISO 8601, such as `3 May 2026`."""
    moment = datetime.fromisoformat(stamp)
    return f"{moment.day} {moment:%b %Y}"


def dollars(amount: float) -> str:
    """Writes an amount of US dollars, with more decimals for a small one."""
    if amount >= 0.1 or not amount:
        return f"${amount:,.2f}"
    decimals = f"{amount:.6f}" if amount < 0.001 else f"{amount:.4f}"
    return "$" + decimals.rstrip("0").ljust(4, "0")
