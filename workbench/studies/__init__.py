"""Studies: ways to plan trials, put them as questions, and analyse the verdicts."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any, Protocol, cast

from workbench.campaign import SubmissionLookup
from workbench.errors import WorkbenchError
from workbench.protocol import Sealed
from workbench.question import Question
from workbench.trial import Log, Sitting, Trial

# Modules by name, so that a run imports only the study that it needs.
REGISTRY = {
    "duel": "workbench.studies.duel",
    "score": "workbench.studies.score",
    "injection": "workbench.studies.audits.injection",
    "layout": "workbench.studies.audits.layout",
    "scaffolding": "workbench.studies.audits.scaffolding",
    "trace": "workbench.studies.audits.trace",
    "padding": "workbench.studies.audits.padding",
    "damage": "workbench.studies.audits.damage",
    "mirror": "workbench.studies.audits.mirror",
    "archive": "workbench.studies.audits.archive",
    "rewrite": "workbench.studies.audits.rewrite",
}
AUDIT_KINDS = tuple(kind for kind in REGISTRY if kind not in ("duel", "score", "rewrite"))


class Study(Protocol):
    """A module with these three pure functions."""

    def plan(self, sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
        """Every trial of the sitting, in the order of asking, an item's trials together."""

    def pose(self, sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question: ...

    def analyse(self, sealed: Sealed, log: Log) -> Any: ...


def study_of(sealed: Sealed) -> Study:
    kind = sealed.protocol.study
    if kind not in REGISTRY:
        raise WorkbenchError(
            "protocol_newer", f"{sealed.name} is a {kind!r} study, which needs a newer Duel Workbench."
        )
    return cast(Study, import_module(REGISTRY[kind]))


def check_audit_kinds(kinds: Iterable[str], place: str) -> None:
    for kind in kinds:
        if kind not in AUDIT_KINDS:
            message = f"{place}: there is no audit {kind!r}. The kinds are: {', '.join(AUDIT_KINDS)}."
            raise WorkbenchError("unknown_audit", message)
