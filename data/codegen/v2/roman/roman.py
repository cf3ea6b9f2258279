"""Prints a number as a Roman numeral."""

import sys

NUMERALS = [
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
    (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
]


def to_roman(number: int) -> str:
    if not 1 <= number <= 3999:
        raise ValueError(number)
    parts = []
    for value, numeral in NUMERALS:
        times, number = divmod(number, value)
        parts.append(numeral * times)
    return "".join(parts)


if __name__ == "__main__":
    try:
        print(to_roman(int(sys.argv[1])))
    except (IndexError, ValueError):
        sys.exit("Give a whole number from 1 to 3999.")
