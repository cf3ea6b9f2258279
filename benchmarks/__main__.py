"""`python -m benchmarks [PART...]` prints Markdown, and exits with 1 if a target is missed."""

import compileall
import subprocess
import sys
from importlib import import_module

from benchmarks.harness import ROOT, machine

PARTS = (
    "simulation",
    "strict_gate",
    "ranking",
    "watch_simulation",
    "calls",
    "against_inspect",
    "scale",
    "redaction",
    "pages",
    "watch_speed",
    "soak",
)


def main(parts: list[str]) -> int:
    if unknown := [part for part in parts if part not in PARTS]:
        sys.exit(f"There is no benchmark {unknown[0]!r}. They are: {', '.join(PARTS)}.")
    if len(parts) > 1:
        # Each in a process of its own, since a child's peak memory counts from that of its parent.
        return max(subprocess.run([sys.executable, "-m", "benchmarks", part]).returncode for part in parts)
    compileall.compile_dir(ROOT / "workbench", quiet=1)
    print(f"\n## {parts[0]}, on {machine()}\n", flush=True)
    return not import_module(f"benchmarks.{parts[0]}").main()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(PARTS)))
