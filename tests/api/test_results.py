from functools import partial

import pytest

import workbench
from tests.builders import G, campaign, codes, judged
from workbench.errors import WorkbenchError


def test_a_result_stands_for_the_study_in_its_own_workspace(tmp_path):
    judged([10] * 12, name="release")
    worse = judged([-10] * 12, name="release", workspace=tmp_path / "elsewhere")
    assert workbench.gate("release").decision == "pass"
    assert workbench.gate(worse).decision == "fail"
    assert workbench.show(worse).gain.mean == -10
    assert workbench.verify(judged([5], name="only-there", workspace=tmp_path / "elsewhere"))


def test_a_result_can_be_the_anchor_or_what_is_amended(tmp_path):
    namesake = judged([-10] * 8, anchor=50, name="release")
    first = judged(G, anchor=50, name="release", workspace=tmp_path / "elsewhere")
    second = judged(G, campaign("new"), campaign("next"), anchor=first)
    assert second.score.anchor == first.score.calibrated.mean == 53.5
    assert "amended" in codes(judged(G, campaign("new"), campaign("next"), anchor=first, amends=second))
    with pytest.raises(WorkbenchError, match="two workspaces"):
        judged(G, anchor=first, amends=namesake)


def test_scorings_and_audits_are_amended_by_their_results_too(tmp_path):
    for command in (workbench.score, partial(workbench.audit, "injection")):
        first = command(campaign("new", 2), judge="simulated", workspace=tmp_path / "elsewhere")
        assert "amended" in codes(command(campaign("new", 2), judge="simulated", seed=1, amends=first))
