"""Any result as tables for a spreadsheet. The first is the one that a CSV file holds."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from workbench.errors import WorkbenchError
from workbench.presentation.context import ReportContext, Subject
from workbench.presentation.criteria import criterion_column
from workbench.presentation.ranking import candidate_rows
from workbench.presentation.rows import Row, duel_rows, id_order, spread
from workbench.question import MARGINS, Exhibit
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import MARGIN_KEYS, WINNERS, Comparison, SittingResult
from workbench.studies.explain.results import Explanation
from workbench.studies.history import History
from workbench.studies.questions import readable_material
from workbench.studies.ranking import Ranking
from workbench.studies.scoring import ScoreSitting, Scoring
from workbench.studies.tally import points, sign
from workbench.trial import SIDES, Call, Side, unseat


class Grid(NamedTuple):
    """One sheet of a spreadsheet."""

    title: str
    rows: Iterable[Row]
    """Made as they are written, so that the texts are never all in memory."""


def grids_of(context: Subject) -> list[Grid]:
    if isinstance(context, History):
        return [Grid("Releases", _releases(context)), Grid("Sittings", _sittings(context))]
    data, draws = context.data, Grid("Draws", _draws(context))
    if isinstance(data, Comparison):
        title = "Duels" if data.detail.protocol.judges else "Scores"
        return [Grid(title, _duels(data, context)), draws, Grid("Labels", _labels(data, context))]
    if isinstance(data, Ranking):
        return [Grid("Candidates", candidate_rows(data))]
    if isinstance(data, Scoring):
        return [Grid("Scores", _scores(data, context)), draws]
    if isinstance(data, Explanation):
        return [Grid("Themes", _themes(data))]
    return [Grid("Arms", _arms(data)), draws] if isinstance(data, Audit) else [draws]


def csv_rows(subject: Subject) -> Iterator[Row]:
    """Returns the first grid's rows. It refuses at once where there are none: an empty file would pass for a report."""
    grid = grids_of(subject)[0]
    rows = iter(grid.rows)
    if (first := next(rows, None)) is None:
        rewrites = not isinstance(subject, History) and subject.sealed.protocol.study == "rewrite"
        other = "A bundle (.zip) holds the rewrites" if rewrites else "A .json or .html report holds what there is"
        message = f"A CSV file would be empty, because there are no {grid.title.lower()} to list. {other}."
        raise WorkbenchError("no_rows", message)
    return itertools.chain([first], rows)


def final_calls(context: ReportContext, sitting_id: str, key: str) -> list[Call]:
    """Returns an item's answered trials, in an order that does not depend on when the answers came."""
    calls = (call for call in context.records.calls(sitting_id, key) if call.verdict.status in ("valid", "declined"))
    return sorted(calls, key=lambda call: (call.trial.arm, call.trial.judge, call.trial.first or "", call.trial.draw))


def _whole(exhibit: Exhibit) -> str:
    turns = [f"{turn.speaker}: {turn.text}" for turn in exhibit.turns]
    return "\n\n".join(turns or [f"{file.path}:\n{file.text}" for file in exhibit.files]) or exhibit.text


def _texts(context: ReportContext, key: str, sides: tuple[Side, ...]) -> Row:
    """Returns the columns for an item's brief and work, unless the text is left out."""
    if not context.text:
        return {}
    item = context.sealed.items[key]
    present = [side for side in sides if getattr(item, side) is not None]
    material = readable_material(context.sealed, item, context.records.submission, present)
    works = {side: _whole(exhibit) for side, exhibit in zip(present, material.exhibits, strict=True)}
    return {"brief": material.brief} | {f"{side}_text": works.get(side) for side in sides}


def _duels(found: Comparison, context: ReportContext) -> Iterator[Row]:
    return ({**row, **_texts(context, str(row["duel"]), SIDES)} for row in duel_rows(found))


def _scores(found: Scoring, context: ReportContext) -> Iterator[Row]:
    for one in sorted(found.scores, key=lambda one: id_order(one.item)):
        row = {"item": one.item, "task_id": one.task_id, "score": one.score, "draws": len(one.draws)}
        yield {**row, "simulated": found.simulated, **_texts(context, one.item, ("candidate",))}


def _themes(found: Explanation) -> Iterator[Row]:
    for theme in found.themes:
        quotes = {quote.duel: quote.text for quote in theme.quotes}
        counts = {"baseline_wins": theme.baseline_wins, "candidate_wins": theme.candidate_wins}
        for key in theme.duels:
            marks: Row = {"labelled_by": found.model, "simulated": found.simulated}
            yield {"theme": theme.title, **counts, "duel": key, "quote": quotes.get(key), **marks}


def _draws(context: ReportContext) -> Iterator[Row]:
    sealed = context.sealed
    criteria = list(map(criterion_column, sealed.protocol.criterion_names))
    for sitting in context.records.sittings(sealed):
        for key in sorted(sealed.items, key=id_order):
            for call in final_calls(context, sitting.id, key):
                trial, verdict = call.trial, call.verdict
                steps = unseat(str(verdict.value), trial.first) if verdict.value in MARGINS else None
                if steps is None and isinstance(verdict.value, str):
                    continue  # an audit's rewrite, which is no verdict
                yield {
                    "item": key,
                    "sitting": sitting.number,
                    "question": trial.arm,
                    "judge": trial.judge,
                    "draw": trial.draw,
                    "seat_a": trial.first,
                    "verdict": verdict.value,
                    "winner": None if steps is None else WINNERS[sign(steps)],
                    "points": None if steps is None else points(steps, sealed.protocol.scale),
                    "simulated": sealed.protocol.simulated,
                    **dict(zip(criteria, verdict.criteria or [None] * len(criteria), strict=True)),
                    **({"justification": verdict.justification or verdict.reason} if context.text else {}),
                }


def _labels(found: Comparison, context: ReportContext) -> Iterator[Row]:
    votes = found.detail.votes
    for key in sorted(votes, key=id_order):
        for vote in votes[key]:
            yield {
                "duel": key,
                "reviewer": vote.reviewer,
                "winner": WINNERS[sign(vote.steps or 0)],
                "margin": MARGIN_KEYS[vote.steps or 0],
                "both_bad": vote.both_bad,
                "unblinded": vote.unblinded,
                "source": vote.source,
                **({"note": vote.note} if context.text else {}),
            }


def _arms(audit: Audit) -> Iterator[Row]:
    for check in audit.checks:
        yield {
            "kind": audit.kind,
            "arm": check.arm,
            "description": check.description,
            "status": check.status,
            **spread("effect", check.estimate),
            "unit": audit.unit,
            "n": check.estimate.n if check.estimate else None,
            "simulated": audit.simulated,
        }


def _releases(history: History) -> Iterator[Row]:
    for number, chain in enumerate(history.chains, 1):
        for release in chain.releases:
            yield {
                "chain": number,
                "start": chain.start,
                "release": release.campaign,
                "comparison": release.comparison,
                "sealed": release.sealed,
                "state": release.state,
                "verdict": release.verdict,
                **spread("gain", release.gain),
                **spread("calibrated", release.calibrated),
                "raw_average": release.average,
                "simulated": release.simulated,
                "imported": release.imported,
                "amends": release.amends,
                "decisive_losses": release.harm.decisive_losses if release.harm else None,
                "decisive_wins": release.harm.decisive_wins if release.harm else None,
            }


def _sittings(history: History) -> Iterator[Row]:
    studies: dict[str, tuple[Sequence[SittingResult | ScoreSitting], bool]] = {
        **{one.comparison: (one.sittings, one.simulated) for chain in history.chains for one in chain.releases},
        **{one.name: (one.sittings, one.simulated) for one in history.scorings},
    }
    for name, (sittings, simulated) in studies.items():
        for sitting in sittings:
            row: Row = {"name": name, "sitting": sitting.number, "opened": sitting.opened, "finished": sitting.finished}
            yield {**row, **spread("shift", sitting.shift), "noise_band": sitting.noise_band, "simulated": simulated}
