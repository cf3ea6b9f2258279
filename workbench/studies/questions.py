"""What all studies share in planning trials and building blind questions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.absent_text import LEFT_OUT, NOT_HERE, NoTextError
from workbench.blinding import Blinder, Material
from workbench.campaign import Submission, SubmissionLookup
from workbench.protocol import Item, Protocol, Sealed
from workbench.question import Exhibit, Form, ProbeResult, Question
from workbench.redaction import Terms, redactor_for, sealed_terms
from workbench.trial import SIDES, Side, Sitting


def covered_items(sealed: Sealed, sitting: Sitting) -> Iterator[Item]:
    """Yields the items that the sitting covers, in the order of asking. Those of a watch are its duels."""
    if sitting.watch:
        return (sealed.items[key] for key in sitting.watch.duels)
    return (item for item in sealed.items.values() if sitting.sample is None or item.rank < sitting.sample)


def asked_items(sealed: Sealed, sitting: Sitting) -> Iterator[Item]:
    """Yields the covered items that the candidate has."""
    return (item for item in covered_items(sealed, sitting) if item.candidate is not None)


def draws(protocol: Protocol, item: Item) -> range:
    """Returns the numbers of an item's draws. An item that is repeated has one more."""
    return range(1, protocol.draws + item.repeated + 1)


def orders(protocol: Protocol, item: Item) -> tuple[Side, ...]:
    """Returns the side that sits in seat A in each of an item's duels, in the order of asking."""
    if protocol.orders == "random":
        return (item.first,)
    return SIDES if item.first == SIDES[0] else SIDES[::-1]


def submission_of(sealed: Sealed, item: Item, side: Side, lookup: SubmissionLookup) -> Submission:
    return lookup(getattr(sealed.protocol, side), getattr(item, side))


def probe_results(attachments: Mapping[str, Any], side: Side, key: str | None) -> list[ProbeResult]:
    """Reads one submission's probe results from the sealed attachments."""
    return [ProbeResult(*result) for result in attachments.get("probes", {}).get(side, {}).get(key, ())]


def blinder(protocol: Protocol, terms: Terms, task: Sequence[Submission] = ()) -> Blinder:
    """Returns the blinder for the submissions of one task."""
    return Blinder(
        redactor_for(protocol, terms, task), protocol.target_role, protocol.max_project_chars, protocol.show or ()
    )


def material_of(sealed: Sealed, item: Item, lookup: SubmissionLookup, sides: Sequence[Side] = SIDES) -> Material:
    """Builds an item's blind material, with one exhibit for each of the sides, in their order."""
    submissions = [submission_of(sealed, item, side, lookup) for side in sides]
    sealed.require_text()
    probes = [probe_results(sealed.attachments, side, getattr(item, side)) for side in sides]
    terms = sealed_terms(sealed.protocol, sealed.attachments)
    return blinder(sealed.protocol, terms, submissions).material(submissions, probes)


def readable_material(sealed: Sealed, item: Item, lookup: SubmissionLookup, sides: Sequence[Side] = SIDES) -> Material:
    """Builds an item's material for a reader, never a judge. Where the text is not here, it says so instead."""
    try:
        return material_of(sealed, item, lookup, sides)
    except NoTextError:
        return Material(LEFT_OUT, None, tuple(Exhibit(text=NOT_HERE) for _ in sides))


def readable_submissions(
    sealed: Sealed, item: Item, lookup: SubmissionLookup, sides: Sequence[Side]
) -> dict[Side, Submission]:
    """Returns an item's submissions for a reader, or none where their text is not here."""
    try:
        return {side: submission_of(sealed, item, side, lookup) for side in sides}
    except NoTextError:
        return {}


def seated(exhibits: tuple[Exhibit, ...], first: Side | None) -> tuple[Exhibit, ...]:
    """Reorders the exhibits from baseline and candidate to seats A and B."""
    return exhibits[::-1] if first == "candidate" else exhibits


def question(protocol: Protocol, form: Form, material: Material) -> Question:
    criteria = protocol.criteria if form == "margin" else None
    return Question(
        form=form,
        rubric=protocol.rubric,
        prompts=protocol.prompts | (protocol.criteria_prompts or {}) if criteria else protocol.prompts,
        criteria=criteria or (),
        brief=material.brief,
        reference=material.reference,
        exhibits=material.exhibits,
        range=protocol.range,
        background=material.background,
        calls_shown="tool-calls" in (protocol.show or ()),
    )
