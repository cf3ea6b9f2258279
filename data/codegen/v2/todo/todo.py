"""A to-do list for the command line."""

import argparse
from pathlib import Path

from store import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("add", help="add an item").add_argument("text")
    commands.add_parser("list", help="print the items, numbered")
    arguments = parser.parse_args()

    store = Store(Path("todo.json"))
    if arguments.command == "add":
        store.add(arguments.text)
    else:
        for number, item in enumerate(store.items, start=1):
            print(f"{number}. {item}")


if __name__ == "__main__":
    main()
