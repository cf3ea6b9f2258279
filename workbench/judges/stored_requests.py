"""Reads a stored request's body back, in either dialect."""

from collections.abc import Mapping
from typing import Any


def turns_of(body: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Lists a request's turns, each as its role and its text."""
    turns = [("system", body.get("system")), *((turn["role"], turn["content"]) for turn in body["messages"])]
    return [
        (role, content if isinstance(content, str) else "".join(block["text"] for block in content))
        for role, content in turns
        if content
    ]
