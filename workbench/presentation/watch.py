"""Words what a watch has found, beside its summary."""

from collections.abc import Iterator

from workbench.errors import count
from workbench.phrases import Figures, day
from workbench.presentation.blocks import Fact, Tile
from workbench.studies.watch.results import Watch


def _evidence(found: Watch) -> str:
    amount = f"{found.evidence:,.2f}" if found.evidence < 1e6 else "over a million"
    return f"{amount}; the alarm is raised at {found.threshold:g}"


def watch_facts(found: Watch) -> Iterator[Fact]:
    """Lists a watch's figures."""
    figures, detail = Figures(found.detail.width), found.detail
    span = "since the change" if found.changed else f"in the last {count(len(detail.measured), 'sitting')}"
    if found.score_shift:
        yield "Shift in scores", f"{figures.estimate(found.score_shift)} {span}; below 0 is stricter"
    if found.gain_shift:
        yield "Shift in duels", f"{figures.estimate(found.gain_shift)} {span}; above 0 favours the candidate"
    yield "Evidence of a change", _evidence(found)
    if detail.alarm:
        yield "Alarm", f"raised on {day(detail.alarm.opened)}, in sitting {detail.alarm.number}"
    start = "the reset" if detail.reference.is_reset else "the first"
    yield "Sittings", f"{found.sittings:,}, from {start} on {day(detail.reference.opened)}"
    yield "Name", found.name


def watch_tile(found: Watch) -> Tile:
    """Says whether the judge has changed since the study was judged."""
    value = "Changed" if found.changed else "No change found" if found.detail.measured else "Not tested yet"
    return Tile("Has the judge changed since?", value, found.summary, "bad" if found.changed else "plain")
