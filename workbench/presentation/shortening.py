"""Cutting text that is too long for its place, and saying so."""

from workbench.errors import count


def shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[:most]} [shortened: {count(len(text) - most, 'more character')}]"


def encoded(text: str) -> bytes:
    """Half of a surrogate pair, which UTF-8 cannot hold, is written as its escape."""
    return text.encode("utf-8", "backslashreplace")
