"""A comparison's duels: the table with its filters, and one duel in full. Nothing here is blind."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from workbench.api.texts import Glimpse, Texts
from workbench.blinding import Material
from workbench.errors import WorkbenchError, some
from workbench.judges.stored_requests import turns_of
from workbench.messages import in_app
from workbench.presentation.material import withheld_texts
from workbench.presentation.one_duel import FullDuel, full_duel
from workbench.presentation.rows import id_order
from workbench.store import Store
from workbench.studies.comparison.agreement import judges_split
from workbench.studies.comparison.analysis import margin_of
from workbench.studies.comparison.harm import decisive_side
from workbench.studies.comparison.people import judge_differs
from workbench.studies.comparison.results import MARGIN_KEYS, WINNERS, Comparison, Duel
from workbench.studies.comparison.review import reviewers_differ, standing
from workbench.studies.comparison.sensitivity import NO_CATEGORY
from workbench.studies.duel import DUEL
from workbench.studies.tally import sign
from workbench.trial import Call, Label, Side, Sitting, unseat
from workbench.votes import in_order

SHOWS = {
    "all": "All",
    "disputed": "Disputed",
    "wins": "Wins",
    "losses": "Losses",
    "decisive-losses": "Decisive losses",
    "decisive-wins": "Decisive wins",
    "missing": "Missing",
    "failed": "Failed calls",
    "split": "Judges split",
    "bridge": "Differ across the bridge",
    "probes": "Against the probes",
    "people-disagree": "The judge and people disagree",
    "reviewers-differ": "Reviewers differ",
    "addressed": "Addresses the judge",
}
"""The values of `show` in a URL, with their names on the page."""

MARGIN_FILTERS = tuple(MARGIN_KEYS.values())
"""The values of `margin` in a URL."""

_BY_OUTCOME = ("wins", "losses", "decisive-losses", "decisive-wins")


class Filters(NamedTuple):
    """Which duels the table shows. Each field is a parameter of the page's URL."""

    show: str = "all"
    margin: str | None = None
    """One of `MARGIN_FILTERS`."""
    category: str | None = None
    search: str = ""
    criterion: str | None = None
    """Keeps the duels that have a result on it, and puts those with the lowest gain on it first."""
    theme: str | None = None
    """The title of a theme of the comparison's explanation."""


class DuelRow(NamedTuple):
    """One line of the table."""

    duel: Duel
    steps: int | None
    """The margin nearest to its gain; None where it is missing."""
    glimpse: Glimpse
    marks: list[str]
    """Keys of `SHOWS`: why it deserves a look."""


class Attempt(NamedTuple):
    """One call to a judge about a duel."""

    call: Call
    steps: int | None
    """In the candidate's favour; None where the call gave no margin."""

    @property
    def request_turns(self) -> list[tuple[str, str]]:
        """Each role of the request with its words; empty where the request has another shape."""
        try:
            return turns_of(json.loads(self.call.request or ""))
        except (ValueError, LookupError, TypeError, AttributeError):
            return []


@dataclass(frozen=True)
class DuelRecord:
    """One duel in full."""

    row: DuelRow
    material: Material
    """As it was judged: the baseline's exhibit, then the candidate's. Only the baseline's where the other is absent."""
    withheld: dict[Side, dict[str, str]]
    """What the judge was not shown of each side, by title."""
    sittings: list[tuple[Sitting, list[Attempt]]]
    labels: list[Label]
    """All that people did with it, oldest first."""

    @property
    def votes(self) -> list[tuple[Label, bool]]:
        """Every vote and skip, each with whether it still stands."""
        stands = standing(self.labels).values()
        said = [label for label in self.labels if label.action in ("vote", "skip")]
        return [(label, any(label is one for one in stands)) for label in said]


def winner_of(steps: int) -> str:
    """Returns `baseline`, `tie` or `candidate` for a margin in the candidate's favour."""
    return WINNERS[sign(steps)]


def _category(duel: Duel) -> str:
    return duel.item.category or NO_CATEGORY


def _gain(duel: Duel) -> float:
    return duel.tally.gain if duel.tally else 0.0


@dataclass(frozen=True)
class DuelTable:
    """A comparison's duels, to be filtered, listed and opened."""

    found: Comparison
    texts: Texts
    themes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The duels of each theme of the comparison's explanation, by its title."""

    @cached_property
    def duels(self) -> dict[str, Duel]:
        """The duels by key: the most conflicted disputes first, then those against the probes, then by gain."""
        places = {key: place for place, key in enumerate(self.found.detail.for_review)}
        ordered = sorted(
            self.found.detail.duels,
            key=lambda duel: (places.get(duel.item.key, len(places)), not duel.tally, -abs(_gain(duel)), duel.item.key),
        )
        return {duel.item.key: duel for duel in ordered}

    @cached_property
    def groups(self) -> dict[str, set[str]]:
        """The duels under each key of `SHOWS` but `addressed`, which takes a reading of every text."""
        found, protocol = self.found, self.found.detail.protocol
        with Store(self.texts.folder, create=False) as store:
            troubled = store.troubled_items(store.sittings(self.texts.sealed)[0].id)
        votes = found.detail.votes
        return {
            "all": set(self.duels),
            "disputed": self._where(lambda duel: duel.tally is not None and duel.tally.disputed),
            "wins": self._where(lambda duel: _gain(duel) > 0),
            "losses": self._where(lambda duel: _gain(duel) < 0),
            "decisive-losses": self._where(lambda duel: decisive_side(_gain(duel), found.scale) < 0),
            "decisive-wins": self._where(lambda duel: decisive_side(_gain(duel), found.scale) > 0),
            "missing": self._where(lambda duel: duel.tally is None),
            "failed": troubled & self.duels.keys(),
            "split": self._where(lambda duel: judges_split(protocol, duel)) if found.jury else set(),
            "bridge": {one.item for one in found.bridge.differing} if found.bridge else set(),
            "probes": set(found.probes.preferred_failing if found.probes else ()),
            "people-disagree": set() if protocol.by_people else self._where(lambda duel: judge_differs(duel, votes)),
            "reviewers-differ": {key for key in votes if key in self.duels and reviewers_differ(votes[key])},
        }

    @cached_property
    def categories(self) -> list[str]:
        names = set(map(_category, self.duels.values()))
        return [] if names == {NO_CATEGORY} else sorted(names)

    def _where(self, test: Callable[[Duel], bool]) -> set[str]:
        return {key for key, duel in self.duels.items() if test(duel)}

    def _steps(self, duel: Duel) -> int | None:
        return margin_of(duel.tally.gain, self.found.scale) if duel.tally else None

    def select(self, filters: Filters) -> list[str]:
        """Returns the keys of the duels that pass the filters, in order. Wins and losses come largest first."""
        show, margin, category, search, criterion, theme = filters
        for name, value, known in (("show", show, SHOWS), ("margin", margin, MARGIN_FILTERS)):
            if value is not None and value not in known:
                raise WorkbenchError("bad_filter", f"{name} cannot be {value!r}. It is one of: {', '.join(known)}.")
        chosen = self._of_theme(self.group(show), theme)
        if search.strip():
            chosen = chosen & self.texts.holding(search.strip()).keys()
        duels = [duel for key, duel in self.duels.items() if key in chosen and category in (None, _category(duel))]
        if margin:
            duels = [
                duel for duel in duels if (steps := self._steps(duel)) is not None and MARGIN_KEYS[steps] == margin
            ]
        if show in _BY_OUTCOME:
            duels.sort(key=lambda duel: -abs(_gain(duel)))
        return self._by_criterion([duel.item.key for duel in duels], criterion)

    def group(self, show: str) -> set[str]:
        return self.texts.addressed if show == "addressed" else self.groups[show]

    def counts(self, filters: Filters, shows: Iterable[str]) -> dict[str, int]:
        """Counts the duels that each of these values of `show` would list, with the other filters as they are."""
        passing = set(self.select(filters._replace(show="all")))
        return {show: len(passing & self.group(show)) for show in shows}

    def _of_theme(self, keys: set[str], theme: str | None) -> set[str]:
        if theme is not None and theme not in self.themes:
            raise WorkbenchError("bad_filter", f"{self.found.name} has no theme {theme!r}.")
        return keys if theme is None else keys.intersection(self.themes[theme])

    def _by_criterion(self, keys: list[str], criterion: str | None) -> list[str]:
        if criterion is None:
            return keys
        if criterion not in (criteria := self.found.detail.criteria):
            known = f"Its criteria are: {', '.join(criteria)}." if criteria else "It has none."
            raise WorkbenchError("bad_filter", f"{self.found.name} has no criterion {criterion!r}. {known}")
        gains = criteria[criterion].gains
        return sorted((key for key in keys if key in gains), key=gains.__getitem__)

    def rows(self, keys: Collection[str]) -> list[DuelRow]:
        return [self._row(key, glimpse) for key, glimpse in self.texts.glimpses(keys).items()]

    def _row(self, key: str, glimpse: Glimpse) -> DuelRow:
        # A task beyond an early stop is in no table, but a link to it still opens.
        duel = self.duels.get(key) or Duel(self.texts.sealed.items[key], [], None)
        marks = [show for show, keys in self.groups.items() if key in keys and show not in ("all", *_BY_OUTCOME)]
        return DuelRow(duel, self._steps(duel), glimpse, marks + ["addressed"] * bool(glimpse.addressed))

    def record(self, key: str) -> DuelRecord:
        """Reads one duel in full."""
        sealed = self.texts.sealed
        if key not in sealed.items:
            known = in_app(f"Its duels are: {some(sorted(sealed.items, key=id_order))}.", "Pick one from the table.")
            raise WorkbenchError("unknown_duel", f"{sealed.name} has no duel {key!r}. " + known)
        item = sealed.items[key]
        with Store(self.texts.folder, create=False) as store:
            own = self.texts.submissions(store, item)
            return DuelRecord(
                row=self.rows([key])[0],
                material=self.texts.material(store, item),
                withheld={side: withheld_texts(one, sealed.protocol.show or ()) for side, one in own.items()},
                sittings=[(one, _attempts(store.calls(one.id, key))) for one in store.sittings(sealed)],
                labels=[label for label in in_order(store.labels(sealed)) if label.item == key],
            )

    def in_full(self, key: str) -> FullDuel:
        """Reads one duel as plain data."""
        record = self.record(key)
        calls = [(sitting, one.call) for sitting, attempts in record.sittings for one in attempts]
        return full_duel(self.found, record.row.duel, record.row.steps, record.material, calls)


def _attempts(calls: Iterable[Call]) -> list[Attempt]:
    """Sorts calls, duels before scores, then by judge, order and draw. Retries keep their order of arrival."""
    attempts = []
    for call in calls:
        margin = call.verdict.value if call.trial.arm == DUEL else None
        attempts.append(Attempt(call, unseat(margin, call.trial.first) if isinstance(margin, str) else None))

    def place(attempt: Attempt) -> tuple[bool, str, str, str, int]:
        trial = attempt.call.trial
        return trial.arm != DUEL, trial.judge, trial.arm, trial.first or "", trial.draw

    return sorted(attempts, key=place)
