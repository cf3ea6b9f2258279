import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.blinding import Material
from workbench.question import Background, Exhibit, ProbeResult, ShownCall, ShownFile, ShownTurn, Source
from workbench.ui.components import render
from workbench.ui.differences import differences
from workbench.ui.exhibits import (
    AS_JUDGED,
    DIFFERENCES,
    FORMATTED,
    VIEWS,
    alone,
    coloured,
    formatted,
    shared_parts,
    side_by_side,
)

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


def test_long_texts_are_compared_by_word_up_to_a_limit_that_is_stated():
    words = [f"w{number % 997}" for number in range(20_000)]
    assert differences(" ".join(words), " ".join([*words[:9000], "new", *words[9000:]]))[1].count("<mark>") == 1
    [row] = side_by_side([Exhibit(text=word * 100_000) for word in ("a ", "b ")], DIFFERENCES)
    assert all("too long to compare" in part.body and "<mark>" not in part.body for part in row)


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


def agent(*names, result="ok", text="Done."):
    return Exhibit(text, calls=tuple(ShownCall(name, '{"id": 7}', result, 0, "assistant", True) for name in names))


def test_one_more_call_shifts_nothing_else_whichever_side_sits_first():
    one, other = agent("find", "refund"), agent("login", "find", "refund")
    rows = side_by_side([one, other], AS_JUDGED)
    assert [[part.title for part in row] for row in rows] == [
        ["", "Tool call: login"],
        *([title] * 2 for title in ("Tool call: find", "Tool call: refund", "Reply")),
    ]
    assert side_by_side([other, one], AS_JUDGED) == [row[::-1] for row in rows]


@given(*[st.lists(st.sampled_from("abc"), max_size=6)] * 2)
def test_each_column_holds_its_own_calls_in_their_order(left, right):
    rows = side_by_side([agent(*left), agent(*right)], AS_JUDGED)
    for names, column in zip((left, right), zip(*rows, strict=True), strict=True):
        assert [part.title for part in column if part.kind == "call"] == [f"Tool call: {name}" for name in names]


def test_a_long_result_is_folded_whole_and_the_fold_says_where_it_hides_a_difference():
    long = "row\n" * 200
    (short, folded), _ = side_by_side([agent("find"), agent("find", result=long)], AS_JUDGED)
    assert "<details" not in short.body and "800 characters: row row" in folded.body and long in folded.body
    for other, said in ((long, False), (long + "more", True)):
        (one, _), _ = side_by_side([agent("find", result=long), agent("find", result=other)], DIFFERENCES)
        assert ("Differs" in one.body) == said


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("text", ["<img src=x> ![a](http://x.test)", '{"a": "<img src=x>"}', "<img src=x>\n" * 99])
def test_calls_results_and_passages_stay_text(view, text):
    background = Background(text, text, (Source("1", text),))
    exhibit = Exhibit("Hi", calls=(ShownCall(text, text, text, 0, "assistant", True),), background=background)
    shared = shared_parts(Material(text, None, (), background))
    pairs = side_by_side([exhibit, agent("find")], view)
    page = render("ballot", material=True, shared=shared, pairs=pairs, rubric="", note="", margins={}, can_undo=False)
    assert "<img" not in page and page.count("&lt;img") >= 10


def test_the_formatted_view_lays_json_out_only_where_no_value_changes():
    def shown(result):
        return read(side_by_side([agent("find", result=result)], FORMATTED)[0][0].body)

    assert '{\n  "total": 5\n}' in shown('{"total":5}')
    assert all(odd in shown(odd) for odd in ('{"total":5.10}', '{"a":1,"a":2}', "{oops"))


def test_the_differences_mark_a_call_of_another_tool():
    calls, _ = side_by_side([agent("refund"), agent("delete")], DIFFERENCES)
    assert [part.title for part in calls] == ["Tool call: <mark>refund</mark>", "Tool call: <mark>delete</mark>"]


def test_a_reply_of_calls_alone_is_not_called_empty():
    assert alone(agent("find", text=""))[-1][0].remark == "No text: the reply is only tool calls."
