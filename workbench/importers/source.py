"""Declares the kinds of source, and the options for reading them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, Union

if TYPE_CHECKING:
    import pandas


class Upload(NamedTuple):
    """A file that came through the browser."""

    name: str
    data: bytes


# `Union` because `|` cannot join a type that is named only in quotes.
Source: TypeAlias = Union[str, os.PathLike[str], Upload, "pandas.DataFrame", Sequence[Mapping[str, Any]]]


@dataclass(frozen=True)
class ReadOptions:
    """The options for reading. One set serves every file of a command."""

    fields: Mapping[str, str] = field(default_factory=dict)
    """`--field NAME=COLUMN`; a column may be a dotted path."""
    tasks: Source | None = None
    target_role: str | None = None
    """None unless the user named one."""
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    scores_only: bool = False
    """A file of re-scores may leave the outputs out."""
    fields_checked: bool = False
    """Set by `check_fields`: every named column is in some file of the command, so none is a typo."""
