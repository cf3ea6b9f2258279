"""The time that redaction takes as the text and the list of terms grow."""

import random
from timeit import repeat

from benchmarks.harness import marked, print_head, print_row
from workbench.redaction import Terms, redactor_of

SIZES = ((300, 40_000), (1_000, 40_000), (1_000, 400_000), (10_000, 400_000), (10_000, 4_000_000))
MOST_GROWTH = 20
"""For ten times the terms or the text."""


def seconds(terms: int, characters: int) -> float:
    """Times building the matcher and one pass. Every term shares a word with the text, and one word in 50 is a hit."""
    draw = random.Random(0)
    given = tuple(f"customer number{number}" for number in range(terms))
    words = ("the", "customer", "asked", "for", "a", "refund")
    text = " ".join(draw.choice(given if draw.random() < 0.02 else words) for _ in range(characters // 4))[:characters]
    return min(repeat(lambda: redactor_of(Terms(given))(text), redactor_of.cache_clear, repeat=3, number=1))


def main() -> bool:
    print_head("Terms", "Characters", "Time")
    met, before = True, float("inf")
    for terms, characters in SIZES:
        taken = seconds(terms, characters)
        linear = taken <= MOST_GROWTH * before
        print_row(f"{terms:,}", f"{characters:,}", marked(f"{taken * 1000:,.0f} ms", linear))
        met, before = met and linear, taken
    return met
