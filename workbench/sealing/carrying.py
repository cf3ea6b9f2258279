"""Carries a comparison's settings over to one that follows it, wherever the user gave none."""

from workbench.judges.credentials import unconfirmed_address
from workbench.protocol import Judge, Protocol, Sealed
from workbench.sealing.assembly import SEALED_AS_GIVEN
from workbench.sealing.scale import usual_scale
from workbench.settings import JudgeSetting, Settings
from workbench.settings.jury import named_options
from workbench.settings.model import GATE_SETTINGS
from workbench.settings.rubrics import current_wording

_AS_SEALED = (*SEALED_AS_GIVEN, "range", "target_role", "repeats")


def with_judges_of(parent: Sealed, settings: Settings) -> Settings:
    """Names the parent's judges, unless the settings name others. An address or option that is given wins."""
    if settings.judge or settings.verdicts is not None or parent.protocol.imported:
        return settings
    judges = tuple(_as_setting(parent, judge, settings) for judge in parent.protocol.judges)
    return settings.model_copy(update={"judge": judges})


def with_rubric_of(parent: Sealed, settings: Settings) -> Settings:
    if settings.rubric is not None or settings.rubric_text is not None:
        return settings
    return settings.model_copy(update={"rubric_text": current_wording(parent.protocol.rubric)})


def with_parts_of(parent: Sealed, settings: Settings) -> Settings:
    """Shows and withholds the parts of a task that the parent did, unless the settings choose for themselves."""
    if {"show", "withhold"} & settings.model_fields_set:
        return settings
    return settings.model_copy(update={"show": parent.protocol.show or (), "withhold": parent.protocol.withhold or ()})


def _as_setting(parent: Sealed, judge: Judge, settings: Settings) -> JudgeSetting:
    if parent.loaded and judge.base_url and not settings.base_url:  # sealing it here would make it trusted
        raise unconfirmed_address(parent.name, judge.base_url)
    # A key's variable was meant for the sealed address.
    moved = parent.loaded or (settings.base_url is not None and settings.base_url != judge.base_url)
    given = named_options(settings.judge_option)
    return JudgeSetting(
        spec=judge.label,
        base_url=None if moved else judge.base_url,
        api_key_env=None if moved else (judge.base_url and settings.api_key_env) or judge.api_key_env,
        options=judge.options.model_dump(exclude_defaults=True, exclude=set(given)),
    )


def sealed_settings(protocol: Protocol) -> dict[str, object]:
    """Returns the settings that a protocol was sealed with, but for its judges, files and redactions."""
    anchor, gate = protocol.anchor, protocol.gate
    link = anchor and (anchor.parent or anchor.replaces)
    values: dict[str, object] = {name: getattr(protocol, name) for name in _AS_SEALED} | {
        "rubric_text": protocol.rubric,
        "criterion": protocol.criteria or (),
        # The usual points follow the range, if that is what gets corrected.
        "scale": None if protocol.scale == usual_scale(protocol.range) else protocol.scale,
        "anchor": None if protocol.bridge else link.name if link else anchor and anchor.value,
        "predict": protocol.predictions,
    }
    if gate:
        values |= {name: getattr(gate, field) for field, name in GATE_SETTINGS.items()}
    if protocol.imported or protocol.by_people or not protocol.judges:  # these were not the user's choices
        values = {name: value for name, value in values.items() if name not in ("orders", "draws", "repeats")}
    return values
