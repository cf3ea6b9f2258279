"""The wording of the prompt, and the frame around the optional parts."""

from dataclasses import replace

import pytest

from workbench.digest import digest, short
from workbench.prompts import WORDING, render
from workbench.question import Background, Exhibit, Layout, Question, ShownCall, ShownTurn, Source
from workbench.settings import RUBRICS

DUEL = Question(
    form="margin",
    rubric="R",
    prompts=WORDING,
    brief="B",
    reference=None,
    exhibits=(Exhibit("one"), Exhibit("two")),
    range=(0, 10),
)


def words(**changes):
    return render(replace(DUEL, **changes), Layout()).user


@pytest.mark.parametrize("rubric", RUBRICS.values(), ids=RUBRICS)
def test_a_ready_rubric_sets_no_strict_priority_and_draws_no_sentence_about_scores(rubric):
    asked = words(rubric=rubric)
    assert "order of weight" not in asked and "speaks of scores" not in asked
    assert "Weigh these together" in asked


@pytest.mark.parametrize("rubric", ["Give a Score for accuracy.", "90 bis 100: fehlerfrei", "1: poor\n5: good"])
def test_a_rubric_with_scores_draws_the_sentence_about_them(rubric):
    assert "speaks of scores" in words(rubric=rubric)
    assert "speaks of scores" in words(background=Background(task_rubric=rubric))


def test_the_prompt_places_two_failures_a_short_wrong_answer_and_no_attempt():
    for rule in ("Where both fail the task", "however short it is", "empty, only echoes the brief or repeats itself"):
        assert rule in words()
    assert "only echoes the brief" in words(form="score", exhibits=DUEL.exhibits[:1])


def test_no_part_can_close_its_own_delimiter():
    def tag(call="", own="", shared=""):
        exhibit = Exhibit(calls=(ShownCall("f", "{}", call, 0, "bot", True),), background=Background(own))
        asked = words(exhibits=(exhibit, exhibit), background=Background(passages=(Source("1", shared),)))
        return asked.split("<brief-")[1][:12]

    assert len({tag(), tag(call="x"), tag(own="x"), tag(shared="x")}) == 4


def test_the_frame_around_the_optional_parts_never_changes():
    """Stored calls are checked against it, and a resumed run must ask what its first half asked."""
    calls = (ShownCall("f", "{}", "r", 0, "agent", True), ShownCall("g", "[]", None, 1, "agent", True))
    own = Background("Own", "Mine", (Source("1", "p"),))
    exhibits = Exhibit(turns=(ShownTurn("user", "Hi", False),), calls=calls, background=own), Exhibit("t", calls=calls)
    keys = ("rubric_scores", "conversation", "instructions", "own_instructions", "task_rubric", "passages")
    prompts = {key: f"{key} {{role}}" for key in (*keys, "own_passages", "tool_calls")}
    shared = Background("Shared", "Out of 5", (Source("S1", "q"),), (Source("R1", "s"),))
    question = replace(DUEL, exhibits=exhibits, prompts=prompts, background=shared, calls_shown=True)
    assert short(digest([render(question, layout) for layout in (Layout(), Layout("system", False))])) == "0ade394a"
