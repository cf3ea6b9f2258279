"""Words what a watch, or a later sitting, says of the judge as it is now."""

from collections.abc import Iterator

from workbench.errors import count
from workbench.phrases import Figures, day
from workbench.presentation.blocks import Fact, Tile, Tone
from workbench.studies.watch.results import Latest, Watch

_STATUS: dict[str, tuple[str, Tone]] = {
    "changed": ("Yes, but only after this result", "bad"),
    "quiet": ("No change found", "plain"),
    "untested": ("Not tested yet", "plain"),
}


def watch_facts(found: Watch) -> Iterator[Fact]:
    """Lists a watch's figures."""
    figures, detail = Figures(found.detail.width), found.detail
    span = "since the change" if found.changed else f"in the last {count(len(detail.measured), 'run')}"
    if found.score_shift:
        yield "Shift in scores", f"{figures.estimate(found.score_shift)} {span}; below 0 is stricter"
    if found.gain_shift:
        yield "Shift in duels", f"{figures.estimate(found.gain_shift)} {span}; above 0 favours the candidate"
    amount = f"{found.evidence:,.2f}" if found.evidence < 1e6 else "over a million"
    yield "Evidence of a change", f"{amount}; the alarm is raised at {found.threshold:g}"
    if detail.alarm:
        yield "Alarm", f"raised on {day(detail.alarm.opened)}, in run {detail.alarm.number}"
    start = "the reset" if detail.reference.is_reset else "the first"
    yield "Runs", f"{found.sittings:,}, from {start} on {day(detail.reference.opened)}"
    yield "Name", found.name


def latest_facts(latest: Latest | None) -> Iterator[Fact]:
    """Says whether the judge has moved since the first sitting, where there is a later one."""
    if latest:
        yield "The judge now", latest.text


def latest_tiles(latest: Latest | None) -> Iterator[Tile]:
    """Shows the same as a tile."""
    if latest:
        value, tone = _STATUS[latest.status]
        stands = " The result above was judged before that, and stands." * (latest.status == "changed")
        yield Tile(
            "Has the judge changed since this comparison?",
            value,
            latest.text + stands,
            tone,
            "answer" if latest.status == "changed" else "tests",
        )
