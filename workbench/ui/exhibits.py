"""Two exhibits as parts that stand side by side: turn by turn, call by call and file by file."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

import streamlit as st
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.util import ClassNotFound

from workbench.blinding import Material
from workbench.presentation.material import RESULT, Piece, Pieces, fold_note, is_long, pieces_of, shared_pieces
from workbench.question import Exhibit
from workbench.ui.differences import TooLongError, differences, runs

AS_JUDGED, FORMATTED, DIFFERENCES = VIEWS = ("As judged", "Formatted", "Differences")

_LACKING = {"call": "tool call", "work": "turn", "context": "turn", "background": "part"}
_TOO_LONG = Markup('<p class="faint">These two texts are too long to compare, so no difference is marked.</p>')
_LONGEST_COLOURED = 200_000
_KEEP_ENDS = {"stripnl": False, "ensurenl": False}
_CONTROLS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}


class Part(NamedTuple):
    """A piece as it is drawn."""

    kind: str
    title: str
    remark: str
    status: str
    body: Markup


def pick_view() -> str:
    """Draws the choice of how texts are shown, and returns one of `VIEWS`."""
    hint = "The judge read plain text. Formatted reads it as Markdown, without its links, images and HTML."
    return st.segmented_control(
        "Show the text", VIEWS, default=AS_JUDGED, required=True, key="view", help=hint, label_visibility="collapsed"
    )


def shared_parts(material: Material) -> list[Part]:
    """Draws what the judge is told once: the brief, the reference, and the background that the exhibits share."""
    return [_part(piece, piece, AS_JUDGED) for piece in shared_pieces(material)]


def alone(exhibit: Exhibit) -> list[list[Part]]:
    """Lays one exhibit out in a single column."""
    return [[_part(piece, piece, AS_JUDGED)] for group in pieces_of(exhibit) for piece in group]


def side_by_side(exhibits: Sequence[Exhibit], view: str) -> list[list[Part]]:
    """Lays exhibits out in rows of two parts, or of one where both sides have the same context.

    A lone exhibit faces an empty column.
    """
    left, right = [*map(pieces_of, exhibits), Pieces([], [], [], [], [])][:2]
    pairs = [
        *zip_longest(left.brief, right.brief),
        *_aligned(left.background, right.background),
        *zip_longest(left.probes, right.probes),
        *_aligned(left.steps, right.steps),
        *_by_path(left.files, right.files),
    ]
    rows = []
    for one, other in pairs:
        if one and one == other and one.kind == "context":
            rows.append([_part(one, one, view)])
        elif present := one or other:
            lacking = "brief" if present in (*left.brief, *right.brief) else _LACKING.get(present.kind, present.kind)
            absent = Piece("absent", remark=f"No such {lacking} on this side." if exhibits[1:] else "No submission.")
            rows.append([_part(one or absent, other or absent, view), _part(other or absent, one or absent, view)])
    return rows


def _aligned(left: list[Piece], right: list[Piece]) -> Iterator[tuple[Piece | None, Piece | None]]:
    """Sets pieces of the same title against each other, so that one more call does not shift all that follows."""
    titles = [piece.title for piece in left], [piece.title for piece in right]
    if titles[1] < titles[0]:  # matching is not symmetric, and the rows must not depend on the seats
        yield from ((one, other) for other, one in _aligned(right, left))
        return
    ones, others = iter(left), iter(right)
    for _, old, new in runs(*titles):
        yield from zip_longest(islice(ones, len(old)), islice(others, len(new)))


def _by_path(left: Iterable[Piece], right: Iterable[Piece]) -> Iterator[tuple[Piece | None, Piece | None]]:
    """Sets files against their namesakes, with those that both sides have first."""
    one, other = ({piece.title: piece for piece in side} for side in (left, right))
    for path in sorted({*one, *other}, key=lambda path: (not (path in one and path in other), path)):
        yield one.get(path), other.get(path)


def _part(piece: Piece, facing: Piece, view: str) -> Part:
    title = _marked(piece.title, facing.title, view)[1] if piece.kind == "call" else None
    return Part(piece.kind, title or piece.title, piece.remark, piece.status, _body(piece, facing, view))


def _body(piece: Piece, facing: Piece, view: str) -> Markup:
    text, marked = _marked(piece.text, facing.text, view)
    if piece.kind == "probe":
        unfolded = "" if piece.status == "passed" else "open"
        log = Markup('<details {}><summary>Log</summary><div class="text code log">{}</div></details>')
        return log.format(unfolded, marked or text)
    if piece.kind == "file":
        return _block("text code", marked or coloured(text, path=piece.title))
    if piece.kind == "call":
        arguments = _block("text code", marked or (_indented(text) if view == FORMATTED else text))
        return arguments if piece.result is None else arguments + _result(piece.result, facing.result or "", view)
    body = _block("formatted", formatted(text)) if view == FORMATTED else _block("text", marked or text)
    return _folded(text, body, marked) if piece.kind == "background" else body


def _result(result: str, facing: str, view: str) -> Markup:
    text, marked = _marked(result, facing, view)
    body = _block("text code", marked or (_indented(text) if view == FORMATTED else text))
    return Markup('<div class="result"><h4>{}</h4>{}</div>').format(RESULT, _folded(text, body, marked))


def _marked(text: str, facing: str, view: str) -> tuple[str, Markup | None]:
    """Returns a text with its control characters made visible and, where the view asks, with its differences marked."""
    text, facing = text.translate(_CONTROLS), facing.translate(_CONTROLS)
    try:
        return text, differences(text, facing)[0] if view == DIFFERENCES and text != facing else None
    except TooLongError:
        return text, _TOO_LONG + text


def _block(classes: str, content: str) -> Markup:
    return Markup('<div class="{}">{}</div>').format(classes, content)


def _folded(text: str, body: Markup, marked: Markup | None) -> Markup:
    """Folds a long text away. The fold says so where it hides marked differences."""
    if not is_long(text):
        return body
    note = Markup("<mark>Differs</mark> ") if marked else ""
    return Markup('<details class="fold"><summary>{}{}</summary>{}</details>').format(note, fold_note(text), body)


def _indented(text: str) -> Markup:
    """Lays JSON out over several lines, where doing so changes no value. Other text stays as it is."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        if "".join(json.dumps(value, ensure_ascii=False).split()) == "".join(text.split()):
            return coloured(json.dumps(value, indent=2, ensure_ascii=False), language="json")
    return escape(text)


def coloured(text: str, *, path: str = "", language: str = "") -> Markup:
    """Highlights the syntax of code, where its path or language is known."""
    if len(text) <= _LONGEST_COLOURED:
        with suppress(ClassNotFound):
            name = PurePosixPath(path).name
            lexer = get_lexer_for_filename(name, **_KEEP_ENDS) if path else get_lexer_by_name(language, **_KEEP_ENDS)
            return Markup(highlight(text, lexer, HtmlFormatter(nowrap=True, classprefix="token-")))
    return escape(text)


_markdown = MarkdownIt(
    "js-default",
    {"html": False, "breaks": True, "highlight": lambda code, language, _: str(coloured(code, language=language))},
).disable(["image", "link", "autolink", "linkify", "reference"])


def formatted(text: str) -> Markup:
    """Renders Markdown without its links, images and HTML."""
    return Markup(_markdown.render(text))
