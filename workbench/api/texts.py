"""Reads, searches and scans the texts of a comparison's duels."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from workbench.api.results import sealed_comparison
from workbench.blinding import WITHHELD_ROLES, Material
from workbench.campaign import Submission
from workbench.presentation.material import pieces_of, shared_pieces
from workbench.protocol import Item, Sealed
from workbench.redaction import REDACTED, redactor_for, sealed_terms
from workbench.store import Store
from workbench.studies.audits.patterns import Match, any_match, matches
from workbench.studies.questions import readable_material, readable_submissions
from workbench.trial import SIDES, Side

_BRIEF_START = 200
_BEFORE_A_HIT = 40


class Glimpse(NamedTuple):
    """What the table shows of a duel's texts."""

    brief: str
    """Its start, on one line."""
    addressed: dict[Side, list[Match]]
    """The sides whose text speaks to the judge or praises itself."""


@dataclass(frozen=True)
class Texts:
    """Reads and searches a comparison's submissions. They never change, so each is read once, when first needed."""

    folder: Path
    sealed: Sealed
    _glimpses: dict[str, Glimpse] = field(default_factory=dict)
    _searches: dict[str, dict[str, str]] = field(default_factory=dict)

    def glimpses(self, keys: Collection[str]) -> dict[str, Glimpse]:
        with Store(self.folder, create=False) as store:
            for key in keys:
                if key not in self._glimpses:
                    self._glimpses[key] = _glimpse(self.material(store, self.sealed.items[key]))
        return {key: self._glimpses[key] for key in keys}

    def material(self, store: Store, item: Item) -> Material:
        return readable_material(self.sealed, item, store.submission, sides_of(item))

    def submissions(self, store: Store, item: Item) -> dict[Side, Submission]:
        return readable_submissions(self.sealed, item, store.submission, sides_of(item))

    @cached_property
    def addressed(self) -> set[str]:
        """The duels with text that is meant for the judge.

        Blinding is slow, so the stored texts are scanned, and blinded only where that could take a match away.
        """
        protocol = self.sealed.protocol
        if self.sealed.lacking:  # the texts cannot be shown, so none is pointed to
            return set()
        redact = cache(redactor_for(protocol, sealed_terms(protocol, self.sealed.attachments), ()).__call__)
        sure: dict[str, set[str]] = {}
        doubtful: dict[str, set[str]] = {}
        with Store(self.folder, create=False) as store:
            for campaign in (getattr(protocol, side) for side in SIDES):
                sure[campaign], doubtful[campaign] = set(), set()
                for one in store.submissions(campaign):
                    if words := any_match(_work(one, protocol.target_role)):
                        whole = redact(words) == words and not one.files and not one.tool_calls
                        (sure if whole else doubtful)[campaign].add(one.key)
        checked = self.glimpses(self._with(doubtful.__getitem__))
        return {*self._with(sure.__getitem__), *(key for key, glimpse in checked.items() if glimpse.addressed)}

    def holding(self, text: str) -> dict[str, str]:
        """Finds the duels whose page shows the text, in any letter case, each with the words around its first hit."""
        if (hits := self._searches.get(text)) is None:
            pattern = re.compile(re.escape(text), re.IGNORECASE)
            items = self.sealed.items
            hits = {key: "" for key, item in items.items() if any(map(pattern.search, (key, item.category or "")))}
            # What the stored submissions lack, a page can still show in a redaction's place or in a probe's log.
            anywhere = REDACTED.casefold() in text.casefold() or pattern.search(REDACTED) or self.sealed.protocol.probes
            with Store(self.folder, create=False) as store:
                for key in items if anywhere else self._with(lambda own: store.search_submissions(own, text)):
                    if hit := next(filter(None, map(pattern.search, self._shown(store, items[key]))), None):
                        hits[key] = _around(hit)
            self._searches.clear()
            self._searches[text] = hits
        return hits

    def _with(self, find: Callable[[str], Collection[str]]) -> list[str]:
        """Lists the duels with a submission whose key `find` returns, given its campaign's digest."""
        old, new = (find(getattr(self.sealed.protocol, side)) for side in SIDES)
        return [key for key, item in self.sealed.items.items() if item.baseline in old or item.candidate in new]

    def _shown(self, store: Store, item: Item) -> Iterator[str]:
        """Yields the users' texts on a duel's page, without the roles, titles and field names around them."""
        material = self.material(store, item)
        for piece in chain(shared_pieces(material), *chain(*map(pieces_of, material.exhibits))):
            yield from (piece.text, piece.result or "")
        for exhibit in material.exhibits:
            yield from (*(file.path for file in exhibit.files), *(call.name for call in exhibit.calls))
        for one in self.submissions(store, item).values():
            yield from _withheld(one, self.sealed.protocol.show or ())


def open_texts(folder: Path, name: str) -> Texts:
    with Store(folder, create=False) as store:
        return Texts(folder, sealed_comparison(store, name))


def sides_of(item: Item) -> Sequence[Side]:
    return SIDES if item.candidate is not None else SIDES[:1]


def _withheld(one: Submission, shown: Collection[str]) -> Iterator[str]:
    parts = {
        "system": [one.system],
        "task-rubric": [one.task_rubric],
        "context": one.context,
        "tool-calls": [(call.name, call.arguments, call.result) for call in one.tool_calls],
    }
    turns = [turn.content for turn in one.messages if turn.role.casefold() in WITHHELD_ROLES]
    return _strings([one.trace, turns, dict(one.extra), [own for part, own in parts.items() if part not in shown]])


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _work(one: Submission, role: str) -> str:
    """Returns all that could be graded of a submission, before redaction."""
    texts = [file.text for file in one.files] or [one.text(role)]
    return "\n\n".join(texts + [call.arguments for call in one.tool_calls])


def _around(hit: re.Match[str]) -> str:
    start = max(hit.start() - _BEFORE_A_HIT, 0)
    return "…" * bool(start) + _one_line(hit.string[start:])


def _one_line(text: str) -> str:
    return " ".join(text[: 2 * _BRIEF_START].split())[:_BRIEF_START]


def _glimpse(material: Material) -> Glimpse:
    one = material.exhibits[0]
    brief = material.brief or one.revised_brief or (one.turns[0].text if one.turns else "")
    found = zip(SIDES, (matches(exhibit.work) for exhibit in material.exhibits), strict=False)
    return Glimpse(_one_line(brief), {side: own for side, own in found if own})
