"""Unpacks a bundle into a store, and notes whatever does not match its digests. Nothing in it is trusted."""

import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, cast
from zipfile import BadZipFile, ZipExtFile, ZipFile

from workbench.bundles.layout import (
    BUNDLE_FORMAT,
    MANIFEST,
    CampaignHead,
    Manifest,
    StudyHead,
    reader_of,
    with_digest,
)
from workbench.bundles.no_text import with_stand_ins
from workbench.campaign import Campaign, Submission
from workbench.corrections import METHOD_VERSION
from workbench.digest import SCHEME, digest, digest_text
from workbench.erasure import adopt_forgotten
from workbench.errors import Notice, WorkbenchError
from workbench.messages import command
from workbench.protocol import Sealed, parse_protocol
from workbench.store import Store
from workbench.studies.attachments import may_hold_text
from workbench.trial import Call, Label

MOST_BYTES = 16 * 2**30
_MOST_IN_ONE_PIECE = 2**29
_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, AttributeError, RuntimeError)


@dataclass
class Unpacked:
    """What was read from a bundle, and what was wrong with it."""

    manifest: Manifest | None = None
    claimed: dict[str, object] = field(default_factory=dict)
    """The findings as the bundle states them, for each study that could be unpacked, by its name."""
    problems: list[str] = field(default_factory=list)


def unpack(source: Path | BinaryIO, shown_as: str, store: Store) -> Unpacked:
    """Reads a bundle into an empty store, and checks its digests on the way."""
    with _open(source, shown_as) as archive:
        if MANIFEST not in archive.namelist():
            how = command("report", "NAME", "-o", "FILE.zip")
            raise WorkbenchError(
                "bad_bundle", f"{shown_as} has no {MANIFEST}, so it is no bundle. Make one with " + how + "."
            )
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise WorkbenchError(
                "bad_bundle", f"{shown_as} unpacks to more than {MOST_BYTES >> 30} GB, the limit for a bundle."
            )
        reader = _Reader(archive, store)
        try:
            reader.read_all(shown_as)
        except _DAMAGE as error:
            reason = " ".join(str(error).split())[:200]
            reader.found.problems.append(f"{reader.place} is damaged or missing ({reason}).")
        return reader.found


def _open(source: Path | BinaryIO, shown_as: str) -> ZipFile:
    try:
        return ZipFile(source)
    except OSError as error:
        raise WorkbenchError("bad_bundle", f"Cannot read {shown_as}: {error.strerror}.") from None
    except _DAMAGE:
        raise WorkbenchError("bad_bundle", f"{shown_as} is not a zip file, or is cut short. Get it again.") from None


class _Reader:
    def __init__(self, archive: ZipFile, store: Store) -> None:
        self._archive, self._store = archive, store
        self.found = Unpacked()
        self.place = MANIFEST

    def read_all(self, shown_as: str) -> None:
        text = self._text(MANIFEST)
        stated = json.loads(text)
        if stated["format"] > BUNDLE_FORMAT or stated.get("method_version", 1) > METHOD_VERSION:
            raise WorkbenchError("bundle_newer", f"{shown_as} was made by a newer Duel Workbench. Upgrade to open it.")
        manifest = self.found.manifest = Manifest.model_validate_json(text)
        self._check_files(manifest)
        with self._store.transaction():
            intact = {campaign.digest for campaign in manifest.campaigns if self._campaign(campaign)}
            for head in manifest.studies:
                self._study(head, intact, manifest.method_version)
            self.place = MANIFEST
            for _, task_id in adopt_forgotten(self._store, manifest.forgotten):
                self._note(f"{MANIFEST} says that task {task_id} was forgotten, but its text is here.")

    def _note(self, problem: str) -> None:
        self.found.problems.append(problem)

    def _text(self, path: str) -> str:
        self.place = path
        if self._archive.getinfo(path).file_size > _MOST_IN_ONE_PIECE:
            raise ValueError("it is too large")
        return self._archive.read(path).decode()

    def _rows(self, path: str) -> Iterator[dict[str, Any]]:
        self.place = path
        with self._archive.open(path) as member:
            for number, line in enumerate(iter(lambda: member.readline(_MOST_IN_ONE_PIECE), b""), 1):
                self.place = f"{path}, line {number},"
                if line.strip():
                    yield json.loads(line)

    def _check_files(self, manifest: Manifest) -> None:
        present = [member.filename for member in self._archive.infolist() if not member.is_dir()]
        if len(set(present)) < len(present):
            self._note("The zip holds two files of one name.")
        for path in sorted({*present, *manifest.files} - {MANIFEST}):
            if path not in manifest.files or path not in present:
                self._note(f"{path} was {'added' if path in present else 'removed'}.")
                continue
            self.place = path
            with self._archive.open(path) as member:
                if SCHEME + hashlib.file_digest(cast(ZipExtFile, member), "sha256").hexdigest() != manifest.files[path]:
                    self._note(f"{path} was changed.")

    def _campaign(self, head: CampaignHead) -> bool:
        """Stores a campaign if it matches its digest, and tells whether it did."""
        submissions = map(Submission.from_record, self._rows(head.path))
        campaign = Campaign.of(head.name, submissions, derived_ids=head.derived_ids, scorer=head.scorer)
        if campaign.digest != head.digest:
            self._note(f"The campaign {head.name} is not the one that was sealed.")
            return False
        self._store.add_campaign(campaign)
        return True

    def _study(self, head: StudyHead, intact: set[str], method_version: int) -> None:
        """Stores a study if it matches its seal. `intact` holds the digests of the campaigns that were stored."""
        if (sealed := self._sealed(head, intact, method_version)) is None:
            return
        self._check_sittings(head)
        self._store.add_study(sealed, head.sittings)
        for call in self._records(head.path("calls.jsonl"), Call):
            if all(call.sitting != sitting.id for sitting in head.sittings) or not self._store.add_calls([call]):
                self._note(f"{self.place} adds a call for task {call.trial.item} that cannot have been made.")
        self._store.add_labels(sealed, list(self._records(head.path("labels.jsonl"), Label)))
        self.found.claimed[head.name] = json.loads(self._text(head.path("findings.json")))

    def _sealed(self, head: StudyHead, intact: set[str], method_version: int) -> Sealed | None:
        """Reads a study's protocol and attachments, or notes that they do not match its seal."""
        text = self._text(head.path("protocol.json"))
        if digest_text(text) != head.seal:
            self._note(f"The protocol of {head.name} does not match its seal.")
            return None
        protocol = parse_protocol(head.name, text)
        attachments = {part: json.loads(self._text(head.path(f"{part}.json"))) for part in protocol.attachments}
        stand_ins = {part: attachments.pop(part) for part in head.stand_ins if may_hold_text(protocol, part)}
        changed = [part for part, value in attachments.items() if digest(value) != protocol.attachments[part]]
        if {protocol.baseline, protocol.candidate, protocol.rescored} - intact - {None}:
            changed.append("campaigns")
        if changed:
            self._note(f"The {' and '.join(changed)} of {head.name} do not match its seal.")
            return None
        self.place = MANIFEST
        copied = ("name", "baseline_name", "candidate_name", "created", "unpaired")
        notices = tuple(Notice.from_record(notice.code, notice.message) for notice in head.notices)
        return Sealed(
            text=text,
            attachments=with_stand_ins(attachments, stand_ins) if stand_ins else attachments,
            stand_ins=stand_ins,
            erased=frozenset(head.erased).intersection(stand_ins),
            loaded=True,
            method_version=method_version,
            notices=notices,
            **{key: getattr(head, key) for key in copied},
        )

    def _check_sittings(self, head: StudyHead) -> None:
        if [sitting.number for sitting in head.sittings] != list(range(1, len(head.sittings) + 1)):
            raise ValueError("the sittings are not numbered from 1")
        if head.sittings[0].sample is not None or head.sittings[0].watch:
            raise ValueError("the first sitting covers only a sample")
        if self._store.seal_of(head.name) or any(self._store.owner_of(sitting.id) for sitting in head.sittings):
            raise ValueError("it lists a study or a sitting twice")

    def _records(self, path: str, kind: type) -> Iterator[Any]:
        for row in self._rows(path):
            record = {name: value for name, value in row.items() if name != "digest"}
            value = reader_of(kind).validate_python(record)
            if with_digest(record) != row:
                what = f"the call for task {value.trial.item}" if kind is Call else f"the label on task {value.item}"
                self._note(f"{self.place} {what}, was changed.")
            yield value
