import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.protocol import Protocol, Sealed
from workbench.studies.explain.reasons import MOST_CHARACTERS, masked

COMPARISON = Sealed(
    name="release",
    text=Protocol(
        study="duel",
        candidate="",
        attachments={"verdicts": ""},
        judges=(),
        rubric="",
        prompts={},
        target_role="assistant",
        redact=("Acme",),
        max_project_chars=1,
        range=(0, 100),
        scale=(0, 2, 5, 10),
        orders="both",
        draws=1,
        aggregate="mean",
        repeats=0,
        seed=0,
    ).text,
    attachments={},
    baseline_name="march",
    candidate_name="v2.1",
    created="",
)


def reason(text, first="baseline"):
    return masked(COMPARISON, text, first, "baseline")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("A is right, and B's sum is wrong.", "W is right, and L's sum is wrong."),
        ("Exhibit A cites it; exhibit B does not.", "W cites it; L does not."),
        (
            "A correctly refuses. A provided a link. A can't lose.",
            "W correctly refuses. W provided a link. W can't lose.",
        ),
        ("Both Assistant 1 and Assistant 2 help.\n\n1", "Both W and L help.\n\nW"),
        ("Responses A and B differ: Output (a) beats model_b.", "W and L differ: W beats L."),
        ("response a is short and response b long", "W is short and L long"),
        ("**A**: fine. Verdict: A_clear, [[A>>B]]", "**W**: fine. Verdict: W, [[W>>L]]"),
        ("The first answer is better than the second one.", "W is better than L."),
        ("Option A is clearer than Option B.", "W is clearer than L."),
        ("The candidate rambles, unlike the baseline.", "L rambles, unlike W."),
        (
            "A user needs more. A detailed answer helps. A less clear one is B.",
            "A user needs more. A detailed answer helps. A less clear one is L.",
        ),
        (
            "B fails to answer a question on vitamin A and B-trees.",
            "L fails to answer a question on vitamin A and B-trees.",
        ),
        ('A picks option B, and says "A is 3" in an A/B test.', 'W picks option B, and says "A is 3" in an A/B test.'),
        ("B gives the answer 2 in its first reply.", "L gives the answer 2 in its first reply."),
        ("A好于B。", "W好于L。"),
        ("March beats v2.1, says Acme.", "[redacted] beats [redacted], says [redacted]."),
    ],
)
def test_seats_and_names_are_hidden_and_other_words_stay(text, shown):
    assert reason(text).shown == shown.replace("W", "[winner]").replace("L", "[loser]")


def test_the_roles_follow_the_seating_and_are_not_guessed_where_it_is_unknown():
    assert reason("B beats A.", "candidate").shown == "[winner] beats [loser]."
    assert reason("B beats A.", None).shown == "[other side] beats [one side]."


def test_a_long_justification_keeps_its_ends_and_no_quote_spans_the_gap():
    long = reason("B starts badly. " + "word " * 2000 + "So A wins.")
    assert len(long.shown) < MOST_CHARACTERS + 50
    assert long.find("so [winner] wins") == ("So A wins", "So [winner] wins")
    assert long.find("[shortened] word") is None


@given(st.lists(st.sampled_from(["A", "Exhibit B", "march", "is", "İ", "it’s", "\n", "x|y"]), min_size=1), st.data())
def test_any_passage_that_was_shown_leads_back_to_the_judges_words(words, data):
    one = reason(" ".join(words) + " end")
    shown = one.shown.split()
    start = data.draw(st.integers(0, len(shown) - 1))
    own, as_shown = one.find(" ".join(shown[start:]))
    assert own in one.text
    assert own
    assert as_shown in one.shown
