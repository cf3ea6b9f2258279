"""Keeps the end of a probe's output, without what would tell where or when it ran."""

import re
from collections.abc import Mapping

MAX_LOG_CHARS = 3000
CUT_MARK = "[earlier output left out]\n"

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)"
)
_WEEKDAY = r"(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? )?"
_CLOCK = r"(?:[01]?\d|2[0-3]):[0-5]\d"
_SECONDS = r":[0-5]\d(?:[.,]\d{1,9})?"
_ZONE = r"(?: ?[AP]M)?(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?"
_YEAR = r"(?:19|20)\d\d"
_DAYS = (
    rf"{_YEAR}[-/](?:0[1-9]|1[0-2])[-/][0-3]\d",
    rf"[0-3]?\d[/.][0-3]?\d[/.]{_YEAR}",
    rf"{_WEEKDAY}[0-3]?\d[ /-]{_MONTH}[ /-]{_YEAR}",
    rf"{_WEEKDAY}{_MONTH} {{1,2}}[0-3]?\d(?:,? {_YEAR}| {_CLOCK}(?:{_SECONDS})?{_ZONE}(?: {_YEAR})?)",
)
_REPLACEMENTS = (
    (r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)", ""),
    (r"\r\n?", "\n"),
    (r"[\x00-\x08\x0b-\x1f\x7f]", ""),
    (rf"(?<!\d)(?:{'|'.join(_DAYS)})(?:(?:[T :]|, ){_CLOCK}(?:{_SECONDS})?{_ZONE})?(?!\d)", "[date]"),
    (rf"(?<![\w:.]){_CLOCK}{_SECONDS}{_ZONE}(?!\d|:\d)", "[time]"),
    # The rest differs from run to run, so that the same work would look different to the judge.
    (r"(?<=\bin )\d+\.\d+ ?(?:ms|s|seconds)\b|(?<=\()\d+\.\d+ ?m?s(?=\))", "[duration]"),
    (r"(duration_ms:? )[\d.]+", r"\1[duration]"),
    (r"(?<= at )0x[0-9a-f]{8,16}\b", "[address]"),
    (r"(?:(?<![\w/.-])/[\w/.-]*/tmp-\w{8}|(?<![\w/.-])/tmp)/tmp\w{8}\b", "/tmp/[temporary]"),
)


def blinded_tail(output: str, places: Mapping[str, str], *, cut: bool) -> str:
    """Replaces paths, dates and times, and only then cuts, so that no half of a date is left at the start."""
    for path, shown in places.items():
        output = output.replace(path, shown)
    for pattern, replacement in _REPLACEMENTS:
        output = re.sub(pattern, replacement, output)
    output = output.rstrip()
    return CUT_MARK + output[-MAX_LOG_CHARS:] if cut or len(output) > MAX_LOG_CHARS else output
