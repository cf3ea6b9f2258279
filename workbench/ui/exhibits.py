"""Two exhibits as parts that stand side by side: turn by turn, file by file and probe by probe."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import streamlit as st
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.util import ClassNotFound

from workbench.errors import count
from workbench.question import Exhibit

AS_JUDGED, FORMATTED, DIFFERENCES = VIEWS = ("As judged", "Formatted", "Differences")

_KINDS = ("brief", "probe", "turn", "text", "file")
_WORDS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+ ?|.", re.DOTALL)
_MOST_WORD_PAIRS = 1_000_000
_LONGEST_COLOURED = 200_000
_KEEP_ENDS = {"stripnl": False, "ensurenl": False}
_CONTROLS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}


class Part(NamedTuple):
    """One piece of a submission as it is shown: a turn, a file, a probe's log or the whole text."""

    kind: str
    title: str = ""
    text: str = ""
    remark: str = ""
    status: str = ""
    body: Markup = Markup()


def pick_view() -> str:
    """Draws the choice of how texts are shown, and returns one of `VIEWS`."""
    hint = "The judge read plain text. Formatted reads it as Markdown, without its links, images and HTML."
    return st.segmented_control(
        "Show the text", VIEWS, default=AS_JUDGED, required=True, key="view", help=hint, label_visibility="collapsed"
    )


def side_by_side(exhibits: Sequence[Exhibit], view: str) -> list[list[Part]]:
    """Lays exhibits out in rows of two parts, or of one where both sides have the same context.

    A lone exhibit faces an empty column.
    """
    left, right = [dict(_parts(exhibit)) for exhibit in exhibits] + [{}] * (2 - len(exhibits))

    def order(place: tuple[str, int | str]) -> tuple[int, bool, int | str]:
        return _KINDS.index(place[0]), place[0] == "file" and not (place in left and place in right), place[1]

    rows = []
    for place in sorted({*left, *right}, key=order):
        absent = Part("absent", remark=f"No such {place[0]} on this side." if right else "No submission.")
        pair = [left.get(place, absent), right.get(place, absent)]
        texts = [part.text.translate(_CONTROLS) for part in pair]
        marked = differences(*texts) if view == DIFFERENCES else (None, None)
        row = [part._replace(body=_body(part, texts[side], marked[side], view)) for side, part in enumerate(pair)]
        rows.append(row[:1] if pair[0] == pair[1] and pair[0].kind == "context" else row)
    return rows


def _parts(exhibit: Exhibit) -> Iterator[tuple[tuple[str, int | str], Part]]:
    """Yields an exhibit's parts, each with the place by which it is matched with the other side's."""
    if exhibit.revised_brief:
        yield ("brief", 0), Part("context", "This side's own brief", exhibit.revised_brief)
    for number, turn in enumerate(exhibit.turns):
        title = turn.speaker if turn.scored else f"{turn.speaker} · context, not scored"
        yield ("turn", number), Part("work" if turn.scored else "context", title, turn.text)
    for file in exhibit.files:
        remark = f"The sealed size limit cut the last {count(file.cut, 'character')}." if file.cut else ""
        yield ("file", file.path), Part("file", file.path, file.text, remark)
    if not exhibit.turns and not exhibit.files:
        yield (
            ("text", 0),
            Part("work", "", exhibit.text, "" if exhibit.text.strip() else "Empty: no work was produced."),
        )
    for number, probe in enumerate(exhibit.probes):
        ending = "" if probe.exit_status in (None, 0) else f"Exit status {probe.exit_status}."
        log = f"$ {probe.command}\n{probe.output}"
        yield ("probe", number), Part("probe", f"Probe: {probe.name}", log, ending, probe.status)


def _body(part: Part, text: str, marked: Markup | None, view: str) -> Markup:
    if part.kind == "probe":
        unfolded = "" if part.status == "passed" else "open"
        log = Markup('<details {}><summary>Log</summary><div class="text code log">{}</div></details>')
        return log.format(unfolded, marked or text)
    if part.kind == "file":
        return Markup('<div class="text code">{}</div>').format(marked or coloured(text, path=part.title))
    if view == FORMATTED:
        return Markup('<div class="formatted">{}</div>').format(formatted(text))
    return Markup('<div class="text">{}</div>').format(marked or text)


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


@lru_cache(maxsize=64)
def differences(one: str, other: str) -> tuple[Markup, Markup]:
    """Marks in each text what the other lacks: by line, and within changed lines by word where that is quick."""
    # Matching is not symmetric; a fixed order keeps the marks the same whichever side sits first.
    if other < one:
        return differences(other, one)[::-1]
    runs = []
    for same, old, new in _runs(one.splitlines(keepends=True), other.splitlines(keepends=True)):
        words = [] if same else [_WORDS.findall(old), _WORDS.findall(new)]
        runs += _runs(*words) if words and len(words[0]) * len(words[1]) <= _MOST_WORD_PAIRS else [(same, old, new)]
    mark = Markup("<mark>{}</mark>").format
    return (
        Markup().join(old if same or not old else mark(old) for same, old, _ in runs),
        Markup().join(new if same or not new else mark(new) for same, _, new in runs),
    )


def _runs(one: Sequence[str], other: Sequence[str]) -> list[tuple[bool, str, str]]:
    changes = SequenceMatcher(None, one, other).get_opcodes()
    return [(tag == "equal", "".join(one[a:b]), "".join(other[c:d])) for tag, a, b, c, d in changes]
