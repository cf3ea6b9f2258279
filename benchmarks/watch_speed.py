"""How long a watched comparison takes after a year of nights: the commands as whole processes, and two pages."""

import time
from collections import defaultdict
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import NAME, marked, measure, print_head, print_row, scratch, workbench, write_campaigns
from benchmarks.pages import READING, Seconds, Visitor, chromium
from benchmarks.scale import ABOUT_A_SECOND
from tests.browser.conftest import serving
from workbench import runner
from workbench.api import compare
from workbench.rehearsal import rehearse
from workbench.store import Store
from workbench.studies.watch.sittings import Held, next_plan
from workbench.trial import Sitting, now

TASKS, SAMPLE, SITTINGS, ROUNDS = 100, 20, 365, 3
MOST_FOR_A_WATCH = 2.0


def fill(folder: Path, workspace: Path) -> None:
    """Asks a year's sittings of the simulated judge, without testing them after each."""
    start = date.today() - timedelta(SITTINGS)
    with rehearse(start):
        compare(*write_campaigns(folder, TASKS), judge="simulated", name=NAME, workspace=workspace)
    with Store(workspace) as store:
        sealed = store.sealed(NAME)
        held = [Held(first := store.sittings(sealed)[0], store.outcomes(first.id), True)]
        for night in range(1, SITTINGS):
            with rehearse(start + timedelta(night)):
                sitting = Sitting(
                    f"night-{night}", night + 1, now(), watch=next_plan(sealed, held, SAMPLE, reset=False)
                )
                store.add_sitting(sealed, sitting)
                runner.run(store, sealed, sitting, runner.RunOptions())
            held.append(Held(sitting, store.outcomes(sitting.id), True))


def main() -> bool:
    rows = []
    seconds: Seconds = defaultdict(lambda: defaultdict(list))
    with scratch() as folder:
        fill(folder, workspace := folder / "workspace")
        for words, most in (
            (("watch", NAME, "--sample", SAMPLE), MOST_FOR_A_WATCH),
            (("show", NAME), ABOUT_A_SECOND),
            (("gate", NAME), ABOUT_A_SECOND),
        ):
            command = workbench(*words, "--workspace", workspace)
            rows.append((f"`{words[0]}`", median(measure(command, {}, (0, 1, 3)).seconds for _ in range(ROUNDS)), most))
        with chromium() as page, serving(workspace) as app:
            visitor = Visitor(page, seconds)
            app.open(page)
            time.sleep(READING)
            for column in ("first visit", *["again"] * ROUNDS):
                for title in ("Results", "Drift"):
                    visitor.time(title, column, partial(visitor.visit, title))
    rows += [
        (f"{title}, {when}", median(own), ABOUT_A_SECOND) for title in seconds for when, own in seconds[title].items()
    ]
    print_head("Step", "Time", "Target")
    for step, taken, most in rows:
        print_row(step, marked(f"{taken:.1f} s", taken <= most), f"{most:g} s")
    return all(taken <= most for _, taken, most in rows)
