"""Reads campaigns from a table or a folder."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.campaign import DEFAULT_TARGET_ROLE, PARTS, Campaign, Submission, is_role
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers import limits
from workbench.importers.campaign_split import OWN_FIELDS, SIDE_FIELDS, CampaignRows, by_version, side_by_side
from workbench.importers.columns import Columns, check_field_names
from workbench.importers.fields import FIELDS, VERDICT_FIELDS, WORK_FIELDS, choose_in_app, field_option
from workbench.importers.hints import score_advice, unread_columns
from workbench.importers.reading import as_folder, default_name, read_table
from workbench.importers.scores import read_scores
from workbench.importers.source import ReadOptions, Source, Upload
from workbench.importers.submissions import WITH_TARGET_ROLE, SubmissionReader
from workbench.importers.table import RowNotices, SourceTable
from workbench.importers.tasks import TasksFile
from workbench.importers.values import as_name, derived_id
from workbench.importers.verdicts import ImportedVerdict, verdicts_of
from workbench.messages import setting


class Imported(NamedTuple):
    """The campaigns of one source, with any verdicts that it also held."""

    campaigns: list[Campaign]
    """Where a file holds several, the first is the baseline."""
    verdicts: list[ImportedVerdict]
    notices: list[Notice]

    def only(self, campaigns: list[Campaign]) -> "Imported":
        """Keeps the campaigns that the user chose. What was said of the file's own order then no longer holds."""
        as_read = [one.name for one in campaigns] == [one.name for one in self.campaigns]
        return Imported(campaigns, [], [one for one in self.notices if as_read or one.code != "several_campaigns"])


class _Draft(NamedTuple):
    """One campaign's submissions, before the tasks file fills them in."""

    name: str | None
    submissions: list[Submission]
    derived_ids: bool = False


def read_campaigns(source: Source, options: ReadOptions, *, name: str | None = None) -> Imported:
    """Reads every campaign that a source holds. `name` is for a source whose campaign has none of its own."""
    check_field_names(options.fields)
    name = name or default_name(source)
    notices: list[Notice] = []
    verdicts: list[ImportedVerdict] = []
    if folder := as_folder(source):
        drafts = [_from_folder(folder, name, options, notices)]
    else:
        with limits.within_memory(name):
            drafts, verdicts = _from_table(read_table(source, options, WORK_FIELDS), options, notices)
    tasks = None if options.tasks is None else TasksFile(options.tasks, options)
    campaigns = []
    for own_name, submissions, derived_ids in drafts:
        if tasks:
            submissions, remarks = tasks.fill(own_name or name, submissions)
            notices += [*tasks.notices, *remarks]
        campaigns.append(Campaign.of(own_name or name, submissions, derived_ids=derived_ids))
        notices += _silent_target(campaigns[-1], options.target_role or DEFAULT_TARGET_ROLE)
        notices += _without_questions(campaigns[-1])
    return Imported(campaigns, verdicts, list(dict.fromkeys(notices)))


def _from_table(
    table: SourceTable, options: ReadOptions, notices: list[Notice]
) -> tuple[list[_Draft], list[ImportedVerdict]]:
    """Splits a table into campaigns and reads its verdicts, if any. Warnings are added to `notices`."""
    columns = Columns(table, options, FIELDS)
    sides = side_by_side(columns)
    _settle(columns, sides)
    columns.check()
    _check_work(columns, sides, options)
    settled = "several_scorers" if "score" in options.fields else None
    notices += [notice for notice in (*table.notices, *columns.notices) if notice.code != settled]
    parts = sides or by_version(columns)
    if not sides:
        notices += unread_columns(columns, options)
    found = Columns(table, options, VERDICT_FIELDS) if sides else None
    judged = found if found and "verdict" in found else None
    others = _work_columns([*(part.columns for part in sides), judged])
    read = [_submissions(part, options, others, notices) for part in parts]
    verdicts = []
    if judged:
        judged.check()
        verdicts = verdicts_of(judged, [submission.task_id for submission in read[0]])
    derived = table.derived_ids or "task_id" not in columns
    drafts = [
        _Draft(part.name, _distinct(part, submissions, derived=derived, may_repeat=bool(judged)), derived)
        for part, submissions in zip(parts, read, strict=True)
    ]
    if len(drafts) > 1:
        names = [str(part.name) for part in parts]
        message = f"{table.name} holds {count(len(names), 'campaign')}: {some(names)}. The first is the baseline."
        notices.append(Notice("several_campaigns", message))
    return drafts, verdicts


def _work_columns(mappings: list[Columns | None]) -> frozenset[str]:
    """Returns the columns that the mappings take for themselves. Those of parts stay among the extra fields."""
    return frozenset(
        str(column) for one in mappings if one for name, column in one.by_field.items() if name not in PARTS
    )


def _settle(columns: Columns, sides: list[CampaignRows]) -> None:
    """Corrects the mapping of columns once it is known whether the table has two outputs."""
    if not sides:
        for field in SIDE_FIELDS:
            columns.by_field.pop(field, None)
        return
    # `Score (v1)` and `Score (v2)` are no rivals here.
    columns.faults = {
        field: fault
        for field, fault in columns.faults.items()
        if field not in OWN_FIELDS or fault.code != "ambiguous_column"
    }
    columns.notices = [notice for notice in columns.notices if notice.code != "column_chosen"]
    if (calls := columns.by_field.get("tool_calls")) and not any("tool_calls" in side.columns for side in sides):
        message = (
            f"{columns.table.name}: {str(calls)!r} was not read, since it could be either version's tool calls. Give "
            "each version a column, named like its output: tool_calls_a and tool_calls_b for output_a and output_b."
        )
        columns.notices.append(Notice("column_chosen", message))
    lone = columns.by_field.get("score")
    if lone and lone == sides[0].columns.by_field.get("score") and "score" not in sides[1].columns:
        message = (
            f"{columns.table.name}: {str(lone)!r} was read as the baseline's score. If it is the candidate's, give"
        )
        columns.notices.append(
            Notice("column_chosen", f"{message} " + field_option("candidate_score", column=str(lone)) + ".")
        )


def _check_work(columns: Columns, sides: list[CampaignRows], options: ReadOptions) -> None:
    """Refuses a table with no work to judge, or with nothing to pair its tasks by."""
    if options.scores_only and "score" in columns and "task_id" in columns:
        return
    if options.scores_only and not sides and "score" not in columns and (advice := score_advice(columns)):
        raise WorkbenchError("no_scores", f"{columns.table.name} has no column for 'score'. " + advice)
    if columns.table.only_verdicts:
        message = f"{columns.table.name} holds verdicts, but not the answers. Give the two models' answer files as "
        raise WorkbenchError("missing_column", message + "the campaigns, and this file as " + setting("verdicts") + ".")
    if not sides and "output" not in columns and "messages" not in columns:
        both = field_option("baseline", "candidate")
        raise columns.missing("output", " For a table with both versions, give " + both + ".")
    talks = any("messages" in mapping for mapping in (columns, *(side.columns for side in sides)))
    if "task_id" not in columns and "prompt" not in columns and not talks:
        raise columns.missing("task_id", " Without ids, tasks pair by their prompt: " + field_option("prompt") + ".")


def _submissions(
    part: CampaignRows, options: ReadOptions, others: frozenset[str], notices: list[Notice]
) -> list[Submission]:
    """Reads one campaign's rows. `others` are the columns that belong to another campaign or to the verdicts."""
    columns, rows = part.columns, part.rows
    scores: list[float | None] = [None] * len(rows)
    if "score" in columns:
        scores, said = read_scores(columns.table, rows, columns.by_field["score"], options.decimal)
        notices += said
    remarks = RowNotices(columns.table.name if part.name is None else f"{columns.table.name} ({part.name})")
    reader = SubmissionReader(columns, options, remarks, others)
    submissions, task_ids = [], set()
    for row, score in zip(rows, scores, strict=True):
        submissions.append(reader.read(row, score))
        task_ids.add(submissions[-1].task_id)
        if len(task_ids) > limits.TASKS:
            raise limits.too_large(columns.table.name, f"{limits.TASKS:,} tasks", "Split it, or take a sample.")
    notices += remarks.notices()
    return submissions if "task_id" in columns else _told_apart(submissions, options.target_role or DEFAULT_TARGET_ROLE)


def _told_apart(submissions: list[Submission], role: str) -> list[Submission]:
    """Gives conversations that have no ids and open alike an id from all that the other speaker says."""
    uses = Counter(submission.key for submission in submissions)
    return [
        replace(talk, task_id=derived_id("\n".join(t.content.strip() for t in talk.messages if not is_role(t, role))))
        if talk.messages and uses[talk.key] > 1
        else talk
        for talk in submissions
    ]


def _distinct(
    part: CampaignRows, submissions: list[Submission], *, derived: bool, may_repeat: bool
) -> list[Submission]:
    """Refuses two rows with one id, except identical ones if `may_repeat`, as in a table with a row per verdict."""
    seen: dict[str, tuple[str, Submission]] = {}
    for row, submission in zip(part.rows, submissions, strict=True):
        place, earlier = seen.setdefault(submission.key, (row.place, submission))
        if earlier is submission or (may_repeat and replace(earlier, extra={}) == replace(submission, extra={})):
            continue
        sample = "" if submission.sample is None else f", sample {submission.sample}"
        same = "the same prompt, and the file has no ids" if derived else f"task_id {submission.task_id!r}{sample}"
        advice = (
            "Remove one, or name the column that tells them apart: "
            + (field_option("task_id") + ", ")
            + (field_option("sample") + " for repeats of a task, or ")
            + (field_option("version") + " for two campaigns.")
        )
        message = f"{part.columns.table.name}: {place} and {row.place} both have {same}. "
        raise WorkbenchError("duplicate_id", message + choose_in_app(advice))
    return [submission for _, submission in seen.values()]


def _silent_target(campaign: Campaign, role: str) -> list[Notice]:
    """Warns of conversations in which the speaker to be graded never speaks."""
    talks = [submission for submission in campaign.submissions.values() if submission.messages]
    silent = [talk for talk in talks if not talk.failed and not any(is_role(step, role) for step in talk.steps(role))]
    if not silent:
        return []
    speakers = sorted({turn.role for talk in silent for turn in talk.messages})
    message = (
        f"{campaign.name}: {role!r} never speaks in {count(len(silent), 'conversation')} "
        f"({some([talk.task_id for talk in silent], 3)}), so nothing there would be graded. The speakers are "
        f"{some(speakers)}; name the one to grade "
    )
    return [Notice("target_role_absent", message + WITH_TARGET_ROLE)]


def _without_questions(campaign: Campaign) -> list[Notice]:
    """Warns of conversations that are only replies, as MT-Bench's answers are without their questions."""
    talks = (one for one in campaign.submissions.values() if one.messages and not one.prompt)
    lone = [talk.task_id for talk in talks if all(is_role(turn, DEFAULT_TARGET_ROLE) for turn in talk.messages)]
    if not lone:
        return []
    message = f"{campaign.name}: the judge cannot see what was asked in {count(len(lone), 'conversation')} of replies "
    return [Notice("no_brief", message + "alone. Give the file of questions as " + setting("tasks") + ".")]


def _from_folder(folder: Path | Upload, name: str, options: ReadOptions, notices: list[Notice]) -> _Draft:
    """Reads a folder's projects, and joins them to the rows of its campaign table."""
    from workbench.importers.folder import read_folder

    content = read_folder(folder, name, options.encoding)
    notices += content.notices
    described: dict[str, Submission] = {}
    if content.table:
        columns = Columns(read_table(content.table, options, ("task_id",)), options, FIELDS)
        for name_of_work in ("output", "messages", "sample"):  # the work is the folder's; such columns are only kept
            columns.by_field.pop(name_of_work, None)
            columns.faults.pop(name_of_work, None)
        columns.check("task_id")
        notices += [*columns.table.notices, *columns.notices]
        part = CampaignRows(None, columns.table.rows, columns)
        rows = _distinct(part, _submissions(part, options, frozenset(), notices), derived=False, may_repeat=False)
        described = {submission.task_id: submission for submission in rows}
    submissions = []
    for folder_name, files in content.projects.items():
        task_id = as_name(folder_name) or folder_name
        if task_id in content.projects:  # `1.0` stays itself beside a folder `1`
            task_id = folder_name
        submission = described.pop(task_id, None) or Submission(task_id=task_id)
        left_out = {"left_out": paths} if (paths := content.left_out.get(folder_name)) else {}
        submissions.append(replace(submission, files=files, extra={**submission.extra, **left_out}))
    if absent := [task_id for task_id, submission in described.items() if not submission.failed]:
        message = f"{name}: its table names {count(len(absent), 'task')} with no folder, left out: {some(absent)}."
        notices.append(Notice("tasks_without_folder", message))
    return _Draft(None, submissions + [submission for submission in described.values() if submission.failed])
