"""Redaction as the first release did it. Its studies, and audits and amendments of them, must still ask the same."""

import re
from collections.abc import Iterable, Sequence

from workbench.campaign import Campaign
from workbench.redaction.matching import REDACTED, Hit

_LETTER = "[0-9A-Za-zÀ-ÖØ-öø-ɏͰ-ӿ]"
_SEPARATORS = r"[-_\s]+"


def first_release_terms(campaigns: Sequence[Campaign], given: Iterable[str] = ()) -> tuple[str, ...]:
    """Lists the terms that the first release redacted in these campaigns."""
    names: set[str] = set()
    for campaign in campaigns:
        names.update(name for model in campaign.models for name in (model, re.split("[/:]", model, maxsplit=1)[-1]))
        if any(submission.files for submission in campaign.submissions.values()):
            names.add(campaign.name)
    found = {name for name in names if len(name) > 1 and re.search(r"[^\W\d_]", name) and name != "latest"}
    return tuple(sorted(found | {term.strip() for term in given if term.strip()}))


class FirstRedactor:
    """Replaces whole names in any letter case, whether their parts are joined by hyphens, spaces or underscores."""

    def __init__(self, terms: Iterable[str]) -> None:
        self._terms = sorted((term for term in terms if _words(term)), key=lambda term: (-len(term), term))
        self._hints = [max(_words(term), key=len).casefold() for term in self._terms]
        self._pattern = re.compile("|".join(f"({_pattern(term)})" for term in self._terms), re.IGNORECASE)

    def __call__(self, text: str) -> str:
        return self._pattern.sub(REDACTED, text) if self._may_hold(text) else text

    def hits(self, text: str) -> list[tuple[Hit, bool]]:
        """Lists each use of a term. All are hidden."""
        matches = self._pattern.finditer(text) if self._may_hold(text) else ()
        return [(Hit(*match.span(), self._terms[(match.lastindex or 1) - 1], "given"), True) for match in matches]

    def _may_hold(self, text: str) -> bool:
        """Far quicker than the pattern, and most texts hold no name."""
        folded = text.casefold() if self._hints else ""
        return any(hint in folded for hint in self._hints)


def _words(term: str) -> list[str]:
    return [word for word in re.split(_SEPARATORS, term) if word]


def _pattern(term: str) -> str:
    words = _words(term)
    before = f"(?<!{_LETTER})" if re.match(_LETTER, words[0][0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, words[-1][-1]) else ""
    return before + "[-_ ]".join(map(re.escape, words)) + after
