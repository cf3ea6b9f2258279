"""Reads JSON as models write it: with LaTeX, trailing commas, comments, other quotes and invisible characters.

The grammar is JSON5's. A library that repairs JSON would also close a cut-off object, and so invent an answer.
"""

import json
import re

QUOTES = "\"'“”"
_LONGEST = 30_000  # json5 is slow, and holds up every other call meanwhile.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]+")
_ESCAPE = re.compile(r"""(\\(?:["'\\/bfnrt]|u[0-9a-fA-F]{4}))|\\""")
_COMMENT_THAT_HIDES = re.compile(r"(\\.)|/(?=\*|/[^\n:}]*+[:}])")
_LATEX_READ_AS_ESCAPE = re.compile(
    r"[\b\f](?=[a-z]{2})|\t(?=(?:imes|heta|au|ilde)\b|(?:ext[a-z]*|frac)\{)|\r(?=(?:ight|ightarrow|ho)\b)|\n(?=(?:eq|abla)\b)"
)
_JUSTIFICATION = re.compile(
    r'(\{\s*"justification"\s*:\s*")(.*?)(?<!\\)"\s*+,?\s*+(?="(?:criteria|faults|verdict|score)"\s*:)',
    re.IGNORECASE | re.DOTALL,
)
_ESCAPE_OR_QUOTE = re.compile(r'(\\.)|"', re.DOTALL)


def visible(text: str) -> str:
    """Removes zero-width characters, except between two non-ASCII ones, where emoji and some scripts need them."""

    def needed(run: re.Match[str]) -> str:
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        return "" if before.isascii() or after.isascii() else run[0]

    return text if text.isascii() else _INVISIBLE.sub(needed, text)


def with_latex(words: str) -> str:
    r"""Restores the commands that JSON takes for escapes, such as `\frac` for a form feed and `rac`."""
    return _LATEX_READ_AS_ESCAPE.sub(lambda control: json.dumps(control[0])[1:-1], words)


def loose_pairs(text: str) -> tuple[tuple[str, object], ...] | None:
    """Reads a text that is one whole object, with every object as a tuple of pairs. Returns None for anything else."""
    import json5

    if len(text) > _LONGEST:
        return None
    if text[1:].lstrip().startswith("“"):
        text = text.replace("“", '"').replace("”", '"')
    text = _ESCAPE.sub(lambda escape: escape[1] or r"\\", text)
    # A quotation could open a comment over the judge's own verdict. An escaped slash is valid only inside a string.
    text = _COMMENT_THAT_HIDES.sub(lambda one: one[1] or r"\/", text)
    try:
        pairs: tuple[tuple[str, object], ...] = json5.loads(
            _quotes_escaped(text), strict=False, object_pairs_hook=tuple
        )
    except (ValueError, RecursionError):
        return None
    return pairs


def _quotes_escaped(text: str) -> str:
    """Escapes the quotation marks inside an opening justification, and supplies the comma after it.

    They must come in pairs and make no key: otherwise the mark that seems to end it may belong to a quotation.
    """
    if not (found := _JUSTIFICATION.match(text)):
        return text
    bare = _ESCAPE_OR_QUOTE.sub(lambda one: "" if one[1] else '"', found[2])
    if bare.count('"') % 2 or re.search(r'"\s*[:}]', bare):
        return text
    words = _ESCAPE_OR_QUOTE.sub(lambda one: one[1] or r"\"", found[2])
    return f'{found[1]}{words}", {text[found.end() :]}'
