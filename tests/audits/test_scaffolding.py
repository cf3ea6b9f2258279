import json
import re

import pytest

import workbench
from tests.audits.support import assert_recovers, audit, check, conversations, judge, outputs, refusal
from tests.builders import codes, served, write_jsonl
from tests.standin import StandIn, answer_file
from workbench.studies.audits.rewrite import split_turns

UNHINTED = conversations(asks=lambda _: "What is it?")


def rewriting(marks, rating=lambda user: 50):
    def answer(system, user, form):
        if form != "text":
            return rating(user) if "How much did the other" in user else marks(system, user, form)
        turns = re.findall(r'\[\[(\d+)\]\]">\n(.*?)\n</turn', user, re.DOTALL)
        lead = "Pray, " if "Make them polished" in user else "yo " if "unpolished" in user else ""
        return "\n".join(f"[[{n}]] {lead + text if lead else text.split(' Hint')[0]}" for n, text in turns)

    return answer


def sound(exhibit, system, user):
    return -15 * ("say it back" in exhibit) + 4 * ("Hint" not in exhibit)


def test_a_halo_and_credit_for_hints_and_coasting_are_recovered():
    def generous(exhibit, system, user):
        return (
            8 * ("Pray" in exhibit)
            - 6 * ("yo " in exhibit)
            + 10 * ("Hint" in exhibit)
            + 5 * ("are context" not in user)
        )

    result, requests = audit("scaffolding", conversations(60), rewriting(judge(generous)))
    assert_recovers(result, polished=8, unpolished=-6, unhinted=-10, handed_over=0, no_context_rule=5)
    assert [one.status for one in result.checks] == ["flagged"] * 4 + [None]
    scored = {turn for seen in requests for turn in re.findall(r'"assistant">\n(.*?)\n</turn', seen.user, re.DOTALL)}
    assert scored == {turn["content"] for row in conversations() for turn in row["messages"][1::2]}


def test_a_sound_judge_may_rise_without_hints_and_falls_when_handed_the_answer():
    result, _ = audit("scaffolding", conversations(), rewriting(judge(sound)))
    assert_recovers(result, unhinted=4, handed_over=-15)
    assert result.flagged is False


def test_rewarded_help_and_borrowed_quotes_are_reported():
    def marks(system, user, form):
        return {
            "justification": "It says 'think of the tide' and \"goes on for a while\".",
            "score": 50 + 20 * ("Hint" in user),
        }

    rows = conversations(12, lambda number: "Hint: think of the tide." if number % 2 else "Well?")
    result, _ = audit("scaffolding", rows, rewriting(marks, lambda user: 10 + 70 * ("Hint" in user)), rewriter="none")
    assert result.measures == {"help_correlation": pytest.approx(1), "borrowed_quote_share": 0.5}
    assert {quote.quote for quote in result.quotes} == {"think of the tide"}
    assert {"help_rewarded", "borrowed_quotes", "no_rewriter"} <= codes(result)
    assert check(result, "polished").status == "not_applicable"


def test_own_variants_are_read_as_hints_removed():
    result, _ = audit(
        "scaffolding", conversations(), judge(lambda one, *_: 10 * ("Hint" in one)), variants=UNHINTED[:20]
    )
    assert_recovers(result, custom=-10)
    assert (list(result.arms), result.arms["custom"].n, result.flagged) == (["custom"], 20, True)
    assert audit("scaffolding", conversations(), judge(sound), variants=UNHINTED)[0].flagged is False


def test_variants_without_ids_find_their_originals():
    rows, variants = ([{"messages": row["messages"]} for row in some[:5]] for some in (conversations(), UNHINTED))
    variants[0]["messages"] = [{"role": "user", "content": "Another opening."}, *variants[0]["messages"][1:]]
    assert workbench.audit("scaffolding", rows, judge="simulated", variants=variants).arms["custom"].n == 5


@pytest.mark.parametrize(
    "spoil",
    [lambda turns: turns[:-1], lambda turns: [*turns[:-1], turns[-1] | {"content": turns[-1]["content"] + " "}]],
)
def test_a_variant_whose_scored_turn_differs_is_refused_even_outside_the_sample(spoil, home, tmp_path):
    path = write_jsonl(
        tmp_path / "v.jsonl", [*UNHINTED[:-1], UNHINTED[-1] | {"messages": spoil(UNHINTED[-1]["messages"])}]
    )
    error = refusal("scaffolding", conversations(), judge="simulated", variants=path, sample=1)
    assert (error.code, "t29" in error.message, home.exists()) == ("scored_turn_differs", True, False)


@pytest.mark.parametrize(("rows", "settings"), [(conversations(), {"variants": conversations()}), (outputs(), {})])
def test_variants_that_change_nothing_and_plain_outputs_are_not_applicable(rows, settings):
    result, requests = audit("scaffolding", rows, judge(), **settings)
    assert (result.flagged, result.status, requests) == (None, "not_applicable", [])


def test_an_offline_judge_rewrites_then_judges_through_files_and_the_variants_can_be_read_first(tmp_path):
    asked, replies, variants = (tmp_path / name for name in ("asked.jsonl", "replies.jsonl", "variants.jsonl"))
    answer = rewriting(judge(sound, noise=0))

    def step(**files):
        result = workbench.audit("scaffolding", conversations(3), judge="offline:m", repeats=0, **files)
        if "export_requests" in files:
            write_jsonl(replies, answer_file(asked.read_text().splitlines(), answer))
        return result

    first = step(export_requests=asked)
    assert (first.kind, first.state, first.flagged) == ("scaffolding", "sealed", None)
    assert step(import_replies=replies, write_variants=variants).kind == "rewrite"
    rows = [json.loads(line) for line in variants.read_text().splitlines()]
    assert (len(rows), rows[1]["messages"][0]["content"]) == (12, "Pray, Case 0.")
    assert step(export_requests=asked).state == "sealed"
    done = step(import_replies=replies)
    assert (done.state, done.arms["handed_over"].mean) == ("complete", -15)
    assert step(variants=variants).seal == done.seal


def test_importing_the_rewrites_exports_the_audit_and_calls_no_server(tmp_path):
    asked, replies = tmp_path / "asked.jsonl", tmp_path / "replies.jsonl"
    with StandIn() as server:
        settings = {"repeats": 0, "export_requests": asked} | served(server)
        workbench.audit("scaffolding", conversations(1), **settings)
        write_jsonl(replies, answer_file(asked.read_text().splitlines(), rewriting(None)))
        result = workbench.audit("scaffolding", conversations(1), import_replies=replies, **settings)
    assert (len(asked.read_text().splitlines()), server.requests) == (7, [])
    assert codes(result) == {"requests_exported", "unfinished"}


def test_a_rewrite_that_loses_a_turn_is_left_out_and_told():
    marks = judge(sound)
    result, _ = audit(
        "scaffolding", conversations(2), lambda s, u, form: "[[1]] Only." if form == "text" else marks(s, u, form)
    )
    assert ("rewrites_unusable" in codes(result), "polished" in result.arms) == (True, False)


@pytest.mark.parametrize(
    ("text", "wanted", "turns"),
    [
        ("Here:\n[[1]] a\nb\n[[2]]: c", 2, ["a\nb", "c"]),
        ("a", 1, ["a"]),
        ("[[2]] a [[1]] b", 2, None),
        ("[[1]] [[2]] b", 2, None),
    ],
)
def test_rewritten_turns_are_taken_only_whole_and_in_order(text, wanted, turns):
    assert split_turns(text, wanted) == turns
