"""The type of the `workspace` argument."""

from workbench.api.results import Workspace

__all__ = ["Workspace"]
