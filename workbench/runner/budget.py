"""Keeps a run within its limits on calls and on money."""

import math
from collections.abc import Sequence

from workbench.errors import Notice, count
from workbench.judges.reply import CAP_OPTION
from workbench.messages import setting
from workbench.phrases import dollars
from workbench.settings import RunOptions


class Budget:
    """The calls and money that a run has left.

    Each call's highest possible cost is held before it is sent, so neither limit is passed while the server keeps
    to the output cap.
    """

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._calls_left = math.inf if options.max_calls is None else options.max_calls
        self._money_left = math.inf if options.budget is None else options.budget
        self.held_calls = 0
        self._held_money = 0.0
        self.charged = 0.0
        """What has been taken off the budget: a call of unknown cost counts at its highest."""
        self._dearest = 0.0

    def hold(self, calls: int, money: float, *, spare: bool = False) -> bool:
        """Reserves calls and money, and returns whether they fit.

        With `spare`, room is kept to repeat every call that is already held, so that begun tasks can end.
        """
        times = 2 if spare else 1
        if times * self.held_calls + calls > self._calls_left or times * self._held_money + money > self._money_left:
            return False
        self.held_calls += calls
        self._held_money += money
        return True

    def fits_in_turn(self, holds: Sequence[float]) -> bool:
        """Whether calls that cannot all be reserved at once are likely to fit one after another.

        Each but the last is taken to cost twice as much as the dearest so far.
        """
        needed = max(holds) + 2 * self._dearest * (len(holds) - 1)
        return len(holds) <= self._calls_left and needed <= self._money_left

    def release(self, held: float) -> None:
        """Frees the reservation of a call that was never made."""
        self.held_calls -= 1
        self._held_money = self._held_money - held if self.held_calls else 0.0

    def settle(self, held: float, spent: float) -> None:
        """Replaces one call's reservation with what it really cost."""
        self.release(held)
        self._calls_left -= 1
        self._money_left -= spent
        self.charged += spent
        self._dearest = max(self._dearest, spent)

    def refusal(self, calls: int, money: float) -> Notice:
        """Says which limit kept these calls from being reserved."""
        if self.held_calls + calls > self._calls_left:
            most = self._options.max_calls
            limit = setting("max_calls", most, app=f"the limit on calls, {most}" if most else "the end of the batch")
            needs = f": the next task needs {count(calls, 'call')}. Run again to go on."
            return Notice("max_calls", "Stopped at " + limit + needs)
        left = dollars(max(0.0, self._money_left - self._held_money))
        needs = (
            f" of {dollars(self._options.budget or 0)}, with {left} left: the next task could cost up to "
            f"{dollars(money)} if the judge used its whole output cap, so that much is reserved for it. "
        )
        again = (
            "Run again to go on, raise the budget, or" if self.charged or self.held_calls else "Raise the budget, or"
        )
        fix = f"{again} reserve less by lowering the cap " + CAP_OPTION + "."
        return Notice("budget", "Stopped within the " + setting("budget", app="budget") + needs + fix)
