"""Turns each row of a table into a submission."""

import re
from typing import Any, NamedTuple

from workbench.campaign import DEFAULT_TARGET_ROLE, Submission, Turn, is_role
from workbench.importers import limits
from workbench.importers.columns import ABSENT, Columns
from workbench.importers.fields import choose_in_app, field_option, folded
from workbench.importers.parts import read_parts
from workbench.importers.replies import opened
from workbench.importers.source import ReadOptions
from workbench.importers.table import RowNotices, SourceRow
from workbench.importers.transcript import split_speakers, suggested_speakers
from workbench.importers.values import as_name, as_text, derived_id, is_blank, is_set, optional_text, structure
from workbench.importers.visible_text import TraceSplitter, is_conversation, unpacked
from workbench.messages import in_app, setting

WITH_TARGET_ROLE = in_app("with " + setting("target_role") + ".", "under Conversations and briefs.")
"""Ends a sentence that asks for the speaker to be named."""

_BROKEN_JSON = re.compile(r"\s*(\[\s*)?\{")
_PRIVATE_COLUMNS = frozenset({"system", "systemprompt", "toolcalls"})


class Work(NamedTuple):
    """A row's brief, with either its output or its conversation."""

    prompt: str | None
    output: str | None
    turns: list[Turn]


def input_column(columns: Columns) -> str | None:
    """Finds the `input` column of Alpaca's layout, which belongs to the brief together with the instruction."""
    prompt = columns.by_field.get("prompt")
    if prompt is None or "prompt" in columns.named or folded(str(prompt)) != "instruction":
        return None
    return next((column for column in columns.unused() if folded(column) == "input"), None)


def with_input(prompt: str, given: Any) -> str | None:
    return optional_text(prompt if is_blank(given) else f"{prompt}\n\n{as_text(given)}")


class SubmissionReader:
    """Reads the rows of one campaign, and notes what the user should know about them."""

    def __init__(self, columns: Columns, options: ReadOptions, remarks: RowNotices, others: frozenset[str]) -> None:
        """`others` are the columns that belong to another campaign or to the verdicts."""
        self._columns = columns
        self._named_role = options.target_role
        self._role = options.target_role or DEFAULT_TARGET_ROLE
        self._remarks = remarks
        self._speakers: list[str] = []
        self._input = input_column(columns)
        unused = [column for column in columns.unused() if column not in {*others, self._input, *columns.table.unkept}]
        self._private = [column for column in unused if folded(column) in _PRIVATE_COLUMNS]
        self._extra = frozenset(unused).difference(self._private)

    def read(self, row: SourceRow, score: float | None) -> Submission:
        columns, record = self._columns, row.record
        splitter = TraceSplitter(self._named_role)
        for column in self._private:
            splitter.withhold(column, record.get(column))
        error = columns.get(record, "error")
        flagged = is_set(columns.get(record, "failed"))
        prompt, output, turns = self._work(row, splitter, excused=flagged or is_set(error))
        said = [turn.content for turn in turns if is_role(turn, self._role)] if turns else [output]
        empty = all(map(is_blank, said))
        failed = flagged or (empty and is_set(error))
        parts = read_parts(columns, row, splitter, turns, self._role)
        if is_set(error):
            splitter.withhold("error", error)
        given_trace = optional_text(columns.get(record, "trace"))
        submission = Submission(
            task_id=columns.name(row, "task_id") if "task_id" in columns else self._derive_id(row, prompt, turns),
            sample=as_name(columns.get(record, "sample")),
            prompt=prompt,
            output=None if failed and empty else output,
            messages=tuple(turns),
            score=None if failed else score,
            revised_prompt=optional_text(columns.get(record, "revised_prompt")),
            reference=optional_text(splitter.text(columns.get(record, "reference"))),
            category=as_name(columns.get(record, "category")),
            cluster=as_name(columns.get(record, "cluster")),
            model=as_name(columns.get(record, "model")),
            failed=failed,
            **parts,
            trace="\n\n".join(filter(None, (given_trace, *splitter.trace))) or None,
            extra={column: value for column, value in record.items() if column in self._extra and not is_blank(value)},
        )
        self._check_size(row, submission)
        self._remark(
            row, splitter, submission, empty=empty and bool(said) and output is not None and not submission.tool_calls
        )
        return submission

    def _work(self, row: SourceRow, splitter: TraceSplitter, *, excused: bool) -> Work:
        """Reads a row's brief and work. `excused` means that the system failed, so the row needs no output."""
        columns = self._columns
        prompt = unpacked(columns.get(row.record, "prompt"))
        if is_conversation(prompt):
            brief, turns = None, self._turns(row, "prompt", prompt, splitter)
        else:
            brief, turns = with_input(splitter.text(prompt), row.record.get(self._input or "")), []
        field, messages, output = self._conversation_and_output(row, splitter)
        if messages is not None:
            turns = self._continued(turns, row, field, messages, splitter)
            if output is ABSENT or (is_blank(output) and any(is_role(turn, self._role) for turn in turns)):
                return Work(brief, None, turns)
        elif output is ABSENT and not excused and field in columns:
            raise columns.fault(row, field, 'it is missing. Give "" for an empty output, or remove the row.')
        return self._answered(brief, turns, output, splitter)

    def _continued(
        self, turns: list[Turn], row: SourceRow, field: str, messages: Any, splitter: TraceSplitter
    ) -> list[Turn]:
        """Adds a row's messages to the turns of its prompt, which they may repeat."""
        calls = splitter.log.entries
        earlier = len(calls)
        later = self._turns(row, field, messages, splitter)
        if later[: len(turns)] == turns:
            del calls[:earlier]
            return later
        for call in calls[earlier:]:
            call.position += len(turns)
        return turns + later

    def _conversation_and_output(self, row: SourceRow, splitter: TraceSplitter) -> tuple[str, Any, Any]:
        """Returns the work's field, its messages or None, and the output or ABSENT. Either may hold the other."""
        output, metadata = opened(unpacked(self._columns.get(row.record, "output", ABSENT)))
        splitter.withhold("metadata", metadata)
        messages = structure(self._columns.get(row.record, "messages"))
        if isinstance(messages, dict):
            messages = messages.get("messages", [messages])
        if is_blank(messages) or messages == []:
            if splitter.is_dialogue(output):
                return "output", output, ABSENT
            if isinstance(output, str) and (typed := self._typed(row, output)):
                return "output", typed, ABSENT
            if "output" in self._columns:
                return "output", None, output
            return "messages", None, ABSENT if messages is None else ""
        if isinstance(messages, str) and not _BROKEN_JSON.match(messages):
            if typed := self._typed(row, messages):
                return "messages", typed, output
            if output is ABSENT:
                return "messages", None, messages
            return "messages", [{"role": "user", "content": messages}], output
        return "messages", messages, output

    def _answered(self, brief: str | None, turns: list[Turn], given: Any, splitter: TraceSplitter) -> Work:
        """Joins an output to the turns that led to it, and keeps each tool call in its place among them."""
        calls = splitter.log.entries
        earlier = len(calls)
        output = None if given is ABSENT else splitter.work(given, len(turns))
        if not turns:
            return Work(brief, output, [])
        if len(turns) == 1 and brief is None and not is_role(turns[0], self._role):
            for call in calls:
                call.position = max(call.position - 1, 0)
            return Work(turns[0].content, output, [])
        if output is None or (is_role(turns[-1], splitter.replier) and turns[-1].content.strip() == output.strip()):
            if earlier:  # the output only repeats the conversation's end
                del calls[earlier:]
            for call in calls[earlier:]:
                call.position -= 1
            return Work(brief, None, turns)
        return Work(brief, None, [*turns, Turn(splitter.replier, output)])

    def _turns(self, row: SourceRow, field: str, messages: Any, splitter: TraceSplitter) -> list[Turn]:
        if not isinstance(messages, list):
            raise self._columns.fault(row, field, 'expected a list such as [{"role": "user", "content": "..."}].')
        try:
            return splitter.turns(messages)
        except ValueError as error:
            raise self._columns.fault(row, field, str(error)) from None

    def _typed(self, row: SourceRow, text: str) -> list[dict[str, str]] | None:
        """Splits a conversation that was typed as text if a speaker was named, and otherwise warns of it."""
        if self._named_role and (messages := split_speakers(text, self._named_role)):
            return messages
        if speakers := suggested_speakers(text):
            self._speakers = self._speakers or speakers  # one notice for the file, with the first as its example
            remark = (
                f"the text looks like a conversation ({': … '.join(self._speakers)}: …), and all of it would "
                "be graded. To grade one speaker's turns, name that speaker "
            )
            self._remarks.add("looks_like_conversation", remark + WITH_TARGET_ROLE, row.place)
        return None

    def _derive_id(self, row: SourceRow, prompt: str | None, turns: list[Turn]) -> str:
        """Makes an id from the prompt or a conversation's opening, since what follows may differ between campaigns."""
        opening = prompt or next((turn.content for turn in turns if not is_role(turn, self._role)), None)
        if opening is None:
            advice = "Name a column with " + field_option("task_id") + " or " + field_option("prompt") + "."
            problem = "it is empty, and there is no task_id to pair the row by. " + choose_in_app(advice)
            if self._speakers:
                problem += " The text looks like a conversation: name the speaker to grade " + WITH_TARGET_ROLE
            raise self._columns.fault(row, "prompt", problem)
        return derived_id(opening)

    def _check_size(self, row: SourceRow, submission: Submission) -> None:
        texts = [submission.prompt, submission.output, submission.revised_prompt, submission.reference]
        texts += [turn.content for turn in submission.messages]
        if (
            sum(len(text) for text in texts if text) > limits.SUBMISSION_BYTES // 4  # else too short to need encoding
            and sum(len(text.encode()) for text in texts if text) > limits.SUBMISSION_BYTES
        ):
            place = f"{self._columns.table.name}, {row.place}: the text of task {submission.task_id}"
            raise limits.too_large(place, "5 MB a submission", "Shorten it, or remove the row.")

    def _remark(self, row: SourceRow, splitter: TraceSplitter, submission: Submission, *, empty: bool) -> None:
        add = self._remarks.add
        if submission.score is None and not submission.failed and (column := self._columns.by_field.get("score")):
            add("no_score", f"there is no score in {str(column)!r}.", row.place)
        if submission.failed:
            add("failed_rows", "the system failed, so there is no score.", row.place)
        elif empty:
            add("empty_outputs", "the output is empty, and is judged as such.", row.place)
        if splitter.cut_tags:
            add(
                "reasoning_withheld",
                "reasoning or tool calls in tags such as <think> were moved to the trace.",
                row.place,
            )
        for kind in sorted(splitter.unshown):
            add("content_not_shown", f"the judge reads only text, and sees [{kind} not shown] instead.", row.place)
