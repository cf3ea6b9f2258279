"""From files and settings to a sealed study. A draft is made in memory, so a refusal stores nothing."""

from workbench.sealing.comparison import draft_comparison
from workbench.sealing.draft import Draft, store_draft
from workbench.sealing.extension import draft_extension
from workbench.sealing.scoring import draft_scoring

__all__ = ["Draft", "draft_comparison", "draft_extension", "draft_scoring", "store_draft"]
