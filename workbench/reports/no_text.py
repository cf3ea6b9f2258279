"""Findings without anything that quotes the submissions."""

from dataclasses import replace
from typing import Any

from workbench.errors import Notice
from workbench.protocol import Sealed
from workbench.studies.audits.results import Audit

# Readers meet the raw files, so a notice of theirs is kept only where it is known to name places and ids alone.
_QUOTE_NOTHING = frozenset(
    """anchor_doubtful anchor_suggested briefs_differ clusters_differ column_chosen empty_outputs
    encoding_guessed example failed_rows few_clusters field_not_found no_brief no_reference no_score one_reviewer
    paired_by_prompt percent_scores project_trimmed range_guessed reasoning_withheld references_differ rescored_partial
    rescored_unchecked rows_skipped same_family score_units seat_assumed several_campaigns several_scorers
    sheet_chosen short_rows unfinished_log unlabelled_rows unpaired_labels unpaired_rescores unpaired_verdicts
    verdicts_unused votes_not_kept""".split()  # noqa: SIM905
)
_REWORDED = {
    "no_verdict": "Some questions have no verdict, and none counts as a tie. The reasons are left out with the text.",
    "unpaired": "Some tasks are in one campaign only. Their names are left out with the text.",
    "uneven_samples": "The campaigns have different numbers of samples for some tasks. Each sample is judged.",
    "probe_fails_everywhere": "A probe passes nowhere, so the fault may be its own. Its log is left out with the text.",
}


def without_text(data: Any, sealed: Sealed) -> Any:
    """Each warning keeps its code and its place."""
    data = replace(data, warnings=[_discreet(notice, sealed) for notice in data.warnings])
    if isinstance(data, Audit):
        return replace(data, quotes=[replace(quote, quote="(left out)") for quote in data.quotes])
    return data


def _discreet(notice: Notice, sealed: Sealed) -> Notice:
    if notice.code in _REWORDED:
        return Notice(notice.code, _REWORDED[notice.code])
    if notice in sealed.notices and notice.code not in _QUOTE_NOTHING:
        return Notice(notice.code, f"A warning ({notice.code}) may quote the submissions, and is left out with them.")
    return notice
