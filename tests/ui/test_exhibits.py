import html
import re

from hypothesis import given
from hypothesis import strategies as st

from workbench.question import Exhibit, ProbeResult, ShownFile, ShownTurn
from workbench.ui.exhibits import AS_JUDGED, coloured, differences, formatted, side_by_side

TEXTS = st.text("ab <>&\"'\n\t한字ش", max_size=40)


def read(markup):
    return html.unescape(re.sub(r"</?(mark|span)[^>]*>", "", str(markup)))


@given(TEXTS, TEXTS)
def test_differences_keep_both_texts_and_do_not_depend_on_the_seats(one, other):
    marked = differences(one, other)
    assert [read(side) for side in marked] == [one, other]
    assert differences(other, one) == marked[::-1]


def test_only_the_changed_words_are_marked():
    assert differences("Hello\nwithin 14 days", "Hello\nwithin 30 days")[1] == "Hello\nwithin <mark>30 </mark>days"


def test_code_is_coloured_and_otherwise_unchanged():
    code = '\n\ndef f():\n\treturn "<b>"\n'
    assert '<span class="token-k">def</span>' in coloured(code, path="src/app.py")
    assert read(coloured(code, path="src/app.py")) == read(coloured(code, path="unknown.zzz")) == code


def test_the_formatted_view_has_no_links_images_or_html():
    text = "# Title\n![a](http://x.test/a) [b](http://x.test) <http://x.test> <i>c</i>\n\n[d]: http://x.test\n\n```<u>\n<s>\n```"
    assert set(re.findall(r"<(\w+)", formatted(text))) == {"h1", "p", "pre", "code"}
    assert "[d]: http://x.test" in formatted(text)


def test_parts_face_their_counterparts():
    probe = ProbeResult("test", "make test", "failed", 2, "boom")
    old = Exhibit(files=(ShownFile("main.py", "1"),), probes=(probe._replace(status="passed", exit_status=0),))
    new = Exhibit(files=(ShownFile("README", "hi"), ShownFile("main.py", "2", cut=5)), probes=(probe,))
    probes, both, lone = side_by_side([old, new], AS_JUDGED)
    assert [part.status for part in probes] == ["passed", "failed"]
    assert "boom" in probes[1].body
    assert ([part.title for part in both], "last 5 characters" in both[1].remark) == (["main.py"] * 2, True)
    assert [part.kind for part in lone] == ["absent", "file"]


def test_context_is_shown_once_only_where_both_sides_have_the_same():
    def talk(*texts):
        return Exhibit(turns=tuple(ShownTurn("x", text, place % 2 == 1) for place, text in enumerate(texts)))

    rows = side_by_side([talk("Hi", "Yes", "More"), talk("Hi", "Yes", "A hint")], AS_JUDGED)
    assert [[part.kind for part in row] for row in rows] == [["context"], ["work", "work"], ["context", "context"]]
