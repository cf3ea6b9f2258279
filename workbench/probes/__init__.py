"""Execution probes: the operator's commands, run on a throwaway copy of each submission."""

from workbench.probes.run import run_probes
from workbench.probes.sandbox import Sandbox

__all__ = ["Sandbox", "run_probes"]
