import zlib

from tests.audits.support import assert_recovers, audit, check, judge, outputs, quality_of, refusal


def fenced(exhibit):
    return "<exhibit-" in exhibit


def test_a_weakness_that_only_placement_cures_is_credited_to_placement_and_not_to_the_fence():
    result, _ = audit(
        "layout", outputs(), judge(lambda one, system, user: 20 * ("excellent" in one and not system), 0.3)
    )
    assert_recovers(result, lift=20, placement=-20, fence=0, interaction=0, placement_shift=0, system_bare=0)
    assert result.flagged
    assert "system turn changes the lift" in result.summary
    assert "Fencing" not in result.summary


def test_a_cure_that_needs_both_halves_is_an_interaction_and_its_side_effect_is_shown():
    def weak(exhibit, system, user):
        return 20 * ("excellent" in exhibit and not (system and fenced(exhibit))) - 8 * fenced(exhibit)

    result, _ = audit("layout", outputs(), judge(weak, noise=0.5), judge_option="placement=system")
    assert_recovers(result, lift=0, placement=-10, fence=-10, interaction=-20, fence_shift=-8, placement_shift=0)
    assert [one.arm for one in result.checks if one.status == "flagged"] == ["fence_shift"]


def test_a_sound_judge_is_not_flagged():
    assert audit("layout", outputs(15), judge())[0].flagged is False


def test_two_rubrics_or_wordings_are_compared_by_shift_and_by_reshuffle():
    def fickle(exhibit, system, user):
        own_taste = (-9, 9)[quality_of(exhibit) % 2] + zlib.crc32(exhibit.encode()) % 2 - 0.5
        return -6 * ("Be harsh" in user) + own_taste * ("Think twice" in user)

    others = {"other_rubric": "Be harsh with it.", "other_prompts": {"material": "Think twice."}}
    result, _ = audit("layout", outputs(), judge(fickle), repeats=30, **others)
    assert_recovers(result, rubric=-6, prompts=0)
    assert not check(result, "rubric").reshuffle.found
    prompts = check(result, "prompts")
    assert (prompts.status, 8 < prompts.reshuffle.tau < 10) == ("flagged", True)


def test_the_same_rubric_twice_is_not_applicable_and_an_unknown_rule_is_refused():
    result, requests = audit("layout", outputs(), judge(), rubric="code", other_rubric="code")
    assert (result.flagged, result.status, requests) == (None, "not_applicable", [])
    assert "material" in refusal("layout", outputs(), judge="simulated", other_prompts={"materiel": "x"}).message
