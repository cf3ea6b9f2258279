from dataclasses import fields

import workbench
from tests.builders import judged
from workbench.api.cache import analysed
from workbench.api.review import open_queue


def test_a_vote_keeps_the_judges_part_and_gives_the_findings_of_a_fresh_analysis(home):
    judged([5, 2, -2, 0] * 3, name="mine")
    before = analysed(home, "mine")
    queue = open_queue(home, before)
    queue.vote("ann", queue.order[0], "A_clear")
    after = analysed(home, "mine")
    assert (before.human, after.human.labelled) == (None, 1)
    assert after.detail.duels is before.detail.duels
    fresh = workbench.show("mine")
    assert all(getattr(after, field.name) == getattr(fresh, field.name) for field in fields(after))
