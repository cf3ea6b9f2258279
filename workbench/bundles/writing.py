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
from workbench.bundles.no_text import can_lose_text, log_without_text, sealed_without_text
from workbench.corrections import METHOD_VERSION
from workbench.digest import SCHEME, canonical
from workbench.erasure import forgotten_in
from workbench.errors import Notice, WorkbenchError
from workbench.jobs import audits_of, findings_of
from workbench.messages import command, setting
from workbench.protocol import Sealed
from workbench.sealing.amendment import ancestry
from workbench.sealing.explanation import steps_of
from workbench.sealing.surroundings import other_attempts, with_surroundings
from workbench.store import CampaignEntry, Store, named_campaigns
from workbench.studies import is_audit_of, study_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.results import plain

_SENDS_TRACES = "trace"
_ALL_TEXT = "the submissions' text, and all that may quote it"
_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_bundle(store: Store, sealed: Sealed, file: BinaryIO, withheld: bool, *, text: bool = True) -> None:
    """Writes a bundle of a study with its audits and explanations, or of a ranking with its comparisons.

    `withheld` includes traces and the like.
    """
    if not text and not can_lose_text(sealed.protocol):
        message = (
            f"{sealed.name} holds nothing but text. Drop " + setting("text", False) + ", or bundle its comparison."
        )
        raise WorkbenchError("bad_setting", message)
    if text and not withheld and sealed.protocol.study == _SENDS_TRACES:
        switch = setting("withheld", True, flag="--include-withheld")
        raise WorkbenchError(
            "holds_traces", f"The requests of {sealed.name} hold the traces. Add " + switch + " to bundle them."
        )
    audits = [entry for entry in store.studies() if is_audit_of(entry.protocol, sealed.seal)]
    related = sealed.protocol.parent or other_attempts(store, sealed)
    if related and isinstance(found := findings_of(store, sealed), Comparison):
        names = {audit.name for audit in audits_of(store, found)}  # with the flagged ones that it inherits
        audits = [entry for entry in store.studies() if entry.name in names]
    wanted = [sealed.name, *(entry.name for entry in audits), *steps_of(store, sealed)]
    wanted += [member.name for member in store.members(sealed)]
    studies, left_out = _travelling(store, wanted, withheld, text)
    write_studies(store, studies, file, withheld, left_out, text=text)


def write_history(store: Store, file: BinaryIO, withheld: bool, *, text: bool = True) -> None:
    """Writes a bundle of every study in the workspace. Its subject is the newest comparison, or else scoring."""
    subjects = [one.name for one in store.studies("comparison") or store.studies("scoring")]
    if not subjects:
        raise WorkbenchError("no_history", "There is no history to bundle yet. Start with " + command("compare") + ".")
    names = [subjects[-1], *(entry.name for entry in store.studies() if entry.name != subjects[-1])]
    studies, left_out = _travelling(store, names, withheld, text)
    # A campaign that was scored here and is yet to be compared exists in no file.
    scored = [entry for entry in store.campaigns() if store.campaign_facts(entry.digest)[1]]
    write_studies(store, studies, file, withheld, left_out, text=text, also=scored)


def _travelling(store: Store, names: Iterable[str], withheld: bool, text: bool) -> tuple[list[Sealed], list[str]]:
    """Parts the studies that a bundle can hold from those that it can only name."""
    studies, left_out = [], []
    for sealed in map(store.sealed, names):
        if text and not withheld and sealed.protocol.study == _SENDS_TRACES:
            left_out.append(f"the audit {sealed.name}")
        elif not text and not can_lose_text(sealed.protocol):
            left_out.append(f"{sealed.name}, which is all text")
        else:
            studies.append(sealed)
    return studies, left_out


def write_studies(
    store: Store,
    studies: Sequence[Sealed],
    file: BinaryIO,
    withheld: bool,
    left_out: Sequence[str] = (),
    *,
    text: bool = True,
    also: Sequence[CampaignEntry] = (),
) -> None:
    """Writes a bundle of exactly these studies, of which the first is its subject. `also` are further campaigns."""
    if not text:
        studies, left_out = [*map(sealed_without_text, studies)], [_ALL_TEXT, *left_out]
    # One snapshot, so that a run that is under way cannot put the findings out of step with the calls.
    with store.snapshot(), ZipFile(file, "w") as archive:
        heads = [_head(store, sealed, f"studies/{number}") for number, sealed in enumerate(studies, 1)]
        campaigns = _campaigns(store, studies, also)
        files = {}
        for sealed, head in zip(studies, heads, strict=True):
            for name, chunks in _study_files(store, sealed, head, text):
                files[head.path(name)] = _add(archive, head.path(name), chunks)
        # What a judge was shown must travel, or its requests could not be checked.
        shown = {part.replace("-", "_") for sealed in studies for part in sealed.protocol.show or ()}
        for campaign in campaigns:
            if campaign.path not in files:
                rows = (one if text else one.without_text() for one in store.submissions(campaign.digest))
                records = (one.to_record(withheld=withheld, shown=shown) for one in rows)
                files[campaign.path] = _add(archive, campaign.path, _lines(records))
        manifest = Manifest(
            format=BUNDLE_FORMAT,
            method_version=METHOD_VERSION,
            studies=tuple(heads),
            campaigns=tuple(campaigns),
            forgotten=forgotten_in(store, {campaign.digest for campaign in campaigns}),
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
        stand_ins=tuple(sealed.stand_ins),
        erased=tuple(sorted(sealed.erased)),
        sittings=tuple(store.sittings(sealed)),
        attempts=tuple(one.for_elsewhere() for one in other_attempts(store, sealed)),
        ancestors=tuple(
            filter(None, (store.protocol_text(link.seal) for link, _ in ancestry(store, sealed.protocol.parent)))
        ),
        **{name: getattr(sealed, name) for name in copied},
    )


def _campaigns(store: Store, studies: Sequence[Sealed], also: Sequence[CampaignEntry]) -> list[CampaignHead]:
    stored = {entry.digest: entry.name for entry in store.campaigns()}
    named: list[tuple[str | None, str | None]] = []
    for sealed in studies:
        named += [*named_campaigns(sealed), (sealed.protocol.rescored, None)]
    heads = {}
    for digest, name in (*named, *((entry.digest, entry.name) for entry in also)):
        if digest:
            derived_ids, scorer = store.campaign_facts(digest)
            head = CampaignHead(name=name or stored[digest], digest=digest, derived_ids=derived_ids, scorer=scorer)
            heads[head.name, digest] = head
    order = list(stored)
    return sorted(heads.values(), key=lambda head: order.index(head.digest))


def _study_files(store: Store, sealed: Sealed, head: StudyHead, text: bool) -> Iterator[tuple[str, Iterable[str]]]:
    log = store.log(sealed) if text else log_without_text(store.log(sealed))
    yield "protocol.json", [sealed.text]
    for part in sealed.protocol.attachments:
        yield f"{part}.json", [canonical((sealed.stand_ins if part in sealed.stand_ins else sealed.attachments)[part])]
    yield "calls.jsonl", _lines(call_record(call) for sitting in head.sittings for call in log.calls(sitting.id))
    yield "labels.jsonl", _lines(map(label_record, log.labels))
    findings = with_surroundings(store, sealed, study_of(sealed).analyse(sealed, log))
    yield "findings.json", [json.dumps(plain(findings), indent=1)]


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
