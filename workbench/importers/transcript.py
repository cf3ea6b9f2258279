"""Finds the turns of a conversation that was typed into one cell: `Client: … Agent: …`."""

import re

_USUAL_SPEAKERS = frozenset(
    {"user", "assistant", "human", "ai", "bot", "chatbot", "system", "tool", "client", "customer", "caller", "agent"}
    | {"support", "operator", "rep", "advisor", "supervisor", "manager", "doctor", "patient", "nurse", "therapist"}
    | {"counselor", "counsellor", "coach", "student", "teacher", "tutor", "interviewer", "interviewee", "candidate"}
    | {"buyer", "seller", "prospect", "guest", "host", "moderator", "visitor", "trainee"}
)
_OPENING = 4000
_NAME = r"[^\W\d_][\w.'-]{0,24}+"
_TIME = r"(?:[\[(]?\d[\d:./ -]{3,20}[\])]? ?)?"
_COLON = r"(?:\*\*)?[ \u00a0]?[:：](?:\*\*)?(?!//)"
_LINE_LABEL = re.compile(rf"^[ \t>-]{{0,8}}{_TIME}(?:\*\*)?({_NAME}(?: [\w.'-]{{1,24}}){{0,2}}){_COLON}", re.MULTILINE)
_INLINE_LABEL = re.compile(rf"[.!?…\"”)|] ({_NAME}){_COLON}")


def suggested_speakers(text: str) -> list[str]:
    """Returns the speakers of a text that looks like a conversation, and otherwise none."""
    text = text[:_OPENING].lstrip()
    if not _LINE_LABEL.match(text) or text.count(":") + text.count("：") < 2:
        return []
    names = [label[1] for pattern in (_LINE_LABEL, _INLINE_LABEL) for label in pattern.finditer(text)]
    distinct = list(dict.fromkeys(names))
    usual = [name for name in distinct if name.casefold() in _USUAL_SPEAKERS]
    if len(usual) > 1:
        return usual
    take_turns = (
        len(distinct) == 2 and len(names) > 3 and all(name == distinct[at % 2] for at, name in enumerate(names))
    )
    return distinct if take_turns else []


def split_speakers(text: str, target_role: str) -> list[dict[str, str]]:
    """Splits a text into messages, or returns none unless the target and another speaker both speak.

    `Note:` or `Step 1:` inside a turn must not start another, so a label counts only if it is the target, a usual
    speaker, or the first other name in the text.
    """
    text, target = text.strip(), target_role.casefold()
    labels = list(_LINE_LABEL.finditer(text))
    names = [label[1].casefold() for label in (*labels, *_INLINE_LABEL.finditer(text))]
    speakers = {target, *_USUAL_SPEAKERS.intersection(names)}
    if len(speakers - {"system", "tool"}) == 1:
        speakers.update([name for name in names if name not in speakers][:1])
    labels = [label for label in labels if label[1].casefold() in speakers]
    inline = any(label[1].casefold() in speakers for label in _INLINE_LABEL.finditer(text))
    if len({label[1].casefold() for label in labels}) < 2 or inline:
        either = "|".join(map(re.escape, sorted(speakers)))
        labels = list(re.finditer(rf"(?<!\S)(?:\*\*)?({either}){_COLON}", text, re.IGNORECASE))
    found = {label[1].casefold() for label in labels}
    if target not in found or len(found) < 2:
        return []
    preamble = text[: labels[0].start()].strip()
    if preamble and target == "assistant":  # an answer that quotes a dialogue
        return []
    ends = [label.start() for label in labels[1:]] + [len(text)]
    turns = [
        {"role": label[1], "content": text[label.end() : end].strip()} for label, end in zip(labels, ends, strict=True)
    ]
    return [{"role": "context", "content": preamble}, *turns] if preamble else turns
