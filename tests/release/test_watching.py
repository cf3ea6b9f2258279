"""What a release sealed can be watched, and still verifies."""

import pytest

import workbench


@pytest.mark.parametrize("name", ["marks", "jury", "stopped"])
def test_a_study_of_a_release_can_be_watched(stored, server, name):
    before = workbench.show(name)
    server.answer = lambda system, user, form: before.range[1] if form == "score" else "tie"
    for _ in range(2):
        watch = workbench.watch(name, sample=4)
    assert (watch.state, watch.sittings) == ("complete", len(before.sittings) + 2)
    assert watch.score_shift is not None
    assert workbench.show(name).summary == before.summary
    assert workbench.verify(name)
