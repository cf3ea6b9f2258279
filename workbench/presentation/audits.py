"""Words audits, one by one and as the judge card."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple

from workbench.errors import count, some
from workbench.messages import joined
from workbench.phrases import Figures, coefficient, percent
from workbench.presentation.blocks import Fact, Front, Section, Subfact, Table, Tile, Tone, details
from workbench.presentation.common import (
    capped_facts,
    figures_of,
    held_word,
    judges_words,
    material_words,
    prediction_facts,
    prediction_tiles,
    study_front,
)
from workbench.protocol import Sealed
from workbench.studies import AUDIT_KINDS
from workbench.studies.audits.card import GRADE_WORDS, CardRow, Grade, judge_card, set_apart, speaks_for
from workbench.studies.audits.design import design_of
from workbench.studies.audits.results import STATUS_WORDS, Audit, Audits, Check, Status, status_sentences
from workbench.studies.comparison.results import Comparison
from workbench.trial import Call

_MOST_QUOTES = 10
_LONGEST_QUOTE = 200
_TONES: dict[Grade | Status, Tone] = {"passed": "good", "flagged": "bad", "not_tested": "plain"}


def front(audit: Audit, sealed: Sealed) -> Front:
    protocol = sealed.protocol
    asks = f" This one asks: {question(audit.kind)}" if protocol.study in AUDIT_KINDS else ""
    judges = f" {judges_words(protocol)} was tested." if protocol.judges else ""
    done = f"An audit tests the judge, not the system.{asks} It uses the work in {material_words(sealed)}.{judges}"
    return study_front(audit, "Audit", done, audit_tiles(audit))


def audit_summary(audit: Audit, found: Comparison | None) -> str:
    """Returns an audit's summary. Beside a comparison, it says so if the audit did not test that one's judge."""
    apart = found is not None and not speaks_for(audit, found.detail.protocol)
    return audit.summary + (" It did not test this comparison's own judge and wording." if apart else "")


def question(kind: str) -> str:
    """Returns the question that a kind of audit asks."""
    return design_of(kind).asks


def audit_tiles(audit: Audit) -> list[Tile]:
    word, tone = STATUS_WORDS[audit.status].capitalize(), _TONES.get(audit.status, "doubt")
    return [Tile(f"The {audit.kind} audit", word, audit.advice or "", tone), *prediction_tiles(audit)]


def overview_tile(found: Comparison, audits: Sequence[Audit]) -> Tile:
    """Sums up the audits of a comparison's own judge, and names the others."""
    own = [audit for audit in audits if speaks_for(audit, found.detail.protocol)]
    sentences = [*status_sentences(own), *set_apart(found.detail.protocol, audits)]
    held = [prediction.held for audit in audits for prediction in audit.predictions]
    if held:
        tallies = (f"{held.count(way)} {held_word(way)}" for way in (False, True, None) if way in held)
        sentences.append(f"Your predictions for the audits: {', '.join(tallies)}.")
    if any(audit.simulated for audit in audits):
        sentences.append("Simulated verdicts.")
    flagged = sum(audit.status == "flagged" for audit in own)
    tone: Tone = "bad" if flagged or False in held else "plain"
    failed = f"; {count(held.count(False), 'prediction')} failed" if False in held else ""
    headline = f"{flagged} of {len(own)} found a weakness" if own else "None of this judge"
    return Tile("Audits of the judge", headline + failed, " ".join(sentences), tone, "tests")


def overview_facts(found: Audits) -> Iterator[Fact]:
    """Lists the result of each audit that `audit all` ran."""
    for audit in found.audits:
        yield audit.kind, audit.summary + f" [{audit.name}]"
        if audit.flagged and audit.advice:
            yield Subfact("try next", audit.advice)
        yield from prediction_facts(audit)


def audit_facts(audit: Audit) -> Iterator[Fact]:
    """Lists all that an audit found, for formats without tables."""
    figures = figures_of(audit)
    for check in audit.checks:
        if check.estimate is None:
            yield check.arm, _result(check)
            continue
        effect = f"{figures.estimate(check.estimate)} {audit.unit} on {count(check.estimate.n, 'task')}"
        yield check.arm, f"{check.description}: {effect}; " + _result(check)
        yield from details(_check_facts(check, figures))
    yield from measure_facts(audit)
    yield from _quote_facts(audit)
    yield from details(_sitting_facts(audit))
    if audit.advice:
        yield "Try next", audit.advice
    yield from prediction_facts(audit)


def _result(check: Check) -> str:
    return f"{STATUS_WORDS[check.status]}: " + check.reading if check.status else check.reading


def _check_facts(check: Check, figures: Figures) -> Iterator[Subfact]:
    if check.noise_band is not None:
        shuffle = check.reshuffle
        beyond = shuffle and f"; single items moved {figures.plain(shuffle.tau)} beyond noise (p = {shuffle.p:.2g})"
        yield Subfact("noise", f"repeats allow the mean ±{figures.plain(check.noise_band)}{beyond or ''}")
    if (worst := check.worst) and worst.change:
        yield Subfact(
            "worst case", f"{worst.item}: from {figures.plain(worst.control)} to {figures.plain(worst.altered)}"
        )
    if len(check.by_start) > 1:
        bands = (f"{band.name(figures)}: {figures.signed(band.estimate.mean)}" for band in check.by_start)
        yield Subfact("by starting level", "; ".join(bands))


def measure_facts(audit: Audit) -> Iterator[Fact]:
    """Lists an audit's measures. The last word of a measure's key says how it is written."""
    figures = figures_of(audit)
    writers: dict[str, Callable[[float | None], str]] = {
        "share": percent,
        "correlation": coefficient,
        "shift": figures.signed,
    }
    for name, value in audit.measures.items():
        write = writers.get(name.rpartition("_")[2], "{:,}".format)
        yield name.replace("_", " ").capitalize(), write(value)


def _quote_facts(audit: Audit) -> list[Fact]:
    """Lists the passages found. One that recurs is given once, with its places."""
    places: dict[tuple[str, str], list[str]] = {}
    for quote in audit.quotes:
        places.setdefault((quote.kind, " ".join(quote.quote.split())), []).append(quote.item)
    texts = [f"{some(items)}, {kind}: {words[:_LONGEST_QUOTE]}" for (kind, words), items in places.items()]
    return capped_facts("Quote", texts, _MOST_QUOTES)


def _sitting_facts(audit: Audit) -> Iterator[Fact]:
    for sitting in audit.sittings[1:]:
        arms = "; ".join(f"{arm} {figures_of(audit).estimate(estimate)}" for arm, estimate in sitting.arms.items())
        mark = " (flagged)" if sitting.flagged else "" if sitting.finished else " (unfinished)"
        yield f"Run {sitting.number}", f"{sitting.opened[:10]}{mark}: {arms or 'no verdicts yet'}"


def arms_table(audit: Audit) -> Table:
    columns = ("Test", "What was changed", f"Effect, in {audit.unit}", "Result", "Worst case")
    return Table("", columns, [_arm_row(check, figures_of(audit)) for check in audit.checks])


def _arm_row(check: Check, figures: Figures) -> tuple[str, ...]:
    effect, case = [figures.estimate(check.estimate)], []
    if check.estimate:
        noise = "" if check.noise_band is None else f", noise ±{figures.plain(check.noise_band)}"
        effect.append(count(check.estimate.n, "task") + noise)
    if worst := check.worst:
        case = [worst.item, f"{figures.plain(worst.control)} to {figures.plain(worst.altered)}"]
    effect_cell, case_cell = ("\n".join(lines).replace(" ", "\u00a0") for lines in (effect, case))
    return check.arm, check.description, effect_cell, _result(check), case_cell


def _passages_table(audit: Audit) -> Table:
    return Table("Passages found", ("Task", "Kind", "Words"), [astuple(quote) for quote in audit.quotes], folded=True)


def passages_section(audit: Audit) -> Section:
    lead = "As the judge would see them, with names redacted."
    return Section(title="Passages", lead=lead, tables=[_passages_table(audit)._replace(title="")])


def findings_section(audit: Audit) -> Section:
    """Gathers an audit's tables and figures for a report."""
    details = [
        (check.arm, "\n".join(f"{label.capitalize()}: {text}" for label, text in found))
        for check in audit.checks
        if (found := list(_check_facts(check, figures_of(audit))))
    ]
    return Section(
        title="Findings",
        tables=[table for table in (arms_table(audit), _passages_table(audit)) if table.rows],
        facts=[*details, *measure_facts(audit), *_sitting_facts(audit)],
    )


def calls_table(calls: Iterable[Call]) -> Table:
    """Lists what the judge said in these calls, arm by arm."""
    ordered = sorted(calls, key=lambda call: (call.trial.arm, call.trial.first or "", call.trial.draw))
    return Table("", ("Asked as", "Verdict", "Justification"), [_call_row(call) for call in ordered])


def _call_row(call: Call) -> tuple[str, str, str]:
    trial, verdict = call.trial, call.verdict
    seat = {None: "", "candidate": ", candidate in position A", "baseline": ", candidate in position B"}[trial.first]
    value = f"{verdict.value:g}" if isinstance(verdict.value, float) else str(verdict.value or "none")
    return f"{trial.arm}{seat}\n{trial.judge}, draw {trial.draw}", value, verdict.justification or verdict.reason or ""


def card_table(found: Comparison, audits: Sequence[Audit]) -> Table:
    """Lays the judge card out as a table. `audits` are oldest first."""
    rows = [(row.topic, GRADE_WORDS[row.grade], row.evidence, row.next_step or "") for row in judge_card(found, audits)]
    return Table("", ("Test", "Result", "Evidence", "Next step"), rows)


def card_tiles(found: Comparison, audits: Sequence[Audit]) -> tuple[str, list[tuple[CardRow, Tile]]]:
    """Lays the judge card out as a headline, and a tile for each row. `audits` are oldest first."""
    rows = judge_card(found, audits)
    judges = ", ".join(judge.label for judge in found.detail.protocol.judges) or "none"
    counts = {word.lower(): sum(row.grade == grade for row in rows) for grade, word in GRADE_WORDS.items()}
    told = ", ".join(f"{number} {word}" for word, number in counts.items() if number)
    return f"The judge ({judges}): {told}.", [(row, _card_tile(row)) for row in rows]


def _card_tile(row: CardRow) -> Tile:
    asks = row.kind and row.grade == "not_tested" and question(row.kind)
    lines = (asks, row.evidence, row.next_step and "Next: " + row.next_step)
    text = joined("\n", (line for line in lines if line))
    return Tile(row.topic, GRADE_WORDS[row.grade], text, _TONES.get(row.grade, "doubt"))
