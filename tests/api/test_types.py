"""What a type checker makes of a user's program."""

import re
import subprocess
import sys

from tests.conftest import ROOT
from tests.docs import keywords

PROGRAM = """
from pathlib import Path

import workbench

found = workbench.compare("v1.csv", Path("v2.csv"), judge=["simulated"], draws=3, range=(0, 10), budget=None)
low: float | None = found.gain.low if found.gain else None
later = workbench.compare("v2.csv", "v3.csv", judge="simulated", anchor=found, field={"output": "answer"})
frame = workbench.run(later, again=True, max_calls=10).duels_frame()
shipped: bool = workbench.gate(found, require="better").decision == "pass"
scores: list[float | None] = [one.score for one in workbench.score("v1.csv", judge="simulated").scores]
arms: int = len(workbench.audit("padding", found, sample=20).arms) + len(workbench.audit("all", found).audits)
starts: list[str] = [chain.start for chain in workbench.history().chains]
problems: list[str] = workbench.verify("bundle.zip").problems
shown = workbench.show("v2")
summary: str = shown.summary if isinstance(shown, workbench.Findings) else shown.name

workbench.comapre("a", "b")  # wrong
workbench.compare("a", "b", stop_erly=True)  # wrong
workbench.compare("a", "b", draws="three")  # wrong
workbench.compare("a", "b", orders="all")  # wrong
workbench.score("a", stop_early=True)  # wrong
workbench.gate(found, requires="better")  # wrong
workbench.run("v2", budget="$5")  # wrong
found.gian  # wrong
found.tasks.juged  # wrong
workbench.gate(found).verdict  # wrong
name: int = found.name  # wrong
"""


def test_mypy_finds_each_mistake_in_a_program_and_nothing_else(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(PROGRAM)
    # The project's own settings are strict, and its cache keeps this quick.
    ran = subprocess.run([sys.executable, "-m", "mypy", program], cwd=ROOT, capture_output=True, text=True)
    faulty = {int(line) for line in re.findall(r"program\.py:(\d+): error", ran.stdout, re.MULTILINE)}
    wrong = {number for number, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# wrong")}
    assert faulty == wrong, ran.stdout + ran.stderr


def test_the_keyword_types_are_those_of_the_settings():
    assert keywords.MODULE.read_text(encoding="utf-8") == keywords.keywords(), "run `make reference`"
