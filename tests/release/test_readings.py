"""A study that the first release began keeps its readings, beside those of the version that finishes it."""

import pytest

import workbench
from workbench.store import Store, workspace_folder

LOOSE = r'{"justification": "\(x\) is \frac{1}{6}.", "verdict": "B_clear",}'


def calls_of(name, folder=None):
    with Store(folder or workspace_folder()) as store:
        return list(store.calls(store.sittings(store.sealed(name))[0].id))


@pytest.mark.usefixtures("stored")
@pytest.mark.parametrize("name", ["unreadable-openai", "unreadable-anthropic"])
def test_both_readings_verify_in_one_study_and_in_its_bundle(server, tmp_path, name):
    server.answer, before = lambda *_: LOOSE, calls_of(name)
    found = workbench.run(name)
    calls = calls_of(name)
    assert (found.state, calls[: len(before)]) == ("complete", before)
    assert {call.reading for call in before} == {1}
    assert {(call.reading, call.verdict.value) for call in calls[len(before) :]} == {(2, "B_clear")}
    bundle = found.report("mixed.zip")
    assert workbench.verify(name).problems == workbench.verify(bundle).problems == []
    workbench.load(bundle, workspace=tmp_path / "elsewhere")
    assert [call.reading for call in calls_of(name, tmp_path / "elsewhere")] == [call.reading for call in calls]
