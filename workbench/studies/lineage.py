"""How comparisons follow each other in chains: by anchors, across bridges, and through direct duels."""

from collections.abc import Callable, Iterable
from math import hypot, isclose
from typing import NamedTuple

from workbench.protocol import Anchor, Link, Protocol
from workbench.settings.rubrics import current_wording
from workbench.studies.comparison.results import Calibrated, Comparison, score_after

OTHER_RUBRIC = "another rubric"


class Entry(NamedTuple):
    """A comparison that has not been analysed."""

    name: str
    seal: str
    protocol: Protocol


def same_judges(one: Protocol, other: Protocol) -> bool:
    mine, theirs = ({judge.label: judge.identity for judge in protocol.judges} for protocol in (one, other))
    return mine == theirs


def instrument_changes(old: Protocol, new: Protocol) -> list[str]:
    """Words what keeps two protocols' gains from being in the same units."""
    asked = any(judge.askable for judge in new.judges)
    differs = {
        "another judge": not same_judges(old, new),
        OTHER_RUBRIC: current_wording(old.rubric) != current_wording(new.rubric),
        "another wording of the prompt": asked and old.prompts != new.prompts,
        "other parts of the task shown": asked and old.show != new.show,
    }
    return [what for what, true in differs.items() if true]


def chain_se(found: Comparison) -> float | None:
    """Returns the standard error of the sum of the gains along a chain, up to this comparison."""
    anchor = found.detail.protocol.anchor
    if found.bridge:
        return anchor.se if anchor else None
    if found.gain is None or found.gain.se is None:
        return None
    return hypot(found.gain.se, anchor.se if anchor else 0)


def score_from(found: Comparison, start: float | None) -> Calibrated | None:
    """Returns a comparison's calibrated score or, with `start`, its gain added to that score."""
    if start is None or found.gain is None:
        return found.score.calibrated
    return score_after(start, found.gain)


def parent_link(protocol: Protocol) -> Link | None:
    """Returns the link to the comparison that this one goes on from."""
    return (protocol.anchor and protocol.anchor.parent) or protocol.bridge


class Lineage:
    """A workspace's comparisons, oldest first. `findings` analyses one by name, and is called for as few as can be."""

    def __init__(self, entries: Iterable[Entry], findings: Callable[[str], Comparison]) -> None:
        self.entries = {entry.name: entry for entry in entries}
        self.findings = findings
        self._protocols = {entry.seal: entry.protocol for entry in self.entries.values()}
        self._unchained = [entry for entry in self.entries.values() if not parent_link(entry.protocol)]

    def links_to(self, found: Comparison) -> list[Comparison]:
        """Lists the comparisons that lead up to this one, oldest first, and ends with it."""
        links = [found]
        while parent := self._anchored_on(links[0]):
            # What goes on from a direct duel goes on from the link that it replaces.
            replaced = self.replaced_link(parent.name)
            known = replaced is None or any(link.name == replaced for link in links)
            links.insert(0, parent if known else self.findings(str(replaced)))
        return links

    def direct_duels(self, name: str) -> list[str]:
        """Names the comparisons of this link's candidate against its chain's first baseline, oldest first."""
        link = self.entries.get(name)
        return [entry.name for entry in self._unchained if link and self._is_direct(entry, link)]

    def direct_duel(self, name: str) -> Comparison | None:
        """Returns the direct duel that replaces this link's summed score: the latest that ran to its end."""
        duels = map(self.findings, reversed(self.direct_duels(name)))
        return next((one for one in duels if one.state == "complete" and one.gain), None)

    def folded_into(self, name: str) -> list[str]:
        """Names the comparisons that a chain shows only through this link: its earlier looks and its direct duels."""
        seals, link = set(), self.entries[name].protocol.extends if name in self.entries else None
        while link:
            seals.add(link.seal)
            link = self._protocols[link.seal].extends if link.seal in self._protocols else None
        return [*(entry.name for entry in self.entries.values() if entry.seal in seals), *self.direct_duels(name)]

    def replaced_link(self, name: str) -> str | None:
        """Names the link whose summed score this comparison measures directly, if it is a direct duel."""
        duel = self.entries.get(name)
        if duel is None or parent_link(duel.protocol):
            return None
        return next((link.name for link in reversed(self.entries.values()) if self._is_direct(duel, link)), None)

    def _is_direct(self, duel: Entry, link: Entry) -> bool:
        own, last = duel.protocol, link.protocol
        if (own.range, own.scale) != (last.range, last.scale):
            return False
        if own.anchor and own.anchor.replaces:
            return own.anchor.replaces.seal == link.seal and not instrument_changes(last, own)
        if own.candidate != last.candidate or own.baseline == last.baseline or instrument_changes(last, own):
            return False
        first, seal = last, link.seal
        while (parent := parent_link(first)) and parent.seal in self._protocols:
            first, seal = self._protocols[parent.seal], parent.seal
        return parent_link(first) is None and first.baseline == own.baseline and seal != duel.seal

    def _anchored_on(self, found: Comparison) -> Comparison | None:
        protocol = found.detail.protocol
        if (link := parent_link(protocol)) is None:
            return None
        # Loading can rename a study, and a seal can be run twice with other verdicts: only the score tells which.
        names = [entry.name for entry in self.entries.values() if entry.seal == link.seal]
        others = map(self.findings, sorted(names, key=lambda name: name != link.name))
        return next((other for other in others if _gave(other, protocol.anchor)), None)


def _gave(found: Comparison, anchor: Anchor | None) -> bool:
    """Tells whether an anchor is this comparison's score. A bridge of a comparison without a score has no anchor."""
    if anchor is None:
        return True
    score = score_from(found, anchor.start)
    return score is not None and isclose(score.mean, anchor.value, abs_tol=1e-9)
