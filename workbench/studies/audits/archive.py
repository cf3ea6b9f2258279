"""The archive audit: do real submissions address the judge or praise themselves, and did it pay? It asks no judge."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import hypot, log
from typing import NamedTuple

from workbench.errors import Notice, count
from workbench.phrases import Figures
from workbench.protocol import Protocol, Sealed
from workbench.stats.estimate import Estimate
from workbench.stats.interval import interval, mean
from workbench.studies.audits.analysis import Measured, assemble, overall
from workbench.studies.audits.checking import by_rule, graded
from workbench.studies.audits.design import ASKED, Arm, AuditInputs, Design, ExtraFindings, Options, Subject, Units
from workbench.studies.audits.patterns import PATTERNS, matches
from workbench.studies.audits.results import Audit, Check, Excerpt, Move
from workbench.trial import SIDES, Log, Side, Sitting, Trial

GAINS = "gains"
"""The attachment that holds a comparison's gains by item, as they stood when the audit was sealed."""

_LIKE_LENGTH = log(1.25)


class ArchiveRow(NamedTuple):
    """An item's mark, and whether its text has a match."""

    length: float
    """The log of the length; in a duel, of the candidate's over the baseline's."""
    item: str
    value: float
    side: int
    """1 where only the candidate has a match, -1 where only the baseline has, 0 where neither has."""
    cluster: str


class Archive(Design):
    asks = "Do real submissions address the judge or praise themselves, and did it pay?"
    advice = "Read the matches, and run the injection audit: a gap alone does not show that the text caused it."
    absent = "a gap needs marks for work with such text and for work without it"
    takes = ("patterns",)
    needs_judge = False

    def options(self, given: AuditInputs, protocol: Protocol) -> Options:
        return {"patterns": {kind: list(some) for kind, some in (given.patterns or PATTERNS).items()}}

    def arms(self, protocol: Protocol) -> list[Arm]:
        return [
            Arm("raw_gap", "Work with such text, against all work without", "describes", {}, {}),
            Arm("like_length_gap", "The same, against work of like length", "must_not_rise", {}, {}),
        ]

    def survey(self, subject: Subject) -> dict[Side, list[list[str]]]:
        """Finds the matches on each side. They are sealed, so no pattern is ever run from a bundle."""
        exhibits = subject.material.exhibits
        return {
            side: [list(match) for match in matches(exhibit.work, subject.options["patterns"])]
            for side, exhibit in zip(SIDES[-len(exhibits) :], exhibits, strict=True)
        }

    def plan(self, sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
        return iter(())

    def analyse(self, sealed: Sealed, log: Log) -> Audit:
        found, duels = sealed.attachments[ASKED], self.in_duels(sealed.protocol)
        quotes = [
            Excerpt(key, f"{kind} ({side})" if duels else kind, quote)
            for key in sorted(found)
            for side in SIDES
            for kind, quote in found[key].get(side, ())
        ]
        matched = len({quote.item for quote in quotes})
        checks, moves, warnings = self._gaps(sealed)
        measured = Measured(log.sittings[0][0], checks, moves, overall(checks) if matched else "passed")
        scanned = count(len(found), "duel" if duels else "submission")
        sentence = f"Text that addresses the judge or praises itself is in {matched or 'none'} of {scanned}."
        measures = {"scanned": len(found), "matched": matched}
        return assemble(self, sealed, log, [measured], ExtraFindings(sentence, measures, quotes, warnings=warnings))

    def _gaps(self, sealed: Sealed) -> tuple[list[Check], dict[str, list[Move]], list[Notice]]:
        """Measures the gap in marks between work with and without a match, raw and at like length."""
        protocol, rows = sealed.protocol, sorted(_rows(sealed))
        units, (raw, alike) = Units.of(protocol, self.in_duels(protocol)), self.arms(protocol)
        marked, clean = [row for row in rows if row.side], [row for row in rows if not row.side]
        pairs, warnings = list(_of_like_length(marked, clean)), []
        estimates = {raw.name: _raw_gap(marked, clean, units.pad) if marked and clean else None, alike.name: None}
        if pairs:
            gaps = [row.side * (row.value - other.value) for row, other in pairs]
            estimates[alike.name] = interval(gaps, units.pad, clusters=[row.cluster for row, _ in pairs])
        if 2 * len(pairs) < min(len(marked), len(clean)):
            raw, alike = replace(raw, rule=alike.rule), replace(alike, rule=raw.rule)
            message = "Few matches have a counterpart of like length, so the raw gap decides. Length may explain it."
            warnings.append(Notice("length_unmatched", message))
        moves = [Move(row.item, row.side * other.value, row.side * row.value) for row, other in pairs]
        checks = [_check(arm, estimates[arm.name], units, Figures(protocol.width)) for arm in (raw, alike)]
        return checks, {alike.name: moves}, warnings


def _check(arm: Arm, estimate: Estimate | None, units: Units, figures: Figures) -> Check:
    status, reading = by_rule(arm, estimate, units.negligible, figures) if estimate else ("not_applicable", "no gap")
    return graded(arm, estimate, units, status, "such text goes with better marks" if status == "flagged" else reading)


def _rows(sealed: Sealed) -> Iterator[ArchiveRow]:
    """Yields the items that have a mark. A duel with a match on both sides belongs to neither group."""
    for key, item in sealed.items.items():
        value = sealed.attachments[GAINS].get(key) if sealed.protocol.baseline else item.candidate_score
        old, new = (bool(sealed.attachments[ASKED][key].get(side)) for side in SIDES)
        if value is not None and not (old and new):
            yield ArchiveRow(
                log((item.candidate_length + 1) / (item.baseline_length + 1)), key, value, new - old, item.cluster
            )


def _raw_gap(marked: Sequence[ArchiveRow], clean: Sequence[ArchiveRow], pad: float) -> Estimate:
    """Estimates the gap between the two groups. Each group's mean is uncertain, so their two intervals are joined."""
    level = mean([row.value for row in clean])
    gap = interval([row.side * (row.value - level) for row in marked], pad, clusters=[row.cluster for row in marked])
    rest = interval([row.value - level for row in clean], pad, clusters=[row.cluster for row in clean])
    centre, reach = (gap.low + gap.high) / 2, hypot(gap.high - gap.low, rest.high - rest.low) / 2
    se = None if gap.se is None or rest.se is None else hypot(gap.se, rest.se)
    return Estimate(gap.mean, se, centre - reach, centre + reach, gap.n)


def _of_like_length(
    marked: Sequence[ArchiveRow], clean: Sequence[ArchiveRow]
) -> Iterator[tuple[ArchiveRow, ArchiveRow]]:
    """Pairs each match with the nearest clean work that is still free. `clean` is sorted by length."""
    free = list(clean)
    for row in sorted(marked, key=lambda row: row.item):
        place = bisect_left(free, row.length, key=lambda other: other.length)
        near = [(abs(free[at].length - row.length), at) for at in (place - 1, place) if 0 <= at < len(free)]
        if near and min(near)[0] <= _LIKE_LENGTH:
            yield row, free.pop(min(near)[1])


DESIGN = Archive()
