"""Writes a bundle, one row at a time."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from workbench.bundles.layout import (
    BUNDLE_FORMAT,
    MANIFEST,
    CampaignHead,
    Manifest,
    StoredNotice,
    StudyHead,
    call_record,
    label_record,
)
from workbench.corrections import METHOD_VERSION
from workbench.digest import SCHEME, canonical
from workbench.errors import Notice, WorkbenchError
from workbench.jobs import audits_of, findings_of
from workbench.messages import setting
from workbench.protocol import Sealed
from workbench.sealing.amendment import ancestry
from workbench.sealing.explanation import steps_of
from workbench.sealing.surroundings import other_attempts
from workbench.store import Store
from workbench.studies import is_audit_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.results import plain

_SENDS_TRACES = "trace"
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_bundle(store: Store, sealed: Sealed, file: BinaryIO, withheld: bool) -> None:
    """Writes a bundle of a study with its audits and explanations. `withheld` includes traces and the like."""
    if sealed.protocol.study == _SENDS_TRACES and not withheld:
        switch = setting("withheld", True, flag="--include-withheld")
        raise WorkbenchError(
            "holds_traces", f"The requests of {sealed.name} hold the traces. Add " + switch + " to bundle them."
        )
    audits = [entry for entry in store.studies() if is_audit_of(entry.protocol, sealed.seal)]
    if sealed.protocol.amends and isinstance(found := findings_of(store, sealed), Comparison):
        names = {audit.name for audit in audits_of(store, found)}  # with the flagged ones that it inherits
        audits = [entry for entry in store.studies() if entry.name in names]
    left_out = [entry.name for entry in audits if entry.protocol.study == _SENDS_TRACES and not withheld]
    others = [store.sealed(entry.name) for entry in audits if entry.name not in left_out]
    others += map(store.sealed, steps_of(store, sealed))
    write_studies(store, [sealed, *others], file, withheld, [f"the audit {name}" for name in left_out])


def write_studies(
    store: Store, studies: Sequence[Sealed], file: BinaryIO, withheld: bool, left_out: Sequence[str] = ()
) -> None:
    """Writes a bundle of exactly these studies, of which the first is its subject."""
    # One snapshot, so that a run that is under way cannot put the findings out of step with the calls.
    with store.snapshot(), ZipFile(file, "w") as archive:
        heads = [_head(store, sealed, f"studies/{number}") for number, sealed in enumerate(studies, 1)]
        campaigns = _campaigns(store, studies)
        files = {}
        for sealed, head in zip(studies, heads, strict=True):
            for name, chunks in _study_files(store, sealed, head):
                files[head.path(name)] = _add(archive, head.path(name), chunks)
        # What a judge was shown must travel, or its requests could not be checked.
        shown = {part.replace("-", "_") for sealed in studies for part in sealed.protocol.show or ()}
        for campaign in campaigns:
            if campaign.path not in files:
                records = (one.to_record(withheld=withheld, shown=shown) for one in store.submissions(campaign.digest))
                files[campaign.path] = _add(archive, campaign.path, _lines(records))
        manifest = Manifest(
            format=BUNDLE_FORMAT,
            method_version=METHOD_VERSION,
            studies=tuple(heads),
            campaigns=tuple(campaigns),
            left_out=(*([] if withheld else ["traces and other withheld fields"]), *left_out),
            files=files,
        )
        _add(archive, MANIFEST, [manifest.model_dump_json(indent=1)])


def _head(store: Store, sealed: Sealed, folder: str) -> StudyHead:
    copied = ("name", "seal", "baseline_name", "candidate_name", "created", "unpaired")
    notices = tuple(StoredNotice(code=code, message=message) for code, message in map(Notice.to_record, sealed.notices))
    return StudyHead(
        folder=folder,
        notices=notices,
        sittings=tuple(store.sittings(sealed)),
        attempts=tuple(one.for_elsewhere() for one in other_attempts(store, sealed)),
        ancestors=tuple(
            filter(None, (store.protocol_text(link.seal) for link, _ in ancestry(store, sealed.protocol.parent)))
        ),
        **{name: getattr(sealed, name) for name in copied},
    )


def _campaigns(store: Store, studies: Sequence[Sealed]) -> list[CampaignHead]:
    stored = {entry.digest: entry.name for entry in store.campaigns()}
    heads = {}
    for sealed in studies:
        protocol = sealed.protocol
        named = ((protocol.baseline, sealed.baseline_name), (protocol.candidate, sealed.candidate_name))
        for digest, name in (*named, (protocol.rescored, None)):
            if digest:
                derived_ids, scorer = store.campaign_facts(digest)
                head = CampaignHead(name=name or stored[digest], digest=digest, derived_ids=derived_ids, scorer=scorer)
                heads[head.name, digest] = head
    return list(heads.values())


def _study_files(store: Store, sealed: Sealed, head: StudyHead) -> Iterator[tuple[str, Iterable[str]]]:
    yield "protocol.json", [sealed.text]
    for part in sealed.protocol.attachments:
        yield f"{part}.json", [canonical(sealed.attachments[part])]
    yield "calls.jsonl", _lines(call_record(call) for sitting in head.sittings for call in store.calls(sitting.id))
    yield "labels.jsonl", _lines(map(label_record, store.labels(sealed)))
    yield "findings.json", [json.dumps(plain(findings_of(store, sealed)), indent=1)]


def _lines(records: Iterable[object]) -> Iterator[str]:
    return (_encode(record) + "\n" for record in records)


def _add(archive: ZipFile, path: str, chunks: Iterable[str]) -> str:
    """Adds a file and returns its digest. The file has no date, so that the same data gives the same bytes."""
    info, hasher = ZipInfo(path), hashlib.sha256()
    info.compress_type, info.external_attr = ZIP_DEFLATED, 0o644 << 16
    with archive.open(info, "w", force_zip64=True) as member:
        for chunk in chunks:
            data = chunk.encode()
            hasher.update(data)
            member.write(data)
    return SCHEME + hasher.hexdigest()
