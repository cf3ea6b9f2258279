"""`workbench compare` beside two bare clients, on one stand-in judge."""

import json
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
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
_BARE = ("aiohttp", "sdk")
ROUNDS = {1_000: 5, 10_000: 3}
TARGETS = {1_000: 2.0, 10_000: 1.15}
"""Through OpenAI, as a multiple of a bare client's time."""

CLIENTS = Path(__file__).with_name("clients")

Rivals = Callable[[str, Path, Path], dict[str, Command]]
"""Makes the other clients' commands from the vendor, the file of request bodies and a folder for output."""


def _bare(vendor: str, bodies: Path, _: Path) -> dict[str, Command]:
    return {kind: [sys.executable, CLIENTS / "bare.py", kind, vendor, bodies, CONCURRENCY] for kind in _BARE}


def _commands(folder: Path, vendor: str, calls: int, rivals: Rivals) -> dict[str, Command]:
    """A first run, which is not timed, warms the bytecode and gives the others the very bodies that it sent."""
    campaigns, bodies, output = write_campaigns(folder, calls // 2), folder / "bodies.jsonl", folder / "output"
    flags = ("--name", NAME, "--judge", JUDGES[vendor], "--repeats", 0, "--concurrency", CONCURRENCY, "--yes")
    product = workbench("compare", *campaigns, *flags, "--workspace", output)
    with StandIn() as server:
        measure(product, server.environment)
    bodies.write_text("".join(json.dumps(seen.body) + "\n" for seen in server.requests), encoding="utf-8")
    return {**rivals(vendor, bodies, output), "product": product}


def median_seconds(vendor: str, calls: int, rivals: Rivals, rounds: int) -> dict[str, float]:
    seconds: dict[str, list[float]] = defaultdict(list)
    asked: list[str] = []

    def answer(system: str, user: str, form: str) -> object:
        asked.append(form)
        return steady(system, user, form)

    with scratch() as folder, StandIn(answer, latency=LATENCY, record=False) as server:
        commands = _commands(folder, vendor, calls, rivals)
        for _ in range(rounds):
            for client, command in commands.items():
                shutil.rmtree(folder / "output", ignore_errors=True)
                asked.clear()
                measured = measure(command, server.environment)
                if len(asked) != calls or (client != "product" and measured.output.split()[-1] != str(calls)):
                    raise RuntimeError(f"{client} made {len(asked)} calls of {calls}, and said: {measured.output}")
                seconds[client].append(measured.seconds)
    return {client: median(own) for client, own in seconds.items()}


def main() -> bool:
    print_head("Calls", "Judge", "Bare aiohttp", "Bare SDK", "Workbench", "÷ aiohttp", "÷ SDK")
    met = True
    for calls, target in TARGETS.items():
        for vendor in JUDGES:
            seconds = median_seconds(vendor, calls, _bare, ROUNDS[calls])
            times = {client: f"{value:.1f} s" for client, value in seconds.items()}
            ratios = [seconds["product"] / seconds[bare] for bare in _BARE]
            holds = [vendor != "OpenAI" or ratio <= target for ratio in ratios]
            shown = (marked(f"{ratio:.2f}", held) for ratio, held in zip(ratios, holds, strict=True))
            print_row(f"{calls:,}", vendor, times["aiohttp"], times["sdk"], times["product"], *shown)
            met &= all(holds)
    return met
