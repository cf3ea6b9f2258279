import re

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.reports.support import HOSTILE, hostile_comparison, plain_comparison, written
from workbench.reports.markdown import inert

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# What GitHub makes something of in plain text, after the Markdown is parsed.
LIVE = re.compile(r"[@#$]|://|www\.\w|:\w+:|GH-\d|[0-9a-f]{7}|\[\^", re.IGNORECASE)
PIECES = [*"`*_~[]()<>!#@|\\&$:/.-+= \n\ta1", "``", "www.a.io", "http://a.io", "GH-1", ":smile:", "&#64;", "deadbee"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
@example(HOSTILE)
@example("`a` `b ``c`` d` ` e `")
def test_any_text_is_only_words_and_code(text):
    (line,) = PARSER.parseInline(f"x {inert(text)} x")
    assert {token.type for token in line.children} <= {"text", "code_inline"}
    assert not any(LIVE.search(token.content) for token in line.children if token.type == "text")
    shown = "".join(token.content for token in line.children)[1:-1]
    assert re.sub(r"[\s`]", "", shown) == re.sub(r"[\s`]", "", text)


def test_ordinary_sentences_are_left_alone():
    sentence = "v2 is better than v1 by 2.8 points (95% interval −0.2 to +5.0); the judge's self-agreement: 0/1/3."
    assert inert(sentence) == sentence
    assert inert("Go on with `workbench run x`.") == "Go on with `workbench run x`."


def test_a_report_on_hostile_text_has_no_markup_of_theirs():
    hostile_comparison()
    tokens = PARSER.parse(written("hostile", ".md").decode())
    inline = [child for token in tokens for child in token.children or ()]
    assert any("@octocat" in token.content for token in inline)
    assert {token.type for token in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert not any(LIVE.search(token.content) for token in inline if token.type == "text")
    html = [token.content.strip() for token in tokens if token.type == "html_block"]
    assert html == ["<details><summary>All figures</summary>", "</details>"]


def test_it_leads_with_the_answer_and_the_gate():
    found = plain_comparison()
    lines = written("demo", ".md").decode().splitlines()
    assert lines[0] == f"### {found.summary}"
    assert lines[lines.index("#### Release gate") + 2].startswith("✅ **Passed (not-worse): ")
    assert next(line for line in lines if line.startswith("- ")).startswith(
        "- ✅ **Met:** Overall, it must not be worse by more than 1 point."
    )


def test_it_fits_a_comment_however_long_the_names_are():
    hostile_comparison("@ " * 2_000)
    assert len(written("hostile", ".md").decode()) < 65_536
