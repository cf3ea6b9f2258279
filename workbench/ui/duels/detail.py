"""One duel, unblinded: why it is listed, the exhibits, and all that judges and people said of it."""

from collections.abc import Iterator

from workbench.api.duels import SHOWS, DuelRecord, DuelTable
from workbench.api.review import seat_a
from workbench.api.types import Comparison
from workbench.presentation.criteria import criterion_gains
from workbench.protocol import UNSEEN_CAUSES
from workbench.trial import Side
from workbench.ui import components, exhibits, visitor
from workbench.ui.duels.table import asked_filters, here

_REASONS = {
    "disputed": "Each side won clearly in at least a third of the judge's votes.",
    "failed": "Some calls failed or could not be read. They are listed below, and none counts as a tie.",
    "split": "One judge gave it to the baseline, and another to the candidate.",
    "probes": "The judge preferred the side that fails more probes.",
    "people-disagree": "The judge's result is not that of most reviewers who voted blind.",
    "reviewers-differ": "People named different winners.",
    "addressed": "This text may be meant for the judge. That does not show that the judge was swayed.",
}


def show_duel(table: DuelTable, key: str) -> None:
    """Draws one duel in full, with its place in the table that it was opened from."""
    listed, search = table.select(asked_filters()), asked_filters().search.strip()
    record, sealed = table.record(key), table.texts.sealed
    visitor.note_opened(sealed, key)
    index = listed.index(key) if key in listed else None
    components.sheet(
        "duel",
        table.found,
        top=key,
        highlight=search,
        record=record,
        shared=exhibits.shared_parts(record.material),
        reasons=list(_reasons(table.found, record)),
        criteria=criterion_gains(table.found, key) if record.row.duel.tally else {},
        strips=_strips(table.found, record),
        place=None if index is None else f"{index + 1:,} of {len(listed):,}",
        previous=listed[index - 1] if index else None,
        next=listed[index + 1] if index is not None and index + 1 < len(listed) else None,
        address=here,
    )
    components.sheet(
        "evidence",
        table.found,
        highlight=search,
        record=record,
        pairs=exhibits.side_by_side(record.material.exhibits, exhibits.pick_view()),
        criteria=list(table.found.detail.criteria),
        seat=lambda label: seat_a(sealed, label.reviewer, key),
    )


def _reasons(found: Comparison, record: DuelRecord) -> Iterator[tuple[str, str]]:
    """Yields each mark that the duel bears, with its explanation."""
    duel = record.row.duel
    if duel.tally is None:
        yield SHOWS["missing"], _why_missing(found, record)
    elif duel.item.identical and not duel.draws:
        yield "Identical", "Both sides are the same, so this is a tie and no judge was asked."
    yield from ((SHOWS[mark], _REASONS[mark]) for mark in record.row.marks if mark in _REASONS)


def _why_missing(found: Comparison, record: DuelRecord) -> str:
    if record.row.duel.item.candidate is None:
        return "The candidate has no submission for this task."
    if cause := record.row.duel.item.unseen:
        return f"{UNSEEN_CAUSES[cause]}, so it cannot be judged. It does not count as a tie."
    if found.detail.protocol.by_people:
        return "Nobody has cast a blind vote on it yet."
    if found.state == "stopped_early" and "missing" not in record.row.marks:
        return "The run stopped before this task, which is not part of the gain."
    if not record.sittings[0][1]:
        return "The judge has given no verdict on it."
    return "It lacks a valid verdict from some judge in some order, so it is left out of the gain."


def _strips(found: Comparison, record: DuelRecord) -> dict[tuple[int, str, Side | None], list[int]]:
    """Groups the margins of the valid draws by sitting, judge and order."""
    strips: dict[tuple[int, str, Side | None], list[int]] = {}
    if found.detail.protocol.by_people and record.row.duel.draws:
        return {(1, "People", None): [draw.steps for draw in record.row.duel.draws]}
    for sitting, attempts in record.sittings:
        for call, steps in attempts:
            if steps is not None:
                strips.setdefault((sitting.number, call.trial.judge, call.trial.first), []).append(steps)
    return strips
