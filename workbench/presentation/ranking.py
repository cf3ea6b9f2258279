"""Words a ranking: its table, and the rest of its report."""

from collections.abc import Iterator

from workbench.errors import count
from workbench.phrases import Figures
from workbench.presentation.blocks import Fact, Front, Section, Table
from workbench.presentation.common import judges_words, points_words, study_front
from workbench.presentation.rows import Row, spread
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.wording import conclusion_words
from workbench.studies.ranking import Ranking

COLUMNS = ("Candidate", "Gain", "Against the baseline", "Won, tied, lost", "Could be best")


def front(found: Ranking) -> Front:
    protocol = found.detail.protocol
    setting = (
        f"{judges_words(protocol)} compared each of {count(len(found.candidates), 'candidate')} with {found.baseline}, "
        f"task by task. A tie and a slight, clear or decisive win are worth {points_words(protocol.scale)} points."
    )
    return study_front(found, "Ranking", setting)


def reading(found: Ranking) -> str:
    """Says how to read the table."""
    return (
        f"The gain is in points over {found.baseline}. Its interval is widened for {len(found.candidates)} candidates, "
        "so that none wins by chance. One could be best unless another is clearly ahead of it on the same tasks."
    )


def table_rows(found: Ranking) -> list[tuple[str, str, str, str, str]]:
    """Words each candidate under `COLUMNS`."""
    figures = Figures(found.detail.protocol.width)
    return [
        (row.name, figures.estimate(row.gain), _verdict(one), _duels(one), "yes" if row.could_be_best else "no")
        for row, one in zip(found.candidates, found.detail.comparisons, strict=True)
    ]


def _verdict(one: Comparison) -> str:
    doubts = {
        "unfinished": one.state == "partial",
        "fragile": one.fragile and one.state != "partial",
        "excess of decisive losses": one.any_excess and one.verdict != "equivalent",
    }
    return "; ".join([conclusion_words(one.verdict, one.any_excess), *(doubt for doubt, on in doubts.items() if on)])


def _duels(one: Comparison) -> str:
    missing = f"; {one.tasks.missing:,} missing" if one.tasks.missing else ""
    return f"{one.duels.wins:,}, {one.duels.ties:,}, {one.duels.losses:,}{missing}" if one.duels else "none yet"


def lead_facts(found: Ranking) -> Iterator[Fact]:
    if (pair := found.top_two) and found.detail.lead:
        lead = Figures(found.detail.protocol.width).estimate(found.detail.lead)
        yield "Top two", f"{pair[0].candidate} minus {pair[1].candidate}, on the tasks that both have: {lead} points"


def ranking_facts(found: Ranking) -> Iterator[Fact]:
    """Lists the table as facts, with the gains in one column."""
    rows = table_rows(found)
    widths = [max((len(row[column]) for row in rows), default=0) for column in (1, 2)]
    for place, ((name, gain, verdict, *_), row) in enumerate(zip(rows, found.candidates, strict=True), 1):
        best = "could be best" if row.could_be_best else "not the best "
        yield f"{place}. {name}", f"{gain:<{widths[0]}}  {verdict:<{widths[1]}}  {best}  [{row.comparison}]"
    yield "Gains", reading(found) + " In brackets is the name of each comparison."
    yield from lead_facts(found)


def table_section(found: Ranking) -> Section:
    table = Table("", COLUMNS, table_rows(found))
    return Section(title="The candidates", lead=reading(found), tables=[table], facts=list(lead_facts(found)))


def comparisons_section(found: Ranking) -> Section:
    rows = [(one.candidate, one.summary, f"{one.name}\n{one.seal}") for one in found.detail.comparisons]
    lead = "Each has a report of its own, with its duels."
    return Section(
        title="The comparisons", lead=lead, tables=[Table("", ("Candidate", "Answer", "Name and seal"), rows)]
    )


def candidate_rows(found: Ranking) -> Iterator[Row]:
    """Lists the candidates for a spreadsheet."""
    for row, one in zip(found.candidates, found.detail.comparisons, strict=True):
        yield {
            "candidate": row.name,
            "baseline": found.baseline,
            "comparison": row.comparison,
            "state": one.state,
            **spread("gain", row.gain),
            "verdict": row.verdict,
            "could_be_best": row.could_be_best,
            "judged": one.tasks.judged,
            "missing": one.tasks.missing,
            "simulated": one.simulated,
        }
