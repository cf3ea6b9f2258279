"""Sorts the context of a task into what its exhibits share, which is shown once, and what is each one's own.

Nothing here depends on the order of the exhibits, which would give their sides away.
"""

from collections.abc import Sequence
from dataclasses import replace

from workbench.question import Background, Exhibit, Source

_LONG_RESULT = 200
"""A shorter tool result stays beside each call, where it reads better than a reference would."""


def share_context(exhibits: Sequence[Exhibit]) -> tuple[Background, tuple[Exhibit, ...]]:
    """Takes what all the exhibits have in common out of them, and returns it with what is left of each."""
    own = [exhibit.background for exhibit in exhibits]
    if set(own) == {Background()} and not any(exhibit.calls for exhibit in exhibits):  # the usual case
        return Background(), tuple(exhibits)
    same_instructions = len({one.instructions for one in own}) == 1
    same_passages = len({one.passages for one in own}) == 1
    # A rubric belongs to the task, so one that only one file has is for both sides.
    rubrics = {one.task_rubric for one in own} - {None}
    passages = {} if same_passages else _common("S", [[text for _, text in one.passages] for one in own])
    results = _common("R", [[call.result for call in one.calls if _is_long(call.result)] for one in exhibits])
    shared = Background(
        instructions=own[0].instructions if same_instructions else None,
        task_rubric=next(iter(rubrics)) if len(rubrics) == 1 else None,
        passages=own[0].passages if same_passages else tuple(passages.values()),
        results=tuple(results.values()),
    )

    def rest(exhibit: Exhibit) -> Exhibit:
        mine = exhibit.background
        # Each side keeps its own numbers, which its citations use.
        listed = (one._replace(text=_referred(one.text, "passage", passages)) for one in mine.passages)
        calls = (
            call._replace(result=call.result and _referred(call.result, "tool result", results))
            for call in exhibit.calls
        )
        left = Background(
            instructions=None if same_instructions else mine.instructions,
            task_rubric=None if shared.task_rubric else mine.task_rubric,
            passages=() if same_passages else tuple(listed),
        )
        return replace(exhibit, background=left, calls=tuple(calls))

    return shared, tuple(map(rest, exhibits))


def _is_long(result: str | None) -> bool:
    return result is not None and len(result) > _LONG_RESULT


def _common(letter: str, lists: Sequence[Sequence[str | None]]) -> dict[str, Source]:
    """Labels the texts that are in every one of several lists, in the order in which they first appear in any."""
    if len(lists) < 2:
        return {}
    places = [{text: place for place, text in reversed(list(enumerate(texts))) if text} for texts in lists]
    common = set(places[0]).intersection(*places[1:])
    ordered = sorted(common, key=lambda text: (min(own[text] for own in places), text))
    return {text: Source(f"{letter}{number}", text) for number, text in enumerate(ordered, 1)}


def _referred(text: str, kind: str, shared: dict[str, Source]) -> str:
    return f"(The {kind} {shared[text].label}, shown above.)" if text in shared else text
