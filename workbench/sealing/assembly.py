"""Assembles a protocol from the settings.

A setting that has a field of the same name in `Protocol` is sealed as it is, with no more code than the two fields.
"""

from typing import TYPE_CHECKING

from workbench.campaign import DEFAULT_TARGET_ROLE, Campaign
from workbench.errors import WorkbenchError
from workbench.messages import setting
from workbench.prompts import CRITERIA_WORDING, WORDING
from workbench.protocol import RULES, Amendment, Judge, Protocol
from workbench.question import Criterion
from workbench.sealing.scale import Range, usual_scale
from workbench.settings import Settings, rubric_text
from workbench.settings.criteria import with_ready_criteria
from workbench.settings.rubrics import current_wording
from workbench.store import Store

if TYPE_CHECKING:
    from dataclasses import replace as revised  # mypy checks its keywords against the fields
else:

    def revised(protocol: Protocol, /, **changes: object) -> Protocol:
        """Returns a copy of a protocol with some fields changed, and validates it."""
        return Protocol(**(dict(protocol) | changes))


_WORKED_OUT = {
    "amends",
    "anchor",
    "extends",
    "range",
    "redact",
    "repeats",
    "rescored",
    "rubric",
    "scale",
    "target_role",
}
SEALED_AS_GIVEN = frozenset(Settings.model_fields.keys() & Protocol.model_fields.keys() - _WORKED_OUT)

_NEED_NEW_RULES = {"show", "no_redact", "criterion", "rubric_criteria"}
"""Settings that the first release's rules and wording have no place for."""

__all__ = ["SEALED_AS_GIVEN", "follows", "given_rubric", "new_protocol", "revised"]


def follows(settings: Settings, parent: Protocol | None) -> Protocol | None:
    """Returns the study that is amended, audited or continued, if these settings let its rules and wording be kept."""
    outgrown = parent and parent.rules is None and any(value for name, value in settings if name in _NEED_NEW_RULES)
    return None if outgrown else parent


def new_protocol(
    store: Store,
    settings: Settings,
    *,
    study: str,
    candidate: Campaign,
    judges: tuple[Judge, ...],
    ends: Range,
    audited: Protocol | None = None,
    continued: Protocol | None = None,
) -> Protocol:
    """Makes the protocol of a study of one campaign, as yet without attachments. Other studies revise it.

    An audit or an amendment must ask what its parent asked, so it keeps the parent's rules and wording. The next link
    of a chain keeps the wording, so that its gain adds to the earlier ones.
    """
    _check(settings)
    amends, amended = None, None
    if settings.amends:
        parent = store.sealed(settings.amends)
        if parent.protocol.study == "rank":
            message = f": {parent.name} is a ranking. Amend one of its comparisons, or seal a new ranking."
            raise WorkbenchError("bad_setting", setting("amends") + message)
        amends = Amendment(name=parent.name, seal=parent.seal, had_verdicts=store.has_verdicts(parent))
        amended = parent.protocol
    ruled_by = follows(settings, audited or amended)
    worded_by = ruled_by or follows(settings, continued)
    rubric = given_rubric(settings) or rubric_text(None)
    criteria, criteria_prompts = _criteria(settings, rubric, audited, worded_by)
    return Protocol(
        rules=ruled_by.rules if ruled_by else RULES,
        study=study,
        candidate=candidate.digest,
        attachments={},
        judges=judges,
        rubric=worded_by.rubric if worded_by and current_wording(worded_by.rubric) == rubric else rubric,
        prompts=dict(worded_by.prompts if worded_by else WORDING),
        criteria=criteria,
        criteria_prompts=criteria_prompts,
        target_role=settings.target_role or DEFAULT_TARGET_ROLE,
        redact=(),
        probes=settings.probe,
        range=ends,
        scale=settings.scale or usual_scale(ends),
        repeats=settings.repeats if settings.draws == 1 else 0,
        predictions=settings.predict,
        amends=amends,
        ranked_among=amended.ranked_among if amended and study == "duel" else None,
        preregistered=not (amends and amends.had_verdicts),
        **{name: getattr(settings, name) for name in SEALED_AS_GIVEN},
    )


def given_rubric(settings: Settings) -> str | None:
    """Returns the text of the rubric that the settings give, if they give one. An empty one is refused."""
    if settings.rubric_text is None:
        return rubric_text(settings.rubric) if settings.rubric else None
    if not settings.rubric_text.strip():
        raise WorkbenchError("bad_setting", "The rubric is empty. Write one, or pick a ready one.")
    return settings.rubric_text.strip()


def _check(settings: Settings) -> None:
    """Refuses a part that is both shown and withheld."""
    if both := [part for part in settings.show or () if part in (settings.withhold or ())]:
        message = f" both name {', '.join(both)}. Keep one of them."
        raise WorkbenchError("bad_setting", setting("show") + " and " + setting("withhold") + message)


def _criteria(
    settings: Settings, rubric: str, audited: Protocol | None, worded_by: Protocol | None
) -> tuple[tuple[Criterion, ...] | None, dict[str, str] | None]:
    """Returns the criteria and their wording. An audit asks its comparison's, or it would test another question."""
    if audited:
        return audited.criteria, audited.criteria_prompts
    criteria = with_ready_criteria(rubric, settings.criterion) if settings.rubric_criteria else settings.criterion
    if not criteria:
        return None, None
    return criteria, dict((worded_by and worded_by.criteria_prompts) or CRITERIA_WORDING)
