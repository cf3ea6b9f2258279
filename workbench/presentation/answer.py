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
from workbench.studies.comparison.results import Comparison
from workbench.studies.gate import Gate, decide

_JUDGE = {
    "moved": "The judge changed.",
    "stable": "The judge held steady.",
    "open": "The judge may have changed.",
    None: "The judge was not measured.",
}
_SYSTEM = {"moved": "The system changed", "stable": "The system held steady", "open": "The system may have changed"}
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
    return (
        f"{judges_words(protocol)} compared {pair} on {count(found.tasks.judged, 'task')}. In each of these duels the "
        f"two answers were shown side by side{blind}. The candidate won {duels.wins:,}, tied {duels.ties:,} "
        f"and lost {duels.losses:,}. Scores run from {found.range[0]:g} to {found.range[1]:g}."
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
            f"The candidate's score on the baseline's scale: the baseline's {figures.plain(found.score.anchor)}, plus "
            f"the gain of {figures.signed(found.gain.mean)} in the duels. "
            f"{interval} {figures.span(score, signed=False)}."
        )
        if found.score.candidate is not None:
            text += f" Its raw average, {figures.plain(found.score.candidate)}, is not comparable with the baseline's."
        yield Tile("Calibrated score", figures.plain(score.mean), text)
    elif found.gain:
        text = f"{interval} {figures.span(found.gain)}. With no baseline score there is no calibrated score."
        yield Tile("Gain in the duels", figures.signed(found.gain.mean), text)


def _drift_tiles(found: Comparison) -> Iterator[Tile]:
    if drift := found.drift:
        judge = _JUDGE[drift.judge_status]
        if drift.judge_status == "stable" and (dated := first_day(found)):
            judge = f"The judge had not moved by {dated}."
        on_average = " on average" if drift.system_status == "stable" and found.any_excess else ""
        both = found.gain and drift.system_status == "moved" and drift.observed
        apart = " Scores and duels are on different scales, so these figures need not add up." if both else ""
        yield Tile(_WHO, f"{judge} {_SYSTEM[drift.system_status]}{on_average}", drift.summary + apart, group="lead")
    elif found.gain:
        yield Tile(
            _WHO, "Not measured", "That takes both versions' earlier scores. The duels measure the system alone."
        )
