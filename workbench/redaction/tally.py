"""Counts what redaction does to a campaign, and keeps a few places as examples."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from workbench.redaction.matching import Hit
from workbench.redaction.sealed import AnyRedactor

_AROUND = 30


@dataclass
class Tally:
    """How often each term is hidden in one campaign, and how often left. It quotes the work, so is never stored."""

    hidden: Counter[str] = field(default_factory=Counter)
    left: Counter[str] = field(default_factory=Counter)
    """Uses that stay, because the brief has the term or it may be an ordinary word there."""
    examples: dict[tuple[str, bool], str] = field(default_factory=dict)
    """The first use in its context, by term and whether it is hidden."""

    def counting(self, redact: AnyRedactor) -> Callable[[str], str]:
        """Returns a function that redacts a text and counts its hits here."""

        def counted(text: str) -> str:
            hits = redact.hits(text)
            for hit, hidden in hits:
                (self.hidden if hidden else self.left)[hit.term] += 1
                if (hit.term, hidden) not in self.examples:
                    self.examples[hit.term, hidden] = _in_context(text, hit)
            return redact(text) if hits else text

        return counted


def _in_context(text: str, hit: Hit) -> str:
    start, end = max(hit.start - _AROUND, 0), hit.end + _AROUND
    line = f"{text[start : hit.start]}«{text[hit.start : hit.end]}»{text[hit.end : end]}"
    return "…" * (start > 0) + " ".join(line.split()) + "…" * (end < len(text))
