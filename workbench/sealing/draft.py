"""A study that is ready to be stored, and the rules for its name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from workbench.campaign import Campaign, Submission
from workbench.digest import digest, digest_text, short
from workbench.erasure import keeping_forgotten
from workbench.errors import Notice, WorkbenchError, count, some
from workbench.messages import setting
from workbench.protocol import Item, Protocol, Sealed
from workbench.question import Part, ProbeResult
from workbench.redaction import Tally
from workbench.sealing.amendment import kept_calls, kept_labels, stored_ancestors, with_ancestors_verdicts
from workbench.sealing.assembly import revised
from workbench.sealing.earlier import find_earlier
from workbench.sealing.links import find_renamed
from workbench.sealing.looks import check_look, with_look
from workbench.sealing.repeating import find_repeated
from workbench.sealing.surroundings import other_attempts
from workbench.sealing.terms import restore_terms
from workbench.store import Store
from workbench.studies.changes import Change, changes_between, changes_words
from workbench.studies.comparison.attempts import OtherAttempt
from workbench.studies.comparison.review import standing
from workbench.trial import Call, Label, Sitting, now
from workbench.votes import is_unnamed, person, stamped


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A study that is sealed in memory, with all that must be stored with it."""

    sealed: Sealed
    campaigns: Sequence[Campaign]
    sitting: Sitting
    stored: bool
    """The workspace has this very study already, so sealing it again resumes it."""
    calls: Sequence[Call] = ()
    """Verdicts that it starts with: imported, or kept from the comparisons that it amends."""
    labels: Sequence[Label] = ()
    kept_labels: Sequence[Label] = ()
    """The record of reviews, from the comparisons that it amends."""
    changes: Sequence[Change] = ()
    """How it differs from the study that it amends."""
    attempts: Sequence[OtherAttempt] = ()
    redactions: Mapping[str, Tally] = field(default_factory=dict)
    """By campaign name."""
    held: Mapping[Part, int] = field(default_factory=dict)
    """The number of tasks whose files hold each optional part."""
    probe_results: Mapping[str, Sequence[ProbeResult]] = field(default_factory=dict)

    def lookup(self, digest: str, key: str) -> Submission:
        return next(campaign for campaign in self.campaigns if campaign.digest == digest).submissions[key]

    @classmethod
    def resuming(cls, store: Store, sealed: Sealed, campaigns: Sequence[Campaign]) -> Self:
        """Makes the draft of a study that is stored already."""
        return cls(sealed=sealed, campaigns=campaigns, sitting=store.sittings(sealed)[0], stored=True)


def new_draft(
    store: Store,
    protocol: Protocol,
    items: Sequence[Item],
    attachments: Mapping[str, object],
    campaigns: Sequence[Campaign],
    *,
    name: str | None,
    stem: str,
    notices: Sequence[Notice],
    named: Sequence[str] = (),
    unpaired: int = 0,
) -> Draft:
    """Seals a protocol with its items and attachments, names it, and finds what it resumes or amends.

    `campaigns` are the baseline, if any, then the candidate. `stem` begins the name where none is given.
    `named` are the terms that the user gave to redact.
    """
    attachments = {"items": [item.to_record() for item in items], **attachments}
    protocol = revised(protocol, attachments={part: digest(value) for part, value in attachments.items()})
    protocol = with_look(store, with_ancestors_verdicts(store, protocol), items)
    paired = protocol.baseline is not None
    sealed = Sealed(
        name="",
        text=protocol.text,
        attachments=attachments,
        baseline_name=campaigns[0].name if paired else None,
        candidate_name=campaigns[paired].name,
        created=now(),
        notices=tuple(notices),
        unpaired=unpaired,
    )
    plain = plain_name(stem)
    forms = [
        replace(sealed, text=text, name=name or f"{plain}-{short(digest_text(text))}") for text in _texts(protocol)
    ]
    sealed = next((one for one in forms if store.seal_of(one.name) == one.seal), forms[0])
    if store.seal_of(sealed.name) != sealed.seal:
        sealed = find_renamed(store, forms, name) or sealed
    if store.seal_of(sealed.name) != sealed.seal:
        if repeated := find_repeated(store, forms, name):
            return Draft.resuming(store, repeated, campaigns)
        old, as_stored, said = find_earlier(store, sealed, campaigns, named, None if name else plain)
        if old:
            hidden = [one for one in notices if one.code == "material_withheld"]  # that release gave no such warning
            old = replace(old, notices=(*said, *hidden, *old.notices))
            return Draft.resuming(store, old, as_stored)
        sealed = replace(sealed, notices=(*said, *notices))
    if _is_stored(store, sealed):
        stored = replace(store.sealed(sealed.name), attachments=attachments, stand_ins={})  # a bundle may lack some
        return Draft.resuming(store, stored, campaigns)
    check_look(protocol)
    attempts = other_attempts(store, sealed, stored=False)
    draft = Draft(sealed=sealed, campaigns=campaigns, sitting=store.new_sitting(1), stored=False, attempts=attempts)
    if not (ancestors := stored_ancestors(store, protocol.parent)):
        return draft
    labels, said = kept_labels(store, ancestors, sealed, draft.lookup)
    return replace(
        draft,
        sealed=replace(sealed, notices=(*sealed.notices, *said)),
        calls=list(kept_calls(store, ancestors, sealed, draft.sitting, draft.lookup)),
        kept_labels=labels,
        changes=changes_between(ancestors[0].protocol, protocol) if protocol.amends else (),
    )


def plain_name(stem: str) -> str:
    """Keeps letters, digits and a few marks, so that a name needs no quoting in a shell or a URL."""
    return re.sub(r"[^\w.]+", "-", stem).strip("-")[:100]


def _texts(protocol: Protocol) -> Iterator[str]:
    """Yields a protocol's text, then those that the same command gave before later looks, and before any verdicts."""
    yield protocol.text
    for look in (*range(protocol.look or 1, 1, -1), None) if protocol.parent and protocol.parent.had_verdicts else ():
        yield revised(protocol, look=look).text
        if protocol.amends:
            before = protocol.amends.model_copy(update={"had_verdicts": False})
            yield from (revised(protocol, look=look, amends=before, preregistered=one).text for one in (True, False))


def _is_stored(store: Store, sealed: Sealed) -> bool:
    """Tells whether this very study is stored, and refuses a name that is in use for another."""
    seal = store.seal_of(sealed.name)
    if seal is None or seal == sealed.seal:
        return seal is not None
    other = store.sealed(sealed.name)
    amends, changes = sealed.protocol.amends, changes_between(other.protocol, sealed.protocol)
    if store.has_verdicts(other) or store.has_batches(other) or (amends and amends.name == other.name):
        raise WorkbenchError(
            "name_taken",
            f"{sealed.name} is sealed with other settings and is in use, so it cannot change. The differences: "
            f"{changes_words(changes) if changes else 'what it amends'}. Give another "
            + setting("name")
            + ", with "
            + setting("amends", sealed.name)
            + " if this corrects it.",
        )
    return False


def store_draft(store: Store, draft: Draft) -> None:
    """Stores a draft in one transaction. Storing the same draft again adds nothing."""
    protocol = draft.sealed.protocol
    digests = {*filter(None, (protocol.baseline, protocol.candidate)), *(one.digest for one in draft.campaigns)}
    with keeping_forgotten(store, digests):
        for campaign in draft.campaigns:
            store.add_campaign(campaign)
        if not _is_stored(store, draft.sealed):
            store.add_study(draft.sealed, [draft.sitting])
            store.add_calls(draft.calls)
            store.add_labels(draft.sealed, draft.kept_labels)
        elif store.missing_attachments():
            store.add_attachments(draft.sealed)
        restore_terms(store)
        store.add_probe_results(draft.probe_results)
        add_new_labels(store, draft.sealed, draft.labels)


def add_new_labels(store: Store, sealed: Sealed, labels: Sequence[Label]) -> list[Notice]:
    """Stores the labels that do not stand already, so that importing a file twice does no harm. Returns warnings."""
    if not labels:
        return []
    with store.transaction():
        held, notices = store.labels(sealed), []
        stands = {(person(who), key): label for (who, key), label in standing(held).items()}
        if twin := _repeated_reviewer(labels, stands):
            labels = [replace(label, reviewer=twin) for label in labels]
            message = f"These labels only repeat those of “{twin}”, so they add no reviewer. "
            notices.append(Notice("labels_repeated", message + "If they are someone else's, add a `reviewer` column."))
        pairs = [(label, stands.get((person(label.reviewer), label.item))) for label in labels]
        new = [label for label, old in pairs if not (old and _says_same(label, old) and label.source == old.source)]
        store.add_labels(sealed, stamped(new, held))
    if changed := [old for label, old in pairs if old and old.action == "vote" and old.steps != label.steps]:
        names = some(sorted({old.reviewer for old in changed}))
        message = f"These labels replace {count(len(changed), 'earlier vote')} by {names} on the same tasks. "
        notices.append(Notice("labels_replaced", message + "If they are someone else's, give another `reviewer`."))
    return notices


def _says_same(label: Label, old: Label) -> bool:
    return replace(label, reviewer=old.reviewer, source=old.source, at=old.at) == old


def _repeated_reviewer(labels: Sequence[Label], stands: dict[tuple[str, str], Label]) -> str | None:
    """Finds the unnamed reviewer whose votes a new unnamed file only repeats, as a copy of their file would."""
    unnamed = {person(one.reviewer): one.reviewer for one in stands.values() if is_unnamed(one.reviewer)}
    if any(not is_unnamed(label.reviewer) or person(label.reviewer) in unnamed for label in labels):
        return None
    for who, name in sorted(unnamed.items()):
        if all((who, label.item) in stands and _says_same(label, stands[who, label.item]) for label in labels):
            return name
    return None
