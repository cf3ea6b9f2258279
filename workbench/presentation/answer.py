"""Words a comparison's answer: what was done, and the tiles that lead its report and its page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.errors import count
from workbench.presentation.audits import audit_summary, overview_tile
from workbench.presentation.blocks import Front, Tile
from workbench.presentation.bridge import bridge_tiles
from workbench.presentation.common import figures_of, first_day, judges_words, prediction_tiles, study_front
from workbench.presentation.criteria import breakdown_tiles
from workbench.presentation.gate import checklist
from workbench.presentation.trust import trust
from workbench.presentation.watch import latest_tiles
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison, Drift
from workbench.studies.gate import Gate, decide

_WHO = "Did the system change, or the judge?"


def front(found: Comparison, audits: Sequence[Audit], gate: Gate | None = None) -> Front:
    """Builds the first screen. `audits` are those that bear on it, and the gate is the sealed one unless given."""
    tiles = [*bridge_tiles(found), *_drift_tiles(found), *_score_tiles(found)]
    if found.gain:
        tiles.append(trust(found).tile)
    tiles += latest_tiles(found.latest)
    decided = None
    if found.detail.protocol.judges:
        decided = checklist(decide(found, audits) if gate is None else gate)
    tiles += [*breakdown_tiles(found), *prediction_tiles(found)]
    if audits:
        tiles.append(overview_tile(found, audits))
    summaries = [(audit.name, audit_summary(audit, found)) for audit in audits]
    return replace(study_front(found, "Comparison", _what_was_done(found), tiles), gate=decided, audits=summaries)


def _what_was_done(found: Comparison) -> str:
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
    _, slight, clear, decisive = found.scale
    return (
        f"{judges_words(protocol)} compared {pair} on {count(found.tasks.judged, 'task')}. In each of these duels the "
        f"two answers were shown side by side{blind}. The candidate won {duels.wins:,}, tied {duels.ties:,} "
        f"and lost {duels.losses:,}. A slight, clear or decisive win counts {slight:g}, {clear:g} or {decisive:g} "
        f"points, on a scale of {found.range[0]:g} to {found.range[1]:g}. The gain is the average over the tasks, "
        f"so it is {decisive:g} at most."
    )


def _score_tiles(found: Comparison) -> Iterator[Tile]:
    figures, protocol = figures_of(found), found.detail.protocol
    # A chain's score adds gains whose intervals may be at different levels.
    summed = (protocol.look or protocol.ranked_among) and protocol.anchor and protocol.anchor.parent
    interval = "Confidence interval (95% or more)" if summed else f"{protocol.confidence} confidence interval"
    if found.bridge and (score := found.score.calibrated):
        text = f"{interval} {figures.span(score, signed=False)}. It is kept from {found.bridge.from_}."
        yield Tile("Calibrated score", figures.plain(score.mean), text)
    elif found.gain and (score := found.score.calibrated):
        text = (
            f"The baseline's {figures.plain(found.score.anchor)}, plus the gain of {figures.signed(found.gain.mean)} "
            f"in the duels, before rounding. {interval} {figures.span(score, signed=False)}. It is an index for "
            "following releases, and no forecast of what a judge would score."
        )
        if found.score.baseline is not None and found.score.candidate is not None:
            before, now = figures.plain(found.score.baseline), figures.plain(found.score.candidate)
            text += f" The raw averages, {before} and then {now}, also move with the judge."
        yield Tile("Calibrated score", figures.plain(score.mean), text)
    elif found.gain:
        text = f"{interval} {figures.span(found.gain)}. With no baseline score there is no calibrated score."
        yield Tile("Gain in the duels", figures.signed(found.gain.mean), text)


def _system_words(found: Comparison, drift: Drift) -> str:
    if drift.system_status == "moved":
        return f"The system got {'better' if (found.gain or drift.system).mean > 0 else 'worse'}"
    if drift.system_status == "stable":
        return "The system held steady" + " on average" * found.any_excess
    return "It is unclear whether the system changed"


def _judge_words(found: Comparison, drift: Drift) -> str:
    if drift.judge is None:
        return "The judge was not measured"
    if drift.judge_status == "moved":
        return f"The judge became {'more lenient' if drift.judge.low > 0 else 'stricter'}"
    if drift.judge_status == "stable":
        return f"The judge had not moved by {dated}" if (dated := first_day(found)) else "The judge held steady"
    return "It is unclear whether the judge changed"


def _drift_tiles(found: Comparison) -> Iterator[Tile]:
    if drift := found.drift:
        both = found.gain and drift.system_status == "moved" and drift.observed
        apart = " The duels are a separate measurement, so these figures need not add up." if both else ""
        yield Tile(
            _WHO, f"{_system_words(found, drift)}. {_judge_words(found, drift)}", drift.summary + apart, group="lead"
        )
    elif found.gain:
        yield Tile(
            _WHO, "Not measured", "That takes both versions' earlier scores. The duels measure the system alone."
        )
