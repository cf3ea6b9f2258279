"""Evidence made elsewhere: verdicts, labels and re-scores, matched to a comparison's items."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeVar

from workbench.campaign import Campaign, Submission
from workbench.digest import digest, short
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers import ImportedLabel, ImportedVerdict
from workbench.messages import setting
from workbench.protocol import Item, Judge
from workbench.studies.duel import DUEL
from workbench.trial import Call, Label, Sitting, Trial, Verdict, now

Row = TypeVar("Row", ImportedVerdict, ImportedLabel)

UNNAMED_JUDGE = "imported"
_BALANCED = 0.4
"""Where each side sat first in at least this share of the tasks, a liking for a seat mostly cancels."""


class ImportedJury(NamedTuple):
    """Imported verdicts, with the judges, orders and draws that they imply."""

    judges: tuple[Judge, ...]
    orders: Literal["both", "random", "fixed"]
    draws: int
    verdicts: list[tuple[Trial, Verdict]]
    said: dict[Trial, str]
    """Each verdict in the file's own words."""

    @property
    def attachment(self) -> list[list[object]]:
        return [verdict_record(trial, verdict) for trial, verdict in self.verdicts]

    def calls(self, sitting: Sitting) -> list[Call]:
        at = now()
        return [
            Call(
                sitting=sitting.id,
                key=short(digest(trial), 40),
                trial=trial,
                verdict=verdict,
                reply=self.said[trial],
                source="imported",
                at=at,
            )
            for trial, verdict in self.verdicts
        ]


def verdict_record(trial: Trial, verdict: Verdict) -> list[object]:
    """Returns what the seal holds of an imported verdict."""
    return [*trial, verdict.value, short(digest(verdict.justification), 16)]


def match_rows(rows: Iterable[Row], items: Iterable[Item], what: str) -> tuple[list[tuple[str, Row]], list[Notice]]:
    """Gives each row the key of its duel, and warns of rows that have none."""
    by_task: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        if item.candidate is not None:
            by_task[item.task_id].append(item)
            if item.key != item.task_id:
                by_task[item.key].append(item)
    matched, unknown = [], set()
    for row in rows:
        options = by_task.get(row.task_id, [])
        if len(options) > 1:
            if row.sample is None:
                message = (
                    f"The {what} do not say which sample of task {row.task_id} they are for. Add a `sample` column."
                )
                raise WorkbenchError("ambiguous_sample", message)
            options = by_task.get(f"{row.task_id}#{row.sample}", [])
        if options:
            matched.append((options[0].key, row))
        else:
            unknown.add(row.task_id)
    if not matched:
        raise WorkbenchError(
            "no_common_tasks",
            f"None of the {what} is for a paired task. They name {some(sorted(unknown), 5) or 'nothing'}; the tasks "
            f"are {some(sorted(by_task), 5)}.",
        )
    message = f"Left out: the {what} on {count(len(unknown), 'task')} not in the comparison ({some(sorted(unknown))})."
    return matched, [Notice(f"unpaired_{what}", message)] if unknown else []


def imported_jury(matched: Sequence[tuple[str, ImportedVerdict]]) -> ImportedJury:
    _check_jury(matched)
    verdicts, said = {}, {}
    for key, row in matched:
        trial = Trial(key, DUEL, row.first, row.judge or UNNAMED_JUDGE, row.draw)
        if trial in verdicts:
            raise WorkbenchError("duplicate_id", f"Task {key} has two verdicts for one judge, order and draw.")
        empty = Verdict("declined", None, row.justification, reason="The imported verdict is empty")
        verdicts[trial] = Verdict("valid", row.margin, row.justification) if row.margin else empty
        said[trial] = row.said
    seats = {(trial.item, trial.first) for trial in verdicts}
    firsts = Counter(first for _, first in seats)
    both = len(seats) > len({key for key, _ in seats})
    balanced = min(firsts["baseline"], firsts["candidate"]) >= _BALANCED * len(seats)
    return ImportedJury(
        judges=tuple(Judge(label=label, provider="imported") for label in sorted({trial.judge for trial in verdicts})),
        orders="both" if both else "random" if balanced else "fixed",
        draws=max(Counter(trial[:4] for trial in verdicts).values()),
        verdicts=sorted(verdicts.items(), key=lambda entry: repr(entry[0])),
        said=said,
    )


def _check_jury(matched: Sequence[tuple[str, ImportedVerdict]]) -> None:
    """Refuses judges who judged different tasks.

    A task needs a verdict from every judge, so a stray name would leave nearly all of them missing.
    """
    tasks: dict[str | None, set[str]] = defaultdict(set)
    for key, row in matched:
        tasks[row.judge].add(key)
    if len(tasks) > 1 and (
        None in tasks or 2 * len(set.intersection(*tasks.values())) < len(set.union(*tasks.values()))
    ):
        shares = some([f"{judge or '(no name)'} has {count(len(keys), 'task')}" for judge, keys in tasks.items()])
        raise WorkbenchError(
            "uneven_jury",
            f"The verdicts name several judges, who form a jury and must each judge every task: {shares}. Mend the "
            "`judge` column, or read them all as one judge with " + setting("field", "judge=") + " and no column.",
        )


def as_labels(matched: Iterable[tuple[str, ImportedLabel]], random_sample: bool) -> list[Label]:
    source: Literal["imported", "imported_random"] = "imported_random" if random_sample else "imported"
    return [
        Label(item=key, reviewer=row.reviewer, steps=row.steps, both_bad=row.both_bad, note=row.note, source=source)
        for key, row in sorted(matched, key=lambda entry: (entry[0], entry[1].reviewer))
    ]


def _check_scored(paired: Sequence[Item]) -> None:
    for side, name in (("baseline_score", "baseline"), ("candidate_score", "candidate"), ("rescored", "file")):
        if all(getattr(item, side) is None for item in paired):
            message = setting("rescored") + f": the {name} has no score for a paired task. See "
            raise WorkbenchError("no_scores", message + setting("field", "score=COLUMN") + ".")


def with_rescores(items: Sequence[Item], baseline: Campaign, rescored: Campaign) -> tuple[list[Item], list[Notice]]:
    """Adds the baseline's new scores to the items, after checking that they are for the same work."""
    again: dict[str, Submission] = {
        key: one for key, one in rescored.submissions.items() if key in baseline.submissions
    }
    shown = {key: one for key, one in again.items() if one.has_work}
    if changed := [one.task_id for key, one in shown.items() if not one.same_work(baseline.submissions[key])]:
        raise WorkbenchError(
            "rescored_differs",
            setting("rescored") + " must hold the baseline's own outputs, scored again, but they differ in "
            f"{count(len(changed), 'task')}: {some(changed)}. Score the sealed outputs, or take those rows out.",
        )
    items = [replace(item, rescored=again[item.baseline].score) if item.baseline in again else item for item in items]
    paired = [item for item in items if item.candidate is not None]
    _check_scored(paired)
    notices = []
    if not shown:
        message: str = (
            "The "
            + setting("rescored")
            + " file has no outputs, so it could not be checked that the sealed ones were scored."
        )
        notices.append(Notice("rescored_unchecked", message))
    if without := [item.key for item in paired if item.rescored is None]:
        message = (
            f"No re-score for {count(len(without), 'task')} ({some(without, 5)}). The rest must be a random sample: "
            "tasks picked by hand show drift that is not there."
        )
        notices.append(Notice("rescored_partial", message))
    if strays := [one.task_id for key, one in rescored.submissions.items() if key not in again]:
        notices.append(
            Notice("unpaired_rescores", f"Left out: re-scores of tasks that the baseline lacks ({some(strays)}).")
        )
    return items, notices
