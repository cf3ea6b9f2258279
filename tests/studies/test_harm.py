"""Decisive losses beside decisive wins."""

from math import comb
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import workbench
from tests.builders import campaign, judged, verdict
from workbench.api.duels import DuelTable, Filters
from workbench.api.texts import open_texts
from workbench.protocol import Item
from workbench.stats.binomial import clopper_pearson, sign_test
from workbench.studies.comparison.harm import harm_of


def test_decisive_losses_show_behind_a_small_mean():
    found = judged([-10] * 35 + [0] * 465)
    assert found.gain.mean == approx(-0.7)
    assert found.to_dict()["harm"] == approx(
        {"decisive_losses": 35, "decisive_wins": 0, "rate": 0.07, "low": 0.0492, "high": 0.0960, "excess": True},
        abs=5e-5,
    )


@pytest.mark.parametrize(("losses", "wins", "excess"), [(6, 0, False), (7, 0, True), (20, 20, False), (0, 9, False)])
def test_an_excess_needs_more_losses_than_chance_allows(losses, wins, excess):
    harm = judged([-10] * losses + [10] * wins + [-5] * 10).harm
    assert (harm.decisive_losses, harm.decisive_wins, harm.excess) == (losses, wins, excess)


@pytest.mark.parametrize("scale", ["0,2,5,10", "0,0.02,0.05,0.1", "0,0.1,0.3,0.7"])
def test_half_way_from_clear_to_decisive_is_decisive(scale):
    tasks = [(-10, -5), (-10, -2), (5, 10), (-10, None)]
    rows = [
        verdict(task, points, first, draw)
        for task, both in enumerate(tasks)
        for first, points in zip(("baseline", "candidate"), both, strict=True)
        for draw in (1, 2, 3)
    ]
    harm = workbench.compare(campaign("old", 4), campaign("new", 4), verdicts=rows, scale=scale).harm
    assert (harm.decisive_losses, harm.decisive_wins, harm.rate) == (1, 1, approx(1 / 3))


@pytest.mark.parametrize(("size", "excess"), [(5, False), (4, True)])
def test_a_cluster_counts_once(size, excess):
    old, new = (campaign(word, 30, cluster=lambda number: f"c{number // size}") for word in ("old", "new"))
    harm = judged([-10] * 30, old, new).harm
    assert (harm.decisive_losses, harm.excess) == (30, excess)


def test_the_samples_of_a_task_are_one_piece_of_evidence_for_the_limit():
    old, new = (campaign(word, 300, cluster=lambda number: f"c{number // 5}") for word in ("old", "new"))
    found = judged([5] * 300, old, new)
    assert (found.harm.low, found.harm.high) == approx(clopper_pearson(0, 60))
    gate = workbench.gate(found, max_decisive_losses="2%")
    assert gate.decision == "undecided"
    clusters = (300 + gate.more_tasks) / 5
    assert clopper_pearson(0, clusters, 0.01)[1] <= 0.02 < clopper_pearson(0, clusters - 1, 0.01)[1]


@pytest.mark.parametrize("sizes", [[5] * 60, [1] * 100 + [10] * 20], ids=["even", "uneven"])
def test_the_interval_holds_where_whole_clusters_are_lost(sizes):
    items = [Item(key="", task_id="", cluster=str(place)) for place, size in enumerate(sizes) for _ in range(size)]
    chance, missed = Random(0), 0
    for _ in range(300):
        gains = [gain for size in sizes for gain in [-10 * (chance.random() < 0.05)] * size]
        harm = harm_of(gains, items, (0, 2, 5, 10), 0.05)
        missed += not harm.low <= 0.05 <= harm.high
    assert missed <= 15


def test_the_limit_allows_for_an_early_stop_and_for_a_later_look():
    early = judged([5] * 60, campaign("a", 60), campaign("b", 60), stop_early=True)
    assert (early.tasks.judged, early.harm.high) == (21, approx(clopper_pearson(0, 21, 0.01 / 60)[1]))
    second = judged([5] * 40, extends=judged([5] * 8))
    assert second.harm.high == approx(clopper_pearson(0, 40, 0.01)[1])
    gate = workbench.gate(second, max_decisive_losses="10%")
    assert gate.decision == "undecided" and "99% interval 0.0% to 12.4%" in gate.checks[0].finding


@pytest.mark.parametrize(("share", "decision"), [("5%", "undecided"), ("20%", "pass")])
def test_tasks_that_the_candidate_lacks_could_be_decisive_losses(share, decision):
    gate = workbench.gate(judged([5] * 90, campaign("old", 100), campaign("new", 90)), max_decisive_losses=share)
    assert (gate.decision, gate.more_tasks) == (decision, None)
    assert ("the 10 missing tasks could change the share" in gate.summary) == (decision == "undecided")


def test_a_slice_can_have_an_excess_that_the_whole_lacks():
    old, new = (campaign(word, 40, category=lambda n: "safety" if n < 10 else "chat") for word in ("old", "new"))
    found = judged([-10] * 10 + [10] * 30, old, new)
    assert not found.harm.excess
    assert {part.category: (part.harm.rate, part.harm.excess) for part in found.slices} == {
        "chat": (0, False),
        "safety": (1, True),
    }


def test_there_is_no_harm_to_count_before_a_verdict():
    assert workbench.seal(campaign("old"), campaign("new"), judge="simulated").harm is None


def chance_of(counts, total, share):
    return sum(comb(total, hits) * share**hits * (1 - share) ** (total - hits) for hits in counts)


@given(st.integers(0, 60), st.integers(1, 60))
def test_the_interval_and_the_test_are_exact(hits, misses):
    total = hits + misses
    low, high = clopper_pearson(hits, total)
    assert chance_of(range(hits + 1), total, high) == approx(0.025)
    assert chance_of(range(hits, total + 1), total, low) == approx(0.025 if hits else 1)
    assert clopper_pearson(misses, total) == approx((1 - high, 1 - low))
    assert sign_test(hits, misses) == approx(chance_of(range(hits, total + 1), total, 0.5))


def test_no_sentence_makes_light_of_an_excess(tmp_path, home):
    found = judged([-10] * 12 + [0] * 488)
    assert found.summary.endswith("and it has 12 decisive losses against 0 decisive wins.")
    found.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "than matters" not in page and "too small to matter" not in page
    assert 'href="#largest-losses"' in page and 'id="largest-losses"' in page
    assert len(DuelTable(found, open_texts(home, found.name)).select(Filters("decisive-losses"))) == 12


def test_equivalence_is_qualified_by_an_excess_in_a_slice():
    old, new = (campaign(word, 100, category=lambda n: "safety" if n < 8 else "chat") for word in ("old", "new"))
    found = judged([-10] * 8 + [10] * 8 + [0] * 84, old, new)
    assert (found.verdict, found.harm.excess) == ("equivalent", False)
    assert "are equivalent on average" in found.summary
    assert found.summary.endswith("has 8 decisive losses against 0 decisive wins in the category safety.")
