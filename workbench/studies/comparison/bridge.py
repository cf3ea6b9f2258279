"""Sets a bridge's gains against those of the comparison whose questions it asked again."""

from collections.abc import Iterator

from workbench.errors import Notice, count
from workbench.phrases import Figures, percent
from workbench.protocol import Sealed
from workbench.stats.estimate import Estimate, Movement, movement
from workbench.stats.interval import interval
from workbench.studies.comparison.results import Bridge, Comparison, DifferingDuel
from workbench.studies.comparison.sitting import SittingTally
from workbench.studies.tally import sign

BRIDGED = "bridged"
"""The attachment that holds the old gains by item, so that a bridge's findings need no other study."""

_UNITS: dict[Movement, str] = {
    "moved": "so steps before and after the bridge are not in the same units",
    "open": "so no change of units is shown, though one is not ruled out",
    "stable": "which is too little to matter",
}


def bridge_findings(sealed: Sealed, tallied: SittingTally) -> Bridge | None:
    """Measures the agreement and the shift over the tasks that both judged. Nothing is rescaled."""
    protocol = sealed.protocol
    if protocol.bridge is None:
        return None
    old = sealed.attachments[BRIDGED]
    both = [(item, old[item.key], tally.gain) for item, tally in tallied.judged if item.key in old]
    differing = [DifferingDuel(item.key, before, after) for item, before, after in both if sign(before) != sign(after)]
    agreement = shift = status = None
    summary = f"No task has a result from both {protocol.bridge.name} and this bridge yet."
    if both:
        agreement, clusters = 1 - len(differing) / len(both), [item.cluster for item, _, _ in both]
        shift = interval([after - before for _, before, after in both], protocol.max_points, clusters=clusters)
        status = movement(shift, protocol.negligible)
        summary = (
            f"With {' and '.join(protocol.bridge.changes)}, {percent(agreement)} of {count(len(both), 'task')} have "
            f"the same winner as in {protocol.bridge.name}. {_shift_words(shift, Figures(protocol.width))}, "
            f"{_UNITS[status]}."
        )
    return Bridge(
        from_=protocol.bridge.name,
        agreement=agreement,
        shift=shift,
        status=status,
        tasks=len(both),
        differing=sorted(differing, key=lambda one: (-abs(one.after - one.before), one.item)),
        summary=summary,
    )


def _shift_words(shift: Estimate, figures: Figures) -> str:
    return f"The gain shifts by {figures.signed(shift.mean)} points (95% interval {figures.span(shift)})"


def bridge_warnings(found: Comparison) -> Iterator[Notice]:
    if found.bridge and found.bridge.shift and found.bridge.status == "moved":
        shift = _shift_words(found.bridge.shift, Figures(found.detail.protocol.width))
        yield Notice("bridge_shifted", f"{shift} from {found.bridge.from_}, {_UNITS['moved']}. Nothing is rescaled.")
