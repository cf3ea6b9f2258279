"""Turns the bytes of a user's file into text. Every reader of such files goes through `open_text`."""

import codecs
import io
import json
from itertools import islice
from typing import IO, NamedTuple

from workbench.errors import WorkbenchError
from workbench.messages import in_app, setting

NAME_THE_ENCODING = in_app("give " + setting("encoding", "NAME"), "name the encoding under How the file is read")
_SAMPLED_LINES = 1000
_NEVER_GUESSED = ("cp1257", "cp775", "iso8859-4", "iso8859-10", "iso8859-13", "cp720")
"""Baltic, Nordic and DOS Arabic: a few Western accents, as in `naïve`, are too often taken for these."""


class Decoded(NamedTuple):
    text: IO[str]
    guessed: str | None
    """The encoding, if it had to be guessed. The caller must then warn."""


def open_text(
    stream: IO[bytes], name: str, encoding: str | None = None, *, errors: str = "strict", newline: str | None = None
) -> Decoded:
    """Opens a seekable stream as text: as Unicode if it is that, else in `encoding`, else in chardet's guess.

    Unicode comes first so that one `encoding` can serve all the files of a command. `errors` and `newline` are those
    of `open`. With strict errors, a file that cannot be decoded is refused here, under `name`.
    """
    codec: str = json.detect_encoding(stream.read(4))
    guessed = None
    line = _first_bad_line(stream, codec)
    if line is not None:
        codec = encoding or (guessed := _guess(stream, codec))
        if errors == "strict" and (line := _first_bad_line(stream, codec)):
            raise WorkbenchError(
                "bad_encoding",
                f"{name}, line {line}: this is not {codec} text. Save the file as UTF-8, or "
                + NAME_THE_ENCODING
                + ", such as cp1252.",
            )
    stream.seek(0)
    return Decoded(io.TextIOWrapper(stream, codec, errors, newline), guessed)


def _first_bad_line(stream: IO[bytes], codec: str) -> int | None:
    """Returns the number of the first line that is not valid in the codec, or None if all are."""
    stream.seek(0)
    decoder, line = codecs.getincrementaldecoder(codec)(), 1
    try:
        while block := stream.read(2**16):
            line += decoder.decode(block).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    except UnicodeError:  # UTF-16 without its byte-order mark
        return line
    return None


def _guess(stream: IO[bytes], unicode: str) -> str:
    """Asks chardet, showing it the first line and those with accents, however late in the file they come."""
    from chardet import EncodingEra, detect

    stream.seek(0)
    sample = stream.readline() + b"".join(islice((line for line in stream if not line.isascii()), _SAMPLED_LINES))
    letters = sample.decode("utf-8", "replace")
    if b"\0" in sample or sum(not letter.isascii() for letter in letters) >= 2 * letters.count("\ufffd"):
        return unicode  # Unicode with a damaged byte, which any other encoding would garble throughout
    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.DOS
    found = detect(sample, encoding_era=eras, exclude_encodings=_NEVER_GUESSED, prefer_superset=True)["encoding"]
    return codecs.lookup(found or unicode).name
