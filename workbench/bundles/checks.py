"""Recomputes a stored study: each request from the sealed material, each verdict from its reply, and the findings."""

import json
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import get_args

from workbench.absent_text import NoTextError
from workbench.bundles.figures import misstated
from workbench.errors import WorkbenchError
from workbench.judges.dialects import read_body
from workbench.judges.parse_verdict import read_verdict
from workbench.judges.stored_requests import turns_of
from workbench.protocol import Sealed
from workbench.providers import Dialect
from workbench.runner.requests import RequestBuilder, TrialRequest
from workbench.sealing.evidence import verdict_record
from workbench.store import Store
from workbench.studies import study_of
from workbench.trial import FINAL, Call, Sitting, Trial


def check_study(store: Store, sealed: Sealed, claimed: object = None) -> Iterator[str]:
    """Yields a sentence for each check that fails. `claimed` is findings JSON to compare with the recomputed one."""
    try:
        yield from _check_imported(store, sealed) if sealed.protocol.imported else _check_calls(store, sealed)
        wrong = misstated(sealed, store.log(sealed), {} if claimed is None else claimed)
    except (NoTextError, LookupError, TypeError, ValueError, AttributeError):
        yield f"The findings of {sealed.name} cannot be computed from its calls and labels."
        return
    for path, stated, computed in wrong:
        yield f"{sealed.name} states {path} as {stated!s:.60}, but its calls and labels give {computed!s:.60}."


def _check_imported(store: Store, sealed: Sealed) -> Iterator[str]:
    waiting = {Trial(*record[:5]): record for record in sealed.attachments["verdicts"]}
    for sitting in store.sittings(sealed):
        for call in store.calls(sitting.id):
            known = -1 if call.text_digest else None  # the last field is the digest of the justification
            if waiting.pop(call.trial, [])[:known] != verdict_record(call.trial, call.verdict)[:known]:
                yield f"In {sealed.name}, the verdict on task {call.trial.item} is not the one that was sealed."
    for trial in waiting:
        yield f"In {sealed.name}, a sealed verdict on task {trial.item} is gone."


def _check_calls(store: Store, sealed: Sealed) -> Iterator[str]:
    pose = lru_cache(maxsize=16)(RequestBuilder(sealed, store.submission))
    for sitting in store.sittings(sealed):
        planned = cache(lambda own=sitting: set(study_of(sealed).plan(sealed, own)))
        for call in store.calls(sitting.id):
            fault = _fault(call, sitting, pose) if call.trial in planned() else "was not planned"
            if fault:
                yield f"In {sealed.name}, run {sitting.number}, a call for task {call.trial.item} {fault}."


def _fault(call: Call, sitting: Sitting, pose: Callable[[Trial], TrialRequest]) -> str | None:
    """Says what is wrong with one stored call, if anything is."""
    if (call.verdict.value is not None) != (call.verdict.status == "valid"):
        return "has a verdict that does not fit its status"
    try:
        posed = pose(call.trial)
    except WorkbenchError:  # the text or the traces stayed behind
        return None
    if call.text_digest:
        return None if call.key == posed.key(sitting) else "holds a request that the sealed protocol does not give"
    if call.key != posed.key(sitting) or _sent(call.request) != (posed.request.system or "") + posed.request.user:
        return "holds a request that the sealed protocol does not give"
    form, ends, criteria = posed.question.form, posed.question.range, posed.question.criterion_names
    if call.verdict.status == "valid" and read_verdict(call.reply, form, ends, criteria, call.reading) != call.verdict:
        return "records a verdict that its reply does not give"
    if call.verdict.status in FINAL and call.raw:
        readings = [read_body(dialect, call.raw, form, ends, criteria, call.reading) for dialect in get_args(Dialect)]
        answered = [reply for reply in readings if reply.verdict.status == "valid"]
        if answered and all((reply.text, reply.verdict) != (call.reply, call.verdict) for reply in answered):
            return "holds a reply that differs from the server's response"
    return None


def _sent(request: str) -> str:
    return "".join(words for _, words in turns_of(json.loads(request)))
