"""The files of a bundle and the shape of their records. docs/bundles.md describes them."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

from pydantic import Field, TypeAdapter

from workbench.campaign import Scorer
from workbench.digest import SCHEME, digest, short
from workbench.erasure import ForgottenTask
from workbench.messages import Part
from workbench.protocol import Frozen
from workbench.settings.model import StudyName
from workbench.studies.comparison.attempts import AttemptRecord
from workbench.trial import Call, Label, Sitting

BUNDLE_FORMAT = 2
MANIFEST = "manifest.json"


class CampaignHead(Frozen):
    """A campaign's entry in the manifest."""

    name: str
    digest: str
    derived_ids: bool
    scorer: Scorer | None

    @property
    def path(self) -> str:
        return f"campaigns/{self.digest.removeprefix(SCHEME)}.jsonl"


class StoredNotice(Frozen):
    """A warning that was stored with a seal. In format 1 its message is always plain text."""

    code: str
    message: str | list[Part]


class StudyHead(Frozen):
    """A study's entry in the manifest."""

    name: StudyName
    seal: str
    folder: str
    baseline_name: str | None
    candidate_name: str
    created: str
    unpaired: int
    notices: tuple[StoredNotice, ...]
    sittings: tuple[Sitting, ...] = Field(min_length=1)
    attempts: tuple[AttemptRecord, ...] = ()
    """The other comparisons of its campaigns, as the sender's workspace states them. They cannot be verified."""
    ancestors: tuple[str, ...] = ()
    """The protocols of the studies that it amends, which its own seal vouches for."""
    stand_ins: tuple[str, ...] = ()
    """The attachments that were left out with the text. Their files hold what findings need of them, or null."""
    erased: tuple[str, ...] = ()
    """Those of them that lack only the text of forgotten tasks."""

    def path(self, file_name: str) -> str:
        return f"{self.folder}/{file_name}"


class Manifest(Frozen):
    """The bundle's table of contents."""

    format: int
    method_version: int = 1
    """That of the methods by which the stated findings were computed. Format 1 does not record it."""
    studies: tuple[StudyHead, ...] = Field(min_length=1)
    """The first is the bundle's subject."""
    campaigns: tuple[CampaignHead, ...]
    forgotten: tuple[ForgottenTask, ...] = ()
    left_out: tuple[str, ...]
    files: dict[str, str]
    """The digest of every other file, by its path."""


def with_digest(record: Mapping[str, object]) -> dict[str, object]:
    """Adds a row's own digest to it, so that `verify` can name the row that was changed and not only its file."""
    return {**record, "digest": short(digest(record), 16)}


def call_record(call: Call) -> dict[str, object]:
    record = {name: getattr(call, name) for name in call.__slots__ if name != "reading" or call.reading != 1}
    verdict = {name: value for name, value in asdict(call.verdict).items() if value or name != "criteria"}
    if not call.text_digest:
        del record["text_digest"]
    return with_digest(record | {"trial": call.trial._asdict(), "verdict": verdict})


def label_record(label: Label) -> dict[str, object]:
    return with_digest(asdict(label))


@cache
def reader_of(kind: type) -> TypeAdapter[Any]:
    """Returns the validator that builds a `Call` or a `Label` from its record."""
    return TypeAdapter(kind)
