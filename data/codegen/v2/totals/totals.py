"""Prints each customer's total, sorted by name."""

import csv
import sys
from collections import defaultdict
from decimal import Decimal


def totals(path: str) -> dict[str, Decimal]:
    sums: dict[str, Decimal] = defaultdict(Decimal)
    with open(path, newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            sums[row["customer"]] += Decimal(row["amount"])
    return sums


if __name__ == "__main__":
    for name, total in sorted(totals(sys.argv[1]).items()):
        print(f"{name}: {total:.2f}")
