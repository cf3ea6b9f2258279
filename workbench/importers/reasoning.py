"""Finds the reasoning and the tool calls that a model wrote into its text, between tags or in channels."""

import re
from typing import NamedTuple

from workbench.importers.values import is_blank

_TAG = re.compile(
    r"<(?<!`<)(/?)(think|thinking|reasoning|scratchpad|tool_call|seed:think)(?:\s[^<>]{0,200})?>"
    r"|\[(?<!`\[)(/?)(?-i:(THINK))\]|◁(/?)(think)▷",
    re.IGNORECASE,
)
_CHANNEL = re.compile(r"<\|channel\|>\s*(analysis|commentary|final)\b")
_MESSAGE_END = re.compile(r"<\|(?:end|return|call|start)\|>|(?=<\|channel\|>)")
_RECIPIENT = re.compile(r"\bto=(?:functions\.)?([\w.-]+)")
# What is left of the channels when a server drops their special tokens.
_BARE_CHANNELS = re.compile(r"\s*analysis(?=\S)(.*)assistantfinal", re.DOTALL)


class Aside(NamedTuple):
    """A stretch of a model's text that is not its answer."""

    label: str
    """The tag or channel. `tool_call` and `tool_result` are a tool's."""
    text: str
    tool: str | None = None


def split_asides(text: str) -> tuple[str, list[Aside]]:
    """Returns a text without its asides, and the asides. A text that has none comes back as it is."""
    asides: list[Aside] = []
    if (channel := _CHANNEL.search(text)) and not _is_quoted(text[: channel.start()]):
        text = _without_channels(text, asides)
    elif bare := _BARE_CHANNELS.match(text):
        asides.append(Aside("analysis", bare[1].strip()))
        text = text[bare.end() :].strip()
    return _without_tags(text, asides) if "<" in text or "THINK]" in text or "◁" in text else text, asides


def _is_quoted(before: str) -> bool:
    """Tells whether a mark follows a backtick, or is in a block of code in a text that has no channels outside it."""
    return before.endswith("`") or (before.count("```") % 2 == 1 and "<|end|>" not in before)


def _without_channels(text: str, asides: list[Aside]) -> str:
    """Keeps what gpt-oss says to the user: its final channel, and commentary that is addressed to no tool."""
    kept, header = [], ""
    for number, piece in enumerate(_MESSAGE_END.split(text)):
        head, opened, body = piece.partition("<|message|>")
        if not opened:
            header = piece if len(piece.split()) <= 2 and number else ""  # `assistant to=functions.x`
            if not header and piece.strip() not in ("", "assistant"):  # the prompt opened the channel, or it was cut
                asides.append(Aside("analysis", piece.strip()))
            continue
        head, header = header + head, ""
        channel, recipient = _CHANNEL.search(head), _RECIPIENT.search(head)
        if recipient and recipient[1] == "assistant":
            asides.append(Aside("tool_result", body.strip(), head.split()[0].removeprefix("functions.")))
        elif recipient:
            asides.append(Aside("tool_call", body.strip(), recipient[1]))
        elif channel and channel[1] != "analysis":
            kept.append(body.strip())
        else:
            asides.append(Aside("analysis", body.strip()))
    return "\n\n".join(filter(None, kept))


def _without_tags(text: str, asides: list[Aside]) -> str:
    """Cuts out text in tags such as <think>, also where the opening or closing tag is missing."""
    kept, position, fences, counted = [], 0, 0, 0
    opened: tuple[re.Match[str], str] | None = None
    first_opening = min((at for mark in ("<think>", "[THINK]") if (at := text.find(mark)) >= 0), default=len(text))
    for tag in _TAG.finditer(text):
        closing, name = (group.lower() for group in tag.groups() if group is not None)
        if opened is None:
            fences += text.count("```", counted, tag.start())
            counted = tag.start()
            if not closing and fences % 2 == 0:
                opened = tag, name
            elif closing and position == 0 and name == "think" and tag.start() < first_opening:
                asides.append(Aside(name, text[: tag.start()].strip()))
                position = counted = tag.end()
        elif closing and name == opened[1]:
            kept.append(text[position : opened[0].start()])
            asides.append(Aside(name, text[opened[0].end() : tag.start()].strip()))
            position, counted, opened = tag.end(), tag.end(), None
    if opened and is_blank(text[position : opened[0].start()].rpartition("\n")[2]):
        kept.append(text[position : opened[0].start()])
        asides.append(Aside(opened[1], text[opened[0].end() :].strip()))
        position = len(text)
    return "".join([*kept, text[position:]]).strip() if position else text
