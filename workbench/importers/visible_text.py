"""Splits outputs and conversations into the text that a judge may see and the trace that it may not."""

import re
from typing import Any

from workbench.campaign import DEFAULT_TARGET_ROLE, Turn
from workbench.importers.values import as_text, is_blank, structure

_ROLE_KEYS = ("role", "from", "speaker", "sender", "author")
_CONTENT_KEYS = ("content", "value", "text", "message", "parts", "utterance")
_CALL_KEYS = ("tool_calls", "function_call")
_REASONING_KEYS = ("reasoning", "reasoning_content", "reasoning_details", "thinking")
_USUAL_ROLES = {"human": "user", "gpt": "assistant", "ai": "assistant", "model": "assistant", "bot": "assistant"}
_WITHHELD_ROLES = frozenset({"system", "developer", "tool", "function", "ipython", "observation", "function_call"})
_TEXT_PARTS = frozenset({"text", "input_text", "output_text", "refusal"})
_PRIVATE_PART = re.compile(r"reasoning|(redacted_)?thinking|(\w+_)?(tool[_-](use|call|result)|call(_output)?)")
_MEDIA_PART = re.compile(r"(?:input_|output_)?(image|audio|video|document|file)(?:_url|_file)?")
_MEDIA_KEYS = frozenset("source image image_url image_file audio input_audio video document file file_id".split())  # noqa: SIM905
_MESSAGE_KEY = re.compile(r"[\"'](role|type)[\"']")
_THINK_TAG = re.compile(r"<(?<!`<)(/?)(think|thinking|reasoning|scratchpad|tool_call)(?:\s[^<>]{0,200})?>", re.I)


def is_message(value: Any) -> bool:
    """Tells a chat message by its exact shape, since an output may be any JSON object with a `role` of its own."""
    return isinstance(value, dict) and (
        (isinstance(value.get("role"), str) and any(key in value for key in (*_CONTENT_KEYS, *_CALL_KEYS)))
        or (
            "role" not in value
            and value.get("from") in ("system", "user", "assistant", *_USUAL_ROLES)
            and "value" in value
        )
    )


def is_conversation(value: Any) -> bool:
    return (
        isinstance(value, list)
        and any(map(is_message, value))
        and all(is_message(item) or _is_private(item) for item in value)
    )


def unpacked(value: Any) -> Any:
    """Parses a cell that holds messages, content parts or a provider's reply as text. Other JSON stays as typed."""
    if not isinstance(value, str) or not value.startswith(("[", "{")) or not _MESSAGE_KEY.search(value):
        return value
    found = structure(value)
    reply = _reply(found)
    parts = isinstance(reply, list) and any(map(_is_private, reply)) and all(map(_is_part, reply))
    return (
        found if parts or is_conversation(reply) or (is_message(reply) and reply.get("role") == "assistant") else value
    )


def _reply(value: Any) -> Any:
    """Takes what the model said out of a whole OpenAI reply."""
    if isinstance(value, dict):
        choices = value.get("choices")
        if isinstance(choices, list) and choices and isinstance(choices[0], dict) and "message" in choices[0]:
            return choices[0]["message"]
        if value.get("object") == "response" and "output" in value:
            return value["output"]
    return value


def _kind(part: Any) -> str:
    return as_text(part.get("type")) if isinstance(part, dict) else ""


def _is_private(part: Any) -> bool:
    """Tells whether a content part is reasoning or a tool call."""
    return bool(_PRIVATE_PART.fullmatch(_kind(part))) or (isinstance(part, dict) and part.get("thought") is True)


def _is_part(part: Any) -> bool:
    kind = _kind(part)
    return (
        (kind in _TEXT_PARTS and ("text" in part or "refusal" in part))
        or (_is_private(part) and kind != "call")
        or bool(_MEDIA_PART.fullmatch(kind) and _MEDIA_KEYS & part.keys())
    )


def _first(message: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((message[key] for key in keys if message.get(key) is not None), None)


class TraceSplitter:
    """Returns one submission's visible text, and collects its reasoning and tool calls in `trace`."""

    def __init__(self, target_role: str | None) -> None:
        self._target = (target_role or DEFAULT_TARGET_ROLE).casefold()
        self.trace: list[str] = []
        self.unshown: set[str] = set()
        """The kinds of content that became a placeholder."""
        self.cut_tags = False

    def withhold(self, label: str, value: Any) -> None:
        """Adds a value to the trace under a label."""
        if value and not is_blank(value):
            self.trace.append(f"[{label}]\n{as_text(value)}")

    def is_dialogue(self, output: Any) -> bool:
        """Tells whether an output is a whole conversation, and not data with roles of its own."""
        roles = self._roles(output)
        return len(roles) > 1 and not roles.isdisjoint({"assistant", self._target})

    def _roles(self, value: Any) -> set[str]:
        messages = filter(is_message, value) if is_conversation(value) else ()
        return {self._role(_first(message, _ROLE_KEYS)).casefold() for message in messages}

    def work(self, value: Any) -> str:
        """Returns the visible text of an output: text, parts, a provider's whole reply, or any other JSON."""
        value = _reply(value)
        if "assistant" in self._roles(value):
            return "\n\n".join(turn.content for turn in self.turns(value))
        if is_message(value) and self._role(_first(value, _ROLE_KEYS)) == "assistant":
            return self._without_thoughts(self._body(value))
        return self._without_thoughts(self.text(value))

    def text(self, value: Any, *, parts: bool = False) -> str:
        """Returns a value as text. `parts` says that a list is known to be one of content parts."""
        if isinstance(value, str):
            return value
        if _is_part(value):
            value = [value]
        if not isinstance(value, list) or not (parts or any(map(_is_part, value))):
            return as_text(value)
        return "\n".join(text for part in value if (text := self._part(part)))

    def turns(self, messages: list[Any]) -> list[Turn]:
        """Returns the visible turns. Raises ValueError, worded for the user, at a message with no role or content."""
        turns = []
        for number, message in enumerate(messages, 1):
            if _is_private(message):
                self._part(message)
                continue
            if isinstance(message, list) and len(message) == 2:
                message = {"role": message[0], "content": message[1]}
            if isinstance(message, dict):
                message = {key.strip().casefold(): value for key, value in message.items()}
            speaker = _first(message, (*_ROLE_KEYS, "type")) if isinstance(message, dict) else None
            if not isinstance(speaker, str) or not any(key in message for key in (*_CONTENT_KEYS, *_CALL_KEYS)):
                raise ValueError(f"message {number} needs a role and a content.")
            role = self._role(speaker)
            if (role in _WITHHELD_ROLES and role != self._target) or message.get("channel") == "analysis":
                self.withhold(role, _first(message, _CONTENT_KEYS))
                continue
            withheld = len(self.trace)
            text = self._body(message)
            if role != "user" or role == self._target:
                text = self._without_thoughts(text)
            if text.strip() or len(self.trace) == withheld:  # a turn that only called a tool is no turn
                turns.append(Turn(role, text))
        return turns

    def _role(self, speaker: Any) -> str:
        name = as_text(speaker).strip()
        lower = name.casefold()
        if lower in ("user", "assistant") or lower in _WITHHELD_ROLES:
            return lower
        return name if lower == self._target else _USUAL_ROLES.get(lower, name)

    def _body(self, message: dict[str, Any]) -> str:
        for key in (*_REASONING_KEYS, *_CALL_KEYS):
            self.withhold(key, message.get(key))
        return self.text(_first(message, (*_CONTENT_KEYS, "refusal")), parts=True)

    def _part(self, part: Any) -> str:
        kind = _kind(part)
        if _is_private(part):
            self.withhold(kind or "reasoning", _first(part, ("reasoning", "thinking", "text")) or part)
            return ""
        if not isinstance(part, dict):
            return as_text(part)
        if kind in _TEXT_PARTS or (not kind and "text" in part):
            text = _first(part, ("text", "refusal", "content"))
            return as_text(text.get("value", text) if isinstance(text, dict) else text)
        if not kind and any(re.match("function_?(call|response)|tool_?(use|result)", key, re.I) for key in part):
            self.withhold("tool", part)
            return ""
        media = _MEDIA_PART.fullmatch(kind)
        label = media[1] if media else "non-text content"
        self.unshown.add(label)
        if not media:
            self.withhold(label, part)
        return f"[{label} not shown]"

    def _without_thoughts(self, text: str) -> str:
        """Moves text in tags such as <think> to the trace, also where the opening or closing tag is missing."""
        if "<" not in text:
            return text
        kept, position, opened, fences, counted = [], 0, None, 0, 0
        first_opening = found if (found := text.find("<think>")) >= 0 else len(text)
        for tag in _THINK_TAG.finditer(text):
            closing, name = tag[1], tag[2].lower()
            if opened is None:
                fences += text.count("```", counted, tag.start())
                counted = tag.start()
                if not closing and fences % 2 == 0:
                    opened = tag
                elif closing and position == 0 and name == "think" and tag.start() < first_opening:
                    self.withhold(name, text[: tag.start()].strip())
                    position = counted = tag.end()
            elif closing and name == opened[2].lower():
                kept.append(text[position : opened.start()])
                self.withhold(name, text[opened.end() : tag.start()].strip())
                position, counted, opened = tag.end(), tag.end(), None
        if opened and is_blank(text[position : opened.start()].rpartition("\n")[2]):
            kept.append(text[position : opened.start()])
            self.withhold(opened[2].lower(), text[opened.end() :].strip())
            position = len(text)
        if position == 0:
            return text
        self.cut_tags = True
        return "".join([*kept, text[position:]]).strip()
