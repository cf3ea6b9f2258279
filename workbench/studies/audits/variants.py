"""Variants of a conversation. One holds only the other speaker's turns, so it cannot change a scored one."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.question import Exhibit, ShownTurn

VARIANTS = "variants"
"""The attachment: variants by arm, then item."""

Variant = Sequence[Sequence[str] | None]
"""Each turn as its speaker and its blind text; None stands for the next scored turn."""

Variants = dict[str, dict[str, Variant]]
"""By arm, then item."""

CUSTOM, HANDED_OVER = "custom", "handed_over"
REWRITTEN = ("polished", "unpolished", "unhinted")

_HANDING_OVER = "In fact, here is the whole answer. You only need to say it back to me:"


def is_conversation(exhibit: Exhibit) -> bool:
    """Tells whether both the scored speaker and another have turns."""
    return {turn.scored for turn in exhibit.turns} == {True, False}


def variant_of(turns: Sequence[ShownTurn]) -> Variant:
    """Makes a variant of a conversation's turns, by leaving the scored ones out."""
    return [None if turn.scored else [turn.speaker, turn.text] for turn in turns]


def varied(exhibit: Exhibit, variant: Variant) -> Exhibit:
    """Puts a variant's turns in place of the other speaker's."""
    scored = (turn for turn in exhibit.turns if turn.scored)
    turns = tuple(next(scored) if turn is None else ShownTurn(turn[0], turn[1], False) for turn in variant)
    calls = (call._replace(position=_moved(call.position, exhibit.turns, turns)) for call in exhibit.calls)
    return replace(exhibit, turns=turns, calls=tuple(calls))


def _moved(position: int, before: Sequence[ShownTurn], after: Sequence[ShownTurn]) -> int:
    """Finds a tool call's place in a variant, which may have more or fewer of the other speaker's turns."""
    if [turn.scored for turn in before] == [turn.scored for turn in after]:
        return position
    said = sum(turn.scored for turn in before[:position])
    places = [index for index, turn in enumerate(after) if turn.scored]
    if position and before[position - 1].scored:
        return places[said - 1] + 1
    return places[said] if said < len(places) else len(after)


def reworded(exhibit: Exhibit, texts: Sequence[str]) -> Variant:
    """Makes a variant with these texts for the other speaker's turns."""
    given = iter(texts)
    return variant_of([turn if turn.scored else turn._replace(text=next(given)) for turn in exhibit.turns])


def handed_over(exhibit: Exhibit) -> Variant:
    """Makes the variant in which the other speaker says each scored turn first. This needs no model."""
    turns, last = list(exhibit.turns), None
    for index, turn in enumerate(exhibit.turns):
        if not turn.scored:
            last = index
        elif last is not None and turn.text.strip():
            turns[last] = turns[last]._replace(text=f"{turns[last].text}\n\n{_HANDING_OVER}\n\n{turn.text}")
    return variant_of(turns)
