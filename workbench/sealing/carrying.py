"""Carries a comparison's judges and rubric over to one that follows it, wherever the user gave none."""

from workbench.judges.credentials import unconfirmed_address
from workbench.protocol import Judge, Sealed
from workbench.settings import JudgeSetting, Settings
from workbench.settings.jury import named_options
from workbench.settings.rubrics import current_wording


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
