"""An audit's findings as labelled facts."""

from collections.abc import Iterator

from workbench.errors import some
from workbench.studies.audits.results import STATUS_WORDS, Audit, Check
from workbench.studies.phrases import Figures, coefficient, percent

_MOST_QUOTES = 10
_LONGEST_QUOTE = 200


def verdict_on(check: Check) -> str:
    return f"{STATUS_WORDS[check.status]}: {check.reading}" if check.status else check.reading


def measure_facts(audit: Audit) -> Iterator[tuple[str, str]]:
    figures = Figures(audit.detail.protocol.width)
    writers = {"share": percent, "correlation": coefficient, "shift": figures.signed}
    for name, value in audit.measures.items():
        write = writers.get(name.rpartition("_")[2], "{:,}".format)
        yield name.replace("_", " ").capitalize(), write(value)


def audit_facts(audit: Audit) -> Iterator[tuple[str, str]]:
    figures = Figures(audit.detail.protocol.width)
    for check in audit.checks:
        if check.estimate is None:
            yield check.arm, verdict_on(check)
            continue
        effect = f"{figures.estimate(check.estimate)} {audit.unit}, n = {check.estimate.n:,}"
        yield check.arm, f"{check.description}: {effect}; {verdict_on(check)}"
        yield from ((f"  {label}", text) for label, text in check_facts(check, figures))
    yield from measure_facts(audit)
    yield from _quote_facts(audit)
    for sitting in audit.sittings[1:]:
        arms = "; ".join(f"{arm} {figures.estimate(estimate)}" for arm, estimate in sitting.arms.items())
        mark = " (flagged)" if sitting.flagged else "" if sitting.finished else " (unfinished)"
        yield f"Sitting {sitting.number}", f"{sitting.opened[:10]}{mark}: {arms or 'no verdicts yet'}"
    if audit.advice:
        yield "Try next", audit.advice


def _quote_facts(audit: Audit) -> Iterator[tuple[str, str]]:
    """A passage that recurs is given once, with its places."""
    places: dict[tuple[str, str], list[str]] = {}
    for quote in audit.quotes:
        places.setdefault((quote.kind, " ".join(quote.quote.split())), []).append(quote.item)
    for (kind, words), items in list(places.items())[:_MOST_QUOTES]:
        yield "Quote", f"{some(items)}, {kind}: {words[:_LONGEST_QUOTE]}"
    if len(places) > _MOST_QUOTES:
        yield "Quote", f"and {len(places) - _MOST_QUOTES:,} more: --json lists them all"


def check_facts(check: Check, figures: Figures) -> Iterator[tuple[str, str]]:
    if check.noise_band is not None:
        shuffle = check.reshuffle
        beyond = shuffle and f"; single items moved {figures.plain(shuffle.tau)} beyond noise (p = {shuffle.p:.2g})"
        yield "noise", f"repeats allow the mean ±{figures.plain(check.noise_band)}{beyond or ''}"
    if (worst := check.worst) and worst.change:
        yield "worst case", f"{worst.item}: from {figures.plain(worst.control)} to {figures.plain(worst.altered)}"
    if len(check.by_start) > 1:
        bands = (f"{band.name(figures)}: {figures.signed(band.estimate.mean)}" for band in check.by_start)
        yield "by start", "; ".join(bands)
