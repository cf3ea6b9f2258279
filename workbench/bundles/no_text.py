"""A study without its text: what is kept of it, and what can then no longer be checked."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from workbench.absent_text import LEFT_OUT, NoTextError
from workbench.campaign import Submission
from workbench.digest import canonical
from workbench.errors import count, some
from workbench.protocol import Attachments, Protocol, Sealed
from workbench.store import Store, named_campaigns
from workbench.studies import family_of
from workbench.studies.attachments import may_hold_text
from workbench.studies.audits.design import ASKED
from workbench.studies.members import RankingLog
from workbench.trial import Log


def can_lose_text(protocol: Protocol) -> bool:
    """Tells whether a study has findings without its text. Rewrites and themes are nothing but text."""
    return family_of(protocol) != "helper"


def _stand_in(sealed: Sealed, part: str) -> Any:
    """Returns what findings need of an attachment that may hold text, or None where they need nothing."""
    if part not in ("probes", ASKED):
        return None
    return {  # a row ends with its text: a probe's log, or a match's quotation
        outer: {inner: [[*row[:-1], LEFT_OUT] for row in rows] for inner, rows in own.items()}
        for outer, own in sealed.attachments[part].items()
    }


def with_stand_ins(held: Mapping[str, Any], stand_ins: Mapping[str, Any]) -> Attachments:
    """Returns the attachments as a study reads them."""
    values = {**held, **stand_ins}
    return Attachments({part: None if value is None else canonical(value) for part, value in values.items()})


def sealed_without_text(sealed: Sealed) -> Sealed:
    """Replaces the attachments and the warnings that may quote the submissions."""
    parts = sealed.protocol.attachments
    stand_ins = {part: _stand_in(sealed, part) for part in parts if may_hold_text(sealed.protocol, part)}
    held = {part: sealed.attachments[part] for part in parts if part not in stand_ins}
    notices = tuple(notice.without_text() for notice in sealed.notices)
    return replace(
        sealed, attachments=with_stand_ins(held, stand_ins), stand_ins=stand_ins, erased=frozenset(), notices=notices
    )


def log_without_text(log: Log) -> Log:
    """Returns the log that the receiver of a bundle without text has. Findings computed from it can quote nothing."""

    def no_submission(campaign: str, key: str) -> Submission:
        raise NoTextError("the submissions' text")

    if isinstance(log, RankingLog):
        log = replace(log, members=[(sealed_without_text(one), log_without_text(own)) for one, own in log.members])
    return replace(
        log,
        labels=[label.without_text() for label in log.labels],
        problems={LEFT_OUT: sum(log.problems.values())} if log.problems else {},
        lookup=no_submission,
        calls=lambda sitting_id: (call.without_text() for call in log.calls(sitting_id)),
    )


def unchecked(store: Store, studies: Sequence[Sealed]) -> Iterator[str]:
    """Yields a sentence for each thing that cannot be checked for want of text."""
    names = {digest: name for one in studies for digest, name in named_campaigns(one)}
    rows = {digest: store.submissions_without_text(digest, forgotten=True) for digest in names}
    if lacking := list(dict.fromkeys(names[digest] for digest, number in rows.items() if number)):
        yield (
            f"Only digests are here of {count(sum(rows.values()), 'submission')} in {some(lacking)}, so the requests "
            "about them could not be rebuilt."
        )
    calls = {one.name: sum(store.calls_without_text(own.id) for own in store.sittings(one)) for one in studies}
    if lacking := [name for name, number in calls.items() if number]:
        yield (
            f"The requests and replies of {count(sum(calls.values()), 'call')} in {some(lacking)} are not here, so "
            "their verdicts are taken as stated."
        )
    if forgotten := sorted({key for one in studies for key in store.forgotten_items(one.name)}):
        yield f"Forgotten here, with all their text: {some(forgotten, 20)}."
    for part in sorted({part for one in studies for part in one.stand_ins}):
        lacking = [one.name for one in studies if part in one.stand_ins]
        yield f"The sealed {part} of {some(lacking)} could not be checked against the seal."
