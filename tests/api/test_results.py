import workbench
from tests.builders import judged


def test_a_result_stands_for_the_study_in_its_own_workspace(tmp_path):
    judged([10] * 12, name="release")
    worse = judged([-10] * 12, name="release", workspace=tmp_path / "elsewhere")
    assert workbench.gate("release").decision == "pass"
    assert workbench.gate(worse).decision == "fail"
    assert workbench.show(worse).gain.mean == -10
    assert workbench.verify(judged([5], name="only-there", workspace=tmp_path / "elsewhere"))
