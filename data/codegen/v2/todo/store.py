"""Durable storage for the to-do list."""

import json
from pathlib import Path

SCHEMA_VERSION = 1


class Store:
    """Keeps the items in a versioned JSON file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.items: list[str] = self._load()

    def add(self, text: str) -> None:
        if not text.strip():
            raise ValueError("an item needs some text")
        self.items.append(text.strip())
        self._save()

    def _load(self) -> list[str]:
        """A missing file, or one of another version, gives an empty list."""
        if not self.path.exists():
            return []
        document = json.loads(self.path.read_text(encoding="utf-8"))
        return document["items"] if document.get("version") == SCHEMA_VERSION else []

    def _save(self) -> None:
        """Writes a draft and renames it, so that a crash cannot damage the list."""
        draft = self.path.with_suffix(".draft")
        draft.write_text(json.dumps({"schema": SCHEMA_VERSION, "items": self.items}), encoding="utf-8")
        draft.replace(self.path)
