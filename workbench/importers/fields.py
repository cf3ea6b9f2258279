"""Declares the fields of each kind of file, and the other names that people give them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from workbench.messages import Mention, Message, in_app

FIELDS: Mapping[str, str] = {
    "task_id": "the task's id; without one, tasks pair by their prompt",
    "prompt": "the brief that the system was given",
    "output": "the work to be judged",
    "messages": "a conversation, in place of the output",
    "score": "the earlier absolute score",
    "reference": "a correct answer, shown to the judge",
    "system": "the system's instructions, shown to the judge on request",
    "context": "retrieved passages, shown to the judge on request",
    "tool_calls": "tool calls with their results, shown to the judge on request",
    "task_rubric": "a rubric for this task, shown to the judge on request",
    "revised_prompt": "the brief as revised for this release",
    "category": "the category that the task belongs to",
    "cluster": "shared by tasks that are not independent",
    "model": "the system's name, which is hidden from the judge",
    "sample": "tells apart several submissions for one task",
    "trace": "reasoning or logs, never shown to the judge",
    "failed": "true where the system failed",
    "error": "the system's error; with no output, the row counts as failed",
    "version": "splits one table into campaigns",
    "baseline": "the baseline's output, in a table with both",
    "candidate": "the candidate's output, in a table with both",
    "baseline_score": "the baseline's score, in a table with both",
    "candidate_score": "the candidate's score, in a table with both",
}
WORK_FIELDS = ("output", "messages", "baseline")
TASK_FIELDS = ("task_id", "prompt", "reference", "category", "cluster", "system", "context", "task_rubric")
VERDICT_FIELDS = ("task_id", "sample", "verdict", "margin", "first", "draw", "judge", "justification")
LABEL_FIELDS = ("task_id", "sample", "reviewer", "winner", "margin", "both_bad", "note")
ALL_FIELDS = tuple(dict.fromkeys((*FIELDS, *VERDICT_FIELDS, *LABEL_FIELDS)))

# Ranks are parted by `|`. A name gives way to any of a higher rank; two of one rank are ambiguous.
_OTHER_NAMES = {
    "task_id": "question_id prompt_id test_id case_id test_case_id item_id example_id problem_id qid | id"
    " | sample_id conversation_id session_id custom_id ticket_id uid",
    "prompt": "question instruction brief | query user_input user_prompt user_message user_query problem"
    " | input inputs input_text prompt_text question_text prompts questions | task",
    "output": "response completion model_output model_response model_answer actual_output prediction generation"
    " generated_text generated_answer assistant_response ai_response llm_output llm_response output_text"
    " response_text | reply outputs responses submission | answer answers",
    "messages": "conversation conversations transcript dialogue dialog chat",
    "score": "judge_score overall_score final_score total_score | grade rating",
    "reference": "reference_answer reference_output expected_output expected_answer expected_response ground_truth"
    " gold_answer correct_answer ideal_answer | expected gold ideal references | target",
    "system": "system_prompt system_message system_instruction system_instructions developer_message | instructions",
    # Beside retrieved passages, a plain `context` is the ideal one, which the system never saw.
    "context": "retrieved_contexts retrieved_context retrieval_context | contexts retrieved_documents retrieved_docs"
    " retrieved_passages retrieved_chunks | context | passages source_documents source_nodes documents ctxs chunks",
    "tool_calls": "tools_called function_calls predicted_trajectory intermediate_steps | tool_call function_call",
    "task_rubric": "rubric rubrics grading_rubric | grading_notes grading_criteria evaluation_criteria"
    " | criteria checklist guidelines",
    "revised_prompt": "revised_brief",
    "category": "topic",
    "cluster": "cluster_id",
    "model": "model_name model_id | generator",
    "sample": "epoch repeat repetition",
    "trace": "reasoning reasoning_content thinking chain_of_thought",
    "error": "error_message exception",
    "version": "campaign release variant model_version prompt_version",
    "verdict": "winner | judgment judgement preference decision | result",
    "first": "seat_a shown_first",
    "judge": "judge_model judge_name",
    "justification": "explanation rationale | reason reasoning",
    "reviewer": "annotator rater labeler labeller reviewer_id annotator_id rater_id reviewer_name | judge user",
    "winner": "preference preferred choice better | label verdict",
    "margin": "strength",
    "note": "notes comment comments",
}


def words(name: str) -> list[str]:
    """Splits a header into lower-case words, so that `Task ID`, `taskId` and `task_id` are alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z]{3})(?=\d)", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Strips a header of its case, its spacing, and any remark such as `(0-10)` after it."""
    return "".join(words(re.sub(r"(?<=\w)\s*[(\[][^()\[\]]*[)\]]\s*$", "", name)))


def _ranks(name: str) -> list[frozenset[str]]:
    """Returns a field's names by rank. Its own comes first, unless it is listed among the others."""
    others = _OTHER_NAMES.get(name, "")
    ranks = others if name in others.split() else f"{name}|{others}"
    return [frozenset(map(folded, rank.split())) for rank in ranks.split("|")]


RANKS: Mapping[str, list[frozenset[str]]] = {name: _ranks(name) for name in ALL_FIELDS}


def names_of(*fields: str) -> frozenset[str]:
    """Returns every folded header that can stand for one of the fields."""
    return frozenset(name for field in fields for rank in RANKS[field] for name in rank)


def holds(headers: Iterable[str], names: frozenset[str]) -> bool:
    """Tells whether any of some headers, or of a record's keys, is among the folded names."""
    return not names.isdisjoint(map(folded, headers))


def field_option(*names: str, column: str = "COLUMN") -> Message:
    """Mentions the setting that gives a field its column: `--field score=grade`, or `field={"score": "grade"}`."""
    flags = " ".join(f"--field {name}={column}" for name in names)
    return Message.of([Mention(flags, f"field={json.dumps(dict.fromkeys(names, column), ensure_ascii=False)}")])


def choose_in_app(advice: str) -> Message:
    """Wraps a sentence on naming a column, which the app replaces by pointing to its own controls."""
    return in_app(advice, "Choose the column below.")
