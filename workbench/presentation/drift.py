"""Words whether the system changed or its judge, and how steady the judge is over time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from workbench.charts.timeline import when
from workbench.errors import some
from workbench.messages import in_app, setting
from workbench.phrases import NOT_MEASURED, Figures, coefficient, day, percent
from workbench.presentation.blocks import Fact, Section, Table, Tile
from workbench.presentation.common import figures_of, first_day
from workbench.presentation.scoring import habit_tiles
from workbench.presentation.trust import trust
from workbench.stats.estimate import Estimate, Movement, Span
from workbench.stats.noise import Reshuffle
from workbench.studies.comparison.results import Comparison, SittingResult
from workbench.studies.comparison.wording import tasks_for_findings
from workbench.studies.history import Chain
from workbench.studies.scoring import ScoreSitting, Scoring
from workbench.studies.watch.results import Latest

T = TypeVar("T")

_MOST_SITTINGS = 7
_STATUS = {"moved": "It moved.", "stable": "It held steady on average.", "open": "The evidence is too thin to be sure."}
_RESCORED = in_app("(" + setting("rescored") + ")", "(a file under Other evidence, when you seal or amend)")


def part_tiles(found: Comparison) -> Iterator[Tile]:
    """Shows the change in the average, and the two parts that it is made of."""
    drift, figures = found.drift, figures_of(found)
    if drift is None:
        return
    dated = first_day(found)
    said = _STATUS | {"stable": f"It had not moved by {dated}."} if dated else _STATUS

    def tile(label: str, part: Estimate | Span, words: str, status: Movement | None = None) -> Tile:
        if part.mean is None:
            return Tile(label, figures.span(part), f"{said[status or 'open']} Duels alone give only a range.")
        lead = f"{said[status]} " if status else ""
        level = found.detail.protocol.confidence if part == found.gain else "95%"
        return Tile(label, figures.signed(part.mean), f"{lead}{level} confidence interval {figures.span(part)}{words}")

    if drift.observed:
        yield tile("Change in the raw average", drift.observed, ". The two averages are not comparable by themselves.")
    if drift.judge:
        yield tile("The judge's part", drift.judge, " score points. Below 0 is stricter.", drift.judge_status)
    if found.gain is None:
        yield tile("The system's part", drift.system, " score points.", drift.system_status)
        return
    words = " points. The duels are a separate measurement, so the three figures need not add up."
    if drift.evidence != "duels":
        words += f" By the scores alone it would be {figures.estimate(drift.system)}."
    yield tile("The system's gain in the duels", found.gain, words, drift.system_status)


def drift_answer(found: Comparison, latest: Latest | None) -> tuple[str, str]:
    """Returns the Drift page's headline and what follows it. A judge that has changed, at any time, comes first."""
    split = found.drift.summary if found.drift else "Without both campaigns' scores, the judge's part is unknown."
    if latest is None:
        return split, ""
    if found.drift and found.drift.judge_status == "moved" and latest.status != "changed":
        return split, f"Later: {latest.text}"
    return latest.summary, latest.description


def latest_in(chain: Chain, found: Comparison) -> Latest | None:
    """Picks what to say of the judge now: a comparison's own later sittings, or else the newest in its chain."""
    others = (release.latest for release in chain.releases if release.latest)
    return found.latest or max(others, key=lambda latest: latest.opened, default=None)


def can_be_asked(found: Comparison) -> bool:
    """Tells whether a comparison has a judge that can be asked again."""
    return any(judge.provider not in ("human", "imported") for judge in found.detail.protocol.judges)


def open_questions(found: Comparison, latest: Latest | None) -> Iterator[Fact]:
    """Lists what is still unknown, each with the step that would settle it. `latest` is as in `drift_answer`."""
    drift, protocol = found.drift, found.detail.protocol
    if found.score.baseline is None:
        yield (
            "Is the judge stricter than it was?",
            "That takes the baseline's earlier scores, and it has none. `workbench score CAMPAIGN --save-as NAME` "
            "makes them, for the next release to be compared with.",
        )
    elif drift is None or drift.evidence == "duels":
        how = "Have this judge re-score both campaigns, or bring" if can_be_asked(found) else "Bring"
        yield (
            "How much of the change is the judge's?",
            f"{how} the baseline as scored again by the jury that scored the candidate " + _RESCORED + ".",
        )
    elif drift.judge_status == "open":
        advice = (
            "The baseline scored again by the candidate's own jury " + _RESCORED if drift.assumption else "More tasks"
        )
        yield "Did the judge move?", advice + " would narrow its interval."
    if (needed := found.tasks_needed) and found.state != "partial" and not protocol.gate:
        yield "Did the system move?", tasks_for_findings(found, needed)
    if not protocol.judges:
        yield "How steady is the judge?", "Scores alone cannot say. Compare the campaigns with a judge."
    elif can_be_asked(found) and len(found.sittings) == 1 and latest is None:
        yield (
            "Does the judge drift over time?",
            "Watch it: ask the sealed questions again, as often as you like. The work is the same, so any shift is "
            "the judge's.",
        )
    elif protocol.imported:
        yield "Does the judge drift over time?", "Imported verdicts cannot be asked again. Compare with a live judge."


def self_agreement_section(found: Comparison) -> Section:
    figures = figures_of(found)
    who = "The jury" if found.jury else found.detail.protocol.judges[0].label
    judges = [(one.label, one.judge) for one in found.jury.judges] if found.jury else [(who, found.judge)]
    if found.judge_now and found.latest:
        judges = [(f"{label}\non {first_day(found)}, when it gave the result", judge) for label, judge in judges]
        judges.insert(0, (f"{who}\nnow, as of {day(found.latest.opened)}", found.judge_now))
    rows = [
        (
            label,
            _agreement(judge.repeat_alpha, judge.repeat_agreement, judge.lopsided),
            _agreement(judge.order_alpha, judge.order_agreement, judge.lopsided),
            figures.estimate(judge.seat_bias),
        )
        for label, judge in judges
    ]
    return Section(
        title="Does the judge agree with itself?",
        lead=trust(found).sentences,
        tables=[
            Table(
                "", ("Judge", "Asked again", "Order swapped", "Position bias (above 0 favours the first shown)"), rows
            )
        ],
        tiles=list(habit_tiles(found.rescoring, figures, first_day(found))) if found.rescoring else [],
    )


def _agreement(alpha: float | None, share: float | None, lopsided: bool) -> str:
    if share is None:
        return NOT_MEASURED
    return ("" if lopsided else f"alpha {coefficient(alpha)}\n") + f"same winner {percent(share)}"


def _opened(sitting: SittingResult | ScoreSitting) -> str:
    mark = " (unfinished)" if not sitting.finished else " (reset)" if sitting.reset else ""
    return f"{sitting.number} · {when(sitting.opened)}{mark}"


def _abridged(sittings: Sequence[T]) -> list[T]:
    """Keeps the first sitting and the last few."""
    return [*sittings[:1], *sittings[1:][-_MOST_SITTINGS:]]


def _which(sittings: Sequence[object]) -> str:
    more = len(sittings) > _MOST_SITTINGS + 1
    return f" The last {_MOST_SITTINGS} of {len(sittings):,} are listed, and the JSON report has them all." * more


def _shift(shift: Estimate | None, band: float | None, reshuffle: Reshuffle | None, figures: Figures) -> str:
    if shift is None:
        return "—"
    lines = [figures.estimate(shift)]
    if band is not None:
        lines.append(f"noise explains ±{figures.plain(band)}")
    if reshuffle:
        moved = (
            f"single tasks moved by {figures.plain(reshuffle.tau)} beyond noise"
            if reshuffle.found
            else "single tasks moved no more than noise"
        )
        lines.append(f"{moved} (p = {reshuffle.p:.2g})")
    return "\n".join(lines)


def sittings_section(found: Comparison) -> Section:
    figures, shown = figures_of(found), _abridged(found.sittings)
    columns = {
        "Run (UTC)": [_opened(s) for s in shown],
        "Tasks": [f"{len(gains):,}" for gains in _abridged(found.detail.gains)],
        "Gain": [figures.estimate(s.gain) for s in shown],
        "Shift in duel points": [_shift(s.shift, s.noise_band, s.reshuffle, figures) for s in shown],
        "Shift in scores": [_shift(s.score_shift, s.score_noise_band, s.score_reshuffle, figures) for s in shown],
        "Model that answered": [some(s.models, 3) or "—" for s in shown],
    }
    filled = {name: cells for name, cells in columns.items() if set(cells) != {"—"}}
    lead = (
        "Each run asks the judge the same questions afresh. The first gave the result, and each later one is "
        "compared with it, or with the latest reset." + _which(found.sittings)
    )
    table = Table("", list(filled), list(zip(*filled.values(), strict=True)))
    return Section(title="Runs", lead=lead, tables=[table])


def score_sittings_section(found: Scoring) -> Section:
    figures = figures_of(found)
    rows = [
        (
            _opened(one),
            figures.estimate(one.score, signed=False),
            _shift(one.shift, one.noise_band, one.reshuffle, figures),
            coefficient(one.repeat_alpha),
        )
        for one in _abridged(found.sittings)
    ]
    lead = "Each later run is compared with the first, or with the latest reset." + _which(found.sittings)
    table = Table("", ("Run (UTC)", "Average", "Shift", "Alpha, asked again"), rows)
    return Section(title="Runs", lead=lead, tables=[table])
