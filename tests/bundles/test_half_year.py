"""Half a year of CI against a stand-in judge, with a watch every two weeks and 8 to 13 tasks to keep it quick."""

import random
import re
from collections import Counter
from datetime import date, timedelta
from functools import partial

import workbench
from tests.builders import campaign
from tests.standin import MARGINS, StandIn
from workbench.rehearsal import rehearse

START = date(2026, 1, 5)
RELEASES = {0: 1, 31: 2, 59: 3, 94: 4, 150: 5, 178: 6}
"""The release that is gated, by day."""
NIGHTS = range(4, 183, 14)
STRICTER_FROM, BRIDGED_ON, NO_TEXT_FROM = 116, 146, 40


class Judge:
    """Reads the quality that each answer states, with noise that depends on the day, the request and the draw."""

    def begin(self, day):
        self.day, self.asked = day, Counter()

    def __call__(self, system, user, form):
        self.asked[user] += 1
        noise = random.Random(f"{self.day} {self.asked[user]} {user}").gauss(0, 1)
        qualities = [int(one) for one in re.findall(r"quality (\d+)", user)]
        if form == "score":
            return round(qualities[0] + 2 * noise - 12 * (self.day >= STRICTER_FROM))
        return MARGINS[3 - max(-3, min(3, round((qualities[0] - qualities[1]) / 2 + noise / 2)))]


def work(release, size):
    def quality(task):
        return 55 + task % 5 + 4 * release

    scores = [quality(task) for task in range(size)]
    return campaign("", scores=scores, output=lambda task: f"Answer {task}, of quality {quality(task)}.")


def release(number, address, workspace, command=workbench.compare):
    """Each release brings one more task, on which the baseline is run too."""
    anchor = {1: None, 5: "bridged"}.get(number, f"v{number - 1}")
    judge = "openai-compatible:" + ("first" if number < 5 else "second")
    campaigns = (work(one, 7 + number) for one in (number - 1, number))
    settings = {"name": f"v{number}", "anchor": anchor, "judge": judge, "require": "no-regression", "range": (0, 100)}
    limits = {"concurrency": 1} if command is workbench.compare else {}
    return command(*campaigns, **settings, **limits, base_url=address, workspace=workspace)


def job(day, address, workspace):
    """Does what is due on a day. Returns whether the judge has changed, where that was asked."""
    options = {"base_url": address, "workspace": workspace, "concurrency": 1}
    if day in RELEASES:
        release(RELEASES[day], address, workspace)
        assert workbench.gate(f"v{RELEASES[day]}", workspace=workspace).decision == "pass"
        return None
    release(4 if day == BRIDGED_ON else 1, address, workspace, workbench.seal)  # restores the text
    if day == BRIDGED_ON:
        workbench.bridge("v4", judge="openai-compatible:second", name="bridged", **options)
        return None
    return workbench.watch("v1", sample=6, **options).changed


def test_a_history_that_travels_equals_that_of_one_workspace(tmp_path):
    judge, alarms, last = Judge(), {}, None
    with StandIn(judge) as server:
        for day in sorted({*RELEASES, *NIGHTS, BRIDGED_ON}):
            runner, due = tmp_path / f"runner-{day}", partial(job, day, server.base_url)
            with rehearse(START + timedelta(day)):
                if last:
                    workbench.load(last, workspace=runner)
                judge.begin(day)
                alarms[day] = due(runner)
                last = workbench.history(workspace=runner).report(tmp_path / f"{day}.zip", text=day < NO_TEXT_FROM)
                judge.begin(day)
                assert due(tmp_path / "one") == alarms[day]

    raised = [day for day in NIGHTS if alarms[day]]
    assert STRICTER_FROM <= raised[0] <= STRICTER_FROM + 28
    assert raised == [day for day in NIGHTS if day >= raised[0]]

    workbench.load(last, workspace=tmp_path / "end")
    travelled, kept = (workbench.history(workspace=tmp_path / one) for one in ("end", "one"))
    assert travelled.to_dict() == kept.to_dict()
    chain = max(travelled.chains, key=lambda one: len(one.releases))
    assert {f"v{number}" for number in (1, 2, 3, 5, 6)} <= {one.comparison for one in chain.releases}
    for name in ("v1", "bridged", "v6"):
        there, here = (workbench.show(name, workspace=tmp_path / one).to_dict() for one in ("end", "one"))
        assert there | {"warnings": None} == here | {"warnings": None}
