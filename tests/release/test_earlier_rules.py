"""Today's rules and wording beside the studies that the first release sealed."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from tests.builders import codes, write_jsonl
from tests.standin import steady
from workbench.campaign import Campaign, Submission
from workbench.importers import Imported
from workbench.prompts import WORDING
from workbench.protocol import RULES
from workbench.settings import RUBRICS
from workbench.settings.rubrics import current_wording
from workbench.studies.comparison.attempts import judging_of

pytestmark = pytest.mark.usefixtures("stored")

ANSWERS = ("answers-1.jsonl", "answers-2.jsonl")
CHATS = ("chats-1.jsonl", "chats-2.jsonl")
FIRST = {"judge": "openai:stand-in", "range": (1, 5), "repeats": 4, "redact": ["Project Lantern", "Pebble"]}
AS_CHATS = {"judge": "anthropic:stand-in", "rubric": "support-conversation", "draws": 2}
UNNAMED = {"judge": "simulated", "judge_option": "seat_bias=2", "rubric": "summary", "rescore_sample": 4, "seed": 7}


def protocol(study):
    return workbench.show(study).detail.protocol


def edit(name, change):
    rows = map(json.loads, Path(name).read_text(encoding="utf-8").splitlines())
    write_jsonl(Path(name), [row | change(row) for row in rows])


def test_a_resumed_study_says_so_and_a_new_name_seals_todays_rules_with_the_files_parts():
    resumed = workbench.seal(*CHATS, name="chats", **AS_CHATS)
    assert (resumed.state, protocol(resumed).rules) == ("complete", None)
    assert {"earlier_rules", "material_withheld"} <= codes(resumed)
    new = workbench.seal(*CHATS, name="today", show="tool-calls", **AS_CHATS)
    assert (protocol(new).rules, protocol(new).prompts) == (RULES, WORDING)
    assert protocol(new).rubric == RUBRICS["support-conversation"] != protocol("chats").rubric
    assert "nothing_to_show" not in codes(new)


@pytest.mark.parametrize("change", [{"redact": "kettle"}, {"rubric": "general"}, {"seed": 1}, {"show": "system"}])
def test_another_command_does_not_resume_it(change):
    with pytest.raises(workbench.WorkbenchError) as caught:
        workbench.seal(*CHATS, name="chats", **AS_CHATS | change)
    assert caught.value.code == "name_taken"


def test_a_file_that_is_now_read_differently_starts_no_second_study(cli):
    name = workbench.seal("marked", ANSWERS[1], **UNNAMED).name
    before = cli("list", "--json").json
    # As if the release had taken each answer's first word for part of it, and today's reader knew it for reasoning.
    edit(ANSWERS[1], lambda row: {"output": "[THINK]" + (row.get("output") or " ").replace(" ", "[/THINK]", 1)})
    with pytest.raises(workbench.WorkbenchError, match=f"`workbench run {name}`") as caught:
        workbench.compare("marked", ANSWERS[1], **UNNAMED)
    assert caught.value.code == "read_differently"
    assert cli("list", "--json").json == before
    assert workbench.run(name).state == "complete"


def test_new_work_under_the_old_file_name_is_a_new_study():
    old = workbench.seal("marked", ANSWERS[1], **UNNAMED)
    edit(ANSWERS[1], lambda row: {"category": "moved"})
    assert "earlier_study" in codes(workbench.seal("marked", ANSWERS[1], **UNNAMED))
    edit(ANSWERS[1], lambda row: {"output": "Something altogether new."})
    new = workbench.seal("marked", ANSWERS[1], **UNNAMED)
    assert new.seal != old.seal and not {"earlier_study", "earlier_rules"} & codes(new)


def test_an_amendment_keeps_the_wording_and_so_every_verdict():
    amended = workbench.seal(*ANSWERS, amends="first", scale=(0, 0.1, 0.2, 0.3), **FIRST)
    before, after = (
        {one.item.key: one.draws for one in own.detail.duels} for own in (workbench.show("first"), amended)
    )
    assert {key: set(draws) for key, draws in after.items()} == {key: set(draws) for key, draws in before.items()}
    assert (workbench.show("first").tasks.unseen, amended.tasks.unseen) == (0, 1)  # both sides failed in it
    assert protocol(amended).instrument == protocol("first").instrument


def test_an_attempt_under_a_ready_rubrics_old_wording_is_one_under_that_rubric():
    old = protocol("first")
    today = old.model_copy(update={"rubric": current_wording(old.rubric)})
    assert today.rubric != old.rubric and judging_of(today) == judging_of(old)


def test_an_amendment_that_shows_a_part_takes_todays_wording():
    amended = workbench.seal(*CHATS, amends="chats", show="tool-calls", **AS_CHATS)
    assert (protocol(amended).rules, protocol(amended).prompts) == (RULES, WORDING)


def test_a_new_audit_tests_the_instrument_that_judged_the_comparison(server):
    server.answer = steady
    tested = protocol(workbench.audit("mirror", "first", sample=2, seed=11))
    assert (tested.rules, tested.instrument) == (None, protocol("first").instrument)


def test_a_chain_keeps_its_wording_or_warns_that_it_does_not():
    link = {"judge": "openai:stand-in", "anchor": "chained"}
    kept = workbench.seal("answers-3.jsonl", ANSWERS[0], **link)
    assert (protocol(kept).rules, protocol(kept).instrument) == (RULES, protocol("chained").instrument)
    changed = workbench.seal("answers-3.jsonl", ANSWERS[0], show="system", **link)
    doubts = [[one for one in found.warnings if "may not add" in one.message] for found in (kept, changed)]
    assert [len(own) for own in doubts] == [0, 1]


def test_a_comparison_of_the_first_release_can_be_bridged(server):
    server.answer = lambda system, user, form: 3 if form == "score" else "tie"
    bridge = workbench.bridge("chained", judge="openai:successor")
    assert (protocol(bridge).rules, protocol(bridge).prompts) == (None, protocol("chained").prompts)
    assert (bridge.state, bridge.bridge.tasks) == ("complete", workbench.show("chained").tasks.judged)
    assert workbench.verify(bridge.name)
    later = workbench.seal("answers-3.jsonl", ANSWERS[0], anchor=bridge)
    assert protocol(later).anchor.value == workbench.show("chained").score.calibrated.mean


def test_scores_saved_under_the_earlier_wording_do_not_pass_for_todays():
    found = workbench.seal(ANSWERS[0], "marked", judge="openai:stand-in")
    assert not protocol(found).same_scorer
    assert "scorer_differs" in codes(found)


@pytest.mark.parametrize("instructions", ["Be kind.", "Be brief.", "Be exact.", "Be bold."])
def test_parts_that_a_reader_now_keeps_do_not_change_the_seats(instructions):
    """With one order a task, other seats would lose an amendment all of its parent's verdicts."""
    bare = [Campaign.of(word, [Submission(task_id="t", prompt="Q?", output=word)]) for word in ("old", "new")]
    full = [Campaign.of(one.name, [replace(one.submissions["t"], system=instructions)]) for one in bare]
    sealed = (workbench.seal(Imported(pair, [], []), judge="simulated", orders="random") for pair in (bare, full))
    assert len({found.detail.items[0].first for found in sealed}) == 1
