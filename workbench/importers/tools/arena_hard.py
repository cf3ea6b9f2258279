"""Converts Arena-Hard's questions, answers and judgments, in both its layouts, and so also MT-Bench's."""

from collections.abc import Callable
from typing import Any

from workbench.importers.table import JUDGED, Record, SourceRow, SourceTable
from workbench.importers.values import without
from workbench.trial import SIDES

TOOL = "Arena-Hard"
_CONVERTED = frozenset({"games", "choices", "messages", "turns", "cluster", "model_id"})


def convert(table: SourceTable) -> SourceTable | None:
    first = table.rows[0].record
    if "question_id" not in first and "uid" not in first:
        return None
    read: Callable[[Record], list[Record]]
    if isinstance(first.get("games"), list):
        kind, read = "judgments", _judgments
    elif isinstance(first.get("choices"), list) and any(isinstance(c, dict) and "turns" in c for c in first["choices"]):
        kind, read = "answers", _answers
    elif {"ans_id", "messages"} <= first.keys():
        kind, read = "answers", _chat_answer
    elif _is_question(first):
        kind, read = "questions", _question
    else:
        return None
    rows = []
    for place, record in table.rows:
        task_id = record.get("question_id", record.get("uid"))
        others = without(record, *_CONVERTED)
        try:
            rows += [SourceRow(place, {"task_id": task_id, **others, **converted}) for converted in read(record)]
        except KeyError as error:
            raise table.fault(place, error.args[0], "it is missing. Mend or remove the record.") from None
    return SourceTable(table.name, f"{TOOL} {kind}", rows, only_verdicts=kind == "judgments")


def _is_question(record: Record) -> bool:
    if isinstance(turns := record.get("turns"), list):
        return not any(isinstance(turn, dict) and "role" in turn for turn in turns)
    return {"uid", "prompt", "category"} <= record.keys() <= {"uid", "prompt", "category", "subcategory", "cluster"}


def _judgments(record: Record) -> list[Record]:
    """Makes a verdict of each game. The baseline sits first in the first game, and second in the second."""
    return [
        {
            "first": SIDES[number % 2],
            "verdict": (game or {}).get("score"),
            "judge": record.get("judge"),
            "justification": _text((game or {}).get("judgment")),
            **dict(zip(JUDGED, (record.get("baseline"), record.get("model")), strict=True)),
        }
        for number, game in enumerate(record["games"])
    ]


def _answers(record: Record) -> list[Record]:
    choices = record["choices"]
    return [
        _said(choice["turns"], "assistant", "output", "messages")
        | {"model": record.get("model_id")}
        | ({"sample": number} if len(choices) > 1 else {})
        for number, choice in enumerate(choices, 1)
    ]


def _chat_answer(record: Record) -> list[Record]:
    *asked, reply = record["messages"]
    thought = reply["content"].get("thought") if isinstance(reply["content"], dict) else None
    return [{"prompt": asked, "output": _text(reply["content"]), "model": record.get("model"), "trace": thought}]


def _question(record: Record) -> list[Record]:
    """Converts a question. Its `cluster` becomes the category, since tasks that share one were written apart."""
    prompt = _said(record["turns"], "user", "prompt", "prompt") if "turns" in record else {"prompt": record["prompt"]}
    category = record.get("cluster") or record.get("subcategory") or record.get("category")
    reference = record.get("reference")
    if isinstance(reference, list):
        texts = list(map(_text, reference))
        numbered = [f"Turn {number}: {text}" for number, text in enumerate(texts, 1) if text]
        reference = "\n\n".join(numbered if len(texts) > 1 and len(record.get("turns", ())) > 1 else texts)
    return [prompt | {"category": category, "reference": reference}]


def _said(turns: list[Any], role: str, one: str, several: str) -> Record:
    """Puts one turn's text in the field `one`, and several turns as messages in the field `several`."""
    if len(turns) > 1:
        return {several: [{"role": role, "content": _text(turn)} for turn in turns]}
    return {one: "".join(map(_text, turns))}


def _text(turn: Any) -> Any:
    if isinstance(turn, dict):
        turn = turn["answer"] if "answer" in turn else turn["content"]
    return "" if turn is None else turn
