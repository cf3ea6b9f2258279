"""Messages that mention a setting or a command, which each front end words in its own way.

    "Name the encoding with " + setting("encoding", "NAME") + "."

reads `--encoding NAME` in a terminal and `encoding="NAME"` in Python, and names the control in the app. Put the pieces
together with `+` or `joined`: an f-string would keep only the terminal's wording.
"""

import shlex
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self


class Mention(NamedTuple):
    """A part of a message that differs from one front end to another."""

    terminal: str
    python: str
    app: str | None = None
    """None stands for the label of the setting's control."""
    setting: str | None = None


Part = str | Mention


class Message(str):
    """Text that remembers its mentions. As a plain string it has the terminal's wording, which is also the JSON's."""

    parts: tuple[Part, ...] = ()

    @classmethod
    def of(cls, parts: Iterable[Part]) -> Self:
        parts = tuple(parts)
        message = cls("".join(part if isinstance(part, str) else part.terminal for part in parts))
        message.parts = parts
        return message

    def __add__(self, other: str) -> "Message":
        return Message.of((*self.parts, *parts_of(other)))

    def __radd__(self, other: str) -> "Message":
        return Message.of((*parts_of(other), *self.parts))


def parts_of(text: str) -> tuple[Part, ...]:
    return text.parts if isinstance(text, Message) else (text,)


def flag_of(name: str) -> str:
    """Returns the flag for a keyword: `--stop-early` for `stop_early`."""
    return "--" + name.replace("_", "-")


def setting(name: str, value: str | float | None = None, *, flag: str | None = None, app: str | None = None) -> Message:
    """Mentions a setting by its keyword, alone or with a value. True and False are the two states of a switch.

    `flag` is for the few flags that are not named like their keyword, and `app` replaces the control's label.
    """
    flag = flag or flag_of(f"no_{name}" if value is False else name)
    terminal = flag if value is None or isinstance(value, bool) else f"{flag} {value}"
    python = name if value is None else f'{name}="{value}"' if isinstance(value, str) else f"{name}={value}"
    return Message.of([Mention(terminal, python, app, name)])


def command(*words: str, app: str | None = None) -> Message:
    """Mentions a command, quoted so that it is safe to paste into a shell. `app` says where the app does the same."""
    line = f"`workbench {shlex.join(words)}`"
    return Message.of([Mention(line, line, app)])


def in_app(usual: str, app: str) -> Message:
    """Gives a whole phrase another wording in the app, for where a control's label would not fit the sentence."""
    return Message.of([Mention(str(usual), for_python(usual), app)])


def joined(separator: str, texts: Iterable[str]) -> Message:
    """Joins texts like `str.join`, and keeps their mentions."""
    parts = [part for text in texts for part in (separator, *parts_of(text))]
    return Message.of(parts[1:])


def for_python(text: str) -> str:
    """Words a message with keywords in place of flags."""
    return "".join(part if isinstance(part, str) else part.python for part in parts_of(text))


def with_labels(text: str, labels: Mapping[str, str]) -> str:
    """Words a message for the app, whose controls have these labels. A setting without a control keeps its flag."""

    def word(mention: Mention) -> str:
        if mention.app is not None:
            return mention.app
        return f"“{labels[mention.setting]}”" if mention.setting and mention.setting in labels else mention.terminal

    return "".join(part if isinstance(part, str) else word(part) for part in parts_of(text))


def to_record(text: str) -> str | list[Part]:
    """Returns a message as a JSON value, for a warning that is stored."""
    return list(text.parts) if isinstance(text, Message) else text


def from_record(record: str | Iterable[str | Iterable[str | None]]) -> str:
    """Reads what `to_record` wrote."""
    if isinstance(record, str):
        return record
    return Message.of(part if isinstance(part, str) else Mention._make(part) for part in record)
