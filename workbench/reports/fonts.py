"""Finds the letters that this machine's fonts lack, which a browser would print as empty boxes."""

import subprocess


def letters_without_font(text: str) -> list[str]:
    """Asks fontconfig. Systems without it, such as macOS and Windows, come with fonts for the usual scripts."""
    if not (letters := sorted(one for one in set(text) if one.isalpha() and not one.isascii())):
        return []
    try:
        listed = subprocess.run(["fc-list", "--format=%{charset} "], capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return []
    spans = [[int(end, 16) for end in span.split(b"-")] for span in set(listed.stdout.split())]
    return [one for one in letters if not any(span[0] <= ord(one) <= span[-1] for span in spans)]
