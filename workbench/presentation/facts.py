"""Any result as a sentence and labelled facts: all that the terminal and notebooks show."""

import typing
from collections.abc import Callable, Iterable, Iterator
from html import escape

from workbench.errors import count
from workbench.messages import for_python, setting
from workbench.phrases import dollars
from workbench.presentation.audits import audit_facts, overview_facts
from workbench.presentation.blocks import Detail, Fact, Passage, Subdetail, indented
from workbench.presentation.common import points_words
from workbench.presentation.comparison import comparison_facts
from workbench.presentation.context import Study
from workbench.presentation.gate import checklist
from workbench.presentation.history import chain_facts, scorings_facts
from workbench.presentation.one_duel import FullDuel, duel_facts, duel_passages
from workbench.presentation.ranking import ranking_facts
from workbench.presentation.scoring import scoring_facts
from workbench.presentation.themes import explanation_facts
from workbench.presentation.watch import watch_facts
from workbench.studies.audits.results import Audit, Audits
from workbench.studies.comparison.results import Comparison
from workbench.studies.explain.results import Explanation, Proposal
from workbench.studies.gate import Gate
from workbench.studies.history import History
from workbench.studies.ranking import Ranking
from workbench.studies.scoring import Scoring
from workbench.studies.watch.results import Watch
from workbench.trial import Usage


class Summarised(typing.Protocol):
    """Any result. One that `facts` does not know is shown by its summary and warnings alone."""

    @property
    def summary(self) -> str: ...


def facts(data: Summarised) -> list[Fact]:
    """Lists all the figures of a result."""
    match data:
        case Comparison():
            return [*comparison_facts(data), *_closing_facts(data)]
        case Ranking():
            return [*ranking_facts(data), *_closing_facts(data)]
        case Scoring():
            return [*scoring_facts(data), *_closing_facts(data)]
        case Audit():
            return [*audit_facts(data), *_closing_facts(data)]
        case Audits():
            return list(overview_facts(data))
        case Gate():
            return [*checklist(data).facts, ("Name", data.name)]
        case Watch():
            return list(watch_facts(data))
        case Explanation():
            return [*explanation_facts(data), *_closing_facts(data)]
        case Proposal():
            return [*(("Theme", f"{title}: {meaning}") for title, meaning in data.proposed), *_closing_facts(data)]
        case FullDuel():
            return list(duel_facts(data))
        case History():
            return [*(fact for chain in data.chains for fact in chain_facts(chain)), *scorings_facts(data)]
    return []


def cost_words(usage: Usage) -> str:
    """Words a known cost, and says how much of it is estimated."""
    lost = f", with an estimate for {count(usage.lost_calls, 'call')} sent and never answered"
    return dollars(usage.cost or 0) + (lost if usage.lost_calls else "")


def _passages(data: Summarised) -> list[Passage]:
    """Lists the texts of a result that are too long for a fact."""
    return list(duel_passages(data)) if isinstance(data, FullDuel) else []


def _closing_facts(found: Study | Ranking | Explanation | Proposal) -> Iterator[Fact]:
    if (usage := found.usage).input_tokens or usage.lost_calls:
        tokens = f"{usage.input_tokens or 0:,} tokens in, {usage.output_tokens or 0:,} out"
        cost = "cost unknown" if usage.cost is None else cost_words(usage)
        yield "Used", f"{count(usage.calls, 'call')}, {tokens}; {cost}"
    if isinstance(found, Comparison | Scoring):
        points = (
            f"; points {points_words(found.scale)} for tie/slight/clear/decisive"
            if isinstance(found, Comparison)
            else ""
        )
        yield Detail("Scale", f"scores from {found.range[0]:g} to {found.range[1]:g}{points}")
    yield "Name", found.name
    yield Detail("Seal", found.seal)


def aligned(rows: Iterable[Fact]) -> list[str]:
    """Writes facts as lines, with their texts in one column."""
    rows = indented(rows)
    width = max((len(label) for label, _ in rows), default=0)
    return [f"  {label:<{width}}  " + text for label, text in rows]


def as_text(data: Summarised, word: Callable[[str], str] = str, *, details: bool = True) -> str:
    """Writes a result as plain text. Settings are named by their flags, or by their keywords with `word=for_python`.

    `details=False` leaves out the facts that few readers need, but never a warning.
    """
    warnings = ["! " + notice.message for notice in getattr(data, "warnings", ())]
    texts = ([label, *(f"    {line}" for line in text.splitlines())] for label, text, *_ in _passages(data))
    every = facts(data)
    shown = [fact for fact in every if details or not isinstance(fact, Detail | Subdetail)]
    hidden = len(every) - len(shown)
    more = ["Add " + setting("details") + f" for {count(hidden, 'more line')}."] if hidden else []
    parts = ([data.summary], aligned(shown), *texts, warnings, more)
    return "\n\n".join("\n".join(map(word, lines)) for lines in parts if lines)


def as_html(data: Summarised) -> str:
    """Writes a result for notebooks, and stops them from reading text between dollar signs as mathematics."""
    cell = 'style="text-align:left"'
    rows = "".join(
        f"<tr><th {cell}>{escape(label)}</th><td {cell}>{_html(text)}</td></tr>"
        for label, text in indented(facts(data))
    )
    warnings = "".join(f"<li>{_html(notice.message)}</li>" for notice in getattr(data, "warnings", ()))
    texts = "".join(
        f'<h4>{escape(one.label)}</h4><pre style="white-space:pre-wrap">{escape(one.text)}</pre>'
        for one in _passages(data)
    )
    body = f"<p><strong>{_html(data.summary)}</strong></p><table>{rows}</table>{texts}<ul>{warnings}</ul>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _html(text: str) -> str:
    return escape(for_python(text))
