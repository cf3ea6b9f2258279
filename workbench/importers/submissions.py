"""One row becomes one submission."""

from typing import Any, NamedTuple

from workbench.campaign import DEFAULT_TARGET_ROLE, Submission, Turn, is_role
from workbench.importers import limits
from workbench.importers.columns import ABSENT, Columns
from workbench.importers.content import Sifter, is_conversation
from workbench.importers.fields import folded
from workbench.importers.source import ReadOptions
from workbench.importers.table import Remarks, Row
from workbench.importers.transcript import split_speakers, suggested_speakers
from workbench.importers.values import as_name, as_text, derived_id, is_blank, is_set, optional_text, structure

_PRIVATE_COLUMNS = frozenset({"system", "systemprompt", "toolcalls"})


class Work(NamedTuple):
    prompt: str | None
    output: str | None
    turns: list[Turn]


def input_column(columns: Columns) -> str | None:
    """In Alpaca's layout the instruction is about an `input`, and the brief needs both."""
    prompt = columns.by_field.get("prompt")
    if prompt is None or "prompt" in columns.named or folded(str(prompt)) != "instruction":
        return None
    return next((column for column in columns.unused() if folded(column) == "input"), None)


def with_input(prompt: str, given: Any) -> str | None:
    return optional_text(prompt if is_blank(given) else f"{prompt}\n\n{as_text(given)}")


class SubmissionReader:
    def __init__(self, columns: Columns, options: ReadOptions, remarks: Remarks, others: frozenset[str]) -> None:
        """`others` are the columns that belong to another campaign or to the verdicts."""
        self._columns = columns
        self._named_role = options.target_role
        self._role = options.target_role or DEFAULT_TARGET_ROLE
        self._remarks = remarks
        self._speakers: list[str] = []
        self._input = input_column(columns)
        unused = [column for column in columns.unused() if column not in others and column != self._input]
        self._private = [column for column in unused if folded(column) in _PRIVATE_COLUMNS]
        self._extra = [column for column in unused if column not in self._private]

    def read(self, row: Row, score: float | None) -> Submission:
        columns, record = self._columns, row.record
        sifter = Sifter(self._named_role)
        for column in self._private:
            sifter.withhold(column, record.get(column))
        error = columns.get(record, "error")
        flagged = is_set(columns.get(record, "failed"))
        prompt, output, turns = self._work(row, sifter, excused=flagged or is_set(error))
        said = [turn.content for turn in turns if is_role(turn, self._role)] if turns else [output]
        empty = all(map(is_blank, said))
        failed = flagged or (empty and is_set(error))
        if is_set(error):
            sifter.withhold("error", error)
        given_trace = optional_text(columns.get(record, "trace"))
        submission = Submission(
            task_id=columns.name(row, "task_id") if "task_id" in columns else self._derive_id(row, prompt, turns),
            sample=as_name(columns.get(record, "sample")),
            prompt=prompt,
            output=None if failed and empty else output,
            messages=tuple(turns),
            score=None if failed else score,
            revised_prompt=optional_text(columns.get(record, "revised_prompt")),
            reference=optional_text(sifter.text(columns.get(record, "reference"))),
            category=as_name(columns.get(record, "category")),
            cluster=as_name(columns.get(record, "cluster")),
            model=as_name(columns.get(record, "model")),
            failed=failed,
            trace="\n\n".join(filter(None, (given_trace, *sifter.trace))) or None,
            extra={column: value for column in self._extra if not is_blank(value := record.get(column))},
        )
        self._check_size(row, submission)
        self._remark(row, sifter, failed=failed, empty=empty and bool(said) and output is not None)
        return submission

    def _work(self, row: Row, sifter: Sifter, *, excused: bool) -> Work:
        columns = self._columns
        prompt = columns.get(row.record, "prompt")
        output = columns.get(row.record, "output", ABSENT)
        messages = structure(columns.get(row.record, "messages"))
        if isinstance(messages, dict):
            messages = messages.get("messages", [messages])
        if is_blank(messages) or messages == []:
            messages = None
        opening = self._turns(row, "prompt", prompt, sifter) if is_conversation(prompt) else []
        brief = None if is_conversation(prompt) else with_input(sifter.text(prompt), row.record.get(self._input or ""))
        field = "messages"
        if (
            messages is None
            and is_conversation(output)
            and len({as_text(m.get("role")) for m in output if "role" in m}) > 1
        ):
            field, messages, output = "output", output, ABSENT
        if isinstance(messages, str) and not messages.lstrip().startswith(("[{", "{")):
            typed, messages = messages, self._typed(row, messages)
            if messages is None and (output is ABSENT or is_blank(output)):
                return Work(brief, sifter.work(typed), [])
            messages = messages or [{"role": "user", "content": typed}]
        elif messages is None and isinstance(output, str) and (messages := self._typed(row, output)):
            output = ABSENT
        if messages is not None:
            turns = self._turns(row, field, messages, sifter)
            turns = turns if turns[: len(opening)] == opening else opening + turns
            if output is ABSENT or (is_blank(output) and any(is_role(turn, self._role) for turn in turns)):
                return Work(brief, None, turns)
            opening = turns
        elif output is ABSENT and not excused and ("output" in columns or "messages" in columns):
            field = "output" if "output" in columns else "messages"
            raise columns.fault(row, field, 'it is missing. Give "" for an empty output, or remove the row.')
        return self._answered(brief, opening, None if output is ABSENT else sifter.work(output), sifter)

    def _answered(self, brief: str | None, turns: list[Turn], output: str | None, sifter: Sifter) -> Work:
        """An output, and the turns that led to it."""
        if not turns:
            return Work(brief, output, [])
        if len(turns) == 1 and brief is None and not is_role(turns[0], self._role):
            return Work(turns[0].content, output, [])
        replier = DEFAULT_TARGET_ROLE if self._role.casefold() == "user" else self._role
        if output is None or (is_role(turns[-1], replier) and turns[-1].content.strip() == output.strip()):
            return Work(brief, None, turns)
        return Work(brief, None, [*turns, Turn(replier, output)])

    def _turns(self, row: Row, field: str, messages: Any, sifter: Sifter) -> list[Turn]:
        if not isinstance(messages, list):
            raise self._columns.fault(row, field, 'expected a list such as [{"role": "user", "content": "..."}].')
        try:
            return sifter.turns(messages)
        except ValueError as error:
            raise self._columns.fault(row, field, str(error)) from None

    def _typed(self, row: Row, text: str) -> list[dict[str, str]] | None:
        if self._named_role and (messages := split_speakers(text, self._named_role)):
            return messages
        if speakers := suggested_speakers(text):
            self._speakers = self._speakers or speakers  # one notice for the file, with the first as its example
            remark = (
                f"the text looks like a conversation ({': … '.join(self._speakers)}: …), and all of it would "
                "be graded. To grade one speaker's turns, name that speaker with --target-role."
            )
            self._remarks.add("looks_like_conversation", remark, row.place)
        return None

    def _derive_id(self, row: Row, prompt: str | None, turns: list[Turn]) -> str:
        """A conversation is known by its opening, since what follows may differ between the campaigns."""
        opening = prompt or next((turn.content for turn in turns if not is_role(turn, self._role)), None)
        if opening is None:
            raise self._columns.fault(row, "prompt", "it is empty, and there is no task_id to pair the row by.")
        return derived_id(opening)

    def _check_size(self, row: Row, submission: Submission) -> None:
        texts = [submission.prompt, submission.output, submission.revised_prompt, submission.reference]
        texts += [turn.content for turn in submission.messages]
        if (
            sum(len(text) for text in texts if text) > limits.SUBMISSION_BYTES // 4  # else too short to need encoding
            and sum(len(text.encode()) for text in texts if text) > limits.SUBMISSION_BYTES
        ):
            place = f"{self._columns.table.name}, {row.place}: the text of task {submission.task_id}"
            raise limits.too_large(place, "5 MB a submission", "Shorten it, or remove the row.")

    def _remark(self, row: Row, sifter: Sifter, *, failed: bool, empty: bool) -> None:
        add = self._remarks.add
        if failed:
            add("failed_rows", "the system failed, so there is no score.", row.place)
        elif empty:
            add("empty_outputs", "the output is empty, and is judged as such.", row.place)
        if sifter.cut_tags:
            add("reasoning_withheld", "text in tags such as <think> was moved to the trace.", row.place)
        for kind in sorted(sifter.unshown):
            add("content_not_shown", f"the judge reads only text, and sees [{kind} not shown] instead.", row.place)
