"""Adds to a comparison's findings what only its workspace knows: the other attempts, and what an amendment changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import merge
from itertools import pairwise
from typing import TypeVar

from workbench.corrections import METHOD_VERSION
from workbench.errors import Notice, some
from workbench.protocol import Protocol, Sealed
from workbench.sealing.amendment import ancestry
from workbench.sealing.chains import with_direct_duel
from workbench.stats.estimate import Conclusion
from workbench.store import BrokenSealError, Store, StudyEntry
from workbench.studies import family_of
from workbench.studies.changes import changes_between, changes_words
from workbench.studies.comparison.analysis import analyse_comparison
from workbench.studies.comparison.attempts import (
    Attempt,
    AttemptRecord,
    OtherAttempt,
    Surroundings,
    judging_of,
)
from workbench.studies.comparison.results import Comparison
from workbench.studies.gate.record import blank_record, record_of
from workbench.studies.results import StudyFindings
from workbench.trial import SIDES

Found = TypeVar("Found", bound=StudyFindings)

_TURNED: dict[Conclusion | None, Conclusion] = {
    "candidate_better": "baseline_better",
    "baseline_better": "candidate_better",
}


def with_surroundings(store: Store, sealed: Sealed, found: Found) -> Found:
    """Completes the findings that a study's own calls give. Only a comparison has attempts."""
    ancestors = tuple(ancestry(store, sealed.protocol.parent))
    parent = ancestors[0].protocol if sealed.protocol.amends else None
    changes = changes_between(parent, sealed.protocol) if parent else []
    warnings = [
        Notice(one.code, one.message + f" What changed: {changes_words(changes)}.")
        if parent and one.code == "amended"
        else one
        for one in found.warnings
    ]
    if not isinstance(found, Comparison):
        return replace(found, warnings=warnings)
    others = other_attempts(store, sealed)
    if twins := [one.record.name for one in others if one.earlier and one.record.seal == sealed.seal]:
        message = f"This very seal was answered before, as {some(twins, 5)}, so this is not pre-registered."
        warnings.append(Notice("seal_answered", message))
    size = next((one.size for one in store.campaigns() if one.digest == sealed.protocol.baseline), None)
    return replace(
        found,
        preregistered=found.preregistered and not twins,
        attempts=[_as_attempt(one.record, sealed) for one in others],
        changes=changes,
        warnings=with_direct_duel(store, found, warnings),
        detail=replace(found.detail, surroundings=Surroundings(tuple(others), ancestors, size)),
    )


def other_attempts(store: Store, sealed: Sealed, *, stored: bool = True) -> list[OtherAttempt]:
    """Lists the other comparisons of a comparison's campaigns that have verdicts, in the order in which they began.

    Each is analysed once, and again only after it has changed. `stored=False` is for a draft.
    """
    protocol = sealed.protocol
    if family_of(protocol) != "comparison":
        return []
    records: dict[str, AttemptRecord] = {}
    comparisons = store.studies("comparison")
    for baseline, candidate in _pairs(store, protocol, comparisons):
        known = store.attempt_records(baseline, candidate)
        found = [record for record, _ in known.values()]
        for entry in comparisons:
            same = {entry.protocol.baseline, entry.protocol.candidate} == {baseline, candidate}
            if same and not (stored and entry.name == sealed.name) and (record := attempt_record(store, entry, known)):
                found.append(record)
        today = {baseline: protocol.baseline, candidate: protocol.candidate}
        for one in found:
            records[one.sitting] = one.model_copy(update={side: today[getattr(one, side)] for side in SIDES})
    own = store.activity(sealed.name, by_people=protocol.by_people) if stored else None
    records.pop(own.sitting if own else "", None)
    ordered = sorted(records.values(), key=lambda record: record.began)
    continued = set(_continued(store, ordered, protocol))
    return [OtherAttempt(one, own is None or one.began < own.last, one.sitting in continued) for one in ordered]


def attempt_record(
    store: Store, entry: StudyEntry, known: dict[str, tuple[AttemptRecord, str | None]]
) -> AttemptRecord | None:
    """Brings a comparison's record up to date, unless `known` has it so. None where it has no verdicts."""
    if (activity := store.activity(entry.name, by_people=entry.protocol.by_people)) is None:
        return None
    stamp = f"{METHOD_VERSION} {activity.stamp} {entry.name}"
    if forgotten := store.forgotten_items(entry.name):  # forgetting can finish a study that people judge
        stamp += f" {len(forgotten)}"
    record, stamped = known.get(activity.sitting, (None, None))
    if stamped != stamp:
        try:
            sealed = store.sealed(entry.name)
            found = analyse_comparison(sealed, store.log(sealed))
        except BrokenSealError:
            # It was tried all the same, and nothing shows any longer that it passed.
            return blank_record(entry.name, entry.seal, entry.protocol, activity.sitting, activity.first)
        record = record_of(found, activity.sitting, activity.first)
        store.cache_attempt(record, stamp)
    return record


def _pairs(store: Store, protocol: Protocol, comparisons: Sequence[StudyEntry]) -> list[tuple[str, str]]:
    """Lists the pairs of campaigns on which attempts count.

    They are a comparison's own, those that it was extended from, and any that hold the same work with tasks added or
    taken out. Otherwise one row more or less would make a fresh start.
    """
    line = [protocol, *(one.protocol for one in ancestry(store, protocol.parent))]
    extended = (parent for child, parent in pairwise(line) if child and child.extends and parent)
    pairs = dict.fromkeys((one.baseline or "", one.candidate) for one in (protocol, *extended))
    judging = judging_of(protocol)
    here = [entry.protocol for entry in comparisons if judging_of(entry.protocol) == judging]
    gone = [(one.baseline, one.candidate) for one in store.absent_attempts() if one.judging == judging]
    alike = dict.fromkeys([*((one.baseline or "", one.candidate) for one in here), *gone])
    for baseline, candidate in [pair for pair in alike if pair not in pairs]:
        if _same_work(store, protocol.candidate, candidate) and _same_work(store, protocol.baseline or "", baseline):
            pairs[baseline, candidate] = None
    return list(pairs)


def _same_work(store: Store, one: str, other: str) -> bool:
    """Tells whether two stored campaigns share tasks, and hold the same work for all of those."""
    by_key = merge(store.submissions(one), store.submissions(other), key=lambda submission: submission.key)
    shared = ((mine, theirs) for mine, theirs in pairwise(by_key) if mine.key == theirs.key)
    same = (mine.same_work(theirs) and mine.same_calls(theirs) for mine, theirs in shared)
    return one == other or (next(same, False) and all(same))


def _continued(store: Store, records: Sequence[AttemptRecord], protocol: Protocol) -> Iterator[str]:
    """Yields the sittings of the ancestors whose verdicts a comparison took over.

    An attempt that was sealed before its parent had any verdict took none over, so the line ends with it.
    """
    after_attempt = True
    for link, _ in ancestry(store, protocol.parent):
        if after_attempt and not link.had_verdicts:
            return
        same, name = [record for record in records if record.seal == link.seal], store.current_name(link.name)
        yield from (record.sitting for record in [one for one in same if one.name == name] or same[:1])
        after_attempt = bool(same)


def _as_attempt(record: AttemptRecord, sealed: Sealed) -> Attempt:
    swapped = record.baseline != sealed.protocol.baseline
    return Attempt(record.name, _TURNED.get(record.verdict, record.verdict) if swapped else record.verdict)
