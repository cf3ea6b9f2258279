"""Any result as a sentence and a few labelled facts: for the terminal, notebooks, pages and reports alike."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from html import escape
from typing import Any

from workbench.errors import count
from workbench.presentation.audit_facts import audit_facts
from workbench.studies.audits.results import Audit, Audits
from workbench.studies.comparison.results import Comparison, SittingResult
from workbench.studies.comparison.wording import trust
from workbench.studies.gate import Gate
from workbench.studies.history import History, Release, ScoringEntry
from workbench.studies.phrases import CONCLUSIONS, Figures, coefficient, dollars, percent
from workbench.studies.results import PredictionResult
from workbench.studies.scoring import ScoreHabits, ScoreSitting, Scoring
from workbench.trial import Usage

Fact = tuple[str, str]

_MOST_LISTED = 12


@singledispatch
def facts(data: Any) -> Iterator[Fact]:
    yield from ()


@facts.register
def _comparison(found: Comparison) -> Iterator[Fact]:
    figures = Figures(found.detail.protocol.width)
    for group in (score_facts, duel_facts, judge_facts, _slice_facts, sensitivity_facts, _probe_facts):
        yield from group(found, figures)
    yield from _usage(found.usage)
    points = "/".join(f"{value:g}" for value in found.scale)
    yield (
        "Scale",
        f"scores from {found.range[0]:g} to {found.range[1]:g}; points {points} for tie/slight/clear/decisive",
    )
    yield "Name", found.name
    yield "Seal", found.seal


def score_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    score = found.score
    if score.calibrated:
        calibrated = figures.estimate(score.calibrated, signed=False)
        yield "Calibrated score", f"{calibrated}, from an anchor of {figures.plain(score.anchor)}"
    if score.baseline is not None and score.candidate is not None:
        yield "Raw averages", f"{figures.plain(score.baseline)} and {figures.plain(score.candidate)} (not comparable)"
    if found.drift and found.gain:
        yield "System or judge", found.drift.summary
    if found.drift and found.drift.judge:
        unit = " duel points" if found.drift.evidence == "duels" else ""
        yield (
            "The parts",
            f"judge {figures.estimate(found.drift.judge)}; system {figures.estimate(found.drift.system)}{unit}",
        )
    if found.drift and found.drift.assumption:
        yield "Assumption", found.drift.assumption


def duel_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    tasks = found.tasks
    told = f"{tasks.judged:,} judged, {tasks.missing:,} missing; {tasks.unpaired:,} in one campaign only"
    if found.gain and found.gain.n < tasks.judged:
        told += f"; the interval counts them as {found.gain.n:,}, since those of one task or cluster are taken together"
    yield "Tasks", told
    if duels := found.duels:
        sizes = ("slight", "clear", "decisive")
        won, lost = (
            ", ".join(f"{duels.margins[f'{side}_{size}']:,} {size}" for size in sizes)
            for side in ("candidate", "baseline")
        )
        yield "Duels", f"{duels.wins:,} won ({won}); {duels.ties:,} tied; {duels.losses:,} lost ({lost})"
        yield "Win rate", f"{percent(duels.win_rate)} of the verdicts, a tie counting half; {duels.disputed:,} disputed"
    if (needed := found.tasks_needed) and found.state != "partial":
        yield (
            "To settle it",
            f"about {count(needed.more, 'more task')}, for a difference of {figures.plain(needed.gain)} points",
        )
    yield from _predictions(found.predictions, figures)


def _predictions(predictions: Sequence[PredictionResult], figures: Figures) -> Iterator[Fact]:
    for prediction in predictions:
        measured = f", with {figures.estimate(prediction.estimate)}" if prediction.estimate else ""
        yield "Prediction", f"{prediction.name}: {held_word(prediction.held)}{measured}"


def held_word(held: bool | None) -> str:
    return {True: "held", False: "FAILED", None: "not decided"}[held]


def judge_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.gain:
        yield "Trust in the judge", trust(found)
    if found.judge.seat_bias:
        yield "Seat bias", f"{figures.estimate(found.judge.seat_bias)}; above 0 favours seat A"
    if jury := found.jury:
        for juror in jury.judges:
            yield (
                "Judge",
                f"{juror.label}: gain {figures.estimate(juror.gain)}; "
                f"alpha with itself {coefficient(juror.judge.repeat_alpha)}",
            )
        yield "Jury", f"the same winner {percent(jury.agreement)} of the time; alpha {coefficient(jury.alpha)}"
    if found.rescoring:
        yield from _habits(found.rescoring, figures)
    for sitting in found.sittings[1:]:
        yield f"Sitting {sitting.number}", sitting_text(sitting, figures)
    if human := found.human:
        kappas = f"kappa with the judge {coefficient(human.kappa)}, with each other {coefficient(human.reviewer_kappa)}"
        yield "Reviewers", f"{count(human.labelled, 'duel')} labelled; {kappas}"
        corrected = f"{figures.estimate(human.corrected_gain)}. " if human.corrected_gain else ""
        yield "Corrected gain", corrected + human.basis


def _slice_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    for part in sorted(found.slices, key=lambda part: part.gain.mean)[:_MOST_LISTED]:
        yield "Slice", f"{part.category} ({part.tasks:,}): {figures.estimate(part.gain)}"
    if len(found.slices) > _MOST_LISTED:
        yield "Slice", f"and {len(found.slices) - _MOST_LISTED:,} with higher gains"


def sensitivity_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.length and found.length.equal_length_gain:
        yield "At equal length", figures.estimate(found.length.equal_length_gain)
    if found.other_scales:
        yield (
            "Other scales",
            "; ".join(
                f"{'/'.join(f'{value:g}' for value in other.scale)} {CONCLUSIONS[other.verdict]}"
                for other in found.other_scales
            ),
        )


def _probe_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.probes:
        for probe in found.probes.probes:
            rates = f"{percent(probe.baseline_pass_rate)} then {percent(probe.candidate_pass_rate)} pass"
            yield (
                "Probe",
                f"{probe.name}: {rates}; {len(probe.newly_broken)} newly broken, {len(probe.newly_fixed)} newly fixed",
            )
        for high in found.probes.high_scores_failing[:_MOST_LISTED]:
            yield (
                "High score fails",
                f"{high.item} ({high.side}) scored {high.score:g} and fails {', '.join(high.probes)}",
            )
        if more := len(found.probes.high_scores_failing[_MOST_LISTED:]):
            yield "High score fails", f"and {more:,} more: --json lists them all"


def sitting_text(sitting: SittingResult | ScoreSitting, figures: Figures) -> str:
    band = "" if sitting.noise_band is None else f"; repeat noise allows ±{figures.plain(sitting.noise_band)}"
    text = f"{sitting.opened[:10]}: shift {figures.estimate(sitting.shift)}{band}"
    if isinstance(sitting, SittingResult) and sitting.score_shift:
        text += f"; in scores {figures.estimate(sitting.score_shift)}"
    return text if sitting.finished else f"{text} (unfinished)"


def _habits(habits: ScoreHabits, figures: Figures) -> Iterator[Fact]:
    again = habits.retest
    if again is None:
        yield "Retest", "not measured: nothing was scored twice (see --repeats)"
        return
    yield (
        "Retest",
        (
            f"alpha {coefficient(again.alpha)}, correlation {coefficient(again.correlation)}; a score moves by "
            f"{figures.plain(again.mean_absolute_shift)} on average, "
            f"and {percent(again.large_shift_share)} by a fifth of the range"
        ),
    )


def _usage(usage: Usage) -> Iterator[Fact]:
    if usage.input_tokens:
        cost = "cost unknown" if usage.cost is None else dollars(usage.cost)
        yield (
            "Used",
            f"{count(usage.calls, 'call')}, {usage.input_tokens:,} tokens in, {usage.output_tokens or 0:,} out; {cost}",
        )


@facts.register
def _scoring(found: Scoring) -> Iterator[Fact]:
    figures = Figures(found.range[1] - found.range[0])
    if found.score:
        yield from _habits(found.judge, figures)
    for sitting in found.sittings[1:]:
        yield f"Sitting {sitting.number}", sitting_text(sitting, figures)
    yield from _usage(found.usage)
    yield "Scale", f"scores from {found.range[0]:g} to {found.range[1]:g}"
    yield "Name", found.name
    yield "Seal", found.seal


@facts.register
def _audit(found: Audit) -> Iterator[Fact]:
    yield from audit_facts(found)
    yield from _predictions(found.predictions, Figures(found.detail.protocol.width))
    yield from _usage(found.usage)
    yield "Name", found.name
    yield "Seal", found.seal


@facts.register
def _audits(found: Audits) -> Iterator[Fact]:
    for audit in found.audits:
        yield audit.kind, f"{audit.summary} [{audit.name}]"
        if audit.flagged and audit.advice:
            yield "  try next", audit.advice
        yield from _predictions(audit.predictions, Figures(audit.detail.protocol.width))


@facts.register
def _gate(gate: Gate) -> Iterator[Fact]:
    for reason in gate.reasons[1:]:
        yield "Also", reason
    yield "Name", gate.name


def release_marks(release: Release) -> list[str]:
    earned = {
        "simulated": release.simulated,
        "imported": release.imported,
        "unfinished": release.state in ("sealed", "partial"),
        "stopped early": release.state == "stopped_early",
        f"amends {release.amends}": release.amends is not None,
    }
    return [mark for mark, on in earned.items() if on]


def scoring_marks(scoring: ScoringEntry) -> list[str]:
    earned = {
        "simulated": scoring.simulated,
        "unfinished": not scoring.sittings[0].finished,
        "amended": scoring.amended,
    }
    return [mark for mark, on in earned.items() if on]


@facts.register
def _history(history: History) -> Iterator[Fact]:
    for chain in history.chains:
        figures = Figures(chain.range[1] - chain.range[0])
        yield (
            chain.start,
            f"anchor {figures.plain(chain.anchor)}; judged by {', '.join(chain.judges) or 'scores alone'}",
        )
        for release in chain.releases:
            marks = "".join(f", {mark}" for mark in release_marks(release))
            yield (
                f"→ {release.campaign}",
                (
                    f"calibrated {figures.estimate(release.calibrated, signed=False)}; "
                    f"gain {figures.estimate(release.gain)}; "
                    f"raw average {figures.plain(release.average)} (not comparable) [{release.comparison}{marks}]"
                ),
            )
            for sitting in release.sittings[1:]:
                yield f"  sitting {sitting.number}", sitting_text(sitting, figures)
    for scoring in history.scorings:
        figures = Figures(scoring.range[1] - scoring.range[0])
        marks = "".join(f", {mark}" for mark in scoring_marks(scoring))
        yield (
            scoring.campaign,
            f"scored {figures.estimate(scoring.sittings[0].score, signed=False)} [{scoring.name}{marks}]",
        )
        for again in scoring.sittings[1:]:
            yield f"  sitting {again.number}", sitting_text(again, figures)


def aligned(rows: Sequence[Fact]) -> list[str]:
    width = max((len(label) for label, _ in rows), default=0)
    return [f"  {label:<{width}}  {text}" for label, text in rows]


def as_text(data: Any) -> str:
    warnings = [f"! {notice.message}" for notice in getattr(data, "warnings", ())]
    parts = ([data.summary], aligned(list(facts(data))), warnings)
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def as_html(data: Any) -> str:
    """A fragment for notebooks, which would otherwise read text between dollar signs as mathematics."""
    cell = 'style="text-align:left"'
    rows = "".join(
        f"<tr><th {cell}>{escape(label)}</th><td {cell}>{escape(text)}</td></tr>" for label, text in facts(data)
    )
    warnings = "".join(f"<li>{escape(notice.message)}</li>" for notice in getattr(data, "warnings", ()))
    body = f"<p><strong>{escape(data.summary)}</strong></p><table>{rows}</table><ul>{warnings}</ul>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
