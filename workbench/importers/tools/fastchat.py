"""Converts FastChat's pairwise judgments. Its questions and answers are read like Arena-Hard's."""

from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers.table import JUDGED, Record, SourceRow, SourceTable
from workbench.importers.values import as_name
from workbench.trial import SIDES

TOOL = "FastChat"


def convert(table: SourceTable) -> SourceTable | None:
    if not {"question_id", "model_1", "model_2", "g1_winner"} <= set(table.columns):
        return None
    rows, notices = _last_turns(table)
    if not {"answer_1", "answer_2"} <= set(table.columns):
        games = [SourceRow(place, game) for place, record in rows for game in _games(record, _pair(record))]
        return SourceTable(table.name, f"{TOOL} judgments", games, notices, only_verdicts=True)
    pairs = list(dict.fromkeys(" and ".join(sorted(_pair(row.record))) for row in rows))
    if len(pairs) > 1:
        message = f"{table.name} judges several pairs of models ({some(pairs, 3)}). Keep only the rows of one pair."
        raise WorkbenchError("several_candidates", message)
    pair = _pair(rows[0].record)
    games = [SourceRow(place, _answers(record, pair) | game) for place, record in rows for game in _games(record, pair)]
    return SourceTable(table.name, f"{TOOL} judgments", games, notices, unkept=frozenset(JUDGED))


def _pair(record: Record) -> tuple[str, str]:
    return as_name(record["model_1"]) or "", as_name(record["model_2"]) or ""


def _last_turns(table: SourceTable) -> tuple[list[SourceRow], list[Notice]]:
    """Keeps the judgments of each question's last turn, for which alone the judge saw the whole conversation."""

    def key(record: Record) -> tuple[str | None, frozenset[str]]:
        return as_name(record["question_id"]), frozenset(_pair(record))

    def turn(row: SourceRow) -> float:
        return float(row.record.get("turn") or 1)

    last = {key(row.record): turn(row) for row in sorted(table.rows, key=turn)}
    rows = [row for row in table.rows if turn(row) == last[key(row.record)]]
    if len(rows) == len(table.rows):
        return rows, []
    earlier = count(len(table.rows) - len(rows), "judgment")
    return rows, [Notice("verdicts_left_out", f"{table.name}: each question's last turn counts. Left out: {earlier}.")]


def _answers(record: Record, pair: tuple[str, str]) -> Record:
    """Gives a row's two answers with the baseline's first, though the row may name the models the other way round."""
    old, new = ("1", "2") if _pair(record) == pair else ("2", "1")
    kept = {name: record[name] for name in ("question", "category", "reference") if name in record}
    outputs = {"output_1": record[f"answer_{old}"], "output_2": record[f"answer_{new}"]}
    return kept | outputs | {"model_1": pair[0], "model_2": pair[1]}


def _games(record: Record, pair: tuple[str, str]) -> list[Record]:
    """Makes a verdict of each game. `model_1` sits first in the first game, and second in the second."""
    sides = SIDES if _pair(record) == pair else SIDES[::-1]
    judge = record.get("judge_model") or record.get("judge")
    games = []
    for game, seats in enumerate(({"model_1": "A", "model_2": "B"}, {"model_1": "B", "model_2": "A"})):
        winner = as_name(record.get(f"g{game + 1}_winner"))
        games.append(
            {
                "task_id": record["question_id"],
                "first": sides[game],
                "verdict": None if winner == "error" else seats.get(winner or "", winner),
                "judge": judge[0] if isinstance(judge, list) else judge,
                "justification": record.get(f"g{game + 1}_judgment"),
                **dict(zip(JUDGED, pair, strict=True)),
            }
        )
    return games
