"""`workbench compare` beside Inspect AI, which is installed in an environment of its own. It has no target."""

import subprocess
import sys
from pathlib import Path

from benchmarks.calls import CLIENTS, CONCURRENCY, median_seconds
from benchmarks.harness import JUDGES, Command, print_head, print_row

INSPECT = "inspect-ai==0.3.298"
CASES = ((1_000, "OpenAI"), (1_000, "Anthropic"), (10_000, "OpenAI"))

_ENVIRONMENT = Path(__file__).with_name(".environments") / "inspect"


def _inspect_python() -> Path:
    python = _ENVIRONMENT / "bin" / "python"
    if not python.with_name("inspect").exists():
        subprocess.run([sys.executable, "-m", "venv", _ENVIRONMENT], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", INSPECT, "openai", "anthropic"], check=True)
    return python


def _inspect(vendor: str, bodies: Path, output: Path) -> dict[str, Command]:
    return {"inspect": [_inspect_python(), CLIENTS / "with_inspect.py", JUDGES[vendor], bodies, CONCURRENCY, output]}


def main() -> bool:
    print_head("Calls", "Judge", "Workbench", "Inspect AI")
    for calls, vendor in CASES:
        seconds = median_seconds(vendor, calls, _inspect, rounds=1)
        print_row(f"{calls:,}", vendor, f"{seconds['product']:.1f} s", f"{seconds['inspect']:.1f} s")
    return True
