"""Words what redaction does to a study, for whoever seals it. It quotes terms and work, so no report uses it."""

from collections import Counter
from collections.abc import Iterator, Mapping

from workbench.errors import some
from workbench.messages import in_app, joined, setting
from workbench.presentation.blocks import Fact, Subfact
from workbench.redaction import Tally, Terms

_EXAMPLES = {True: 4, False: 2}
"""How many are shown of the hits that are hidden, and of those that are left."""


def redaction_facts(terms: Terms, tallies: Mapping[str, Tally]) -> Iterator[Fact]:
    """Lists the terms. With `tallies`, which are by campaign, it gives their counts and a few hits in context."""
    if not terms.hidden:
        why = "nothing" if terms.kept else "nothing: no model or campaign has a telling name"
        yield "Redacted", why + in_app(" (see " + setting("redact") + ")", "")
    elif not tallies:
        yield "Redacted", some(terms.hidden, 30)
    else:
        yield from _hidden(terms, tallies)
        if left := _counts({name: tally.left for name, tally in tallies.items()}):
            why = ", where the brief uses it or it may be an ordinary word. To hide it there, use "
            yield "Left in", left + why + setting("redact") + "."
            yield from _examples(tallies, hidden=False)
    if terms.kept:
        yield "Never redacted", some(terms.kept, 30)


def _hidden(terms: Terms, tallies: Mapping[str, Tally]) -> Iterator[Fact]:
    used = {term for tally in tallies.values() for term in tally.hidden}
    counts = _counts({name: tally.hidden for name, tally in tallies.items()})
    # A model's id has many shorter names, which are not worth listing once any is found.
    absent = [term for term in (terms.given if used else terms.hidden) if term not in used]
    parts = [counts, "not found in the work: " + some(absent) if absent else ""]
    advice = ". To keep a name, use " + setting("no_redact") + "." if used - set(terms.given) else ""
    yield "Redacted", joined("; ", filter(None, parts)) + advice
    yield from _examples(tallies, hidden=True)


def _counts(by_campaign: Mapping[str, Counter[str]]) -> str:
    totals = sum(by_campaign.values(), Counter[str]())
    return some(
        [
            f"{term} ({', '.join(f'{own[term]:,} in {name}' for name, own in by_campaign.items())})"
            for term, _ in totals.most_common()
        ]
    )


def _examples(tallies: Mapping[str, Tally], *, hidden: bool) -> list[Fact]:
    """Quotes a hit of each of the terms that are most often hit, taking the campaigns in turn."""
    ranked = [
        (rank, Subfact(f"In {name}", tally.examples[term, hidden]))
        for name, tally in tallies.items()
        for rank, (term, _) in enumerate((tally.hidden if hidden else tally.left).most_common(_EXAMPLES[hidden]))
    ]
    by_text: dict[str, Fact] = {}
    for _, fact in sorted(ranked, key=lambda one: one[0]):
        by_text.setdefault(fact.text, fact)
    return list(by_text.values())[: _EXAMPLES[hidden]]
