"""The release gate: a checklist of conditions, and the decision that follows: pass, fail, or cannot decide."""

from workbench.studies.gate.decision import decide
from workbench.studies.gate.results import Gate, GateCheck

__all__ = ["Gate", "GateCheck", "decide"]
