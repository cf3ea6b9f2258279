"""Figures and verdicts in words, the same in the terminal, the pages and the reports."""

from dataclasses import dataclass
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


class Bounded(Protocol):
    """Anything with an interval, and perhaps a mean."""

    @property
    def mean(self) -> float | None: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


@dataclass(frozen=True)
class Figures:
    """Writes points with as many decimals as the range of scores calls for."""

    width: float

    @property
    def decimals(self) -> int:
        return max(1, ceil(log10(500 / self.width)))

    def plain(self, value: float | None) -> str:
        return NOT_MEASURED if value is None else self._write(value, "")

    def signed(self, value: float | None) -> str:
        return NOT_MEASURED if value is None else self._write(value, "+" if value else "")

    def _write(self, value: float, sign: str) -> str:
        # An end of an interval that only just passes zero must not read as zero.
        extra = int(round(value, self.decimals) == 0 != round(value, self.decimals + 1))
        text = f"{value:{sign},.{self.decimals + extra}f}" if value else f"{0:.{self.decimals}f}"
        return text.replace("-", "−")

    def span(self, estimate: Bounded, *, signed: bool = True) -> str:
        write = self.signed if signed else self.plain
        return f"{write(estimate.low)} to {write(estimate.high)}"

    def estimate(self, estimate: Bounded | None, *, signed: bool = True) -> str:
        if estimate is None:
            return NOT_MEASURED
        span = self.span(estimate, signed=signed)
        if estimate.mean is None:
            return span
        return f"{(self.signed if signed else self.plain)(estimate.mean)} ({span})"


def percent(share: float | None) -> str:
    return NOT_MEASURED if share is None else f"{share:.0%}"


def coefficient(value: float | None) -> str:
    """Writes an alpha, a kappa or a correlation to two decimals."""
    return NOT_MEASURED if value is None else f"{value:.2f}".replace("-", "−")


def dollars(amount: float) -> str:
    """Writes an amount of US dollars, with more decimals for a small one."""
    if amount >= 0.1 or not amount:
        return f"${amount:,.2f}"
    decimals = f"{amount:.6f}" if amount < 0.001 else f"{amount:.4f}"
    return "$" + decimals.rstrip("0").ljust(4, "0")
