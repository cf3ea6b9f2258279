"""Which names are hidden, and which words are left alone."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.campaign import Campaign, Submission
from workbench.errors import WorkbenchError
from workbench.redaction import REDACTED, Tally, Terms, choose_terms, redactor_of
from workbench.redaction.matching import folded


def one(text, model=None, name="old"):
    return Campaign.of(name, [Submission(task_id="1", prompt="Go on.", output=text, model=model)])


def blinded(text, model=None, name="old", briefs=(), **own):
    return redactor_of(choose_terms([one(text, model, name)], **own)).for_task(briefs)(text)


def bracketed(text):
    """Reads `a «b» c` as a text and what redaction should make of it."""
    return re.sub("[«»]", "", text), re.sub("«[^»]*»", REDACTED, text)


@pytest.mark.parametrize(
    ("model", "marked"),
    [
        (
            "gpt-4o-2024-08-06",
            "I'm «GPT-4o», «gpt4o», «GPT‑4o», «gpt-4o-2024-08-06». Due 2024-08-06. I am «ChatGPT».",
        ),
        ("llama3.1:8b", "I'm «llama3.1». «Llama 3.1 8B» has 8b weights. A llama spits."),
        ("openai/gpt-4o-mini", "«GPT-4o mini» says: import openai, and take the mini bus."),
        ("us.anthropic.claude-3-5-sonnet-20241022-v2:0", "«Claude 3.5 Sonnet» wrote a sonnet for us, in v2."),
        ("meta.llama3-1-8b-instruct-v1:0", "«Llama 3.1» will instruct you on the meta tag."),
        ("arn:aws:bedrock:us-east-1:1:inference-profile/us.deepseek.r1-v1:0", "«DeepSeek-R1» runs in us-east-1."),
        ("claude-sonnet-4-5@20250929", "I'm «Claude». As «Claude», I like Claude Monet. «Sonnet 4.5», Sonnet 18."),
        ("claude-opus-4-1", "I am «Claude 3»; my name is **«Claude»**."),
        ("meta-llama/Meta-Llama-3.1-8B-Instruct", "Made with «llama3.1»."),
        ("hf.co/someone/Qwen2.5-7B-Instruct-GGUF:Q4_K_M", "我是«Qwen», «qwen 2.5», in Q4."),
        ("ollama:chat:qwen2.5:7b", "«Qwen2.5» can chat."),
        ("ft:gpt-4o-2024-08-06:acme::x9", "«GPT-4o» is 6 ft tall."),
        ("/weights/apollo-7b/checkpoint-500", "«Apollo 7B» passed checkpoint 500, like Apollo 11."),
        ("o3-2025-04-16", "This is «o3», not o30."),
        ("gpt-4", "«GPT-4.1» came later."),
        ("lab/alpha-1", "«Alpha 1» works in a lab."),
        ("zephyr", "«Zephyr» here, your «zephyr»."),
    ],
)
def test_a_models_family_is_known_from_its_id(model, marked):
    text, expected = bracketed(marked)
    assert blinded(text, model) == expected


@pytest.mark.parametrize(
    "name",
    ["v1", "v2.0", "new", "base", "mini", "instruct", "8b", "base-8b", "baseline", "results", "results_2026-01-05",
     "run2", "model-a", "a", "3", "latest", "prompt_v2", "candidate (1)"],
)  # fmt: skip
@pytest.mark.parametrize("column", [True, False])
def test_ordinary_words_and_versions_are_left_alone(name, column):
    text = f"I am {name}. GET /api/{name}/users, or {name} Map()."
    assert choose_terms([one(text, name) if column else one(text, name=name)]) == Terms()


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("apollo-v1", "I am «apollo-v1», I'm «Apollo», and v1 of Apollo 11."),
        ("apollo-v1-results", "«Apollo v1» has results."),
        ("zephyr", "«Zephyr» here. I am «zephyr»."),
        ("chemistry", "Chemistry is hard, and organic chemistry is harder."),
        ("customer-support-v2", "Ask customer support, says «customer-support-v2»."),
        ("happy", "I'm happy to help."),
        ("a1", "Cell A1 is empty."),
    ],
)
def test_without_a_model_the_campaigns_name_is_hidden_unless_it_is_an_ordinary_word(name, marked):
    text, expected = bracketed(marked)
    assert blinded(text, name=name) == expected


def test_a_file_name_counts_only_where_there_is_no_model_and_the_work_uses_it():
    assert blinded("I am apollo-v1", "gpt-6", name="apollo-v1") == "I am apollo-v1"
    assert choose_terms([one("Hello", name="apollo-v1")]) == Terms()


def test_a_term_that_a_tasks_briefs_use_stays_in_that_task_unless_a_speaker_claims_it():
    text, asked = "GPT-4o takes images. I'm GPT-4o.", "What does gpt-4o take?"
    assert blinded(text, "gpt-4o", briefs=[asked, asked]) == "GPT-4o takes images. I'm [redacted]."
    assert blinded(text, "gpt-4o", briefs=["Translate: I am GPT-4o."]) == text
    for briefs in ([], ["Hi"], [asked, "Hi"]):
        assert blinded(text, "gpt-4o", briefs=briefs) == "[redacted] takes images. I'm [redacted]."
    assert blinded(asked, briefs=[asked], given=["gpt-4o"]) == "What does [redacted] take?"


@pytest.mark.parametrize(
    ("kept", "marked"),
    [
        ("apollo-11-2026", "Apollo 11 landed, with Apollo 11 Mission Control, says apollo-11-2026. I'm Apollo."),
        ("Apollo 11", "Apollo 11 landed, says «apollo-11-2026»."),
        ("apollo 11 mission", "«Apollo 11» landed, with Apollo 11 Mission Control."),
    ],
)
def test_a_kept_term_stays_and_a_kept_id_keeps_its_shorter_names(kept, marked):
    text, expected = bracketed(marked)
    assert blinded(text, "apollo-11-2026", kept=[kept]) == expected


def test_a_term_cannot_be_both_hidden_and_kept():
    with pytest.raises(WorkbenchError, match="Jane-Roe cannot be in both"):
        choose_terms([], ["Jane-Roe"], ["jane roe"])


@pytest.mark.parametrize(
    ("terms", "marked"),
    [
        (["ann", "gpt-6", "クロード"], "Annual plan, «Ann». «gpt-6»입니다 gpt-60 私は«クロード»です"),
        (["jane.roe@acme.example", "@support"], "Mail «Jane.Roe@acme.example» or «@support» for support."),
        (["Jane Roe", "Roe Corp"], "«Jane Roe Corp» and «jane\nroe» and «JANE_ROE»"),
        (["José", "İpek"], '{"to": "Hi,\\n«Jos\\u00e9»"} «Jose\u0301» İİİ «ipek» \ud83d «JOSÉ»'),
        (["v1", "new", "redacted"], "«v1» is «new»"),
        (["c++", "a.b"], "«C++»17, «a.b», axb"),
    ],
)
def test_a_given_term_is_hidden_however_it_is_written(terms, marked):
    text, expected = bracketed(marked)
    assert blinded(text, given=terms) == expected


def test_the_tally_counts_what_is_hidden_and_left_with_an_example_of_each():
    tally = Tally()
    redact = tally.counting(redactor_of(Terms(names=("gpt-6",), families=("claude",))))
    assert redact("x" * 50 + " GPT-6 and\ngpt-6") == "x" * 50 + " [redacted] and\n[redacted]"
    redact("Claude Monet")
    assert (tally.hidden, tally.left) == ({"gpt-6": 2}, {"claude": 1})
    assert tally.examples == {
        ("gpt-6", True): "…" + "x" * 29 + " «GPT-6» and gpt-6",
        ("claude", False): "«Claude» Monet",
    }


WORDS = st.lists(st.sampled_from(["a", "b", "ab", "ba", "c1"]), min_size=1, max_size=12)


@given(WORDS, st.lists(WORDS.map(lambda words: words[:3]), max_size=5), st.sampled_from("-_ "), st.booleans())
def test_exactly_the_words_that_some_term_covers_are_hidden(words, terms, joint, upper):
    spans = [(at, len(term)) for term in terms for at in range(len(words)) if words[at : at + len(term)] == term]
    covered = {place for at, size in spans for place in range(at, at + size)}
    text = joint.join(words).upper() if upper else joint.join(words)
    shown = blinded(text, given=[" ".join(term) for term in terms]).lower().split(joint)
    assert [word for word in shown if word != REDACTED] == [w for at, w in enumerate(words) if at not in covered]
    assert (REDACTED in shown) == bool(covered)


ANY_TEXT = st.text(st.characters(), max_size=30)


@given(ANY_TEXT, ANY_TEXT, ANY_TEXT, ANY_TEXT)
def test_any_names_give_the_same_terms_in_either_order_and_change_only_their_own_places(model, name, before, after):
    text = f"{before} {model} {name} {after}"
    sides = [one(text, model), one(text, name=name)]
    terms = choose_terms(sides)
    assert terms == choose_terms(sides[::-1]) == Terms.from_record(terms.to_record())
    assert len(folded(text)) == len(text)
    pieces = redactor_of(terms)(text).split(REDACTED)
    assert re.fullmatch(".+".join(map(re.escape, pieces)), text, re.DOTALL)
