"""Content digests and seeded orders. Stored seals depend on both, so neither may ever change."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

SCHEME = "sha256:"

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


def canonical(value: Any) -> str:
    """Writes JSON with sorted keys, no spaces and only ASCII, so that equal values give equal text."""
    return _canonical(value)


def digest_text(text: str) -> str:
    return SCHEME + hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def digest(value: Any) -> str:
    """Returns the SHA-256 of a value's canonical JSON."""
    return digest_text(canonical(value))


def short(full: str, length: int = 8) -> str:
    """Returns the first characters of a digest, without its scheme."""
    return full.removeprefix(SCHEME)[:length]


def seeded(*parts: object) -> int:
    """Returns a 64-bit number that looks random and depends on the parts alone."""
    text = "\x1f".join(map(str, parts))
    return int.from_bytes(hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()[:8])


def shuffled(keys: Iterable[str], seed: int, purpose: str) -> list[str]:
    """Shuffles keys by a seed, depending neither on their order nor on any library's random generator."""
    return sorted(keys, key=lambda key: seeded(seed, purpose, key))
