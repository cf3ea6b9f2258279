"""Compares stated findings with recomputed ones, and finds the figures that a corrected method has changed."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import isclose
from typing import Any

from workbench.corrections import CORRECTIONS, made_after, suspended
from workbench.errors import Notice
from workbench.protocol import Sealed
from workbench.studies import study_of
from workbench.studies.results import plain
from workbench.trial import Log

_PROSE = frozenset({"summary", "warnings", "assumption", "basis", "reason", "name", "advice", "description", "reading"})
"""Keys that are not compared: wording may differ from release to release, and figures may not."""


@dataclass(frozen=True)
class CorrectedFigure:
    """A figure that an earlier release gave differently, because its method has been corrected since."""

    study: str
    """The study's name."""
    figure: str
    """Its path in the findings' JSON, such as `drift.judge.low`. `warnings.CODE` is whether that warning is given."""
    was: object
    """Its value by the earlier release's method."""
    now: object
    """Its value today."""
    correction: str
    """The code of the correction."""
    reason: str
    """What was wrong with the earlier method."""


def misstated(sealed: Sealed, log: Log, claimed: object) -> list[tuple[str, object, object]]:
    """Lists the stated figures that the calls do not give, by the methods of the release that stated them."""
    if isinstance(claimed, dict):  # these came from the sender's workspace, which can also undo a pre-registration
        elsewhere = {"attempts", "changes", *["preregistered"] * (claimed.get("preregistered") is False)}
        claimed = {key: value for key, value in claimed.items() if key not in elsewhere}
    return list(differences(claimed, _findings(sealed, log, made_after(sealed.method_version)), ""))


def corrected_figures(sealed: Sealed, log: Log) -> list[CorrectedFigure]:
    """Lists what today's methods give differently from those that the study was stored with."""
    codes = made_after(sealed.method_version)
    if not codes:
        return []
    before, today, found = _findings(sealed, log, codes), _findings(sealed, log, ()), []
    # The corrections are put in force one by one, so that each change is told with its own reason.
    for applied, code in enumerate(codes, 1):
        if before == today:
            break
        after = _findings(sealed, log, codes[applied:]) if codes[applied:] else today
        changes = [*differences(before, after, ""), *_changed_warnings(before, after)]
        found += [CorrectedFigure(sealed.name, *change, code, CORRECTIONS[code].reason) for change in changes]
        before = after
    return found


def correction_notices(figures: Sequence[CorrectedFigure]) -> list[Notice]:
    """Says what changed and why, in one warning for each study and correction."""
    return [
        Notice("figure_corrected", f"Corrected since {study} was stored: {'; '.join(map(_change, group))}. {reason}")
        for (study, reason), group in groupby(figures, lambda one: (one.study, one.reason))
    ]


def _change(one: CorrectedFigure) -> str:
    if one.figure.startswith("warnings."):
        return f"the warning {one.figure.removeprefix('warnings.')} is {'now' if one.now else 'no longer'} given"
    was, now = (f"{value:.5g}" if isinstance(value, float) else json.dumps(value) for value in (one.was, one.now))
    return f"{one.figure} was {was} and is now {now}"


def _findings(sealed: Sealed, log: Log, without: Sequence[str]) -> dict[str, Any]:
    with suspended(without):
        return dict(plain(study_of(sealed).analyse(sealed, log)))


def _changed_warnings(before: dict[str, Any], after: dict[str, Any]) -> list[tuple[str, object, object]]:
    was, now = ({warning["code"] for warning in findings["warnings"]} for findings in (before, after))
    return [(f"warnings.{code}", code in was, code in now) for code in sorted(was ^ now)]


def differences(stated: object, computed: object, path: str) -> Iterator[tuple[str, object, object]]:
    """Yields each place where the findings differ. Only stated keys count, since a later release may add more."""
    if isinstance(stated, dict) and isinstance(computed, dict):
        for key in sorted(stated.keys() - _PROSE):
            yield from differences(stated[key], computed.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(stated, list) and isinstance(computed, list) and len(stated) == len(computed):
        for index, pair in enumerate(zip(stated, computed, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif isinstance(stated, float) and isinstance(computed, float | int):
        if not isclose(stated, computed, rel_tol=1e-7, abs_tol=1e-9):
            yield path, stated, computed
    elif stated != computed:
        yield path, stated, computed
