"""What the speed benchmarks share: made-up campaigns, measured processes, the stand-in judge and tables."""

import json
import os
import platform
import random
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
NAME = "benchmark"
JUDGES = {"OpenAI": "openai:gpt-6-luna", "Anthropic": "anthropic:claude-haiku-5-5"}
SIDE_BYTES = 2000

Command = Sequence[object]
Environment = Mapping[str, str]

_NOT_INHERITED = ("OPENAI_", "ANTHROPIC_", "AZURE_", "OLLAMA_", "WORKBENCH_", "PYTHONDONTWRITEBYTECODE")


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    status: int


def workbench(*arguments: object) -> Command:
    return [sys.executable, "-m", "workbench", *arguments]


def start(command: Command, environment: Environment, output: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    """The user's keys and addresses are left out, so that no benchmark can reach a paid judge."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    words = [str(word) for word in command]
    return subprocess.Popen(
        words, cwd=ROOT, env={**inherited, **environment}, stdin=subprocess.DEVNULL, stdout=output, stderr=output
    )


@contextmanager
def running(command: Command, environment: Environment) -> Iterator[subprocess.Popen[bytes]]:
    """Ends it with kill -9."""
    with start(command, environment) as process:
        try:
            yield process
        finally:
            process.kill()


def measure(command: Command, environment: Environment, statuses: Sequence[int] = (0,)) -> Measured:
    """The whole process, from its start to its exit."""
    with TemporaryFile() as file:
        began = time.perf_counter()
        process = start(command, environment, file.fileno())
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        file.seek(0)
        output = file.read().decode(errors="replace")
    if process.returncode not in statuses:
        raise RuntimeError(f"{' '.join(map(str, command))} ended with status {process.returncode}:\n{output}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Measured(seconds, megabytes, output, process.returncode)


@contextmanager
def scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="workbench-benchmark-") as folder:
        yield Path(folder)


def write_campaigns(folder: Path, tasks: int) -> tuple[Path, Path]:
    """Scored campaigns in eight categories. Outputs are the example's sentences, drawn at random."""
    example = (ROOT / "data" / "support" / "v2.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, example) if row.get("output")]
    sentences = [sentence.rstrip(".") + "." for row in rows for sentence in row["output"].split(". ")]
    each = SIDE_BYTES * len(sentences) / sum(len(sentence) + 1 for sentence in sentences)
    paths = folder / "v1.jsonl", folder / "v2.jsonl"
    for path in paths:
        draw = random.Random(path.name)
        with path.open("w", encoding="utf-8") as file:
            for number in range(tasks):
                row = {
                    "task_id": f"task-{number}",
                    "category": f"topic-{number % 8}",
                    "prompt": f"Ticket {number}. {rows[number % len(rows)]['prompt']}",
                    "output": " ".join(draw.choices(sentences, k=round(each * draw.uniform(0.75, 1.25)))),
                    "score": draw.randint(40, 100),
                }
                file.write(json.dumps(row) + "\n")
    return paths


def machine() -> str:
    processor, details = platform.machine(), Path("/proc/cpuinfo")
    if details.exists():
        names = (line for line in details.read_text().splitlines() if line.startswith("model name"))
        processor = next((line.partition(":")[2].strip() for line in names), processor)
    return f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}"


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def marked(text: str, met: bool) -> str:
    return text if met else f"{text} (missed)"
