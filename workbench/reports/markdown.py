"""A report short enough for a pull-request comment."""

import re
from collections.abc import Iterable, Iterator

from workbench.presentation.blocks import Checklist, Fact, Front, Subfact
from workbench.presentation.shortening import shortened

_MOST_CHARACTERS = 600
_MOST_LINES = 30
_BUDGET = 9_000
"""Characters in each of the seven lists. GitHub takes 65,536 in a comment."""
_SIGNS = {"good": "✅", "bad": "❌", "doubt": "⚠️", "plain": "📝"}

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
# Words that no renderer gives a meaning. GitHub finds mentions, references and addresses after it has undone
# backslashes and entities, so only a code span is safe for anything else.
_HARMLESS = re.compile(r"[+−±]?\d+(?:[.,/]\d+)*%?|[^\W_]+(?:['/-][^\W_]+)*|[→=]")
_REFERENCE = re.compile(r"(?i)[0-9a-f]{7}|[a-z]-\d")  # commits, and GH-12 or a tracker's key
_WORD = re.compile(r"(\(?)(?:`([^` ][^`]*)`|(\S+?))(\)?[.,;:?]?)(?= |$)")


def inert(text: str) -> str:
    """Writes text as one line in which nothing is markup, a link, a mention or a reference."""
    return _WORD.sub(_guard, _BLANKS.sub(" ", shortened(text, _MOST_CHARACTERS)).strip())


def _guard(match: re.Match[str]) -> str:
    before, command, word, after = match.groups()
    if word and _HARMLESS.fullmatch(word) and not _REFERENCE.search(word):
        return match[0]
    code = command or word
    fence = "`" * (max(map(len, re.findall("`+", code)), default=0) + 1)
    pad = " " if "`" in code else ""
    return f"{before}{fence}{pad}{code}{pad}{fence}{after}"


def _listed(lines: Iterable[str]) -> list[str]:
    """Makes a list that fits the budget, and says how many lines it left out."""
    every, kept, size = list(lines), list[str](), 0
    for line in every[:_MOST_LINES]:
        if (size := size + len(line)) > _BUDGET:
            break
        kept.append(f"  - {line.lstrip()}" if line.startswith(" ") else f"- {line}")
    if len(kept) < len(every):
        kept.append(f"- And {len(every) - len(kept):,} more, in the HTML report.")
    return kept


def _labelled(rows: Iterable[Fact]) -> Iterator[str]:
    """Writes each fact with its label in bold, and a subfact after a space."""
    for row in rows:
        (label, text), indent = row, " " * isinstance(row, Subfact)
        yield f"{indent}**{inert(label.rstrip('?'))}{'?' if label.endswith('?') else ':'}** {inert(text)}"


def _checklist(gate: Checklist) -> list[list[str]]:
    """Writes the decision, then a list. In a table, a bar in users' text would start a new cell."""
    lines = (f"{_SIGNS[one.tone]} **{one.status}:** {inert(one.condition)}. {inert(one.text)}" for one in gate.lines)
    return [[f"#### {gate.label}"], [f"{_SIGNS[gate.tone]} **{inert(gate.summary)}**"], _listed(lines)]


def as_markdown(front: Front, facts: Iterable[Fact]) -> str:
    """Writes the report. It is read in CI, so settings keep their flags."""
    headline = ((tile.label, tile.line) for tile in sorted(front.tiles, key=lambda tile: tile.tone != "bad"))
    marks = _listed(_labelled(front.marks))
    figures = _listed(_labelled(facts))
    audits = _listed(_labelled(front.audits))
    warnings = _listed(f"Warning: {inert(notice.message)}" for notice in front.warnings)
    blocks = [
        [f"### {inert(front.summary)}"],
        [f"> {line.removeprefix('- ')}\n>" for line in marks],
        *(_checklist(front.gate) if front.gate else ()),
        [inert(front.setting)],
        _listed(_labelled(headline)) + audits + warnings,
        _listed(_labelled(front.themes)),
        ["<details><summary>All figures</summary>", "", *figures, "", "</details>"] if front.name else figures,
    ]
    return "\n\n".join("\n".join(block).removesuffix("\n>") for block in blocks if block) + "\n"
