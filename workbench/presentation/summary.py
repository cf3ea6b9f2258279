"""A report's first screen: the answer, and what a reader must know to weigh it."""

from collections.abc import Iterable, Iterator
from typing import Any

from workbench.errors import count, some
from workbench.presentation.blocks import Front, Mark, Tile, Tone
from workbench.presentation.context import ReportContext
from workbench.presentation.facts import held_word, release_marks, scoring_marks
from workbench.protocol import Protocol
from workbench.studies import AUDIT_KINDS
from workbench.studies.audits.card import is_flagged
from workbench.studies.audits.design import design_of
from workbench.studies.audits.results import STATUS_WORDS, Audit, Status
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.wording import self_agreement, trust
from workbench.studies.gate import Gate
from workbench.studies.history import History
from workbench.studies.phrases import Figures, coefficient
from workbench.studies.results import PredictionResult
from workbench.studies.scoring import Scoring

GATE = "Release gate"

_MARKS = {
    "simulated": "Simulated",
    "imported": "Imported",
    "unfinished": "Unfinished",
    "stopped_early": "Stopped early",
    "amended": "Amended",
}
_DECISIONS: dict[str, tuple[str, Tone]] = {
    "pass": ("Passed", "good"),
    "fail": ("Failed", "bad"),
    "undecided": ("Cannot decide", "doubt"),
}
_MOVEMENTS = {"moved": "changed", "stable": "steady", "open": "unclear", None: "unknown"}
_HELD: dict[bool | None, Tone] = {True: "good", False: "bad", None: "doubt"}


def front_of(context: ReportContext) -> Front:
    data = context.data
    if isinstance(data, History):
        return _history_front(data)
    if isinstance(data, Comparison):
        kind, setting, tiles = "Comparison", _comparison_setting(data), list(_comparison_tiles(data, context))
    elif isinstance(data, Scoring):
        kind, setting, tiles = "Scoring", _scoring_setting(data, context.study.protocol), []
    else:
        kind, setting, tiles = "Audit", _audit_setting(context), audit_tiles(data)
    return Front(
        kind=kind,
        name=data.name,
        summary=data.summary,
        setting=setting,
        marks=_marks(data),
        tiles=tiles,
        warnings=[notice for notice in data.warnings if notice.code not in _MARKS],
    )


def _marks(data: Any) -> list[Mark]:
    return [Mark(_MARKS[notice.code], notice.message) for notice in data.warnings if notice.code in _MARKS]


def _judges(protocol: Protocol) -> str:
    labels = [judge.label for judge in protocol.judges]
    if protocol.by_people:
        return "People"
    if labels == ["imported"]:
        return "An unnamed judge"
    return f"A judge ({labels[0]})" if len(labels) == 1 else f"A jury ({some(labels)})"


def _comparison_setting(found: Comparison) -> str:
    protocol = found.detail.protocol
    new, old = (
        f"the {side}" if name == side else f"{name} (the {side})"
        for side, name in (("candidate", found.candidate), ("baseline", found.baseline))
    )
    pair = f"the new version, {new}, with the old, {old},"
    if not protocol.judges:
        return f"This compares {pair} by their scores alone on {count(found.tasks.judged, 'task')}. No duel was held."
    if found.duels is None:
        return f"The plan is to compare {pair} on {count(found.tasks.paired, 'task')}."
    duels, blind = found.duels, "" if found.detail.imported else ", unnamed"
    return (
        f"{_judges(protocol)} compared {pair} on {count(found.tasks.judged, 'task')}. In each of these duels the two "
        f"answers sat side by side in seats A and B{blind}. The candidate won {duels.wins:,}, tied {duels.ties:,} and "
        f"lost {duels.losses:,}. Scores run from {found.range[0]:g} to {found.range[1]:g}."
    )


def _comparison_tiles(found: Comparison, context: ReportContext) -> Iterator[Tile]:
    figures = Figures(found.detail.protocol.width)
    if found.gain and (score := found.score.calibrated):
        text = (
            f"95% interval {figures.span(score, signed=False)}. The baseline's {figures.plain(found.score.anchor)}, "
            f"plus the candidate's gain of {figures.signed(found.gain.mean)} in the duels."
        )
        if found.score.candidate is not None:
            text += f" Its raw average, {figures.plain(found.score.candidate)}, is not comparable with the baseline's."
        yield Tile("Calibrated score", figures.plain(score.mean), text)
    elif found.gain:
        text = f"95% interval {figures.span(found.gain)}. With no baseline score there is no calibrated score."
        yield Tile("Gain in the duels", figures.signed(found.gain.mean), text)
    if drift := found.drift:
        value = f"System: {_MOVEMENTS[drift.system_status]}. Judge: {_MOVEMENTS[drift.judge_status]}"
        apart = " Scores and duels count their points differently." if found.gain and drift.evidence != "duels" else ""
        yield Tile("Did the system change, or the judge?", value, drift.summary + apart)
    elif found.gain:
        text = "That takes both versions' earlier scores. The duels measure the system alone."
        yield Tile("Did the system change, or the judge?", "Not measured", text)
    if found.gain:
        yield _trust_tile(found)
    if context.gate is not None and found.detail.protocol.judges:
        warnings = (*found.warnings, *(context.sealed.notices if context.sealed else ()))
        yield _gate_tile(context.gate, {notice.message for notice in warnings}, figures)
    yield from _prediction_tiles(found.predictions, figures)
    if context.audits:
        yield _audits_tile([audit.data for audit in context.audits])


def _trust_tile(found: Comparison) -> Tile:
    """The first sentence is the grade."""
    label = "How far can the judge be trusted?"
    if found.judge.picks_seat:
        return Tile(label, "", trust(found), "bad")
    grade, _, rest = trust(found).partition(". ")
    if (alpha := self_agreement(found.judge)) is not None:
        rest = f"It has alpha {coefficient(alpha)}, where 1 is perfect and 0 is chance. {rest}"
    return Tile(label, grade.partition(" (")[0], rest)


def _gate_tile(gate: Gate, warnings: set[str], figures: Figures) -> Tile:
    """The gate repeats some warnings, which have their own place here and may have lost their text."""
    reasons = " ".join(reason for reason in gate.reasons if reason not in warnings)
    word, tone = _DECISIONS[gate.decision]
    aim = f"less than {figures.plain(-gate.threshold)} points worse, if at all" if gate.threshold else "better"
    rule = f"the {'sealed ' if gate.sealed_rule else ''}rule {gate.require}"
    return Tile(GATE, word, f"To pass {rule}, the candidate must be shown to be {aim}. {reasons}", tone)


def _prediction_tiles(predictions: Iterable[PredictionResult], figures: Figures) -> Iterator[Tile]:
    for one in predictions:
        text = f"Measured: {figures.estimate(one.estimate)}. It is decided by the mean, whatever the interval."
        yield Tile(f"Prediction {one.name}", held_word(one.held).capitalize(), text, _HELD[one.held])


def _status(audit: Audit) -> Status:
    """A flag in a later sitting counts, as it does for the gate."""
    return "flagged" if is_flagged(audit) else audit.status


def _audits_tile(audits: list[Audit]) -> Tile:
    by_status = {status: [audit.kind for audit in audits if _status(audit) == status] for status in STATUS_WORDS}
    sentences = [f"{STATUS_WORDS[status].capitalize()}: {some(kinds)}." for status, kinds in by_status.items() if kinds]
    held = [prediction.held for audit in audits for prediction in audit.predictions]
    if held:
        tallies = (f"{held.count(way)} {held_word(way)}" for way in (False, True, None) if way in held)
        sentences.append(f"Predictions: {', '.join(tallies)}.")
    if any(audit.simulated for audit in audits):
        sentences.append("Simulated verdicts.")
    flagged = len(by_status["flagged"])
    tone: Tone = "bad" if flagged or False in held else "plain"
    failed = f"; {count(held.count(False), 'prediction')} failed" if False in held else ""
    return Tile("Audits of the judge", f"{flagged} of {len(audits)} flagged{failed}", " ".join(sentences), tone)


def audit_tiles(audit: Audit) -> list[Tile]:
    tones: dict[str, Tone] = {"flagged": "bad", "passed": "good"}
    word = STATUS_WORDS[_status(audit)].capitalize()
    status = Tile(f"The {audit.kind} audit", word, audit.advice or "", tones.get(_status(audit), "doubt"))
    return [status, *_prediction_tiles(audit.predictions, Figures(audit.detail.protocol.width))]


def _scoring_setting(found: Scoring, protocol: Protocol) -> str:
    return (
        f"{_judges(protocol)} scored each submission of {found.campaign} by itself, from {found.range[0]:g} to "
        f"{found.range[1]:g}. Such an average cannot be compared with one from another judge or occasion."
    )


def _audit_setting(context: ReportContext) -> str:
    protocol = context.study.protocol
    material = f"the comparison {protocol.target.name}" if protocol.target else context.study.candidate_name
    asks = f" This one asks: {design_of(protocol.study).asks}" if protocol.study in AUDIT_KINDS else ""
    judges = f" {_judges(protocol)} was tested." if protocol.judges else ""
    return f"An audit tests the judge, not the system.{asks} It uses the work in {material}.{judges}"


def _history_front(history: History) -> Front:
    earned = {
        one.comparison: release_marks(one) + ["amended"] * (one.amends is not None)
        for chain in history.chains
        for one in chain.releases
    } | {one.name: scoring_marks(one) for one in history.scorings}
    kinds = {label: [name for name, own in earned.items() if label.lower() in own] for label in _MARKS.values()}
    tiles = []
    for chain in history.chains:
        last, figures = chain.releases[-1], Figures(chain.range[1] - chain.range[0])
        if last.calibrated:
            text = (
                f"Calibrated score, 95% interval {figures.span(last.calibrated, signed=False)}. {chain.start} started "
                f"at {figures.plain(chain.anchor)}."
            )
            tiles.append(Tile(f"{last.campaign} ({last.comparison})", figures.plain(last.calibrated.mean), text))
    return Front(
        kind="History",
        name="",
        summary=history.summary,
        setting="Each release was duelled against the one before. Its calibrated score is that one's score plus its "
        "gain, so the scores in one chain can be compared even where the judge has changed.",
        marks=[Mark(label, f"This goes for {some(names)}.") for label, names in kinds.items() if names],
        tiles=tiles[-6:],
    )
