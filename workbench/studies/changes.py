"""How two protocols differ, setting by setting. A field that is added to `Protocol` shows here with no more code."""

from collections.abc import Iterable
from dataclasses import dataclass

from workbench.protocol import Anchor, GateRule, Judge, Protocol

_SETTING_OF = {
    "judges": "judge",
    "predictions": "predict",
    "probes": "probe",
    "audits": "require_audit",
    "same_scorer": "same_judge",
}
_WITHOUT_VALUES = {"baseline", "candidate", "rescored", "rubric", "prompts", "redact", "probe", "options"}
"""Digests and long texts, and the redacted names, which may be people's."""
_WORDS = {
    "baseline": "the baseline's content",
    "candidate": "the candidate's content",
    "rescored": "the re-scored baseline",
    "prompts": "the wording of the prompts",
    "redact": "the names to hide",
    "redactions": "the names to hide",
    "require": "the gate's rule",
    "items": "the tasks",
    "verdicts": "the imported verdicts",
    "probes": "the probes' results",
    "predict": "the predictions",
}


@dataclass(frozen=True, slots=True)
class Change:
    """One difference between a protocol and the one that it amends."""

    setting: str
    """The setting's keyword, such as `seed`, or a part of the sealed material, such as `candidate` or `items`."""
    before: str | None = None
    """Its old value in words. None, like `after`, where the values are too long or too private to show."""
    after: str | None = None
    """Its new value in words."""

    def __str__(self) -> str:
        what = _WORDS.get(self.setting, self.setting.replace("_", " "))
        return what if self.after is None else f"{what}, from {self.before} to {self.after}"


def changes_between(old: Protocol, new: Protocol) -> list[Change]:
    """Lists the settings that differ, and any sealed material whose change they do not explain."""
    before, after, found = _settings(old), _settings(new), []
    for name in before:
        if before[name] != after[name]:
            was, now = _in_words(before[name]), _in_words(after[name])
            found.append(Change(name) if name in _WITHOUT_VALUES or was == now else Change(name, was, now))
    parts = sorted({part for part, _ in old.attachments.items() ^ new.attachments.items()})
    return [*found, *(Change(part) for part in parts if part != "items" or not found)]


def changes_words(changes: Iterable[Change]) -> str:
    return "; ".join(map(str, changes)) or "nothing"


def _settings(protocol: Protocol) -> dict[str, object]:
    fields = dict(protocol) | dict(protocol.gate or GateRule())
    if protocol.gate is None:
        fields["require"] = None
    left_out = ("attachments", "criteria_prompts", "gate", "amends", "extends", "look", "preregistered")
    return {_SETTING_OF.get(name, name): value for name, value in fields.items() if name not in left_out}


def _in_words(value: object) -> str:
    match value:
        case None | ():
            return "none"
        case bool():
            return "on" if value else "off"
        case float():
            return f"{value:.12g}"
        case tuple():
            return ("/" if isinstance(value[0], float) else " and ").join(map(_in_words, value))
        case Judge():
            options = value.options.model_dump(exclude_defaults=True)
            told = ", ".join(f"{name} {_in_words(one)}" for name, one in options.items())
            return f"{value.label} ({told})" if told else value.label
        case Anchor():
            return value.parent.name if value.parent else _in_words(value.value)
        case dict():
            return _in_words(tuple(value))
    return str(getattr(value, "name", value))
