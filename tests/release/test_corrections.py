"""A figure that was corrected since a release is named by `verify`, and excuses nothing else."""

import json
import shutil
from functools import reduce

import pytest

import workbench
from tests.api.test_bundles import rewrite
from tests.builders import codes
from tests.release import support
from tests.release.support import FIXTURES, differences
from workbench.corrections import CORRECTIONS, made_after, suspended

BUNDLES = FIXTURES / "release-0.1-full" / "bundles"
FINDINGS = "studies/1/findings.json"


def test_the_released_methods_give_every_released_figure_and_verify_names_each_change(release, stored, monkeypatch):
    monkeypatch.setattr(support, "CORRECTED", {})
    met = set()
    for name, released in release.answers["studies"].items():
        with suspended(made_after(1)):
            assert differences(released, workbench.show(name).to_dict(), name) == []
        if changed := differences(released, workbench.show(name).to_dict(), name):
            corrected = workbench.verify(name).corrected
            assert {line.split()[0] for line in changed} <= {f"{one.study}.{one.figure}" for one in corrected}
            met |= {one.correction for one in corrected}
    assert met >= {"coarse_scores", "lopsided_agreement", "small_audits"}


def test_a_bundle_says_which_figure_changed_from_what_to_what_and_why(cli, tmp_path):
    bundle, reason = BUNDLES / "amended.zip", CORRECTIONS["coarse_scores"].reason
    ran = cli("verify", bundle, "--json")
    assert (ran.status, ran.json["verified"]) == (0, True)
    assert {
        "study": "amended",
        "figure": "drift.judge.high",
        "was": pytest.approx(1.2184047619),
        "now": pytest.approx(1.6840612387),
        "correction": "coarse_scores",
        "reason": reason,
    } in ran.json["corrected"]
    for text in (cli("verify", bundle).out, repr(workbench.verify(bundle)), cli("load", bundle).out):
        assert "drift.judge.high was 1.2184 and is now 1.6841" in " ".join(text.split())
        assert reason in " ".join(text.split())
    assert workbench.verify("amended").corrected
    rewritten = workbench.show("amended").report(tmp_path / "today.zip")
    assert workbench.verify(rewritten).corrected == []
    assert "figure_corrected" not in codes(workbench.load(rewritten, workspace=tmp_path / "other"))


def stating(path, value):
    def edit(text):
        findings = json.loads(text)
        *parents, last = path.split(".")
        reduce(dict.get, parents, findings)[last] = value
        return json.dumps(findings)

    return {FINDINGS: edit}


@pytest.mark.parametrize(("path", "value"), [("drift.judge.high", 1.5), ("drift.judge_status", "moved")])
def test_a_correction_does_not_excuse_an_edited_figure(tmp_path, path, value):
    bundle = shutil.copy(BUNDLES / "amended.zip", tmp_path)
    rewrite(bundle, stating(path, value), forge=True)
    checked = workbench.verify(bundle)
    assert (checked.verified, checked.corrected) == (False, [])
    assert f"states {path} as {value}" in checked.problems[0]


def test_a_bundle_of_today_cannot_state_the_uncorrected_figure(tmp_path):
    was = next(one.was for one in workbench.verify(BUNDLES / "amended.zip").corrected if one.study == "amended")
    bundle = workbench.load(BUNDLES / "amended.zip").report(tmp_path / "today.zip")
    rewrite(bundle, stating("drift.judge.high", was), forge=True)
    assert not workbench.verify(bundle)


def test_a_bundle_by_later_methods_asks_for_an_upgrade(tmp_path):
    bundle = shutil.copy(BUNDLES / "amended.zip", tmp_path)
    rewrite(bundle, {"manifest.json": lambda text: json.dumps(json.loads(text) | {"method_version": 99})})
    with pytest.raises(workbench.WorkbenchError, match="Upgrade"):
        workbench.verify(bundle)
