"""Splits outputs and conversations into the text that a judge sees, the parts that it may, and the trace."""

import re
from typing import Any

from workbench.campaign import DEFAULT_TARGET_ROLE, Turn
from workbench.importers.reasoning import Aside, split_asides
from workbench.importers.replies import as_message, opened
from workbench.importers.tool_calls import CallLog, holds_call
from workbench.importers.values import as_text, first_of, is_blank, is_records, structure

_ROLE_KEYS = ("role", "from", "speaker", "sender", "author")
_CONTENT_KEYS = ("content", "value", "text", "message", "parts", "utterance")
_CALL_KEYS = ("tool_calls", "function_call")
_REASONING_KEYS = ("reasoning", "reasoning_content", "reasoning_details", "thinking")
_USUAL_ROLES = {"human": "user", "gpt": "assistant", "ai": "assistant", "model": "assistant", "bot": "assistant"}
_SYSTEM_ROLES = frozenset({"system", "developer"})
_WITHHELD_ROLES = _SYSTEM_ROLES | {"tool", "function", "ipython", "observation", "function_call"}
_TEXT_PARTS = frozenset({"text", "input_text", "output_text", "refusal"})
_REASONING_PART = re.compile(r"reasoning(_content|_text)?|(redacted_)?thinking")
_TOOL_PART = re.compile(r"(\w+_)?(tool[_-](use|call|result|call_response)|call(_output)?)")
_MEDIA_PART = re.compile(r"(?:input_|output_)?(image|audio|video|document|file)(?:_url|_file)?")
_MEDIA_KEYS = frozenset("source image image_url image_file audio input_audio video document file file_id".split())  # noqa: SIM905
_MESSAGE_KEY = re.compile(
    r"[\"'](role|type|created_at|done|response_metadata|additional_kwargs|intermediate_steps)[\"']"
)


def is_message(value: Any) -> bool:
    """Tells a chat message by its exact shape, since an output may be any JSON object with a `role` of its own."""
    value = as_message(value)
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


def is_record_list(value: Any) -> bool:
    """Tells whether a value is a list of records that could be rows, as the messages of a conversation could not."""
    return is_records(value) and not is_conversation(value)


def unpacked(value: Any) -> Any:
    """Parses a cell that holds messages, content parts or a provider's reply as text. Other JSON stays as typed."""
    if not isinstance(value, str) or not value.startswith(("[", "{")) or not _MESSAGE_KEY.search(value):
        return value
    found = structure(value)
    reply = opened(found).said
    parts = isinstance(reply, list) and any(map(_is_private, reply)) and all(map(_is_part, reply))
    return (
        found if parts or is_conversation(reply) or (is_message(reply) and reply.get("role") == "assistant") else value
    )


def _kind(part: Any) -> str:
    return as_text(part.get("type")) if isinstance(part, dict) else ""


def _is_reasoning(part: Any) -> bool:
    return isinstance(part, dict) and bool(
        _REASONING_PART.fullmatch(_kind(part)) or part.get("thought") is True or part.keys() == {"reasoningContent"}
    )


def _is_private(part: Any) -> bool:
    """Tells whether a content part is reasoning, a tool call or a tool's result."""
    return _is_reasoning(part) or bool(_TOOL_PART.fullmatch(_kind(part)))


def _is_tool_part(part: Any) -> bool:
    return isinstance(part, dict) and bool(_TOOL_PART.fullmatch(_kind(part)) or holds_call(part))


def _is_part(part: Any) -> bool:
    kind = _kind(part)
    return (
        (kind in _TEXT_PARTS and ("text" in part or "refusal" in part))
        or (_is_private(part) and kind != "call")
        or (isinstance(part, dict) and not kind and holds_call(part))
        or bool(_MEDIA_PART.fullmatch(kind) and _MEDIA_KEYS & part.keys())
    )


def without_reasoning(value: Any) -> str:
    """Returns text or content parts as text, for a part of a submission that a judge may be shown."""
    return split_asides(TraceSplitter(None).text(value))[0] if not isinstance(value, str) else split_asides(value)[0]


class TraceSplitter:
    """Returns one submission's visible text, and collects its instructions, its tool calls and its trace."""

    def __init__(self, target_role: str | None) -> None:
        self._target = (target_role or DEFAULT_TARGET_ROLE).casefold()
        self.replier = DEFAULT_TARGET_ROLE if self._target == "user" else target_role or DEFAULT_TARGET_ROLE
        self.trace: list[str] = []
        self.system: list[str] = []
        self.log = CallLog(self.replier, without_reasoning)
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
        messages = map(as_message, filter(is_message, value)) if is_conversation(value) else ()
        return {self._role(first_of(message, _ROLE_KEYS)).casefold() for message in messages}

    def work(self, value: Any, position: int = 0) -> str:
        """Returns the visible text of an output: text, a message, parts, or any other JSON.

        `position` is the number of turns before it. Its calls come before its text, unless no text follows them.
        """
        earlier = len(self.log.entries)
        self.log.role, self.log.position = self.replier, 0
        if "assistant" in self._roles(value):
            said = [turn.content for turn in self.turns(value)]
        elif is_message(value) and self._role(first_of(message := as_message(value), _ROLE_KEYS)) == "assistant":
            said = [self._spoken(message, cut=True)]
        else:
            said = [self._without_thoughts(self.text(value))]
        for call in self.log.entries[earlier:]:
            call.position = position + (0 < len(said) <= call.position)
        return "\n\n".join(said)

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
        turns: list[Turn] = []
        for number, message in enumerate(map(as_message, messages), 1):
            self.log.role, self.log.position = self.replier, len(turns)
            if _is_private(message):
                self._part(message)
                continue
            if isinstance(message, list) and len(message) == 2:
                message = {"role": message[0], "content": message[1]}
            if isinstance(message, dict):
                message = {key.strip().casefold(): value for key, value in message.items()}
            speaker = first_of(message, (*_ROLE_KEYS, "type")) if isinstance(message, dict) else None
            if not isinstance(speaker, str) or not any(key in message for key in (*_CONTENT_KEYS, *_CALL_KEYS)):
                raise ValueError(f"message {number} needs a role and a content.")
            role = self._role(speaker)
            if (role in _WITHHELD_ROLES and role != self._target) or message.get("channel") == "analysis":
                self._set_aside(role, message)
                continue
            withheld = len(self.trace)
            self.log.role = role
            text = self._spoken(message, cut=role != "user" or role == self._target)
            if text.strip() or len(self.trace) == withheld:  # a turn that only called a tool is no turn
                turns.append(Turn(role, text))
        return turns

    def _role(self, speaker: Any) -> str:
        name = as_text(speaker).strip()
        lower = name.casefold()
        if lower in ("user", "assistant") or lower in _WITHHELD_ROLES:
            return lower
        return name if lower == self._target else _USUAL_ROLES.get(lower, name)

    def _set_aside(self, role: str, message: dict[str, Any]) -> None:
        """Takes a message that is no turn: instructions, a tool's result, or reasoning."""
        content = first_of(message, _CONTENT_KEYS)
        self.withhold(role, content)
        if role in _SYSTEM_ROLES:
            self.system.append(TraceSplitter(None).text(content, parts=True))
        elif role == "function_call" or (isinstance(content, list) and content and all(map(_is_tool_part, content))):
            self.log.add(content)
        elif role in _WITHHELD_ROLES:
            self.log.answer(message | {"content": content})

    def _spoken(self, message: dict[str, Any], *, cut: bool) -> str:
        """Returns what a message says, with its reasoning cut out if `cut`. Its calls follow what it says."""
        for key in (*_REASONING_KEYS, *_CALL_KEYS):
            self.withhold(key, message.get(key))
        earlier = len(self.log.entries)
        content = first_of(message, (*_CONTENT_KEYS, "refusal"))
        text = self.text(content, parts=True)
        text = self._without_thoughts(text) if cut else text
        vendors = message.get("additional_kwargs")
        calls = message.get("tool_calls") or message.get("function_call")
        self.log.add(structure(calls or (first_of(vendors, _CALL_KEYS) if isinstance(vendors, dict) else None)))
        answered_last = isinstance(content, list) and content and _kind(content[-1]) in _TEXT_PARTS
        for call in self.log.entries[earlier:]:
            call.position += bool(text.strip()) and not (answered_last and call.result is not None)
        return text

    def _part(self, part: Any) -> str:
        kind = _kind(part)
        if _is_private(part):
            self.withhold(kind or "reasoning", first_of(part, ("reasoning", "thinking", "text")) or part)
            if not _is_reasoning(part):
                self.log.add(part)
            return ""
        if not isinstance(part, dict):
            return as_text(part)
        if not kind and holds_call(part):
            self.withhold("tool", None if "text" in part else part)
            self.log.add(part)
            return as_text(part.get("text"))
        if kind in _TEXT_PARTS or (not kind and "text" in part):
            text = first_of(part, ("text", "refusal", "content"))
            return as_text(text.get("value", text) if isinstance(text, dict) else text)
        media = _MEDIA_PART.fullmatch(kind)
        label = media[1] if media else "non-text content"
        self.unshown.add(label)
        if not media:
            self.withhold(label, part)
        return f"[{label} not shown]"

    def _without_thoughts(self, text: str) -> str:
        """Moves reasoning and tool calls that are written into a text to the trace."""
        text, asides = split_asides(text)
        for aside in asides:
            self.withhold(aside.label, aside.text)
            self._log_aside(aside)
            self.cut_tags = True
        return text

    def _log_aside(self, aside: Aside) -> None:
        if aside.label == "tool_result":
            self.log.answer({"name": aside.tool, "content": aside.text})
        elif aside.label == "tool_call":
            written = None if aside.tool else structure(aside.text)
            self.log.add(written if isinstance(written, dict | list) else {"name": aside.tool, "input": aside.text})
