"""Words a scoring, and how a judge uses the range of scores."""

from collections.abc import Iterator

from workbench.errors import count
from workbench.messages import setting
from workbench.phrases import Figures, coefficient, percent
from workbench.presentation.blocks import Fact, Front, Section, Table, Tile, details
from workbench.presentation.common import figures_of, first_day, judges_words, sitting_facts, study_front
from workbench.presentation.watch import latest_facts, latest_tiles
from workbench.protocol import Protocol
from workbench.studies.scoring import Scored, ScoreHabits, Scoring
from workbench.trial import Call

_LOWEST = 200


def front(found: Scoring, protocol: Protocol) -> Front:
    done = (
        f"{judges_words(protocol)} scored each submission of {found.campaign} by itself, from {found.range[0]:g} to "
        f"{found.range[1]:g}. Such an average cannot be compared with one from another judge or occasion."
    )
    return study_front(found, "Scoring", done, latest_tiles(found.latest))


def scoring_facts(found: Scoring) -> Iterator[Fact]:
    """Lists a scoring's figures. One that is added here shows in every front end."""
    if found.score:
        yield retest_fact(found.judge, figures_of(found), first_day(found))
    yield from latest_facts(found.latest)
    yield from details(sitting_facts(found.sittings, figures_of(found)))


def retest_fact(habits: ScoreHabits, figures: Figures, dated: str | None) -> Fact:
    """Says how far a score moves when the same work is scored twice."""
    if (again := habits.retest) is None:
        return "Retest", "not measured: nothing was scored twice (see " + setting("repeats") + ")"
    return "Retest", (
        f"alpha {coefficient(again.alpha)}, correlation {coefficient(again.correlation)}; a score moves by "
        f"{figures.plain(again.mean_absolute_shift)} on average, "
        f"and {percent(again.large_shift_share)} by a fifth of the range{f', on {dated}' if dated else ''}"
    )


def habit_tiles(found: ScoreHabits, figures: Figures, dated: str | None) -> Iterator[Tile]:
    """Shows how steady the scores are, and which ones the judge favours. `dated` is from `first_day`."""
    when = f" Measured on {dated}." if dated else ""
    if again := found.retest:
        yield Tile(
            "Scored twice, a score moves by",
            figures.plain(again.mean_absolute_shift),
            f"on average. {percent(again.large_shift_share)} move by a fifth of the range or more.{when}",
        )
        yield Tile(
            "Self-agreement on scores (alpha)",
            coefficient(again.alpha),
            f"1 is perfect. The correlation is {coefficient(again.correlation)}, over {count(again.n, 'submission')}."
            + when,
        )
    if favourites := found.attractors:
        shares = ", ".join(percent(one.share) for one in favourites)
        yield Tile("Favourite scores", ", ".join(f"{one.value:g}" for one in favourites), f"They take {shares} of all.")


def lowest_first(found: Scoring) -> list[Scored]:
    """Sorts the submissions by score, after any that has none."""
    return sorted(found.scores, key=lambda one: (one.score is not None, one.score or 0, one.item))


def scores_section(found: Scoring) -> Section:
    figures, lowest = figures_of(found), lowest_first(found)[:_LOWEST]
    rows = [(one.item, figures.plain(one.score), ", ".join(f"{draw:g}" for draw in one.draws)) for one in lowest]
    which = "Every submission" if len(rows) == len(found.scores) else f"The lowest {len(rows)} of {len(found.scores):,}"
    return Section(
        title="Scores",
        lead=f"{which}, with any that has no score first. The CSV and Excel reports have them all.",
        tables=[Table("", ("Task", "Score", "Each time it was asked"), rows)],
    )


def verdict_facts(call: Call, figures: Figures) -> list[Fact]:
    """Lists the score, the reasons and the faults that the judge gave in one call."""
    verdict = call.verdict
    return [
        ("Score", figures.plain(verdict.value) if isinstance(verdict.value, int | float) else "none"),
        *(("Why", words) for words in (verdict.justification, verdict.reason) if words),
        *(("Fault", fault) for fault in verdict.faults),
    ]
