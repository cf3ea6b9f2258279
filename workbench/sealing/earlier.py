"""Finds the study that the first release sealed with the same command, so that the command still resumes it.

Today the command gives another seal: the rules, the wording and the default redaction have changed, and readers keep
more of a file. So the protocols are compared without those, and then the campaigns.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from workbench.campaign import Campaign, Submission
from workbench.digest import canonical
from workbench.errors import Notice, WorkbenchError
from workbench.messages import command, setting
from workbench.protocol import Protocol, Sealed
from workbench.redaction import sealed_terms
from workbench.redaction.first_release import first_release_terms
from workbench.settings.rubrics import current_wording
from workbench.store import Store
from workbench.studies.audits.archive import GAINS
from workbench.studies.audits.variants import HANDED_OVER, VARIANTS

_ROLES = ("baseline", "candidate", "rescored")
_NOT_CHOSEN = {*_ROLES, "rules", "prompts", "redact", "attachments", "preregistered", "look"}
"""The fields of a protocol that are compared apart, or that follow from the release and not from the command."""
SEEN_FIELDS = ("prompt", "revised_prompt", "reference", "output", "messages", "files", "failed")

Likeness = Literal["same", "reread", "similar", "other"]
"""How a campaign compares with a stored one: the same; the same words, split otherwise; the same work with other rows,
scores or traces; or other work."""


class Earlier(NamedTuple):
    """What the first release's studies mean for a new draft."""

    resumed: Sealed | None
    campaigns: Sequence[Campaign]
    """The resumed study's campaigns, as they were stored."""
    notices: list[Notice]


def find_earlier(
    store: Store, new: Sealed, campaigns: Sequence[Campaign], named: Sequence[str], stem: str | None
) -> Earlier:
    """Looks for the first release's study of this command, and refuses where its files are now read differently.

    `named` are the terms that the user gave to redact. `stem` begins the name of a study that was given none.
    """
    notices = []
    for entry in reversed(store.studies()):
        called = entry.name.rpartition("-")[0] == stem if stem is not None else entry.name == new.name
        if not called or entry.protocol.rules:
            continue
        if _choices(entry.protocol, campaigns) != _choices(new.protocol, campaigns):
            continue
        old = store.sealed(entry.name)
        digests = [digest for role in _ROLES if (digest := getattr(old.protocol, role))]
        if len(digests) != len(campaigns):
            continue
        stored = [store.campaign(digest, one.name) for digest, one in zip(digests, campaigns, strict=True)]
        likeness = {
            _likeness(before, one, old.protocol.target_role) for before, one in zip(stored, campaigns, strict=True)
        }
        if "other" in likeness or not _same_terms(old.protocol, new, stored, named):
            continue
        if likeness == {"same"} and _given_material(old) == _given_material(new):
            return Earlier(old, stored, [] if new.protocol.rules is None else [_resumed(old.name)])
        lead = f"An earlier release sealed {old.name} with these settings, but "
        way_on = "To go on with it, use " + command("run", old.name) + "."
        if "reread" in likeness:
            raise WorkbenchError(
                "read_differently",
                f"{lead}its files are now read differently, because a reader has been corrected or they were edited. "
                + way_on
                + " To seal a new study of them as they are read now, give a new "
                + setting("name")
                + ". Nothing was stored or spent.",
            )
        notices = [Notice("earlier_study", f"{lead}from files that read differently. This is a new study. " + way_on)]
    return Earlier(None, (), notices)


def _resumed(name: str) -> Notice:
    message = (
        f"This resumes {name}, which an earlier release sealed, under that release's wording and rules. For a new "
        "study under today's, give a new "
    )
    return Notice("earlier_rules", message + setting("name") + ".")


def _choices(protocol: Protocol, campaigns: Sequence[Campaign]) -> dict[str, object]:
    """Returns what the user chose of a protocol."""
    chosen = protocol.model_dump(mode="json", exclude_none=True, exclude=_NOT_CHOSEN)
    for holder in (chosen, chosen["options"]):  # the layout audit has a second rubric
        if "rubric" in holder:
            holder["rubric"] = current_wording(holder["rubric"])
    if protocol.amends:
        chosen["amends"] = protocol.amends.seal
    if protocol.anchor and protocol.anchor.parent:
        chosen["anchor"] = protocol.anchor.parent.seal
    if protocol.baseline and campaigns[1:] and campaigns[1].scorer:  # it then follows from the wording
        del chosen["same_scorer"]
    return chosen


def _same_terms(old: Protocol, new: Sealed, campaigns: Sequence[Campaign], named: Sequence[str]) -> bool:
    terms = sealed_terms(new.protocol, new.attachments)
    if new.protocol.rules is None and set(old.redact) == set(terms.hidden):  # an audit has its comparison's terms
        return True
    return not terms.kept and old.redact == first_release_terms(campaigns[:2], named)


def _given_material(sealed: Sealed) -> str:
    """Returns the attachments that the user's files gave, and not those that blinding made."""
    given = {name: sealed.attachments.get(name) for name in ("probes", "verdicts", GAINS)}
    variants: Mapping[str, object] = sealed.attachments.get(VARIANTS, {})
    return canonical([given, {arm: own for arm, own in variants.items() if arm != HANDED_OVER}])


def _likeness(old: Campaign, new: Campaign, role: str) -> Likeness:
    if old.digest in (new.digest, new.without_parts().digest):
        return "same"
    pairs = [(one, new.submissions[key]) for key, one in old.submissions.items() if key in new.submissions]
    if not pairs:  # ids that are made from the briefs change with them
        made_up = old.derived_ids and _same_words(old.submissions.values(), new.submissions.values(), role)
        return "reread" if made_up else "other"
    if not all(_same_words([before], [now], role) for before, now in pairs):
        return "other"
    reread = any(getattr(before, name) != getattr(now, name) for before, now in pairs for name in SEEN_FIELDS)
    return "reread" if reread else "similar"


def _same_words(old: Iterable[Submission], new: Iterable[Submission], role: str) -> bool:
    """Tells whether the work that is graded now holds only words that the stored work and traces held."""
    held = [text for one in old for text in (one.text(role), one.trace or "")]
    return _words([one.text(role) for one in new]) <= _words(held)


def _words(texts: Sequence[str]) -> set[str]:
    """Returns the words of texts. One that was stored as JSON or as a Python value has its line breaks escaped."""
    return set(re.findall(r"\w+", re.sub(r"\\[nrt]", " ", " ".join(texts))))
