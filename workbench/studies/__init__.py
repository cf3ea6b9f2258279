"""The registry of studies. A study plans trials, puts them as questions, and analyses the verdicts.

`--help` imports this module, so it names the studies' modules and imports none of them until one is needed.
"""

from __future__ import annotations

import typing
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from workbench.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.campaign import SubmissionLookup
    from workbench.protocol import Protocol, Sealed
    from workbench.question import Question
    from workbench.studies.results import StudyFindings
    from workbench.trial import Log, Sitting, Trial

Family = Literal["comparison", "ranking", "scoring", "audit", "helper"]
"""The first four find a `Comparison`, a `Ranking`, a `Scoring` and an `Audit`. A helper serves another study,
as the rewrites serve an audit: it has findings of its own shape, and counts in no gate, history or judge card."""


class Registered(NamedTuple):
    """A study's family, and its module within this package."""

    family: Family
    module: str


REGISTRY = {
    "duel": Registered("comparison", "duel"),
    "rank": Registered("ranking", "ranking"),
    "score": Registered("scoring", "scoring"),
    "injection": Registered("audit", "audits.injection"),
    "layout": Registered("audit", "audits.layout"),
    "scaffolding": Registered("audit", "audits.scaffolding"),
    "trace": Registered("audit", "audits.trace"),
    "padding": Registered("audit", "audits.padding"),
    "damage": Registered("audit", "audits.damage"),
    "mirror": Registered("audit", "audits.mirror"),
    "archive": Registered("audit", "audits.archive"),
    "rewrite": Registered("helper", "audits.rewrite"),
    "themes": Registered("helper", "explain.proposing"),
    "explain": Registered("helper", "explain.tagging"),
}
"""By the name that is sealed as `Protocol.study`."""

AUDIT_KINDS = tuple(kind for kind, entry in REGISTRY.items() if entry.family == "audit")


class Study(typing.Protocol):
    """A module with these three pure functions or, for an audit, the `DESIGN` of its module."""

    def plan(self, sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
        """Yields every trial of the sitting in the order of asking, with an item's trials together."""

    def pose(self, sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question:
        """Builds the question that a trial puts to the judge."""

    def analyse(self, sealed: Sealed, log: Log) -> StudyFindings:
        """Computes the findings from the stored calls."""


def family_of(protocol: Protocol) -> Family:
    """Returns the family of a protocol's study. One from a newer release passes as a helper until it is opened."""
    return REGISTRY[protocol.study].family if protocol.study in REGISTRY else "helper"


def is_audit_of(protocol: Protocol, seal: str) -> bool:
    """Tells whether a protocol is that of an audit of the comparison with this seal."""
    return family_of(protocol) == "audit" and protocol.target is not None and protocol.target.seal == seal


def study_named(kind: str) -> Study:
    """Imports a registered study."""
    module = import_module(f"{__name__}.{REGISTRY[kind].module}")
    return cast(Study, module.DESIGN if REGISTRY[kind].family == "audit" else module)


def study_of(sealed: Sealed) -> Study:
    """Imports the study that a protocol names, and refuses one that this release does not know."""
    kind = sealed.protocol.study
    if kind not in REGISTRY:
        raise WorkbenchError(
            "protocol_newer", f"{sealed.name} is a {kind!r} study, which needs a newer Duel Workbench."
        )
    return study_named(kind)


def check_audit_kinds(kinds: Iterable[str], place: str) -> None:
    """Refuses a name that is no kind of audit. `place` says where the user gave it."""
    for kind in kinds:
        if kind not in AUDIT_KINDS:
            message = place + f": there is no audit {kind!r}. The kinds are: {', '.join(AUDIT_KINDS)}."
            raise WorkbenchError("unknown_audit", message)
