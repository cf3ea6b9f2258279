"""A run through mixed faults and five kills must end with the findings of a clean one."""

import json
import random
import time
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.harness import JUDGES, NAME, Command, marked, measure, running, scratch, workbench, write_campaigns
from tests.standin import DROP, HANG, HTML, Error, StandIn, steady

CALLS, FAULT_SHARE, KILLS = 10_000, 0.2, 5
FAULTS = {
    "429": [Error(429, "rate_limit_error")],
    "5xx": [Error(500), Error(502), Error(503)],
    "dropped": [DROP],
    "hung": [HANG],
    "junk": [HTML, "I would rather not say.", '{"verdict": "A_cl'],
}
_UNFINISHED, _MOST_RUNS = 3, 5


class FaultyJudge:
    def __init__(self) -> None:
        self.verdicts, self.faults = 0, Counter[str]()
        self._random = random.Random(0)

    def __call__(self, system: str, user: str, form: str) -> object:
        if self._random.random() < FAULT_SHARE:
            kind = self._random.choice(list(FAULTS))
            self.faults[kind] += 1
            return self._random.choice(FAULTS[kind])
        self.verdicts += 1
        return steady(system, user, form)


def _compare(campaigns: tuple[Path, Path], workspace: Path) -> Command:
    flags = ("--name", NAME, "--judge", JUDGES["OpenAI"], "--repeats", 0, "--concurrency", 64, "--timeout", 0.5)
    return workbench("compare", *campaigns, *flags, "--yes", "--workspace", workspace)


def _findings(workspace: Path) -> dict[str, Any]:
    """All but what was used, and the time of day."""
    found: dict[str, Any] = json.loads(measure(workbench("show", NAME, "--json", "--workspace", workspace), {}).output)
    del found["usage"], found["sittings"][0]["opened"]
    return found


def _soak(command: Command, judge: FaultyJudge) -> int:
    """Returns how many runs it took to finish after the last kill."""
    with StandIn(judge, latency=0.005, record=False) as server:
        for kill in range(1, KILLS + 1):
            with running(command, server.environment) as process:
                while judge.verdicts < CALLS * kill / (KILLS + 1):
                    if process.poll() is not None:
                        raise RuntimeError(f"The run ended with status {process.returncode} before kill {kill}.")
                    time.sleep(0.01)
        for runs in range(1, _MOST_RUNS + 1):
            if measure(command, server.environment, (0, _UNFINISHED)).status == 0:
                return runs
    raise RuntimeError(f"The comparison was unfinished after {_MOST_RUNS} more runs.")


def main() -> bool:
    with scratch() as folder:
        campaigns, judge = write_campaigns(folder, CALLS // 2), FaultyJudge()
        with StandIn(record=False) as server:
            measure(_compare(campaigns, folder / "clean"), server.environment)
        runs = _soak(_compare(campaigns, folder / "soaked"), judge)
        clean, soaked = _findings(folder / "clean"), _findings(folder / "soaked")
    differing = [key for key in clean | soaked if clean.get(key) != soaked.get(key)]
    faults = ", ".join(f"{kind}: {judge.faults[kind]:,}" for kind in FAULTS)
    print(f"{CALLS:,} trials, {KILLS} kills and {judge.faults.total():,} faults ({faults}).")
    print(f"Runs after the last kill: {runs}. Verdicts that were lost and asked again: {judge.verdicts - CALLS}.")
    print(marked(f"Findings that differ from a clean run's: {', '.join(differing) or 'none'}.", not differing))
    return not differing
