"""Judges answer blind questions. Nothing here knows a trial, a task or a campaign, and the SDKs load on first use."""

from workbench.judges.local import LOCAL_PROVIDERS, judge_locally
from workbench.judges.parse_verdict import read_verdict

__all__ = ["LOCAL_PROVIDERS", "judge_locally", "read_verdict"]
