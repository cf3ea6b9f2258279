"""Settles the terms that a new study redacts, from its campaigns, its settings and the study that it follows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from workbench.campaign import Campaign
from workbench.digest import digest
from workbench.protocol import Protocol, Sealed
from workbench.redaction import Terms, choose_terms, sealed_terms
from workbench.redaction.first_release import first_release_terms
from workbench.redaction.matching import key_of
from workbench.redaction.names import with_new_names
from workbench.redaction.sealed import TERMS
from workbench.settings import Settings
from workbench.store import Store, named_campaigns


def study_terms(
    store: Store, protocol: Protocol, settings: Settings, campaigns: Sequence[Campaign], audited: Sealed | None = None
) -> Terms:
    """Returns the terms to seal with a protocol.

    An audit adds to its comparison's terms. An amendment keeps its parent's unless it is given others, since a term
    that was dropped by oversight would be sent to the judge.
    """
    given, kept = settings.redact, settings.no_redact
    if parent := audited or (store.sealed(settings.amends) if settings.amends else None):
        theirs = users_terms(store, parent)
        if audited or "redact" not in settings.model_fields_set:
            given = (*_without(theirs.given, settings.no_redact), *given)
        if audited or "no_redact" not in settings.model_fields_set:
            kept = (*_without(theirs.kept, settings.redact), *kept)
    if protocol.rules is None:
        return Terms(given=first_release_terms([], given), names=first_release_terms(campaigns))
    terms = choose_terms(campaigns, given, kept)
    if audited and audited.protocol.rules and not settings.no_redact:
        return sealed_terms(audited.protocol, audited.attachments)._replace(given=terms.given, kept=terms.kept)
    return terms


def extended_terms(parent: Sealed, before: Sequence[Campaign], now: Sequence[Campaign]) -> Terms:
    """Returns an extension's terms: its parent's, which hold only what the old tasks needed, and the new tasks' own."""
    if parent.protocol.rules is None:  # its terms are in the protocol, which the extension copies
        return Terms()
    renamed = [replace(new, name=old.name) for old, new in zip(before, now, strict=True) if old.name != new.name]
    return with_new_names(sealed_terms(parent.protocol, parent.attachments), before, [*now, *renamed])


def users_terms(store: Store, sealed: Sealed) -> Terms:
    """Returns the terms that the user gave a study to hide and to keep, without those that were found for it."""
    protocol, terms = sealed.protocol, sealed_terms(sealed.protocol, sealed.attachments)
    if not protocol.redact:
        return Terms(given=terms.given, kept=terms.kept)
    found = first_release_terms(store.campaigns_of(sealed))
    return Terms(given=tuple(term for term in terms.given if term not in found))


def restore_terms(store: Store) -> None:
    """Finds again the default terms that a bundle without text left out, for studies whose campaigns are back."""
    missing = store.missing_attachments()
    for entry in store.studies() if missing else ():
        sealed_as = entry.protocol.attachments.get(TERMS)
        if sealed_as in missing and not any(store.submissions_without_text(own) for own, _ in named_campaigns(entry)):
            terms = choose_terms(store.campaigns_of(entry), (), ()).to_record()
            if digest(terms) == sealed_as:
                store.add_attachment(terms)


def _without(terms: Iterable[str], others: Iterable[str]) -> list[str]:
    keys = set(map(key_of, others))
    return [term for term in terms if key_of(term) not in keys]
