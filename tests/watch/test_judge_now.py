"""Every page and report speaks of the judge as it is now."""

import random
import re
from html import unescape

import pytest

import workbench
from tests.builders import campaign, codes, served
from tests.standin import MARGINS, StandIn
from tests.watch.support import compared, night, scored, watched
from workbench.studies.audits.card import judge_card


def sound(system, user, form):
    """Scores all work 70 or so, and gives each task to one side whatever the seats."""
    task = int(re.search(r"Question (\d+)", user)[1])
    if form == "score":
        return 70 + (task % 3 - 1) + ("new answer" in user)
    new_first = user.find("new answer") < user.find("old answer")
    return MARGINS[task % 7 if new_first else 6 - task % 7]


def stricter(system, user, form):
    return sound(system, user, form) - 10 if form == "score" else sound(system, user, form)


def noisy(system, user, form, draw=random.Random(0).choice):  # noqa: B008
    return sound(system, user, form) if form == "score" else draw(MARGINS)


def seat_a(system, user, form):
    return sound(system, user, form) if form == "score" else "A_clear"


def everywhere(found, tmp_path):
    """The terminal's text, and that of each report."""
    reports = [found.report(tmp_path / f"report{suffix}").read_text() for suffix in (".md", ".html")]
    return [repr(found), *(unescape(text).replace("\\", "") for text in reports)]


def grades(found):
    return {row.topic: row.grade for row in judge_card(found, [])}


@pytest.mark.parametrize(
    ("later", "said", "flagged"),
    [
        (stricter, "scores the same work 10.0 points lower", {"Steady over time"}),
        (noisy, "Self-agreement is low", {"Steady over time", "Self-agreement"}),
        (seat_a, "Not at all: it mostly picks by position", {"Steady over time", "Self-agreement", "Position bias"}),
    ],
)
def test_a_later_sitting_changes_what_is_said_of_the_judge(later, said, flagged, tmp_path):
    with StandIn(sound) as server:
        first = compared(56, rescore=True, rescored=campaign("old", scores=[70] * 56), **served(server))
        assert "The judge held steady" in repr(first) and "Self-agreement is high" in repr(first)
        server.answer = later
        with night(40):
            found = workbench.run(first, again=True)
    assert (found.gain, found.judge, found.latest.status) == (first.gain, first.judge, "changed")
    for text in everywhere(found, tmp_path):
        assert "judge held steady" not in text and "Self-agreement is high" not in text
        assert said in text
        assert "as of 10 Apr 2026. The comparison was judged on 1 Mar 2026, when it had alpha 1.00" in text
        assert "The judge had not moved by 1 Mar 2026" in text
    assert {topic for topic, grade in grades(found).items() if grade == "flagged"} == flagged
    assert any("10 Apr 2026" in reason or "Run 2" in reason for reason in workbench.gate(found).reasons)


def test_a_plain_sitting_says_what_it_cannot_see_and_the_watch_sees_it(tmp_path):
    with StandIn(sound) as server:
        compared(56, **served(server))
        with night(1):
            assert "strictness_unseen" in codes(plain := workbench.run("nightly", again=True))
        assert "cannot show whether the judge has become stricter" in plain.latest.description
        assert grades(plain)["Steady over time"] == "open"
        watched([2, 3])
        assert grades(workbench.show("nightly"))["Steady over time"] == "passed"
        server.answer = stricter
        assert watched([4, 5, 6])[-1].kind == "level"
    found = workbench.show("nightly")
    assert {"judge_changed"} == codes(found) & {"judge_changed", "judge_shifted", "strictness_unseen"}
    for text in (*everywhere(found, tmp_path), repr(workbench.gate(found)), repr(workbench.history())):
        assert "The judge has changed since about 5 Mar 2026 (run 5). It now scores the same work 10.0" in text
    assert grades(found)["Steady over time"] == "flagged"


@pytest.mark.parametrize(
    ("later", "kind", "said"), [(seat_a, "seat", "favours the answer shown first by 5.0"), (noisy, "spread", "lie")]
)
def test_the_watch_finds_a_judge_that_stops_reading(later, kind, said):
    with StandIn(sound) as server:
        compared(42, **served(server))
        watched([1])
        server.answer = later
        found = watched([2, 3])[-1]
    assert (found.kind, found.since) == (kind, 3)
    assert said in found.summary


def test_a_watched_scoring_has_no_warnings_of_single_sittings():
    scored()
    with night(1, stricter=5):
        assert "judge_shifted" in codes(workbench.run("nightly", again=True))
    watched([2], stricter=5, reset=True)
    found = workbench.show("nightly")
    assert not codes(found) & {"judge_shifted", "judge_changed"}
    assert (found.sittings[2].reset, found.sittings[2].shift, found.latest.status) == (True, None, "untested")


def test_an_audit_that_is_flagged_in_a_later_sitting_has_one_status_with_its_size(tmp_path):
    with StandIn(lambda *_: "tie") as server:
        audit = workbench.audit("mirror", comparison := compared(40, **served(server)))
        assert audit.status == "passed"
        server.answer = lambda *_: "A_clear"
        with night(9):
            audit = workbench.run(audit, again=True)
    assert (audit.status, audit.flagged, [one.flagged for one in audit.sittings]) == ("flagged", True, [False, True])
    assert "is flagged in run 2, on 10 Mar 2026" in audit.summary and "+5.0" in audit.summary
    assert all(check.status != "passed" for check in audit.checks)
    assert workbench.gate(comparison, require_audit="mirror").decision == "fail"
