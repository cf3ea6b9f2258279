"""Cutting text that is too long for its place, and saying so."""

from workbench.errors import count


def shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[:most]} [shortened: {count(len(text) - most, 'more character')}]"


def encoded(text: str) -> bytes:
    """Encodes text as UTF-8. Half of a surrogate pair, which that cannot hold, is written as its escape."""
    return text.encode("utf-8", "backslashreplace")
