import random
import re

import pytest
from plotly.offline import get_plotlyjs

import workbench
from tests.builders import campaign, verdicts
from tests.reports.support import disputed, plain_comparison, words, written
from workbench import store as stores
from workbench.api.reporting import preview_html


def first_screen(page):
    return words(page.partition(b"</header>")[0])


def test_the_first_screen_has_the_answer_the_score_the_cause_and_the_trust():
    found = plain_comparison(predict=["gain>=9", "gain>=1"])
    page = written("demo", ".html")
    top, score = first_screen(page), found.score.calibrated
    assert top.index("Imported.") < top.index(found.summary)
    assert f"Calibrated score {score.mean:.1f} " in top
    assert f"95% confidence interval {score.low:.1f} to {score.high:.1f}" in top
    assert found.drift.summary in top and "it names the same winner 91% of the time" in top
    assert "Failed You predicted a gain of at least 9." in top
    assert f"Held You predicted a gain of at least 1. It was {found.gain.mean:.1f}." in top
    assert found.seal in words(page)
    assert page.count(get_plotlyjs().encode()) == 1


def test_a_swapped_duel_shows_seat_raw_verdict_and_winner_together():
    found = plain_comparison()
    old, new = found.baseline, found.candidate
    said = words(written("demo", ".html"))
    for first, second, side in ((old, new, "baseline"), (new, old, "candidate")):
        line = f"Decisive win for {first} · Shown as A: {first}, as B: {second} · raw verdict A_decisive"
        assert f"{line} · recorded, draw 1 Reason for t10 with {side} first." in said
    assert f"Clear win for {new} · Shown as A: {old}, as B: {new} · raw verdict B_clear" in said
    assert "old answer 10" in said and "new answer 10" in said


@pytest.mark.parametrize(
    ("settings", "mark"),
    [({}, "Simulated."), ({"max_calls": 4}, "Unfinished."), ({"max_calls": 0}, "Unfinished.")],
)
def test_doubtful_results_say_so_above_the_answer(settings, mark):
    found = workbench.compare(campaign("old"), campaign("new"), judge="simulated", name="demo", **settings)
    top = first_screen(written("demo", ".html"))
    assert top.index(mark) < top.index(found.summary)
    assert f"**{mark[:-1]}:**" in written("demo", ".md").decode()


def test_an_early_stop_says_so_and_counts_the_tasks_not_reached():
    old, new = campaign("wrong", 100, reference="right"), campaign("right", 100, reference="right")
    found = workbench.compare(old, new, judge="reference", stop_early=True, name="demo")
    page = written("demo", ".html")
    assert "Stopped early." in first_screen(page)
    assert f"judging stops early: {100 - found.tasks.judged} tasks" in words(page)


def test_missing_tasks_and_amendments_are_listed():
    rows = verdicts([5, 5, None, 5])
    first = workbench.compare(campaign("old", 4), campaign("new", 4), verdicts=rows, name="first")
    workbench.compare(campaign("old", 4), campaign("new", 4), verdicts=rows, name="second", amends="first", seed=1)
    said = words(written("second", ".html"))
    assert "1 task without a result, never counted as ties: t2." in said
    assert f"Amends first ({first.seal}), after verdicts were in" in said
    assert "Amended by second" in words(written("first", ".html"))


def test_shuffled_rows_in_another_workspace_on_another_day_give_the_same_bytes(tmp_path, monkeypatch):
    reports = []
    for day in (1, 2):
        for module in ("workbench.store.store", "workbench.sealing.draft"):
            monkeypatch.setattr(f"{module}.now", lambda day=day: f"2030-01-0{day}T0{day}:00:00+00:00")
        monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path / f"home{day}"))
        old, new = campaign("old", scores=range(60, 72)), campaign("new", scores=range(50, 62))
        random.Random(day).shuffle(old)
        random.Random(day + 5).shuffle(new)
        workbench.compare(old, new, judge="simulated", rescore=True, name="demo")
        reports.append([written("demo", suffix) for suffix in (".html", ".md", ".csv")])
    assert [one == other for one, other in zip(*reports, strict=True)] == [True] * 3
    assert written("demo", ".json") == written("demo", ".json")


def test_huge_submissions_stay_within_the_size_and_the_report_says_what_it_shows():
    huge = {"prompt": '"' * 7_000, "reference": "<" * 7_000}
    old, new = (campaign("", 60, output="&" * 50_000 + side, **huge) for side in "ab")
    rows = [row | {"justification": "'" * 20_000} for task in range(60) for row in disputed(task)]
    workbench.compare(old, new, verdicts=rows, name="demo")
    page = written("demo", ".html")
    said, cards = words(page), page.count(b'<details class="duel')
    assert len(page) < 10_000_000 and 10 < cards < 40
    assert f"shows {cards} of the 60 judged duels" in said and "no room for more" in said
    assert "[shortened: 44,001 more characters]" in said


def test_the_preview_shows_no_single_duel():
    found = plain_comparison()
    said = words(preview_html(stores.workspace_folder(), "demo").encode())
    assert found.summary in said and not re.search(r"\bt10\b", said)
