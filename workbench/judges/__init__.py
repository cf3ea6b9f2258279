"""Judges answer blind questions. Nothing here knows a trial, a task or a campaign, and the SDKs load on first use."""

from workbench.judges.local import judge_locally
from workbench.judges.parse_verdict import read_verdict

__all__ = ["judge_locally", "read_verdict"]
