"""Criteria as users give them, and those that the ready rubrics offer."""

import re
from collections.abc import Mapping
from typing import Any

from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.question import Criterion
from workbench.settings.options import as_list, split_pair
from workbench.settings.rubrics import READY, RUBRICS

MOST_CRITERIA = 8

_NAME = re.compile(r"[^\W_][\w -]{0,39}")
_FIELDS_OF_A_REPLY = ("justification", "criteria", "verdict")


def as_criteria(value: Any) -> tuple[Criterion, ...]:
    """Reads `NAME=TEXT` texts or a mapping as criteria, in their order, and refuses those that cannot be asked."""
    pairs: list[tuple[object, object]] = []
    for one in as_list(value) if isinstance(value, str | Mapping | list | tuple) else [value]:
        if isinstance(one, Mapping):
            pairs += one.items()
        else:
            pairs.append(one if isinstance(one, Criterion) else split_pair(one, "NAME=TEXT"))
    if len(pairs) > MOST_CRITERIA:
        raise ValueError(f"there are {len(pairs)} criteria, and a comparison takes up to {MOST_CRITERIA}")
    criteria: dict[str, Criterion] = {}
    for criterion in (_checked(name, text) for name, text in pairs):
        if criteria.setdefault(criterion.name.casefold(), criterion) is not criterion:
            raise ValueError(f"{criterion.name!r} is given twice. Give each criterion a name of its own")
    return tuple(criteria.values())


def _checked(name: object, text: object) -> Criterion:
    if not (isinstance(name, str) and _NAME.fullmatch(name.strip())):
        raise ValueError(f"{name!r:.60} is no name for a criterion. Use up to 40 letters, digits, spaces, - and _")
    if name.strip().casefold() in _FIELDS_OF_A_REPLY:
        raise ValueError(f"{name!r} is a field of the judge's reply. Give the criterion another name")
    if not (isinstance(text, str) and text.strip()):
        raise ValueError(f"{name!r} needs a text that says what the judge is to look for")
    return Criterion(name.strip(), " ".join(text.split()))


def with_ready_criteria(rubric: str, own: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
    """Returns a ready rubric's criteria, then the user's own. One of the same name takes the ready one's place."""
    ready = next((one.criteria for one in READY.values() if one.text == rubric), None)
    if ready is None:
        message = f" needs a ready rubric ({', '.join(RUBRICS)}). For a rubric of your own, give each criterion with "
        raise WorkbenchError("bad_setting", setting("rubric_criteria") + message + setting("criterion") + ".")
    every = tuple({one.name.casefold(): one for one in (*ready, *own)}.values())
    if len(every) > MOST_CRITERIA:
        message = f" adds {len(ready)} criteria, which makes {len(every)}. A comparison takes up to {MOST_CRITERIA}."
        raise WorkbenchError("bad_setting", setting("rubric_criteria") + message)
    return every
