"""Which votes stand, whoever spelt the name and however the labels reached the workspace."""

from datetime import UTC, date, datetime
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.api.duelling import CLEAR_WIN, compared, findings
from tests.builders import codes
from workbench.api.review import note_seen, open_queue
from workbench.corrections import made_after, suspended
from workbench.errors import WorkbenchError
from workbench.rehearsal import rehearse
from workbench.store import Store
from workbench.studies.comparison.review import standing
from workbench.trial import Label
from workbench.votes import lacking, person, stamped

NAME = "old-vs-new"
OUTCOMES = dict.fromkeys("ab", CLEAR_WIN)
SECOND = "2026-03-01T10:00:0{}+00:00"


def stored(folder, add=()):
    with Store(folder) as store:
        store.add_labels(store.sealed(NAME), add)
        return store.labels(store.sealed(NAME))


def said(labels):
    return {(person(who), key): (one.action, one.steps) for (who, key), one in standing(labels).items()}


def row(winner, reviewer="Ann", task="a"):
    return {"task_id": task, "reviewer": reviewer, "winner": winner}


@st.composite
def histories(draw):
    """A workspace's labels: some in whole seconds as release 0.1 wrote them, then some of today."""
    steps = st.tuples(
        st.integers(0, 1), st.sampled_from(["Ann", "ANN", "Bob"]), st.sampled_from(["undo", "skip", "seen", -2, 2])
    )
    drawn, labels = sorted(draw(st.lists(steps, max_size=6)), key=lambda step: step[0]), []
    released = draw(st.integers(0, len(drawn)))
    for place, (second, who, what) in enumerate(drawn):
        fields = {"action": what} if isinstance(what, str) else {"steps": what}
        label = Label(item="a", reviewer=who, at=SECOND.format(second), **fields)
        with rehearse(datetime.fromisoformat(label.at)):
            labels += [label] if place < released else stamped([label], labels)
    return labels


@settings(max_examples=200, deadline=None)
@given(histories(), histories(), st.integers(0, 6))
def test_merging_in_any_order_gives_the_same_standing_votes(one, other, cut):
    outcomes = []
    for first, *rest in permutations([one, other, one[:cut]]):
        held = list(first)
        for offered in rest:
            held += lacking(held, offered)
        assert lacking(held, first) == lacking(held, rest[0]) == []
        outcomes.append((said(held), list(standing(held)), said(other + lacking(other, held))))
    assert all(outcome == outcomes[0] for outcome in outcomes)
    assert outcomes[0][0] == outcomes[0][2]
    with suspended(["later_votes"]):
        as_cast = said(one)
    assert said(one) == said(one[:cut] + lacking(one[:cut], one)) == as_cast


def test_an_older_bundle_overturns_nothing_and_two_workspaces_converge(home, tmp_path):
    hers = tmp_path / "hers"
    workbench.load(compared(OUTCOMES).report(tmp_path / "start.zip"), workspace=hers)
    older = workbench.labels(NAME, [row("candidate"), row("tie", task="b")], workspace=hers).report(tmp_path / "1.zip")
    workbench.labels(NAME, [row("baseline", "ANN")])
    merged = workbench.load(older)
    back = workbench.load(merged.report(tmp_path / "2.zip"), workspace=hers)
    assert said(stored(home)) == said(stored(hers)) == {("ann", "a"): ("vote", -2), ("ann", "b"): ("vote", 0)}
    assert merged.human == back.human
    assert workbench.verify(back.report(tmp_path / "3.zip"))


def test_a_vote_replaces_one_from_a_clock_that_ran_fast(home):
    queue = open_queue(home, compared(OUTCOMES))
    with rehearse(date(datetime.now(UTC).year + 1, 1, 1)):
        queue.vote("Ann", "a", "A_clear")
    queue.vote("Ann", "a", "tie")
    assert said(stored(home)) == {("ann", "a"): ("vote", 0)}


def test_the_releases_figures_can_still_be_computed_for_verify(home):
    compared(OUTCOMES)
    cast = [("a", "Ann", 2, 5), ("a", "Ann", -2, 1), ("b", "ANN", 2, 1)]
    stored(home, [Label(item=key, reviewer=who, steps=steps, at=SECOND.format(at)) for key, who, steps, at in cast])
    with suspended(made_after(1)):
        released = findings().human
    assert (released.agreement, released.reviewers) == (0.5, ["ANN", "Ann"])
    assert (findings().human.agreement, findings().human.reviewers) == (1, ["Ann"])


def test_files_that_name_nobody(home, tmp_path):
    def add(name, winner):
        (tmp_path / name).write_text(f"task_id,winner\na,{winner}\nb,tie\n")
        return workbench.labels(NAME, tmp_path / name)

    compared(OUTCOMES)
    add("ann.csv", "baseline")
    assert add("bob.csv", "candidate").human.reviewers == ["reviewer of ann.csv", "reviewer of bob.csv"]
    assert "labels_repeated" in codes(add("ann (1).csv", "baseline"))
    assert len(stored(home)) == 4
    assert "labels_replaced" in codes(add("bob.csv", "baseline"))
    assert len(stored(home)) == 5


def test_a_file_that_the_release_imported_is_not_counted_twice(home):
    compared(OUTCOMES)
    before = stored(home, [Label(item="a", reviewer="reviewer", steps=0, source="imported", at=SECOND.format(0))])
    workbench.labels(NAME, [{"task_id": "a", "winner": "tie"}])
    assert stored(home) == before


def test_spellings_of_a_name_are_one_reviewer(home):
    compared(OUTCOMES)
    assert workbench.labels(NAME, [row("tie"), row("tie", "ANN", "b")]).human.reviewers == ["Ann"]
    workbench.labels(NAME, [row("tie", "ann")])
    assert len(stored(home)) == 2
    with pytest.raises(WorkbenchError, match="both label task a"):
        workbench.labels(NAME, [row("tie"), row("baseline", "ANN")])


def test_only_a_vote_that_stood_before_the_reveal_is_restored(home):
    queue = open_queue(home, compared("ab", judge="human"))
    for key in "ab":
        queue.vote("Ann", key, "tie")
    queue.undo("Ann", "b")
    note_seen(home, queue.sealed, "Ann", "ab")
    for key in "ab":
        queue.vote("Ann", key, "A_clear")
    assert (queue.progress("Ann").unjudged, queue.progress("Ann").restorable) == (2, 1)
    queue.restore("Ann")
    assert (queue.progress("Ann").unjudged, queue.progress("Ann").restorable) == (1, 0)
    assert said(stored(home))["ann", "a"] == ("vote", 0)
