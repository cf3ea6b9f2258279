"""Reads the terms that a study sealed, and gives the redactor of the rules that it was sealed under."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from workbench.campaign import Submission, is_role
from workbench.protocol import Protocol
from workbench.redaction.first_release import FirstRedactor
from workbench.redaction.matching import Redactor, Terms, redactor_of

TERMS = "redactions"
"""The attachment that holds the terms. The protocol has only its digest, since some terms may be private."""

AnyRedactor = Redactor | FirstRedactor

_first_redactor = lru_cache(maxsize=8)(FirstRedactor)


def sealed_terms(protocol: Protocol, attachments: Mapping[str, Any]) -> Terms:
    """Returns a study's terms. The first release sealed their text, and did not say which the user gave."""
    return Terms.from_record(attachments[TERMS]) if TERMS in attachments else Terms(given=protocol.redact)


def as_attachment(terms: Terms) -> dict[str, object]:
    return {TERMS: terms.to_record()} if any(terms) else {}


def redactor_for(protocol: Protocol, terms: Terms, task: Sequence[Submission]) -> AnyRedactor:
    """Returns the redactor for the submissions of one task."""
    if protocol.rules is None:
        return _first_redactor(terms.hidden)
    return redactor_of(terms).for_task(_briefs(task) if terms.names or terms.families else ())


def _briefs(task: Sequence[Submission]) -> Iterator[str]:
    for submission in task:
        opening = (turn.content for turn in submission.messages if is_role(turn, "user"))
        if brief := submission.prompt or next(opening, None):
            yield brief
