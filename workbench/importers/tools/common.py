"""What several tools' readers do alike: choose a score, number samples, and make a brief of given turns."""

from collections.abc import Iterable

from workbench.errors import Notice
from workbench.importers.fields import field_option
from workbench.importers.table import Record, SourceRow
from workbench.importers.values import is_number
from workbench.importers.visible_text import TraceSplitter


def choose_score(name: str, rows: list[SourceRow], declared: Iterable[str] = ()) -> list[Notice]:
    """Gives each row the `score` of the first scorer in its `scores`, and says how to choose another."""
    found = dict.fromkeys(scorer for row in rows for scorer in row.record["scores"])
    scorers = list(dict.fromkeys([*(scorer for scorer in declared if scorer in found), *found]))
    for _, record in rows:
        first = record["scores"].get(scorers[0]) if scorers else None
        record["score"] = first if isinstance(first, bool) or is_number(first) else None
    if len(scorers) < 2:
        return []
    message = f"{name} has the scorers {', '.join(scorers)}. The score is that of {scorers[0]} unless you give "
    return [Notice("several_scorers", message + field_option("score", column=f"scores.{scorers[1]}") + ".")]


def drop_lone_sample(rows: list[SourceRow]) -> None:
    """Removes the `sample` of a run that made one attempt at each task."""
    if len({str(row.record["sample"]) for row in rows}) == 1:
        for row in rows:
            del row.record["sample"]


def as_brief(messages: list[Record]) -> str:
    """Writes turns that a system was given as one text, so that the canned replies among them are not graded."""
    turns = TraceSplitter(None).turns(messages)
    if len(turns) == 1:
        return turns[0].content
    return "\n\n".join(f"{turn.role.capitalize()}: {turn.content}" for turn in turns)


def system_turns(messages: list[Record]) -> list[Record]:
    return [message for message in messages if message.get("role") in ("system", "developer")]
