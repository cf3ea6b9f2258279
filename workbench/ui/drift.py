"""The Drift page's tables, and its advice on what would settle an open question."""

from collections.abc import Iterator, Sequence

from workbench.charts.timeline import when
from workbench.errors import count, some
from workbench.presentation.blocks import Tile
from workbench.presentation.facts import release_marks
from workbench.stats.estimate import Estimate, Movement, Span
from workbench.stats.noise import Reshuffle
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.wording import trust
from workbench.studies.history import Chain
from workbench.studies.phrases import CONCLUSIONS, NOT_MEASURED, Figures, coefficient, percent
from workbench.studies.scoring import ScoreHabits, ScoreSitting
from workbench.ui import panels, session, text
from workbench.ui.run_panel import run_panel

_STATUS = {"moved": "It moved.", "stable": "It held steady.", "open": "It may or may not have moved."}


def parts(found: Comparison) -> Iterator[Tile]:
    """The change in the average, and the two parts that it is made of."""
    drift, figures = found.drift, Figures(found.detail.protocol.width)
    if drift is None:
        return

    def tile(label: str, part: Estimate | Span, words: str, status: Movement | None = None) -> Tile:
        if part.mean is None:
            return Tile(label, figures.span(part), f"{_STATUS[status or 'open']} Duels alone give only a range.")
        lead = f"{_STATUS[status]} " if status else ""
        return Tile(label, figures.signed(part.mean), f"{lead}95% interval {figures.span(part)}{words}")

    if drift.observed:
        yield tile("Change in the raw average", drift.observed, ". The two averages are not comparable by themselves.")
    if drift.judge:
        yield tile("The judge's part", drift.judge, " score points. Below 0 is stricter.", drift.judge_status)
    if drift.evidence == "duels":
        yield tile("The system's part", drift.system, " duel points, which are not score points.", drift.system_status)
    elif found.gain:
        # The status comes from the duels, so it must not be read off this interval.
        duels = f" score points. The duels decide, with a gain of {figures.estimate(found.gain)}."
        yield tile("The system's part", drift.system, duels, drift.system_status)
    else:
        yield tile("The system's part", drift.system, " score points.", drift.system_status)


def _can_be_asked(found: Comparison) -> bool:
    return any(judge.provider not in ("human", "imported") for judge in found.detail.protocol.judges)


def _open_questions(found: Comparison) -> Iterator[tuple[str, str]]:
    drift, protocol = found.drift, found.detail.protocol
    if found.score.baseline is None:
        yield (
            "Is the judge stricter than it was?",
            "That takes the baseline's earlier scores, and it has none. `workbench score CAMPAIGN --save-as NAME` "
            "makes them, for the next release to be compared with.",
        )
    elif drift is None or drift.evidence == "duels":
        how = "Have this judge re-score both campaigns, or bring" if _can_be_asked(found) else "Bring"
        yield (
            "How much of the change is the judge's?",
            f"{how} the baseline as scored again by the jury that scored the candidate (--rescored).",
        )
    elif drift.judge_status == "open":
        advice = (
            "The baseline scored again by the candidate's own jury (--rescored)" if drift.assumption else "More tasks"
        )
        yield "Did the judge move?", f"{advice} would narrow its interval."
    if (needed := found.tasks_needed) and found.state != "partial":
        yield "Did the system move?", f"About {count(needed.more, 'more task')} should tell."
    if not protocol.judges:
        yield "How steady is the judge?", "Scores alone cannot say. Compare the campaigns with a judge."
    elif _can_be_asked(found) and len(found.sittings) == 1:
        yield (
            "Does the judge drift over time?",
            "Ask the sealed questions again in a new sitting, on all tasks or on a sample (under Limits). The work is "
            "the same, so any shift is the judge's.",
        )
    elif _can_be_asked(found):
        yield "Is the judge still the same?", "A new sitting checks that again, on all tasks or on a sample."
    elif protocol.imported:
        yield "Does the judge drift over time?", "Imported verdicts cannot be asked again. Compare with a live judge."


def next_steps(found: Comparison) -> None:
    questions = list(_open_questions(found))
    if questions:
        text.heading("What would settle it")
        text.facts(questions)
    if _can_be_asked(found) and found.score.baseline is not None and not found.detail.rescored:
        session.link("new", "Re-score both campaigns", amends=found.name, rescore=1)
    run_panel(found.name, again=True)


def self_agreement(found: Comparison) -> None:
    figures = Figures(found.detail.protocol.width)
    panels.title("Does the judge agree with itself?", trust(found))
    judges = [(one.label, one.judge) for one in found.jury.judges] if found.jury else []
    panels.table(
        ("Judge", "Asked again", "Seats swapped", "Seat bias (above 0 favours A)"),
        [
            (
                label,
                _agreement(judge.repeat_alpha, judge.repeat_agreement),
                _agreement(judge.order_alpha, judge.order_agreement),
                figures.estimate(judge.seat_bias),
            )
            for label, judge in judges or [(found.detail.protocol.judges[0].label, found.judge)]
        ],
    )
    if found.rescoring:
        panels.tiles(habits(found.rescoring, figures))


def _agreement(alpha: float | None, share: float | None) -> str:
    if share is None:
        return NOT_MEASURED
    return f"alpha {coefficient(alpha)}\nsame winner {percent(share)}"


def habits(found: ScoreHabits, figures: Figures) -> Iterator[Tile]:
    if again := found.retest:
        yield Tile(
            "Scored twice, a score moves by",
            figures.plain(again.mean_absolute_shift),
            f"on average. {percent(again.large_shift_share)} move by a fifth of the range or more.",
        )
        yield Tile(
            "Self-agreement on scores (alpha)",
            coefficient(again.alpha),
            f"1 is perfect. The correlation is {coefficient(again.correlation)}, over {count(again.n, 'submission')}.",
        )
    if favourites := found.attractors:
        shares = ", ".join(percent(one.share) for one in favourites)
        yield Tile("Favourite scores", ", ".join(f"{one.value:g}" for one in favourites), f"They take {shares} of all.")


def _opened(number: int, opened: str, finished: bool) -> str:
    return f"{number} · {when(opened)}{'' if finished else ' (unfinished)'}"


def _shift(shift: Estimate | None, band: float | None, reshuffle: Reshuffle | None, figures: Figures) -> str:
    if shift is None:
        return "—"
    lines = [figures.estimate(shift)]
    if band is not None:
        lines.append(f"noise explains ±{figures.plain(band)}")
    if reshuffle:
        moved = f"tasks reshuffled by {figures.plain(reshuffle.tau)}" if reshuffle.found else "no reshuffle found"
        lines.append(f"{moved} (p = {reshuffle.p:.2g})")
    return "\n".join(lines)


def sittings(found: Comparison) -> None:
    figures = Figures(found.detail.protocol.width)
    panels.title(
        "Sittings", "The first is the finding. Each later one is set against it, on the tasks that both cover."
    )
    columns = {
        "Sitting (UTC)": [_opened(s.number, s.opened, s.finished) for s in found.sittings],
        "Tasks": [f"{len(gains):,}" for gains in found.detail.gains],
        "Gain": [figures.estimate(s.gain) for s in found.sittings],
        "Shift in duel points": [_shift(s.shift, s.noise_band, s.reshuffle, figures) for s in found.sittings],
        "Shift in scores": [
            _shift(s.score_shift, s.score_noise_band, s.score_reshuffle, figures) for s in found.sittings
        ],
        "Model that answered": [some(s.models, 3) or "—" for s in found.sittings],
    }
    filled = {name: cells for name, cells in columns.items() if set(cells) != {"—"}}
    panels.table(list(filled), zip(*filled.values(), strict=True))


def score_sittings(held: Sequence[ScoreSitting], figures: Figures) -> None:
    panels.title("Sittings", "Each later one is set against the first, on the submissions that both cover.")
    panels.table(
        ("Sitting (UTC)", "Average", "Shift", "Alpha, asked again"),
        [
            (
                _opened(s.number, s.opened, s.finished),
                figures.estimate(s.score, signed=False),
                _shift(s.shift, s.noise_band, s.reshuffle, figures),
                coefficient(s.repeat_alpha),
            )
            for s in held
        ],
    )


def releases(chain: Chain) -> None:
    figures = Figures(chain.range[1] - chain.range[0])
    panels.title("The chain of releases", "Each was duelled against the one before, so the uncertainty adds up.")
    rows = [(chain.start, figures.plain(chain.anchor), "—", figures.plain(chain.average), "—")]
    for one in chain.releases:
        gain = f"{figures.estimate(one.gain)}\n{CONCLUSIONS[one.verdict]}"
        name = "\n".join([one.comparison, *release_marks(one)])
        score = figures.estimate(one.calibrated, signed=False)
        rows.append((one.campaign, score, gain, figures.plain(one.average), name))
    panels.table(("Release", "Calibrated score", "Gain", "Raw average (not comparable)", "Comparison"), rows)
