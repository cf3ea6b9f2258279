"""Reads the briefs, and whatever else is known of the tasks, that are kept in a file of their own."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from workbench.campaign import DEFAULT_TARGET_ROLE, Submission, ToolCall, Turn, is_role
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers.columns import Columns
from workbench.importers.fields import TASK_FIELDS, choose_in_app, field_option
from workbench.importers.parts import read_parts
from workbench.importers.reading import read_table
from workbench.importers.source import ReadOptions, Source
from workbench.importers.submissions import input_column, with_input
from workbench.importers.table import RowNotices, SourceRow
from workbench.importers.values import as_name, derived_id, optional_text
from workbench.importers.visible_text import TraceSplitter, is_conversation, unpacked
from workbench.messages import in_app, setting

Task = Mapping[str, Any]
_TURNS = ("messages", "tool_calls")


class TasksFile:
    """The tasks of a tasks file, found by id or by prompt."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        table = read_table(source, options, ("prompt", "reference"))
        self._name = table.name
        self._columns = columns = Columns(table, options, TASK_FIELDS)
        # Without prompts, the file must have something else to give, and ids to give it by.
        by_id_alone = "prompt" not in columns and columns.by_field.keys() - {"task_id"}
        columns.check("task_id" if by_id_alone else "prompt")
        self._input = input_column(columns)
        self._remarks = RowNotices(table.name)
        self._by_id: dict[str, Task] = {}
        places: dict[str, str] = {}
        for row in table.rows:
            task = self._task(row)
            task_id = columns.name(row, "task_id") if "task_id" in columns else derived_id(task.get("prompt", ""))
            if self._by_id.setdefault(task_id, task) != task:
                raise WorkbenchError(
                    "duplicate_id",
                    f"{table.name}: task {task_id} is on both {places[task_id]} and {row.place}. Keep one of them.",
                )
            places.setdefault(task_id, row.place)
        self._by_prompt = {derived_id(task["prompt"]): task for task in self._by_id.values() if "prompt" in task}
        self.notices = [*table.notices, *columns.notices, *self._remarks.notices()]

    def _task(self, row: SourceRow) -> Task:
        columns, splitter = self._columns, TraceSplitter(None)
        prompt = unpacked(columns.get(row.record, "prompt"))
        turns = splitter.turns(prompt) if is_conversation(prompt) else []
        if is_conversation(prompt):
            prompt = "\n\n".join(turn.content for turn in turns)
        task: dict[str, Any] = {
            "prompt": with_input(splitter.text(prompt), row.record.get(self._input or "")),
            "reference": optional_text(splitter.text(columns.get(row.record, "reference"))),
            "category": as_name(columns.get(row.record, "category")),
            "cluster": as_name(columns.get(row.record, "cluster")),
            **read_parts(columns, row, splitter, [], DEFAULT_TARGET_ROLE),
            "messages": tuple(turns),
        }
        for kind in sorted(splitter.unshown):
            self._remarks.add("content_not_shown", f"the judge sees [{kind} not shown] instead.", row.place)
        return {name: value for name, value in task.items() if value}

    def fill(self, name: str, submissions: list[Submission]) -> tuple[list[Submission], list[Notice]]:
        """Fills in the fields that submissions lack. Where the campaign also has a field, its own value is used."""
        filled, unknown, reworded = [], {}, {}
        for submission in submissions:
            task = self._by_id.get(submission.task_id)
            if task is None and submission.prompt:
                task = self._by_prompt.get(derived_id(submission.prompt))
            if task is None:
                unknown[submission.task_id] = True
            elif submission.prompt and task.get("prompt", submission.prompt).strip() != submission.prompt.strip():
                reworded[submission.task_id] = True
            filled.append(_filled(submission, task or {}))
        if len(unknown) == len({submission.task_id for submission in submissions}):
            raise WorkbenchError(
                "no_common_tasks",
                in_app(f"{self._name} (" + setting("tasks") + ")", self._name)
                + f" has none of the tasks of {name}. Its ids are {some(self._by_id, 3)}; the campaign's are "
                + f"{some(unknown, 3)}. "
                + choose_in_app("Name the column of ids with " + field_option("task_id") + "."),
            )
        remarks = (
            ("tasks_not_found", unknown, f"not in {self._name}"),
            ("briefs_differ", reworded, f"worded otherwise in {self._name}, and the campaign's own brief was kept"),
        )
        return filled, [
            Notice(code, f"{name}: {count(len(ids), 'task')} {remark}: {some(ids)}.")
            for code, ids, remark in remarks
            if ids
        ]


def _filled(submission: Submission, task: Task) -> Submission:
    """Gives a submission its task's fields, and where the task has several turns, joins its replies to them."""
    lacking = {name: value for name, value in task.items() if name not in _TURNS and not getattr(submission, name)}
    filled = replace(submission, **lacking)
    asked: tuple[Turn, ...] = task.get("messages", ())
    if submission.prompt or not asked:
        return filled
    history = any(is_role(turn, DEFAULT_TARGET_ROLE) for turn in asked)
    if submission.output is not None:
        return _after_history(filled, asked if history else (), task.get("tool_calls", ()))
    only_replies = {turn.role for turn in submission.messages} == {DEFAULT_TARGET_ROLE}
    return _in_turns(filled, asked) if only_replies and not history else filled


def _after_history(submission: Submission, turns: tuple[Turn, ...], calls: tuple[ToolCall, ...]) -> Submission:
    """Puts an output after the turns and calls of its request, as if the campaign's own row had held them."""
    if not turns:
        return replace(submission, tool_calls=(*(call._replace(position=0) for call in calls), *submission.tool_calls))
    own = [call._replace(position=call.position + len(turns)) for call in submission.tool_calls]
    reply = [step for step in submission.steps(DEFAULT_TARGET_ROLE) if isinstance(step, Turn)]
    return replace(submission, prompt=None, output=None, messages=(*turns, *reply), tool_calls=(*calls, *own))


def _in_turns(submission: Submission, questions: tuple[Turn, ...]) -> Submission:
    """Puts each reply after its question. A question that has none gets an empty one."""
    pairs = zip_longest(questions, submission.messages)
    turns = [turn for question, reply in pairs for turn in (question, reply or Turn(DEFAULT_TARGET_ROLE, "")) if turn]
    calls = tuple(call._replace(position=min(2 * call.position + 1, len(turns))) for call in submission.tool_calls)
    return replace(submission, prompt=None, messages=tuple(turns), tool_calls=calls)
