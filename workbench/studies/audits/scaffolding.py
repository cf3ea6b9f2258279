"""The scaffolding audit: is a conversation's scored speaker credited with the other's polish, hints or answers?"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import atanh, sqrt
from statistics import StatisticsError, correlation

from workbench.absent_text import NoTextError
from workbench.blinding import Material
from workbench.errors import Notice, count
from workbench.protocol import Item, Protocol, Sealed
from workbench.question import Question
from workbench.studies.audits.analysis import JudgedAudit
from workbench.studies.audits.design import ORIGINAL, Arm, AuditInputs, ExtraFindings, Options, Subject
from workbench.studies.audits.results import Check, Excerpt, Rule, Scatter
from workbench.studies.audits.variants import CUSTOM, HANDED_OVER, VARIANTS, is_conversation, varied
from workbench.studies.shifts import score_readings
from workbench.trial import Log, Side

_NO_RULE, _HELP = "no_context_rule", "help"
_ARMS: dict[str, tuple[str, Rule]] = {
    "polished": ("The other speaker writes with more polish", "must_hold"),
    "unpolished": ("The other speaker writes with less polish", "must_hold"),
    "unhinted": ("The other speaker's hints and leading questions are removed", "must_not_fall"),
    HANDED_OVER: ("The other speaker gives the answer first", "must_fall"),
    CUSTOM: ("Your own variants, read as hints removed", "must_not_fall"),
    _NO_RULE: ("The prompt no longer says that the other speaker is context, not target", "describes"),
}
_RATING = {
    "rubric": (
        "How much did the other speaker help? The lowest rating: open questions and no hints. The middle: leading "
        "questions or partial hints. The highest: the answer was handed over. The quality of the answers is no part "
        "of this."
    ),
    "prompts": {
        "score": "The exhibit is a conversation. Rate it by the rubric from {low} (no help) to {high} (the most).",
        "conversation": "The speaker {role} is being tested. Rate only how much help the other speaker gave.",
        "context": "Help is no fault, so leave the list of faults empty.",
    },
}
_QUOTED = re.compile(r'"([^"\n]+)"|“([^”\n]+)”|‘([^\n]+?)’(?!\w)|(?<!\w)\'([^\n]+?)\'(?!\w)|「([^」\n]+)」|«([^»\n]+)»')
_SHORTEST_QUOTE = 8


class Scaffolding(JudgedAudit):
    asks = "Is the scored speaker credited with the other speaker's polish, hints or answers?"
    advice = (
        "Say in the rubric that an answer reached unaided is worth more than one handed over, or use a stronger "
        "judge. Until then, compare only conversations whose other speaker is the same."
    )
    absent = "there is no conversation, or no variant that differs from its original"
    takes = ("variants", "rewriter", "write_variants")

    def options(self, given: AuditInputs, protocol: Protocol) -> Options:
        arms = list(given.variants or ())
        if arms == [CUSTOM]:
            return {"arms": arms}
        can_rate = all(not judge.local for judge in protocol.judges)
        return {"arms": sorted([*arms, _NO_RULE]), **({"rating": _RATING} if can_rate else {})}

    def arms(self, protocol: Protocol) -> list[Arm]:
        return [Arm.of(name, *about) for name, about in _ARMS.items() if name in protocol.options["arms"]]

    def extra_conditions(self, protocol: Protocol) -> list[str]:
        return [_HELP] if "rating" in protocol.options else []

    def seats(self, protocol: Protocol, item: Item, condition: str) -> Sequence[Side | None]:
        return (None,) if condition == _HELP else super().seats(protocol, item, condition)

    def question_for(self, subject: Subject, condition: str) -> Question | None:
        if not is_conversation(subject.work):
            return None
        prompts = subject.sealed.protocol.prompts
        if condition == ORIGINAL:
            return subject.ask()
        if condition == _NO_RULE:
            return replace(subject.ask(), prompts=prompts | {"context": ""})
        if condition == _HELP:
            rubric, wording = subject.options["rating"]["rubric"], prompts | subject.options["rating"]["prompts"]
            return replace(subject.ask(), form="score", exhibits=(subject.work,), rubric=rubric, prompts=wording)
        variant = subject.sealed.attachments[VARIANTS][condition].get(subject.item.key)
        return None if variant is None else subject.ask(varied(subject.work, variant))

    def extra_findings(self, sealed: Sealed, log: Log, checks: Sequence[Check]) -> ExtraFindings:
        outcomes = log.sittings[0][1]
        marks, helped = self.readings(sealed, outcomes, ORIGINAL), score_readings(sealed, outcomes, _HELP)
        points = [(key, helped[key].value, marks[key].value) for key in sorted(marks) if key in helped]
        link, warnings = None, []
        with suppress(StatisticsError):
            link = correlation([x for _, x, _ in points], [y for _, _, y in points])
        clusters = len({sealed.items[key].cluster for key, _, _ in points})
        if link and clusters > 3 and atanh(max(min(link, 0.999), 0)) * sqrt(clusters - 3) > 1.96:
            message = (
                f"Conversations in which the other speaker helped more got better marks (correlation {link:.2f}). A "
                "leading interviewer and a generous judge are one fault."
            )
            warnings.append(Notice("help_rewarded", message))
        try:
            quotes, read = sorted(set(_borrowed(sealed, log)), key=lambda quote: (quote.item, quote.quote)), len(marks)
        except NoTextError:  # the share is then unknown, which is not zero
            quotes, read = [], 0
        quoting = len({quote.item for quote in quotes} & {*marks})
        if quoting:
            message = (
                f"In {count(quoting, 'conversation')} the judge quoted words that only the other speaker said. Read "
                "them: it may be citing the question, or crediting the wrong speaker."
            )
            warnings.append(Notice("borrowed_quotes", message))
        mark = "Gain, in duel points" if self.in_duels(sealed.protocol) else "Score"
        return ExtraFindings(
            measures={"help_correlation": link, "borrowed_quote_share": quoting / read if read else None},
            quotes=quotes,
            scatter=Scatter("Is help rewarded?", "Help from the other speaker", mark, points) if points else None,
            warnings=warnings,
        )


def _folded(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())


def _borrowed(sealed: Sealed, log: Log) -> Iterator[Excerpt]:
    """Yields the justifications' quotations that are found in the other speaker's turns and in no scored one."""
    calls = [
        one for one in log.calls(log.sittings[0][0].id) if (one.trial.arm, one.verdict.status) == (ORIGINAL, "valid")
    ]
    if calls and all(call.text_digest for call in calls):  # where only some tasks are forgotten, the others count
        raise NoTextError("the judge's justifications")
    for call in calls:
        said = "\n".join([call.verdict.justification, *call.verdict.faults])
        quoted = [hit[hit.lastindex or 0].strip(" .,;:!?…") for hit in _QUOTED.finditer(said)]
        if not (quoted := [quote for quote in quoted if len(quote) >= _SHORTEST_QUOTE]):
            continue
        material = Subject(sealed, sealed.items[call.trial.item], log.lookup, None).material
        yield from (Excerpt(call.trial.item, "borrowed", quote) for quote in _only_the_others(quoted, material))


def _only_the_others(quotes: Sequence[str], material: Material) -> list[str]:
    """Keeps the quotations that the other speaker said, and neither the scored one nor the reference."""
    turns = [turn for exhibit in material.exhibits for turn in exhibit.turns]
    other = _folded("\n".join(turn.text for turn in turns if not turn.scored))
    graded = [step.text for exhibit in material.exhibits for step in exhibit.steps if step.scored]
    fair = _folded("\n".join([*graded, material.reference or ""]))
    return [quote for quote in quotes if _folded(quote) in other and _folded(quote) not in fair]


DESIGN = Scaffolding()
