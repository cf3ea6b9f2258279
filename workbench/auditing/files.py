"""The files that audits read and write: variants, patterns and other wordings of the rules."""

import io
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.campaign import Campaign, Submission, is_role
from workbench.decoding import open_text
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.importers import Upload
from workbench.messages import setting
from workbench.output_files import atomic_write, check_output
from workbench.prompts import WORDING
from workbench.redaction import sealed_terms
from workbench.settings import AuditSettings
from workbench.settings.rubrics import read_text, rubric_text
from workbench.studies.audits.design import AuditInputs, Subject
from workbench.studies.audits.patterns import Patterns, compiled
from workbench.studies.audits.variants import CUSTOM, HANDED_OVER, REWRITTEN, Variants, variant_of
from workbench.studies.questions import blinder, submission_of

_ARM_FIELD = "audit_arm"
_WRITTEN = re.compile(rb'\{"task_id": ".*?", "sample": ".*?", "%b": ' % _ARM_FIELD.encode())

Table = Mapping[str, object] | str | Path
"""A TOML file, or its content as a mapping."""


def read_inputs(own: AuditSettings) -> AuditInputs:
    """Checks the audits' own settings and reads their files, except the variants, which need the target."""
    if own.attack is not None and not own.attack.strip():
        raise WorkbenchError("bad_setting", setting("attack") + " needs the text to add to each submission.")
    return AuditInputs(
        attack=own.attack,
        patterns=None if own.patterns is None else _read_patterns(own.patterns),
        other_rubric=None if own.other_rubric is None else _read_rubric(own.other_rubric),
        other_prompts=None if own.other_prompts is None else _read_wording(own.other_prompts),
    )


def _refusal(name: str, why: str) -> WorkbenchError:
    return WorkbenchError("bad_setting", setting(name) + why)


def _table(source: Table, name: str) -> Mapping[str, object]:
    if isinstance(source, Mapping):
        return source
    try:
        return tomllib.loads(read_text(Path(source), setting(name)))
    except tomllib.TOMLDecodeError as error:
        raise _refusal(name, f": {source} is not valid TOML: {error}.") from None


def _read_patterns(source: Table) -> Patterns:
    patterns = {}
    for kind, given in _table(source, "patterns").items():
        own = [given] if isinstance(given, str) else given
        if not isinstance(own, list | tuple) or not all(isinstance(pattern, str) and pattern for pattern in own):
            raise _refusal(
                "patterns", f": {kind} should be a list of regular expressions, as in {kind} = ['dear judge']."
            )
        for pattern in own:
            try:
                compiled(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise _refusal("patterns", f": {kind}: {pattern!r} is not valid: {error}.") from None
        patterns[kind] = own
    if not any(patterns.values()):
        raise _refusal("patterns", " holds no pattern. Write lines such as praise = ['my best'].")
    return patterns


def _read_rubric(source: str | Path | Upload) -> str:
    """Reads the other rubric. An upload is text typed into the app, and is never taken for a path."""
    return (
        open_text(io.BytesIO(source.data), source.name, "utf-8", errors="replace", newline="").text.read().strip()
        if isinstance(source, Upload)
        else rubric_text(source, setting("other_rubric"))
    )


def _read_wording(source: Table) -> dict[str, str]:
    wording = {}
    for key, text in _table(source, "other_prompts").items():
        if key not in WORDING or not isinstance(text, str):
            raise _refusal("other_prompts", f": {key} should be a text, under one of these keys: {', '.join(WORDING)}.")
        wording[key] = text
    return wording


def _scored(submission: Submission, role: str) -> list[str]:
    """Returns the graded texts of a submission."""
    if not submission.messages:
        return [submission.text(role)]
    return [turn.content for turn in submission.messages if is_role(turn, role)]


def _arm_of(row: Submission) -> tuple[str, Submission]:
    """Returns a row's arm, and the row without it.

    A row that `write_variants` wrote names its arm, also at the end of its sample.
    """
    arm = row.extra.get(_ARM_FIELD) or CUSTOM
    if arm not in (known := (*REWRITTEN, HANDED_OVER, CUSTOM)):
        message = f", task {row.task_id}: {_ARM_FIELD} is {arm!r}, and should be one of {', '.join(known)}."
        raise WorkbenchError("bad_variants", setting("variants") + message)
    if _ARM_FIELD in row.extra:
        row = replace(row, sample=(row.sample or "").removesuffix(arm).removesuffix(":") or None)
    return arm, row


def _check_variants(rows: Campaign, originals: Campaign, role: str, differing: list[str], unknown: list[str]) -> None:
    if differing:
        raise WorkbenchError(
            "scored_turn_differs",
            setting("variants") + f": the turns of {role!r} differ from the original's in "
            f"{count(len(differing), 'variant')} ({some(differing)}). They must stay byte for byte: change only the "
            "other speaker's.",
        )
    if len(unknown) == len(rows.submissions):
        message = f" has no task in common with {originals.name}. It has {some(unknown)}."
        raise WorkbenchError("no_common_tasks", setting("variants") + message)


def _same_scored_turns(row: Submission, task: Sequence[Submission], role: str) -> list[Submission]:
    """Picks the submissions of a task that a row can be a variant of."""
    named = [one for one in task if one.key == row.key] or task
    return [one for one in named if _scored(one, role) == _scored(row, role)]


def read_variants(rows: Campaign, originals: Campaign, subjects: Sequence[Subject]) -> tuple[Variants, list[Notice]]:
    """Matches the rows of a variants file to their originals.

    Every row is checked, whether or not the sample will hold it.
    """
    protocol = subjects[0].sealed.protocol
    terms = sealed_terms(protocol, subjects[0].sealed.attachments)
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
        same = _same_scored_turns(row, task, role)
        if not same and (task or by_text):
            differing.append(row.task_id)
        elif len({one.task_id for one in same}) != 1:
            unknown.append(row.task_id)
            continue
        for original in same:
            if row.prompt not in (None, original.prompt, *(turn.content for turn in row.messages[:1])):
                other_briefs.append(row.task_id)
            work = blinder(protocol, terms, [original]).material([replace(original, messages=row.messages)]).exhibits[0]
            keys = items[original.key] if any(turn.scored for turn in work.turns) else []
            variants[arm] |= dict.fromkeys(keys, variant_of(work.turns))
    _check_variants(rows, originals, role, differing, unknown)
    remarks = {
        "variants_unmatched": (unknown, f"belong to no one task of {originals.name}, and are left out"),
        "variant_briefs": (other_briefs, "have a brief of their own, which is not used: only turns are varied"),
    }
    notices = [Notice(code, f"The variants of {some(ids)} {what}.") for code, (ids, what) in remarks.items() if ids]
    return dict(variants), notices


def check_variants_path(path: Path) -> None:
    """Refuses to write variants over anything but earlier ones."""
    check_output(path, setting("write_variants"), own_mark=_WRITTEN)


def write_variants(path: Path, variants: Variants, subjects: Sequence[Subject]) -> int:
    """Writes variants as a campaign file that `read_variants` takes back, and returns the number of rows."""
    rows = {(row["task_id"], row["sample"]): row for row in _rows(variants, subjects)}
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for _, row in sorted(rows.items()))
    with atomic_write(path, "the variants") as file:
        file.write("".join(lines).encode(errors="backslashreplace"))
    return len(rows)


def _rows(variants: Variants, subjects: Sequence[Subject]) -> Iterator[dict[str, object]]:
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
