"""The terminal prints the answer and its warnings, and the rest on request."""

import textwrap

import workbench
from tests.builders import G, campaign, judged

OLD = campaign("old", scores=[90] * 24, category=lambda number: f"kind {number % 4}")
NEW = campaign("new", scores=[85] * 24)


def test_the_default_fits_a_screen_and_keeps_every_warning(cli):
    found = judged(G * 3, OLD, NEW, predict="gain>9", name="release")
    brief, full = cli("show", "release").out, cli("show", "release", "--details").out
    assert sum(len(textwrap.wrap(line, 120)) or 1 for line in brief.splitlines()) <= 24
    assert brief.startswith(found.summary) and "--details" in brief and "--details" not in full
    assert len(found.warnings) > 1 and all(notice.message in brief for notice in found.warnings)
    for detail in (found.seal, "Other scales", "kind 0"):
        assert detail in full and detail not in brief
    assert found.seal in repr(workbench.show("release"))


def test_a_category_that_is_worse_is_no_detail(cli):
    old = campaign("old", 60, category=lambda number: "safety" if number < 20 else "rest")
    judged([-10] * 20 + [10] * 40, old, name="release")
    brief = cli("show", "release").out
    assert "safety (20)" in brief and "rest (40)" not in brief


def test_history_takes_details(cli):
    workbench.run(workbench.compare(OLD, NEW, judge="simulated"), again=True)
    assert "run 2" in cli("history", "--details").out and "run 2" not in cli("history").out
