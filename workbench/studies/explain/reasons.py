"""The justification that stands for each decided duel, as the judge wrote it and as the explaining model sees it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from workbench.digest import seeded
from workbench.protocol import Sealed
from workbench.redaction import REDACTED, redactor_of, sealed_terms
from workbench.studies.comparison.results import Comparison
from workbench.studies.duel import DUEL
from workbench.studies.explain.seats import seat_mentions
from workbench.trial import SIDES, Call, Log, Side, unseat

REASONS = "reasons"
"""The attachment that holds each duel's `Reason`, by the duel's key."""

MOST_CHARACTERS = 3_000
CUT = " [shortened] "
_LONGEST_BARE_VERDICT = 40
_UNKNOWN_SEATS = ("[one side]", "[other side]")
_SIDE_WORDS = re.compile(r"\b(?:the )?(baseline|candidate)\b", re.IGNORECASE)
_SAME_MARKS = str.maketrans("‘’“”–—", "''\"\"--")

Mask = tuple[int, int, str]
"""The start and the end of a stretch of text, and what the model sees in its place."""


class Reason(NamedTuple):
    """One justification for a duel's winner. It is stored by position."""

    winner: Side
    text: str
    masks: Sequence[Mask]
    """In order, and not overlapping."""

    @property
    def shown(self) -> str:
        """The text with a winner and a loser in place of the seats, and without names."""
        pieces, done = [], 0
        for start, end, words in self.masks:
            pieces += [self.text[done:start], words]
            done = end
        return "".join([*pieces, self.text[done:]])

    def find(self, quote: str) -> tuple[str, str] | None:
        """Finds a quote from `shown`, whatever its spacing and letter case.

        Returns the judge's own words and the same words as they were shown, or None where it is not there.
        """
        shown, words = self.shown, quote.translate(_SAME_MARKS).strip(" \"'.…").split()
        found = re.search(r"\s+".join(map(re.escape, words)), shown.translate(_SAME_MARKS), re.IGNORECASE)
        if not words or not found or CUT.strip() in found[0]:
            return None
        places = list(self._places())
        return self.text[places[found.start()][0] : places[found.end() - 1][1]], shown[found.start() : found.end()]

    def _places(self) -> Iterator[tuple[int, int]]:
        """Yields, for each character of `shown`, the stretch of the text that it stands for."""
        done = 0
        for start, end, words in (*self.masks, (len(self.text), len(self.text), "")):
            yield from ((place, place + 1) for place in range(done, start))
            yield from [(start, end)] * len(words)
            done = end


def sealed_reason(sealed: Sealed, key: str) -> Reason:
    return Reason(*sealed.attachments[REASONS][key])


def favoured(call: Call) -> tuple[Side, int] | None:
    """Returns the side that a call's verdict favours and by how many steps, or None where it favours neither."""
    margin = call.verdict.value if call.trial.arm == DUEL else None
    steps = unseat(margin, call.trial.first) if isinstance(margin, str) else 0
    return (SIDES[steps > 0], abs(steps)) if steps else None


def winners_of(found: Comparison) -> dict[str, Side]:
    """Returns the winner of each decided duel."""
    return {item.key: SIDES[tally.gain > 0] for item, _, tally in found.detail.duels if tally and tally.gain}


def gather_reasons(sealed: Sealed, log: Log, winners: Mapping[str, Side]) -> dict[str, Reason]:
    """Picks for each duel the justification of the strongest verdict for its winner, where there is one.

    A verdict for the other side argues the opposite, so it cannot say why the duel was won.
    """
    best: dict[str, tuple[tuple[int, int], str, Side | None]] = {}
    for call in log.calls(log.sittings[0][0].id):
        key, lead = call.trial.item, favoured(call)
        if (
            lead
            and lead[0] == winners.get(key)
            and not call.text_digest
            and _gives_a_reason(call.verdict.justification)
        ):
            rank = (lead[1], seeded("reason", *call.trial))
            if key not in best or rank > best[key][0]:
                best[key] = rank, call.verdict.justification, call.trial.first
    return {key: masked(sealed, text, first, winners[key]) for key, (_, text, first) in sorted(best.items())}


def _gives_a_reason(text: str) -> bool:
    """Tells a justification from a bare verdict, such as "2" or "[[A]]", which is all that some judges write."""
    if len(text) > _LONGEST_BARE_VERDICT:
        return bool(text.strip())
    seats = {place for start, end, _ in seat_mentions(text) for place in range(start, end)}
    return any(letter.isalpha() for place, letter in enumerate(text) if place not in seats)


def masked(sealed: Sealed, text: str, first: Side | None, winner: Side) -> Reason:
    """Hides the seats and the names in a justification, and the middle of a long one."""
    roles = {side: "[winner]" if side == winner else "[loser]" for side in SIDES}
    seats = (roles[first], roles[SIDES[first == "baseline"]]) if first else _UNKNOWN_SEATS
    masks = [(start, end, seats[seat]) for start, end, seat in seat_mentions(text)]
    if sealed.protocol.imported and not masks:  # only a judge that was not blind knows these words
        masks = [(*one.span(), roles[SIDES[one[1].lower() == "candidate"]]) for one in _SIDE_WORDS.finditer(text)]
    masks += [(start, end, REDACTED) for start, end in _names(sealed, text)]
    if len(text) > MOST_CHARACTERS + len(CUT):  # the conclusion is usually at the end
        masks.append((MOST_CHARACTERS // 2, len(text) - MOST_CHARACTERS // 2, CUT))
    merged: list[Mask] = []
    for start, end, words in sorted(masks, key=lambda mask: (mask[0], -mask[1])):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]), CUT if words == CUT else merged[-1][2])
        else:
            merged.append((start, end, words))
    return Reason(winner, text, merged)


def _names(sealed: Sealed, text: str) -> Iterator[tuple[int, int]]:
    """Finds the campaigns' names, and the names that the comparison hides from its judge."""
    for name in (sealed.baseline_name or "", sealed.candidate_name):
        if len(name) > 1:  # a single letter is a seat or an article
            yield from (one.span() for one in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE))
    hits = redactor_of(sealed_terms(sealed.protocol, sealed.attachments)).hits(text)
    yield from ((hit.start, hit.end) for hit, hidden in hits if hidden)
