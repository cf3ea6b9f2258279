"""Turns a title into a URL slug."""

import re
import sys
import unicodedata


def slugify(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return "-".join(re.findall(r"[a-z0-9]+", plain))


if __name__ == "__main__":
    print(slugify(sys.argv[1]))
