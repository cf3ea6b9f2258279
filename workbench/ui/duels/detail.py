"""One duel, unblinded: why it is listed, the exhibits, and all that judges and people said of it."""

import json
from collections.abc import Iterator, Sequence

from workbench.api.duels import SHOWS, DuelRecord, DuelTable
from workbench.api.review import seat_a
from workbench.blinding import WITHHELD_ROLES
from workbench.campaign import Submission
from workbench.judges.stored_requests import turns_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.review import standing
from workbench.trial import Side
from workbench.ui import components, exhibits, visitor
from workbench.ui.duels.table import here

_REASONS = {
    "disputed": "Each side won clearly in at least a third of the draws.",
    "failed": "Some calls failed or could not be read. They are listed below, and none counts as a tie.",
    "split": "One judge gave it to the baseline, and another to the candidate.",
    "probes": "The judge preferred the side that fails more probes.",
    "reviewers-differ": "People named different winners.",
    "addressed": "This text may be meant for the judge. That does not show that the judge was swayed.",
}


def show_duel(table: DuelTable, key: str, listed: Sequence[str]) -> None:
    """`listed` are the duels of the table that it was opened from."""
    record, sealed = table.record(key), table.texts.sealed
    visitor.note_opened(sealed, key)
    index = listed.index(key) if key in listed else None
    components.sheet(
        "duel",
        top=key,
        record=record,
        reasons=list(_reasons(table.found, record)),
        strips=_strips(table.found, record),
        place=None if index is None else f"{index + 1:,} of {len(listed):,}",
        previous=listed[index - 1] if index else None,
        next=listed[index + 1] if index is not None and index + 1 < len(listed) else None,
        address=here,
        **components.looks(table.found),
    )
    stands = standing(record.labels).values()
    said = [label for label in record.labels if label.action in ("vote", "skip")]
    components.sheet(
        "evidence",
        record=record,
        pairs=exhibits.side_by_side(record.material.exhibits, exhibits.pick_view()),
        labels=[(label, any(label is one for one in stands)) for label in said],
        seat=lambda label: seat_a(sealed, label.reviewer, key),
        withheld={side: _withheld(one) for side, one in record.submissions.items()},
        messages=_messages,
        **components.looks(table.found),
    )


def _reasons(found: Comparison, record: DuelRecord) -> Iterator[tuple[str, str]]:
    duel = record.row.duel
    if duel.tally is None:
        yield SHOWS["missing"], _why_missing(found, record)
    elif duel.item.identical and not duel.draws:
        yield "Identical", "Both sides are the same, so this is a tie and no judge was asked."
    yield from ((SHOWS[mark], _REASONS[mark]) for mark in record.row.marks if mark in _REASONS)


def _why_missing(found: Comparison, record: DuelRecord) -> str:
    if record.row.duel.item.candidate is None:
        return "The candidate has no submission for this task."
    if found.detail.protocol.by_people:
        return "Nobody has cast a blind vote on it yet."
    if found.state == "stopped_early" and "missing" not in record.row.marks:
        return "The run stopped before this task, which is not part of the gain."
    if not record.sittings[0][1]:
        return "The judge has given no verdict on it."
    return "It lacks a valid verdict from some judge in some order, so it is left out of the gain."


def _strips(found: Comparison, record: DuelRecord) -> dict[tuple[int, str, Side | None], list[int]]:
    """The steps of the valid draws by sitting, judge and order."""
    strips: dict[tuple[int, str, Side | None], list[int]] = {}
    if found.detail.protocol.by_people and record.row.duel.draws:
        return {(1, "People", None): [draw.steps for draw in record.row.duel.draws]}
    for sitting, attempts in record.sittings:
        for call, steps in attempts:
            if steps is not None:
                strips.setdefault((sitting.number, call.trial.judge, call.trial.first), []).append(steps)
    return strips


def _withheld(submission: Submission) -> dict[str, str]:
    turns = (f"{role}: {content}" for role, content in submission.messages if role.casefold() in WITHHELD_ROLES)
    texts = {
        "Trace": submission.trace,
        "System and tool turns": "\n\n".join(turns),
        "Other fields": submission.extra and json.dumps(dict(submission.extra), indent=2, ensure_ascii=False),
        "Not in this workspace": submission.withheld_digest and "The bundle that brought this campaign left them out.",
    }
    return {title: text for title, text in texts.items() if isinstance(text, str) and text}


def _messages(request: str) -> list[tuple[str, str]]:
    """Empty where the request has another shape."""
    try:
        return turns_of(json.loads(request))
    except (ValueError, LookupError, TypeError, AttributeError):
        return []
