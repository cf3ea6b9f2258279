"""Prints the most common words of standard input."""

import re
import sys
from collections import Counter


def most_common(text: str, limit: int) -> list[tuple[str, int]]:
    """By falling count, then alphabetically."""
    counts = Counter(re.findall(r"\w+(?:'\w+)*", text.lower()))
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:limit]


if __name__ == "__main__":
    for word, count in most_common(sys.stdin.read(), int(sys.argv[1])):
        print(word, count)
