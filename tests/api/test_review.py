from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.duelling import CLEAR_WIN, DISPUTE, compared, findings
from workbench.api.review import BOTH_BAD, EXTENSION, note_seen, open_queue, reviewer_pairs
from workbench.errors import WorkbenchError
from workbench.store import Store

OUTCOMES = {f"t{number}": DISPUTE if number < 4 else CLEAR_WIN for number in range(100)}


@pytest.fixture
def queue(home):
    return open_queue(home, compared(OUTCOMES))


def prefer(queue, reviewer, key, word):
    """Votes as a person would: by the text in the seats."""
    seat = "A" if queue.blind(reviewer, key).exhibits[0].text.startswith(word) else "B"
    queue.vote(reviewer, key, f"{seat}_clear")
    return seat


def labels(home):
    with Store(home) as store:
        return store.labels(store.sealed("old-vs-new"))


def test_votes_by_seat_reach_the_right_campaign_and_correct_the_gain(queue):
    waiting = queue.progress("one").waiting
    assert len(waiting) == 54
    assert {"t0", "t1", "t2", "t3"} < set(waiting)
    assert {prefer(queue, "one", key, "old") for key in waiting} == {"A", "B"}
    found = findings()
    assert found.gain.mean > 4
    assert found.human.corrected_gain.mean == pytest.approx(-5)


def test_an_extended_sample_is_remembered_from_the_labels(queue):
    for key in queue.progress("one").waiting:
        queue.vote("one", key, "tie")
    done = queue.progress("one")
    assert (done.waiting, done.beyond) == ([], 46)
    queue.vote("one", queue.progress("one", done.sample + EXTENSION).waiting[0], "tie")
    assert len(queue.progress("one").waiting) == EXTENSION - 1
    assert queue.progress("two").total == 54


def test_undo_and_skip_only_append(queue, home):
    first, second = queue.progress("one").waiting[:2]
    queue.vote("one", first, BOTH_BAD, " neither answers ")
    queue.skip("one", second)
    assert queue.progress("one").skipped == [second]
    queue.undo("one", second)
    progress = queue.progress("one")
    assert (progress.waiting[0], progress.voted, progress.last.item) == (second, 1, first)
    assert [label.action for label in labels(home)] == ["vote", "skip", "undo"]
    assert (progress.last.steps, progress.last.both_bad, progress.last.note) == (0, True, "neither answers")


def test_only_what_follows_a_sight_of_the_duel_is_marked(queue, home):
    queue.vote("One", "t0", "tie")
    for _ in range(2):
        note_seen(home, queue.sealed, " one ", ["t0"])
    queue.undo("One", "t0")
    queue.vote("ONE", "t0", "tie")
    queue.vote("two", "t0", "tie")
    assert [(label.reviewer, label.action, label.unblinded) for label in labels(home)] == [
        ("One", "vote", False),
        ("One", "seen", False),
        ("One", "undo", True),
        ("One", "vote", True),
        ("two", "vote", False),
    ]
    assert reviewer_pairs(findings()) == []


def test_reviewers_at_once_are_compared(queue):
    keys = queue.progress("one").waiting[:10]

    def review(name, liking_old):
        for place, key in enumerate(keys):
            prefer(queue, name, key, "old" if place < liking_old else "new")

    with ThreadPoolExecutor() as pool:
        list(pool.map(review, ("one", "two"), (5, 4)))
    assert reviewer_pairs(findings()) == [("one", "two", 10, 0.9, pytest.approx(0.8))]


def test_people_as_the_judge_share_the_duels(home):
    queue = open_queue(home, compared([f"t{number}" for number in range(60)], judge="human"))
    for name in ("one", "two"):
        for key in queue.progress(name).waiting[:30]:
            prefer(queue, name, key, "new")
    found = findings()
    assert (found.state, found.gain.mean, queue.progress("one").unjudged) == ("complete", 5, 0)


def test_bad_votes_add_nothing(queue, home):
    for reviewer, key, choice in ((" ", "t0", "tie"), ("one", "nope", "tie"), ("one", "t0", "candidate")):
        with pytest.raises(WorkbenchError):
            queue.vote(reviewer, key, choice)
    assert labels(home) == []
