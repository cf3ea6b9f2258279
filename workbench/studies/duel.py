"""The comparison as a registered study."""

from workbench.studies.comparison.analysis import analyse_comparison as analyse
from workbench.studies.comparison.trials import DUEL, plan, pose

__all__ = ["DUEL", "analyse", "plan", "pose"]
