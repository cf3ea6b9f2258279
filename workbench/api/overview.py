"""The comparisons of a workspace by chain, which needs no analysis, and the decisions of those that are looked at."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from workbench import runner
from workbench.api.browsing import matches, searched_words
from workbench.api.cache import analysed
from workbench.api.watching import alarms_elsewhere
from workbench.errors import Notice, WorkbenchError
from workbench.jobs import led_by
from workbench.protocol import Link
from workbench.store import Store, StudyEntry
from workbench.studies.audits.card import audits_bearing_on
from workbench.studies.comparison.results import Comparison
from workbench.studies.gate import Gate, decide
from workbench.studies.gate.results import DECISION_WORDS as DECISION_WORDS
from workbench.studies.lineage import parent_link


class Row(NamedTuple):
    """A comparison's place in the overview."""

    entry: StudyEntry
    chain: str
    """The title of its chain. Empty where it is in none."""
    parent: str | None
    """The comparison that it amends or extends, and under which it stands."""
    depth: int


class Standing(NamedTuple):
    """A comparison's findings, with what the gate says of them."""

    found: Comparison
    gate: Gate
    running: bool


def rows_by_chain(folder: Path, search: str | None = None) -> list[Row]:
    """Lists the comparisons: the newest chain and release first, and each amendment under its parent.

    Those that are in no chain stand together.
    """
    with Store(folder, create=False) as store:
        entries, former = store.studies("comparison"), store.former_names()
    place = {entry.name: number for number, entry in enumerate(entries)}
    by_seal: dict[str, list[StudyEntry]] = defaultdict(list)
    for entry in entries:
        by_seal[entry.seal].append(entry)

    def linked(link: Link | None) -> StudyEntry | None:
        twins = by_seal.get(link.seal, []) if link else []
        return min(twins, key=lambda one: link is None or one.name != former.get(link.name, link.name), default=None)

    under: dict[str | None, list[StudyEntry]] = defaultdict(list)
    for entry in entries:
        parent = linked(entry.protocol.parent)
        under[parent.name if parent else None].append(entry)

    def family(entry: StudyEntry, parent: str | None = None, depth: int = 0) -> Iterator[Row]:
        yield Row(entry, "", parent, depth)
        for child in under[entry.name]:
            yield from family(child, entry.name, depth + 1)

    def first_of(entry: StudyEntry) -> str:
        if entry.name not in firsts:
            replaced = entry.protocol.anchor.replaces if entry.protocol.anchor else None
            before = linked(entry.protocol.parent) or linked(parent_link(entry.protocol) or replaced)
            firsts[entry.name] = first_of(before) if before else entry.name
        return firsts[entry.name]

    firsts: dict[str, str] = {}
    chains: dict[str, list[list[Row]]] = defaultdict(list)
    for entry in under[None]:
        chains[first_of(entry)].append(list(family(entry)))
    groups = [_titled(own) for own in chains.values() if own[1:]]
    groups.append([own[0] for own in chains.values() if not own[1:]])

    def newest(rows: Sequence[Row]) -> int:
        return max((place[row.entry.name] for row in rows), default=-1)

    ordered = [[row for rows in reversed(group) for row in rows] for group in groups]
    rows = (row for group in sorted(ordered, key=newest, reverse=True) for row in group)
    return [row for row in rows if matches(search, *searched_words(row.entry, former))]


def _titled(families: list[list[Row]]) -> list[list[Row]]:
    title = f"{families[0][0].entry.baseline_name} → {families[-1][0].entry.candidate_name}"
    return [[row._replace(chain=title) for row in rows] for rows in families]


def standings(folder: Path, names: Sequence[str]) -> dict[str, Standing | WorkbenchError]:
    """Decides each comparison as `gate` would. One that cannot be opened has its error instead."""
    results: dict[str, Standing | WorkbenchError] = {}
    with Store(folder, create=False) as store:
        studies = [(entry.name, entry.protocol) for entry in store.studies()]
        watched, alarms = store.watched(), dict[str, list[Notice]]()
        for name in names:
            try:
                found, sealed = analysed(folder, name), store.sealed(name)
                assert isinstance(found, Comparison)
                key = name if name in watched else repr(sealed.protocol.judges)
                if watched and key not in alarms:
                    alarms[key] = list(alarms_elsewhere(store, sealed))
                alarmed = led_by(alarms.get(key, ()), found)
                gate = decide(alarmed, audits_bearing_on(found, studies, lambda audit: analysed(folder, audit)))
                results[name] = Standing(found, gate, runner.status(store, sealed).running)
            except WorkbenchError as error:
                results[name] = error
    return results
