"""What a run gives back, and the prices that its options imply."""

from dataclasses import dataclass

from workbench.errors import Notice
from workbench.judges.prices import BATCH_SHARE, Price, price_of
from workbench.protocol import Judge
from workbench.settings import RunOptions


@dataclass(frozen=True)
class RunResult:
    finished: bool
    notices: list[Notice]
    calls: int
    spend: float | None
    charged: float
    """What counts against a budget, where a call of unknown cost is taken at its highest."""

    @property
    def interrupted(self) -> bool:
        """The user asked it to stop, so no further run should follow."""
        return any(notice.code == "interrupted" for notice in self.notices)


def price_for(options: RunOptions, judge: Judge, *, batch: bool) -> Price | None:
    """Returns what this judge's tokens cost in this run, or None if that is unknown."""
    live = price_of(judge.model_copy(update={"base_url": options.base_url or judge.base_url}), options.price)
    return (lambda tokens: BATCH_SHARE * live(tokens)) if live and batch else live
