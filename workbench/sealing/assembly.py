"""Assembles a protocol from the settings.

A setting that has a field of the same name in `Protocol` is sealed as it is, with no more code than the two fields.
"""

from typing import TYPE_CHECKING

from workbench.campaign import DEFAULT_TARGET_ROLE, Campaign
from workbench.errors import WorkbenchError
from workbench.prompts import WORDING
from workbench.protocol import Amendment, Judge, Protocol
from workbench.sealing.scale import Range, usual_scale
from workbench.settings import Settings, rubric_text
from workbench.store import Store

if TYPE_CHECKING:
    from dataclasses import replace as revised  # mypy checks its keywords against the fields
else:

    def revised(protocol: Protocol, /, **changes: object) -> Protocol:
        """Returns a copy of a protocol with some fields changed, and validates it."""
        return Protocol(**(dict(protocol) | changes))


_WORKED_OUT = {"amends", "anchor", "range", "redact", "repeats", "rescored", "rubric", "scale", "target_role"}
SEALED_AS_GIVEN = frozenset(Settings.model_fields.keys() & Protocol.model_fields.keys() - _WORKED_OUT)

__all__ = ["SEALED_AS_GIVEN", "new_protocol", "revised"]


def new_protocol(
    store: Store,
    settings: Settings,
    *,
    study: str,
    candidate: Campaign,
    judges: tuple[Judge, ...],
    redact: tuple[str, ...],
    ends: Range,
) -> Protocol:
    """Makes the protocol of a study of one campaign, as yet without attachments. Other studies revise it."""
    if settings.rubric_text is not None and not settings.rubric_text.strip():
        raise WorkbenchError("bad_setting", "The rubric is empty. Write one, or pick a ready one.")
    amends = None
    if settings.amends:
        parent = store.sealed(settings.amends)
        amends = Amendment(name=parent.name, seal=parent.seal, had_verdicts=store.has_verdicts(parent))
    return Protocol(
        study=study,
        candidate=candidate.digest,
        attachments={},
        judges=judges,
        rubric=(settings.rubric_text or "").strip() or rubric_text(settings.rubric),
        prompts=dict(WORDING),
        target_role=settings.target_role or DEFAULT_TARGET_ROLE,
        redact=redact,
        probes=settings.probe,
        range=ends,
        scale=settings.scale or usual_scale(ends),
        repeats=settings.repeats if settings.draws == 1 else 0,
        predictions=settings.predict,
        amends=amends,
        preregistered=not (amends and amends.had_verdicts),
        **{name: getattr(settings, name) for name in SEALED_AS_GIVEN},
    )
