"""Converts LLM Comparator's side-by-side results. Its model B is the baseline, and a score above 0 favours A."""

from typing import Any

from workbench.importers.table import Record, SourceTable, collect
from workbench.importers.values import means_nothing, plain
from workbench.question import MARGIN_NAMES

TOOL = "LLM Comparator"


def is_document(document: Record) -> bool:
    match document.get("examples"):
        case [{"input_text": _, "output_text_a": _, "output_text_b": _}, *_]:
            return True
    return False


def read_document(name: str, document: Record) -> SourceTable:
    examples = document["examples"]
    candidate, baseline = [model.get("name") for model in document.get("models") or []] or [None, None]
    # Single ratings keep the judge's seating and its noise, which their average has lost.
    seated = all(_ratings(example) for example in examples if example.get("score") is not None)
    seated = seated and any(map(_ratings, examples))
    records = []
    for number, example in enumerate(examples, 1):
        shared = {
            "prompt": example["input_text"],
            "category": next(iter(example.get("tags") or []), None),
            "output_baseline": example["output_text_b"],
            "output_candidate": example["output_text_a"],
            "model_baseline": baseline,
            "model_candidate": candidate,
        }
        for rating in (seated and _ratings(example)) or [{"score": example.get("score")}]:
            verdict = {"verdict": _verdict(rating.get("score")), "justification": rating.get("rationale")}
            seat = {"first": "baseline" if rating.get("is_flipped") else "candidate"} if seated else {}
            records.append((f"example {number}", shared | verdict | seat))
    if not any(record["verdict"] for _, record in records):
        records = [(place, {key: record[key] for key in shared}) for place, record in records]
    return SourceTable(name, TOOL, collect(name, records), seats_known=seated)


def _ratings(example: Record) -> list[Record]:
    ratings = example.get("individual_rater_scores") or []
    return ratings if all(isinstance(rating, dict) and "is_flipped" in rating for rating in ratings) else []


def _verdict(score: Any) -> str | None:
    """Reads 0.5 as slight, 1 as clear and 1.5 as decisive, and a score between them as the nearest."""
    if means_nothing(plain(score)):
        return None
    if float(score) == 0:
        return "tie"
    steps = min(max(int(2 * abs(float(score)) + 0.5), 1), 3)
    return f"{'candidate' if float(score) > 0 else 'baseline'} {MARGIN_NAMES[steps]}"
