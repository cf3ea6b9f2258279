"""Reads the releases' fixtures, and compares today's answers with theirs.

Never edit a fixture: add the next release's beside it, with the make.py of the latest one.
"""

import json
import lzma
import re
import shutil
from functools import partial
from math import isclose
from pathlib import Path

import pytest

from workbench.corrections import made_after

FIXTURES = Path(__file__).parent.parent / "fixtures"

PROSE = {
    "summary",
    "message",
    "assumption",
    "basis",
    "reason",
    "reasons",
    "advice",
    "description",
    "reading",
    "left_out",
    "condition",
    "finding",
    "problem",
}
"""Keys that must stay, but whose sentences may be reworded."""

CORRECTED = {
    r"(first|amended)\.tasks_needed": "tasks_for_the_rule",
    r"tasks_needed\.(total|more)|more_tasks": "tasks_for_the_next_look",
    r"duels\.margins\.\w+_(clear|decisive)": "decisive_margins",
    r"drift\.judge\.(low|high)": "coarse_scores",
    r"warnings\.steady_but_seat_biased": "lopsided_agreement",
    r"[\w-]*(damage|scaffolding)[\w-]*\.((checks|sittings)\[\d\]\.)?(status|flagged)": "small_audits",
}
"""What may differ from the release's: a pattern for the end of a path, such as `gain.low` or `warnings.fragile`, and
the code under which workbench/corrections.py gives the reason. An entry belongs here only when a method was corrected
on purpose; a seal never does."""


class Release:
    """One release's fixture."""

    def __init__(self, folder):
        self.folder = folder
        self.surface = json.loads((folder / "surface.json").read_text(encoding="utf-8"))
        self.answers = json.loads(lzma.decompress((folder / "answers.json.xz").read_bytes()))

    def unpack(self, folder):
        """Lays out the inputs and the workspace as they were when the release had finished with them."""
        shutil.copytree(self.folder / "inputs", folder)
        shutil.unpack_archive(self.folder / "workspace.tar.xz", folder, filter="data")
        return folder


RELEASES = [Release(path.parent) for path in sorted(FIXTURES.glob("release-*/surface.json"))]


def each(cases):
    """Runs a test for each release and each entry of the dict that `cases` takes from it."""
    found = [(release, name, case) for release in RELEASES for name, case in cases(release).items()]
    assert found
    return pytest.mark.parametrize(
        ("release", "name", "case"), found, ids=[f"{release.folder.name}:{name}" for release, name, _ in found]
    )


def by_command(steps):
    return {step["command"]: step for step in steps}


def differences(released, today, path="", *, values=True, method_version=1):
    """Lists the keys that are gone and, with `values`, the figures that differ. Keys and warnings may be added."""
    inside = partial(differences, method_version=method_version)
    values = values and not _corrected(path, method_version)
    if values and path.endswith(".warnings"):
        lost = {one["code"] for one in released} - {one["code"] for one in today}
        found = [f"{path}.{code} is gone" for code in sorted(lost) if not _corrected(f"{path}.{code}", method_version)]
        return found + differences(released, today, path, values=False)
    if isinstance(released, dict) and isinstance(today, dict):
        found = [f"{path}.{key} is gone" for key in released if key not in today]
        for key in released.keys() & today.keys():
            found += inside(released[key], today[key], f"{path}.{key}", values=values and key not in PROSE)
        return found
    if isinstance(released, list) and isinstance(today, list):
        if values and len(released) != len(today):
            return [f"{path} had {len(released)} entries, and has {len(today)}"]
        pairs = enumerate(zip(released, today, strict=False))
        return [one for place, pair in pairs for one in inside(*pair, f"{path}[{place}]", values=values)]
    if _kind(released) != _kind(today):
        same = not values and None in (released, today)
    elif isinstance(released, float):
        same = not values or isclose(released, today, rel_tol=1e-7, abs_tol=1e-9)
    else:
        same = not values or released == today
    return [] if same else [f"{path} was {released!r:.80}, and is {today!r:.80}"]


def _corrected(path, method_version):
    later = made_after(method_version)
    return any(code in later and re.search(rf"(^|\.)({pattern})$", path) for pattern, code in CORRECTED.items())


def _kind(value):
    """The type that a value has in JSON."""
    return next((kind for kind in (bool, int | float, str, list, dict) if isinstance(value, kind)), type(value))
