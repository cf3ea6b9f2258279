"""Keeps a run within its limits on calls and on money."""

import math

from workbench.errors import Notice, count
from workbench.messages import setting
from workbench.phrases import dollars
from workbench.settings import RunOptions


class Budget:
    """The calls and money that a run has left.

    Each call's highest possible cost is held before it is sent, so neither limit is ever passed.
    """

    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._calls_left = math.inf if options.max_calls is None else options.max_calls
        self._money_left = math.inf if options.budget is None else options.budget
        self.held_calls = 0
        self._held_money = 0.0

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

    def settle(self, held: float, spent: float) -> None:
        """Replaces one call's reservation with what it really cost."""
        self.held_calls -= 1
        self._calls_left -= 1
        self._held_money = self._held_money - held if self.held_calls else 0.0
        self._money_left -= spent

    def refusal(self, calls: int, money: float) -> Notice:
        """Says which limit kept these calls from being reserved."""
        if self.held_calls + calls > self._calls_left:
            most = self._options.max_calls
            limit = setting("max_calls", most, app=f"the limit on calls, {most}")
            needs = f": the next task needs {count(calls, 'call')}. Run again to go on."
            return Notice("max_calls", "Stopped at " + limit + needs)
        needs = (
            f" of {dollars(self._options.budget or 0)}: the next task could cost up to {dollars(money)} if the judge "
            "used its whole output cap. Run again to go on, or raise the budget."
        )
        return Notice("budget", "Stopped within the " + setting("budget", app="budget") + needs)
