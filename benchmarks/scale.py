"""The time and memory of each step at 10,000 tasks, and at ten times that."""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.harness import (
    JUDGES,
    NAME,
    Command,
    Measured,
    marked,
    measure,
    print_head,
    print_row,
    scratch,
    workbench,
    write_campaigns,
)
from workbench import show

SMALL, LARGE = 10_000, 100_000
ROUNDS = {SMALL: 3, LARGE: 1}
ABOUT_A_SECOND, MOST_GROWTH, MOST_MEGABYTES = 1.5, 12, 1500
CRITERIA, MOST_SLOWDOWN = 8, 2


def sealing(campaigns: tuple[Path, Path], name: str = NAME) -> Command:
    return workbench("seal", *campaigns, "--name", name, "--judge", JUDGES["OpenAI"], "--draws", 2)


def filling(workspace: Path) -> Command:
    """In a process of its own, since a child's peak memory counts from that of its parent."""
    return [sys.executable, "-m", "benchmarks.filling", workspace]


def steps(tasks: int) -> dict[str, Measured]:
    with scratch() as folder:
        campaigns, workspace = write_campaigns(folder, tasks), folder / "workspace"
        environment = {"WORKBENCH_HOME": str(workspace)}

        def typical(command: Command, *, afresh: bool = False) -> Measured:
            runs = []
            for _ in range(ROUNDS[tasks]):
                if afresh:
                    shutil.rmtree(workspace, ignore_errors=True)
                runs.append(measure(command, environment))
            return runs[0]._replace(seconds=median(run.seconds for run in runs))

        found = {
            "Import": typical(workbench("preview", campaigns[0])),
            "Seal": typical(sealing(campaigns), afresh=True),
        }
        measure(filling(workspace), environment)
        found["Findings"] = typical(workbench("show", NAME))
        if f"{4 * tasks:,} calls" not in found["Findings"].output:
            raise RuntimeError(f"The findings lack calls:\n{found['Findings'].output}")
        found["HTML report"] = typical(workbench("report", NAME, "-o", folder / "report.html"))
        return found


def criteria_cost(tasks: int = SMALL) -> bool:
    """Times the findings with no criteria and with eight, in this process so that start-up hides nothing."""
    flags = [f"--criterion=quality-{number}=A quality of the answer." for number in range(CRITERIA)]
    with scratch() as folder:
        campaigns, seconds = write_campaigns(folder, tasks), dict[Path, list[float]]()
        for workspace, criteria in ((folder / "none", []), (folder / "eight", flags)):
            environment = {"WORKBENCH_HOME": str(workspace)}
            measure([*sealing(campaigns), *criteria], environment)
            measure(filling(workspace), environment)
            seconds[workspace] = []
        for _ in range(5):
            for workspace, own in seconds.items():
                began = time.process_time()
                found = show(NAME, workspace=workspace).to_dict()
                own.append(time.process_time() - began)
    if [one["gain"]["n"] for one in found["criteria"]] != [tasks] * CRITERIA:
        raise RuntimeError(f"The findings lack criteria: {found['criteria']}")
    none, eight = map(median, seconds.values())
    met = eight <= MOST_SLOWDOWN * none
    print_head(f"Findings of {tasks:,} tasks", "No criteria", f"{CRITERIA} criteria", "Times as long")
    print_row("CPU time", f"{none:.2f} s", f"{eight:.2f} s", marked(f"{eight / none:.1f}", met))
    return met


def main() -> bool:
    small, large = steps(SMALL), steps(LARGE)
    print_head("Step", f"{SMALL:,} tasks", "Memory", f"{LARGE:,} tasks", "Memory", "Times as long")
    met = True
    for step, before in small.items():
        after = large[step]
        growth = after.seconds / before.seconds
        quick = step != "Findings" or before.seconds <= ABOUT_A_SECOND
        lean, linear = after.megabytes < MOST_MEGABYTES, growth <= MOST_GROWTH
        print_row(
            step,
            marked(f"{before.seconds:.1f} s", quick),
            f"{before.megabytes:,.0f} MB",
            f"{after.seconds:.1f} s",
            marked(f"{after.megabytes:,.0f} MB", lean),
            marked(f"{growth:.1f}", linear),
        )
        met &= quick and lean and linear
    return criteria_cost() and met
