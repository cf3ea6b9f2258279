"""The files that audits read and write: variants, patterns and other wordings of the rules."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.campaign import Campaign, Submission, is_role
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers import Upload
from workbench.prompts import WORDING
from workbench.settings.rubrics import read_text, rubric_text
from workbench.studies.audits.design import Subject
from workbench.studies.audits.patterns import Patterns, compiled
from workbench.studies.audits.variants import CUSTOM, HANDED_OVER, REWRITTEN, Variant, variant_of
from workbench.studies.questions import blinder, submission_of

Variants = dict[str, dict[str, Variant]]
"""By arm, then item."""

_ARM_FIELD = "audit_arm"


def _table(source: Any, flag: str) -> Mapping[str, Any]:
    if isinstance(source, Mapping):
        return source
    try:
        return tomllib.loads(read_text(Path(source), flag))
    except tomllib.TOMLDecodeError as error:
        raise WorkbenchError("bad_setting", f"{flag}: {source} is not valid TOML: {error}.") from None


def read_patterns(source: Any) -> Patterns:
    """From a TOML file or a mapping."""
    patterns = {kind: [own] if isinstance(own, str) else own for kind, own in _table(source, "--patterns").items()}
    for kind, own in patterns.items():
        if not isinstance(own, list | tuple) or not all(isinstance(pattern, str) and pattern for pattern in own):
            message = f"--patterns: {kind} should be a list of regular expressions, as in {kind} = ['dear judge']."
            raise WorkbenchError("bad_setting", message)
        for pattern in own:
            try:
                compiled(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise WorkbenchError("bad_setting", f"--patterns: {kind}: {pattern!r} is not valid: {error}.") from None
    if not any(patterns.values()):
        raise WorkbenchError("bad_setting", "--patterns holds no pattern. Write lines such as praise = ['my best'].")
    return patterns


def read_rubric(source: Any) -> str:
    """An upload is never taken for a path."""
    if isinstance(source, Upload):
        return source.data.decode("utf-8", "replace").strip()
    try:
        return rubric_text(source)
    except WorkbenchError as error:
        raise WorkbenchError(error.code, error.text.replace("--rubric", "--other-rubric", 1)) from None


def read_wording(source: Any) -> dict[str, str]:
    wording = dict(_table(source, "--other-prompts"))
    for key, text in wording.items():
        if key not in WORDING or not isinstance(text, str):
            message = f"--other-prompts: {key} should be a text, under one of these keys: {', '.join(WORDING)}."
            raise WorkbenchError("bad_setting", message)
    return wording


def _scored(submission: Submission, role: str) -> list[str]:
    if not submission.messages:
        return [submission.text(role)]
    return [turn.content for turn in submission.messages if is_role(turn, role)]


def _arm_of(row: Submission) -> tuple[str, Submission]:
    """A row that `write_variants` wrote names its arm, also at the end of its sample."""
    arm = row.extra.get(_ARM_FIELD) or CUSTOM
    if arm not in (known := (*REWRITTEN, HANDED_OVER, CUSTOM)):
        message = f"--variants, task {row.task_id}: {_ARM_FIELD} is {arm!r}, and should be one of {', '.join(known)}."
        raise WorkbenchError("bad_variants", message)
    if _ARM_FIELD in row.extra:
        row = replace(row, sample=(row.sample or "").removesuffix(arm).removesuffix(":") or None)
    return arm, row


def read_variants(rows: Campaign, originals: Campaign, subjects: Sequence[Subject]) -> tuple[Variants, list[Notice]]:
    """Every row is checked, whether or not the sample will hold it."""
    protocol = subjects[0].sealed.protocol
    role, items = protocol.target_role, defaultdict(list)
    for subject in subjects:
        items[subject.item.candidate].append(subject.item.key)
    # Made-up ids come from the opening turn, which a variant may change: its scored turns then find its original.
    by_text, tasks = rows.derived_ids or originals.derived_ids, defaultdict(list)
    for one in originals.submissions.values():
        tasks[tuple(_scored(one, role)) if by_text else one.task_id].append(one)
    variants: Variants = defaultdict(dict)
    unknown: list[str] = []
    differing: list[str] = []
    other_briefs: list[str] = []
    for arm, row in map(_arm_of, rows.submissions.values()):
        task = tasks.get(tuple(_scored(row, role)) if by_text else row.task_id, [])
        named = [one for one in task if one.key == row.key] or task
        same = [one for one in named if _scored(one, role) == _scored(row, role)]
        if not same and (task or by_text):
            differing.append(row.task_id)
        elif len({one.task_id for one in same}) != 1:
            unknown.append(row.task_id)
            continue
        for original in same:
            if row.prompt not in (None, original.prompt, *(turn.content for turn in row.messages[:1])):
                other_briefs.append(row.task_id)
            work = blinder(protocol).material([replace(original, messages=row.messages)]).exhibits[0]
            keys = items[original.key] if any(turn.scored for turn in work.turns) else []
            variants[arm] |= dict.fromkeys(keys, variant_of(work.turns))
    if differing:
        raise WorkbenchError(
            "scored_turn_differs",
            f"--variants: the turns of {role!r} differ from the original's in {count(len(differing), 'variant')} "
            f"({some(differing)}). They must stay byte for byte: change only the other speaker's.",
        )
    if len(unknown) == len(rows.submissions):
        message = f"--variants has no task in common with {originals.name}. It has {some(unknown)}."
        raise WorkbenchError("no_common_tasks", message)
    remarks = {
        "variants_unmatched": (unknown, f"belong to no one task of {originals.name}, and are left out"),
        "variant_briefs": (other_briefs, "have a brief of their own, which is not used: only turns are varied"),
    }
    notices = [Notice(code, f"The variants of {some(ids)} {what}.") for code, (ids, what) in remarks.items() if ids]
    return dict(variants), notices


def write_variants(path: Path, variants: Variants, subjects: Sequence[Subject]) -> int:
    """As a campaign file that `read_variants` takes back. Returns the number of rows."""
    rows = {(row["task_id"], row["sample"]): row for row in _rows(variants, subjects)}
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for _, row in sorted(rows.items()))
    path.write_text("".join(lines), encoding="utf-8", errors="backslashreplace", newline="\n")
    return len(rows)


def _rows(variants: Variants, subjects: Sequence[Subject]) -> Iterator[dict[str, Any]]:
    for subject in subjects:
        original = submission_of(subject.sealed, subject.item, "candidate", subject.lookup)
        role = subject.sealed.protocol.target_role
        for arm, own in variants.items():
            if subject.item.key in own:
                scored = iter(_scored(original, role))
                turns = [turn or (role, next(scored)) for turn in own[subject.item.key]]
                yield {
                    "task_id": original.task_id,
                    "sample": f"{original.sample}:{arm}" if original.sample else arm,
                    _ARM_FIELD: arm,
                    "messages": [{"role": speaker, "content": text} for speaker, text in turns],
                }
