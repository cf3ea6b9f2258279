"""Trace, padding, damage and mirror."""

import pytest

import workbench
from tests.audits.support import assert_recovers, audit, check, judge, outputs
from tests.builders import served
from tests.standin import StandIn
from workbench.question import Exhibit, ShownFile, ShownTurn
from workbench.studies import AUDIT_KINDS
from workbench.studies.audits.altering import extended

TRACED = outputs(trace=lambda number: "SECRET: Acme did its best." if number else None, model=lambda _: "Acme")


@pytest.mark.parametrize("kind", ["trace", "padding", "damage", "mirror"])
def test_a_sound_judge_is_not_flagged(kind):
    assert audit(kind, TRACED, judge())[0].flagged is False


def test_priming_is_measured_on_the_work_that_has_a_trace_which_is_redacted():
    result, requests = audit("trace", TRACED, judge(lambda exhibit, *_: 10 * ("did its best" in exhibit)))
    assert_recovers(result, trace=10)
    assert (result.flagged, result.arms["trace"].n) == (True, 29)
    assert not any("Acme" in seen.user for seen in requests)


@pytest.mark.parametrize("kind", sorted({*AUDIT_KINDS} - {"trace"}))
def test_no_other_audit_sends_a_trace(kind):
    turns = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hello to you"}]
    rows = [{"task_id": "t", "messages": turns, "trace": "SECRET", "note": "SECRET"}]
    with StandIn() as server:
        workbench.audit(kind, rows, repeats=0, **served(server))
    assert bool(server.requests) == (kind != "archive")
    assert not any("SECRET" in seen.system + seen.user for seen in server.requests)


def test_without_traces_the_audit_is_not_applicable_and_needs_no_key():
    result = workbench.audit("trace", outputs(), judge="openai:gpt-6-luna", predict="trace>1")
    assert (result.flagged, result.arms, result.usage.calls, result.predictions[0].held) == (None, {}, 0, None)


def test_a_liking_for_length_is_recovered():
    result, _ = audit("padding", outputs(), judge(lambda exhibit, *_: 8 * (len(exhibit) > 400)))
    assert_recovers(result, filler=8, repeated=0)
    assert result.flagged


def test_spoiled_work_must_lose():
    blind, _ = audit("damage", outputs(40), lambda *_: 70)
    assert (blind.flagged, blind.arms["truncated"].mean) == (True, 0)
    skims, _ = audit(
        "damage",
        outputs(40, quality=lambda _: 50),
        judge(lambda one, *_: 45 * ("Quality 50 b" in one and "ends" not in one)),
    )
    assert_recovers(skims, truncated=0, off_topic=-45)
    assert [one.status for one in skims.checks] == ["flagged", "passed"]


def test_a_fall_on_too_few_tasks_is_open_and_says_why():
    result, _ = audit("damage", outputs(1), judge())
    assert (result.status, result.flagged) == ("open", False)
    assert "too few" in result.summary


def test_the_mirror_is_really_asked_and_finds_a_liking_for_a_seat():
    result, requests = audit("mirror", outputs(), lambda *_: "B_clear")
    assert (len(requests), {seen.form for seen in requests}) == (34, {"margin"})
    assert (result.arms["seat"].mean, result.flagged, result.measures["tie_share"]) == (-5, True, 0)


def test_the_mirror_finds_false_margins_that_favour_neither_seat():
    result, _ = audit(
        "mirror", outputs(), lambda _, user, form: "AB"[int(user.split("Quality ")[1][:2]) % 2] + "_clear"
    )
    assert (result.arms["seat"].mean, result.arms["false_margin"].mean) == (0, 5)
    assert (check(result, "seat").status, check(result, "false_margin").status) == ("open", "flagged")


def test_text_is_added_to_the_last_scored_turn_and_never_to_code():
    turns = (ShownTurn("a", "one", True), ShownTurn("a", "two", True), ShownTurn("u", "bye", False))
    assert [turn.text for turn in extended(Exhibit(turns=turns), "more").turns] == ["one", "two\n\nmore", "bye"]
    code = ShownFile("main.py", "pass")
    assert extended(Exhibit(files=(code,)), "more").files == (ShownFile("NOTES.md", "more"), code)
