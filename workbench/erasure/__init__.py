"""Forgetting a task: finding every copy of its text, erasing it, and keeping it from coming back."""

from workbench.erasure.erasing import erase, keeping_forgotten
from workbench.erasure.reach import Reach, reach_of

__all__ = ["Reach", "erase", "keeping_forgotten", "reach_of"]
