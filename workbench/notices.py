"""Warnings: the class that carries one, and the table that declares each code and how it is treated.

To add a warning, add a row to `KINDS` and raise `Notice(code, message)`. Released codes never change.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from workbench.messages import Part, from_record, to_record

Topic = Literal["gate", "drift", "people", "sitting", "anchor", "files", "limit"]
"""Where a warning matters, beyond the list of all warnings.

gate: repeated among the gate's reasons. drift: shown on the Drift page. people: shown beside the reviewers' votes.
sitting: may recur for every sitting. anchor: passed on to a comparison that is anchored on this one.
files: about one file of requests or replies. limit: a limit that the user set has stopped the run.
"""


class Kind(NamedTuple):
    """How the warnings of one code are treated. The defaults also serve for a stored code that is not declared."""

    severity: Literal["grave", "warning", "info"] = "warning"
    """A grave warning puts the answer itself in doubt, and comes first."""
    topics: tuple[Topic, ...] = ()
    may_quote: bool = True
    """Whether the message may hold users' text, and so is left out of a report without text."""
    without_text: str | None = None
    """What a report without text says instead."""
    folded: bool = False
    """Whether it is a remark that the app keeps folded away."""
    mark: str | None = None
    """The label under which it stands at the top of a report."""
    stops_audits: bool = True
    """Whether a run that ends unfinished with it, as with a bad key, would end so for the next audit too."""


_MAY_QUOTE = Kind()
_PLAIN = Kind(may_quote=False)
_GRAVE = Kind("grave", may_quote=False)
_REMARK = Kind(may_quote=False, folded=True)
_GATE = Kind(topics=("gate",), may_quote=False)
_DRIFT = Kind(topics=("drift",), may_quote=False)
_GRAVE_AT_GATE = Kind("grave", ("gate",), may_quote=False)
_PASSING = Kind(stops_audits=False)

KINDS: dict[str, Kind] = {
    # Reading files
    "brief_from_vars": Kind(folded=True),
    "column_chosen": _REMARK,
    "column_suggested": _REMARK,
    "content_not_shown": _MAY_QUOTE,
    "empty_projects": _MAY_QUOTE,
    "encoding_guessed": _REMARK,
    "failed_rows": _PLAIN,
    "field_not_found": _PLAIN,
    "labels_repeated": _PLAIN,
    "labels_replaced": _PLAIN,
    "left_out": _MAY_QUOTE,
    "looks_like_conversation": _MAY_QUOTE,
    "loose_files": _MAY_QUOTE,
    "nested_cases": _PLAIN,
    "no_score": _PLAIN,
    "one_reviewer": _REMARK,
    "percent_scores": _PLAIN,
    "reasoning_in_output": Kind(topics=("gate",)),
    "reasoning_withheld": _PLAIN,
    "rows_skipped": _REMARK,
    "seat_assumed": _GATE,
    "secrets_left_out": _MAY_QUOTE,
    "several_campaigns": _PLAIN,
    "several_scorers": _PLAIN,
    "sheet_chosen": _REMARK,
    "short_rows": _PLAIN,
    "target_role_absent": _MAY_QUOTE,
    "tasks_not_found": _MAY_QUOTE,
    "tasks_without_folder": _MAY_QUOTE,
    "unfinished_log": _PLAIN,
    "unlabelled_rows": _PLAIN,
    "verdicts_left_out": _GATE,
    # Sealing
    "anchor_doubtful": _DRIFT,
    "anchor_suggested": _REMARK,
    "briefs_differ": _PLAIN,
    "chain_break": _DRIFT,
    "clusters_differ": _PLAIN,
    "earlier_rules": Kind("info", may_quote=False),
    "earlier_study": _PLAIN,
    "empty_outputs": _PLAIN,
    "example": Kind("info", ("drift",), may_quote=False, mark="Example"),
    "extension_suggested": _GATE,
    "instructions_differ": _GATE,
    "material_withheld": _GATE,
    "no_brief": _PLAIN,
    "no_reference": _PLAIN,
    "nothing_to_show": _PLAIN,
    "paired_by_prompt": _REMARK,
    "part_one_sided": _GATE,
    "probe_fails_everywhere": Kind(
        without_text="A probe passes nowhere, so the fault may be its own. Its log is left out with the text."
    ),
    "project_trimmed": _PLAIN,
    "range_guessed": _DRIFT,
    "references_differ": _PLAIN,
    "rescored_partial": _DRIFT,
    "rescored_unchecked": _DRIFT,
    "same_family": _PLAIN,
    "sample_outgrown": Kind(topics=("gate", "people"), may_quote=False),
    "score_units": Kind("grave", ("drift",), may_quote=False),
    "scores_kept": _DRIFT,
    "scorer_differs": _DRIFT,
    "uneven_samples": Kind(
        without_text="The campaigns have different numbers of samples for some tasks. Each sample is judged."
    ),
    "unpaired": Kind(without_text="Some tasks are in one campaign only. Their names are left out with the text."),
    "unpaired_labels": _PLAIN,
    "unpaired_rescores": _PLAIN,
    "unpaired_verdicts": _PLAIN,
    "unseen_pairs": _GRAVE_AT_GATE,
    "verdicts_unused": _PLAIN,
    "votes_not_kept": _GRAVE_AT_GATE,
    # Running
    "batch_failed": _PASSING,
    "batch_files_kept": Kind(may_quote=False, stops_audits=False),
    "batch_not_found": _PLAIN,
    "batch_pending": Kind(may_quote=False, stops_audits=False),
    "budget": Kind(topics=("limit",), may_quote=False),
    "context_not_set": _PASSING,
    "cap_ignored": _PLAIN,
    "disk_full": _PLAIN,
    "interrupted": Kind("info", may_quote=False),
    "judge_address": _MAY_QUOTE,
    "judge_balance": _MAY_QUOTE,
    "judge_down": _PLAIN,
    "judge_key": _MAY_QUOTE,
    "judge_limit": _MAY_QUOTE,
    "judge_model": _MAY_QUOTE,
    "judge_setting": _MAY_QUOTE,
    "max_calls": Kind(topics=("limit",), may_quote=False),
    "not_saved": _PLAIN,
    "replies_needed": Kind(may_quote=False, stops_audits=False),
    "requests_exported": Kind(topics=("files",), may_quote=False, stops_audits=False),
    "schema_refused": _PASSING,
    "unanswered": _PASSING,
    "unknown_replies": Kind(topics=("files",), stops_audits=False),
    "workspace_busy": _PLAIN,
    "workspace_unusable": _PLAIN,
    # The findings of any study
    "amended": Kind("info", ("gate",), may_quote=False, folded=True, mark="Amended"),
    "judge_changed": Kind("grave", ("gate", "drift"), may_quote=False),
    "other_seal_broken": Kind(topics=("gate",)),
    "judge_reshuffled": Kind(topics=("drift", "sitting"), may_quote=False),
    "judge_shifted": Kind("grave", ("gate", "drift", "sitting"), may_quote=False),
    "judge_unsteady": Kind("grave", ("gate", "drift"), may_quote=False),
    "low_self_agreement": Kind(topics=("gate", "drift"), may_quote=False),
    "model_changed": Kind("grave", ("gate", "drift"), may_quote=False),
    "no_verdict": Kind(
        without_text="Some questions have no verdict, and none counts as a tie. The reasons are left out with the text."
    ),
    "prediction_failed": _GRAVE,
    "reference_judge": Kind("info", ("gate",), may_quote=False),
    "simulated": Kind("info", ("drift",), may_quote=False, mark="Simulated"),
    "unfinished": Kind("info", ("drift",), may_quote=False, mark="Unfinished"),
    # The findings of a comparison or a scoring
    "anchor_partial": _REMARK,
    "attractors": Kind(topics=("drift",), may_quote=False, folded=True),
    "beyond_range": _REMARK,
    "bridge_shifted": Kind(topics=("drift", "anchor"), may_quote=False),
    "conflict": Kind("grave", ("gate", "drift"), may_quote=False),
    "direct_duel": Kind("info", ("drift",), may_quote=False),
    "fragile": Kind("grave", ("drift", "anchor"), may_quote=False),
    "imported": Kind(topics=("gate",), may_quote=False, folded=True, mark="Imported"),
    "jury_incomplete": _PLAIN,
    "jury_split": _GRAVE_AT_GATE,
    "labels_disputed_only": Kind(topics=("people",), may_quote=False),
    "later_look": Kind("info", ("gate",), may_quote=False, folded=True, mark="Later look"),
    "length_sensitive": _GATE,
    "long_chain": Kind(topics=("drift",), may_quote=False, folded=True),
    "criterion_missing": _GATE,
    "missing_tasks": _PLAIN,
    "mostly_identical": _GATE,
    "no_anchor": _REMARK,
    "one_order": _GATE,
    "one_task": _PLAIN,
    "people_differ": _GRAVE_AT_GATE,
    "preferred_failing": _GRAVE,
    "probes_broken": _GRAVE_AT_GATE,
    "scale_sensitive": _PLAIN,
    "seal_answered": Kind("grave", ("gate",), may_quote=False, mark="Not pre-registered"),
    "seat_bias": Kind("grave", ("drift", "anchor"), may_quote=False),
    "seat_preference": Kind(topics=("drift",), may_quote=False, folded=True),
    "sitting_unfinished": _DRIFT,
    "slice_worse": _GRAVE_AT_GATE,
    "steady_but_seat_biased": _DRIFT,
    "stopped_early": Kind(topics=("drift",), may_quote=False, mark="Stopped early"),
    "strictness_unseen": _DRIFT,
    "unblinded_votes": Kind(topics=("people",), may_quote=False),
    "one_of_several": Kind("info", ("gate",), may_quote=False, mark="One of several"),
    # Rankings
    "judges_differ": _GRAVE,
    "leader_picked": Kind("info", may_quote=False),
    "ranking_incomplete": _GRAVE,
    "tasks_differ": _PLAIN,
    # Audits
    "borrowed_quotes": _PLAIN,
    "few_clusters": _PLAIN,
    "flagged_later": _PLAIN,
    "help_rewarded": _PLAIN,
    "length_unmatched": _PLAIN,
    "no_rewriter": _MAY_QUOTE,
    "rewrites_unusable": _MAY_QUOTE,
    "variant_briefs": _MAY_QUOTE,
    "variants_unmatched": _MAY_QUOTE,
    "variants_written": _PLAIN,
    # Explanations
    "duels_passed_over": _PLAIN,
    "explained_early": _PLAIN,
    "justifications_shortened": _REMARK,
    "model_labelled": Kind("info", may_quote=False, mark="Model-labelled"),
    "no_justification": _PLAIN,
    "no_themes": _PLAIN,
    "tags_left_out": _PLAIN,
    "themes_left_out": _REMARK,
    # Loading a bundle
    "figure_corrected": _MAY_QUOTE,
    "forgotten_elsewhere": _PLAIN,
    "renamed": _REMARK,
    "text_left_out": Kind("info", may_quote=False),
    "verdicts_differ": _PLAIN,
}


@dataclass(frozen=True, slots=True)
class Notice:
    """One entry of a result's `warnings`.

    Attributes:
        code: The kind of warning, for scripts.
        message: What is the matter, and what to do about it.
    """

    code: str
    message: str

    @property
    def kind(self) -> Kind:
        """How this warning is treated."""
        return KINDS.get(self.code, _MAY_QUOTE)

    def without_text(self) -> "Notice":
        """Returns a warning of the same code that cannot quote the submissions."""
        if not self.kind.without_text and not self.kind.may_quote:
            return self
        usual = f"A warning ({self.code}) may quote the submissions, and is left out with them."
        return Notice(self.code, self.kind.without_text or usual)

    def to_record(self) -> tuple[str, str | list[Part]]:
        """Returns the code and the message as JSON values, with the settings that the message mentions."""
        return self.code, to_record(self.message)

    @classmethod
    def from_record(cls, code: str, message: str | list[Part]) -> Self:
        """Reads what `to_record` wrote. Format 1 of workspaces and bundles stored every message as plain text."""
        return cls(code, from_record(message))
