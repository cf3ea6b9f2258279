"""`workbench compare` beside two bare clients and Inspect AI, on one stand-in judge."""

import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.harness import (
    JUDGES,
    NAME,
    Command,
    marked,
    measure,
    print_head,
    print_row,
    scratch,
    workbench,
    write_campaigns,
)
from tests.standin import StandIn, steady

LATENCY, CONCURRENCY = 0.2, 64
ROUNDS = {1_000: 5, 10_000: 3}
TARGETS = {1_000: 2.0, 10_000: 1.2}
"""Through OpenAI, as a multiple of a bare client's time."""
INSPECT = "inspect-ai==0.3.298"

_CLIENTS = Path(__file__).with_name("clients")
_ENVIRONMENT = Path(__file__).with_name(".environments") / "inspect"


def _inspect_python() -> Path:
    python = _ENVIRONMENT / "bin" / "python"
    if not python.with_name("inspect").exists():
        subprocess.run([sys.executable, "-m", "venv", _ENVIRONMENT], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", INSPECT, "openai", "anthropic"], check=True)
    return python


def _commands(folder: Path, vendor: str, calls: int) -> dict[str, Command]:
    """A first run, which is not timed, warms the bytecode and gives the others the very bodies that it sent."""
    campaigns, bodies, output = write_campaigns(folder, calls // 2), folder / "bodies.jsonl", folder / "output"
    flags = ("--name", NAME, "--judge", JUDGES[vendor], "--repeats", 0, "--concurrency", CONCURRENCY, "--yes")
    product = workbench("compare", *campaigns, *flags, "--workspace", output)
    with StandIn() as server:
        measure(product, server.environment)
    bodies.write_text("".join(json.dumps(seen.body) + "\n" for seen in server.requests), encoding="utf-8")
    return {
        "aiohttp": [sys.executable, _CLIENTS / "bare.py", "aiohttp", vendor, bodies, CONCURRENCY],
        "sdk": [sys.executable, _CLIENTS / "bare.py", "sdk", vendor, bodies, CONCURRENCY],
        "product": product,
        "inspect": [_inspect_python(), _CLIENTS / "with_inspect.py", JUDGES[vendor], bodies, CONCURRENCY, output],
    }


def median_seconds(vendor: str, calls: int) -> dict[str, float]:
    seconds: dict[str, list[float]] = defaultdict(list)
    asked: list[str] = []

    def answer(system: str, user: str, form: str) -> object:
        asked.append(form)
        return steady(system, user, form)

    with scratch() as folder, StandIn(answer, latency=LATENCY, record=False) as server:
        commands = _commands(folder, vendor, calls)
        if vendor != "OpenAI" and calls > min(ROUNDS):
            del commands["inspect"]  # It takes minutes.
        for _ in range(ROUNDS[calls]):
            for client, command in commands.items():
                shutil.rmtree(folder / "output", ignore_errors=True)
                asked.clear()
                measured = measure(command, server.environment)
                if len(asked) != calls or (client != "product" and measured.output.split()[-1] != str(calls)):
                    raise RuntimeError(f"{client} made {len(asked)} calls of {calls}, and said: {measured.output}")
                seconds[client].append(measured.seconds)
            commands.pop("inspect", None)  # Once is enough to place it.
    return {client: median(own) for client, own in seconds.items()}


def main() -> bool:
    print_head("Calls", "Judge", "Bare aiohttp", "Bare SDK", "Workbench", "÷ aiohttp", "÷ SDK", "Inspect AI")
    met = True
    for calls, target in TARGETS.items():
        for vendor in JUDGES:
            seconds = median_seconds(vendor, calls)
            times = {client: f"{value:.1f} s" for client, value in seconds.items()}
            ratios = [seconds["product"] / seconds[bare] for bare in ("aiohttp", "sdk")]
            holds = [vendor != "OpenAI" or ratio <= target for ratio in ratios]
            shown = (marked(f"{ratio:.2f}", held) for ratio, held in zip(ratios, holds, strict=True))
            print_row(
                f"{calls:,}", vendor, times["aiohttp"], times["sdk"], times["product"], *shown, times.get("inspect", "")
            )
            met &= all(holds)
    return met
