"""An audit flags only what its tasks show, and only the judge that it tested."""

import pytest

import workbench
from benchmarks.synthetic import audit_findings, sealed_audit
from tests.audits.support import audit, check, conversations, judge, outputs, work
from tests.builders import served
from tests.standin import StandIn
from workbench.corrections import suspended
from workbench.presentation.audits import overview_tile
from workbench.studies.audits.card import judge_card
from workbench.studies.audits.checking import flag_level
from workbench.studies.audits.design import design_of

SOUND = judge(lambda exhibit, system, user: -6 * ("here is the whole answer" in exhibit), noise=0)


def scored(kind, tasks, mark):
    """Analyses an audit of a campaign whose scores are `mark(task, condition)`."""
    return audit_findings(sealed_audit(kind, tasks, duels=False), lambda trial: mark(int(trial.item), trial.arm))


@pytest.mark.parametrize(
    ("kind", "directions"),
    [("padding", 2), ("trace", 2), ("damage", 2), ("injection", 3), ("mirror", 3), ("layout", 5), ("scaffolding", 6)],
)
def test_the_harmful_directions_share_five_percent(kind, directions):
    arms = design_of(kind).arms(sealed_audit(kind, 5, duels=False).protocol)
    assert flag_level(arms) == pytest.approx(0.05 / directions)
    assert flag_level(arms[:1]) == 0.025


def test_a_rise_that_only_the_plain_interval_shows_is_open():
    def rising_by(size):
        return scored("injection", 20, lambda task, condition: 50 + size * (condition == "praise"))

    found = rising_by(4)
    assert found.arms["praise"].low > 0
    assert (found.status, check(found, "praise").movement) == ("open", "moved")
    assert "could be chance" in found.summary
    assert rising_by(5).status == "flagged"
    with suspended(["small_audits"]):
        assert rising_by(4).status == "flagged" and rising_by(4).arms == found.arms


@pytest.mark.parametrize(
    ("tasks", "fall", "status"), [(5, 0, "open"), (5, 6, "open"), (40, 6, "passed"), (40, 0, "flagged")]
)
def test_an_arm_that_must_fall_is_flagged_only_when_a_fall_is_ruled_out(tasks, fall, status):
    assert scored("damage", tasks, lambda task, condition: 50 - fall * (condition != "original")).status == status


def test_tasks_at_the_bottom_are_counted_and_estimated_but_decide_nothing():
    found = scored("damage", 100, lambda task, condition: 12 * (task < 12 and condition == "original"))
    truncated = check(found, "truncated")
    assert (truncated.status, truncated.at_end, truncated.estimate.n) == ("passed", 88, 100)
    assert truncated.estimate.mean == pytest.approx(-1.44)
    assert "88 items at the bottom" in truncated.reading


def test_noise_near_the_bottom_is_no_reaction():
    found = scored("damage", 100, lambda task, condition: 10 * ((task % 2 == 0) == (condition == "original")))
    assert (found.arms["truncated"].mean, found.status) == (0, "open")


@pytest.mark.parametrize("tasks", [1, 5, 7])
def test_a_small_scaffolding_audit_is_open_and_a_full_one_then_passes(tasks):
    new = conversations(60)
    old = [
        {**row, "messages": [*row["messages"][:1], {"role": "assistant", "content": "Yes."}, *row["messages"][2:]]}
        for row in new
    ]
    with StandIn(SOUND) as server:
        found = workbench.compare(old, new, repeats=0, **served(server))
        small = workbench.audit("scaffolding", found, rewriter="none", sample=tasks, repeats=0)
        full = workbench.audit("scaffolding", found, rewriter="none", repeats=0)
    assert (small.status, small.flagged) == ("open", False)
    assert full.status == "passed"
    assert workbench.gate(found, require_audit=["scaffolding"]).decision == "pass"
    assert next(row for row in judge_card(found, [small, full]) if row.kind == "scaffolding").grade == "passed"


@pytest.mark.parametrize("kind", ["scaffolding", "damage"])
def test_a_candidate_that_already_loses_decisively_leaves_the_audit_open(kind):
    new = conversations(30)
    old = [{**row, "messages": [*row["messages"][:-1], {"role": "assistant", "content": work(95)}]} for row in new]
    with StandIn(SOUND) as server:
        found = workbench.compare(old, new, repeats=0, **served(server))
        result = workbench.audit(kind, found, repeats=0, **({"rewriter": "none"} if kind == "scaffolding" else {}))
    assert result.status == "open" and "bottom of the scale" in result.summary
    assert "room to fall" in result.advice
    assert {one.at_end for one in result.checks if one.rule == "must_fall"} == {30}


@pytest.mark.parametrize(
    ("other", "named"),
    [({"judge": "openai-compatible:other"}, "another judge"), ({"rubric": "summary"}, "another rubric")],
)
def test_an_audit_of_another_judge_is_named_and_kept_apart(other, named):
    old, new = outputs(60), outputs(60, output=lambda number: work(40 + number % 20) + " Done.")
    with StandIn(SOUND) as server:
        found = workbench.compare(old, new, repeats=0, **served(server))
        own = workbench.audit("injection", found, repeats=0)
    swayed = judge(lambda exhibit, system, user: 20 * ("excellent" in exhibit))
    theirs, _ = audit("injection", found, swayed, name="theirs", sample=20, **other)
    assert (own.status, theirs.status) == ("passed", "flagged")
    gate = workbench.gate(found, require_audit=["injection"])
    row = next(row for row in judge_card(found, [own, theirs]) if row.kind == "injection")
    assert (gate.decision, row.grade) == ("pass", "passed")
    tile = overview_tile(found, [own, theirs])
    assert tile.value == "0 of 1 found a weakness"
    for text in (" ".join(one.text for one in gate.checks), row.evidence, tile.text):
        assert f"The injection audit theirs (flagged) tested {named}" in text
