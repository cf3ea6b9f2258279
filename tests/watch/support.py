"""Studies that are watched for nights on end."""

from datetime import date, timedelta

import workbench
from tests.builders import campaign
from workbench.rehearsal import rehearse

START = date(2026, 3, 1)


def night(number, stricter=0):
    """Night 0 is that of the first sitting, so night n holds sitting n + 1."""
    return rehearse(START + timedelta(number), stricter=stricter)


def compared(size=30, judge="simulated", **settings):
    with night(0):
        old, new = campaign("old", scores=[70] * size), campaign("new", scores=[71] * size)
        return workbench.compare(old, new, judge=judge, name="nightly", **settings)


def scored(size=30, judge="simulated", **settings):
    with night(0):
        return workbench.score(campaign("old", size), judge=judge, name="nightly", **settings)


def watched(nights, stricter=0, **options):
    """Watches on each of these nights, and returns the results."""
    results = []
    for number in nights:
        with night(number, stricter):
            results.append(workbench.watch("nightly", **options))
    return results
