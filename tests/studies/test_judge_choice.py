import json
from dataclasses import replace

import pytest

import workbench
from tests.builders import campaign, likes, verdicts
from tests.standin import StandIn
from workbench.api.duels import DuelTable, Filters
from workbench.api.texts import open_texts
from workbench.stats.binomial import wilson
from workbench.studies.comparison.choice import with_people


def labels(winners):
    return [{"task_id": f"t{task}", "reviewer": "r", "winner": winner} for task, winner in enumerate(winners)]


def test_wilson_s_interval():
    assert wilson(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson(1, 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_llmbar_s_judges_agree_with_people_in_a_jury_as_they_do_alone(shared_data, tmp_path):
    folder, together = shared_data / "llmbar", tmp_path / "verdicts.jsonl"
    expected = json.loads((folder / "expected.json").read_text())
    together.write_text("".join((folder / flags.split()[1]).read_text() for flags in expected))
    files = folder / "baseline.jsonl", folder / "candidate.jsonl"
    jury = workbench.compare(*files, verdicts=together, labels=folder / "labels.csv").jury
    found = sorted((one.human.agreement, one.human.kappa) for one in jury.judges)
    alone = sorted((one["human.agreement"], one["human.kappa"]) for one in expected.values())
    assert found == [pytest.approx(one, abs=1e-4) for one in alone]
    assert [one.label for one in jury.judges if one.human.could_be_best] == [jury.choice] == ["GPT-4"]


def test_no_judge_is_chosen_while_prices_are_unknown_and_the_filter_finds_the_disagreements(home):
    rows = verdicts([5] * 30, "x") + verdicts([5] * 29 + [-5], "y") + verdicts([-2] * 30, "z")
    people = labels(["candidate"] * 28 + ["baseline", "tie"])
    found = workbench.compare(campaign("old", 30), campaign("new", 30), verdicts=rows, labels=people)
    assert [one.human.could_be_best for one in found.jury.judges] == [True, True, False]
    assert found.jury.choice is None
    assert "The price of x, y is unknown" in repr(found)
    assert sorted(DuelTable(found, open_texts(home, found.name)).select(Filters("people-disagree"))) == ["t28", "t29"]


def test_the_cheapest_that_could_be_best_is_chosen_and_a_cheaper_bad_judge_is_not():
    with StandIn(likes("new")) as good, StandIn(likes("old")) as bad:
        judges = [
            {"spec": "openai-compatible:dear", "base_url": good.base_url},
            {"spec": "openai-compatible:cheap", "base_url": good.base_url},
            {"spec": "openai-compatible:bad", "base_url": bad.base_url},
        ]
        found = workbench.compare(
            campaign("old", 12),
            campaign("new", 12),
            judge=judges,
            price=(2, 10),
            repeats=0,
            labels=labels(["candidate"] * 12),
        )
    prices = [one.cost_per_1000 for one in found.jury.judges]
    assert sum(prices) == pytest.approx(found.usage.cost / 12 * 1000)
    assert [one.human.agreement for one in found.jury.judges] == [1, 1, 0]
    assert workbench.verify(found)
    first, second, third = found.jury.judges
    priced = [replace(one, cost_per_1000=price) for one, price in ((first, 9), (second, 3), (third, 1))]
    assert (
        with_people(replace(found.jury, judges=priced), found.detail.duels, found.detail.votes).choice == second.label
    )
