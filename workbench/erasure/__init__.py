"""Forgetting a task: finding every copy of its text, erasing it, and keeping it from coming back."""

from workbench.erasure.erasing import erase, keeping_forgotten
from workbench.erasure.reach import Reach, reach_of
from workbench.erasure.travelling import ForgottenTask, adopt_forgotten, forgotten_in

__all__ = ["ForgottenTask", "Reach", "adopt_forgotten", "erase", "forgotten_in", "keeping_forgotten", "reach_of"]
