"""What an amendment keeps of its ancestors. If it began afresh, one could amend until the verdicts pleased."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from workbench.campaign import SubmissionLookup
from workbench.errors import Notice, count, some
from workbench.prompts import render
from workbench.protocol import Amendment, Protocol, Sealed, call_key, parse_protocol
from workbench.sealing.assembly import revised
from workbench.store import Store
from workbench.studies import family_of, study_of
from workbench.studies.comparison.attempts import Ancestor
from workbench.studies.comparison.review import standing
from workbench.studies.questions import material_of
from workbench.trial import Call, Label, Sitting
from workbench.votes import person


def ancestry(store: Store, link: Amendment | None) -> Iterator[Ancestor]:
    """Yields the study that a link names, then the one that it amends or extends, and so on."""
    while link:
        text = store.protocol_text(link.seal)
        protocol = parse_protocol(link.name, text) if text else None
        yield Ancestor(link, protocol)
        link = protocol.parent if protocol else None


def stored_ancestors(store: Store, parent: Amendment | None) -> list[Sealed]:
    """Returns the ancestors that the workspace holds, the nearest first. One may be here under another name."""
    studies, found = store.studies() if parent else [], []
    for link, _ in ancestry(store, parent):
        if names := [entry.name for entry in studies if entry.seal == link.seal]:
            found.append(store.sealed(link.name if store.current_name(link.name) in names else names[0]))
    return found


def with_ancestors_verdicts(store: Store, protocol: Protocol) -> Protocol:
    """Marks an amendment as made after verdicts if any ancestor has some, even where its parent has none."""
    link = protocol.amends
    stated = any(one.link.had_verdicts for one in ancestry(store, link))
    if link is None or not (stated or any(map(store.has_verdicts, stored_ancestors(store, link)))):
        return protocol
    return revised(protocol, amends=link.model_copy(update={"had_verdicts": True}), preregistered=False)


def kept_calls(
    store: Store, ancestors: Sequence[Sealed], sealed: Sealed, sitting: Sitting, lookup: SubmissionLookup
) -> Iterator[Call]:
    """Yields the ancestors' verdicts on the very same requests. Where several have one, the nearest counts."""
    if sealed.protocol.imported:
        return
    study, judges = study_of(sealed), {judge.label: judge for judge in sealed.protocol.judges}
    unanswered = set(study.plan(sealed, sitting))
    for ancestor in ancestors:
        earlier = store.sittings(ancestor)[0].id
        for call in store.calls(earlier) if unanswered else ():
            if call.verdict.status == "valid" and call.trial in unanswered:
                judge = judges[call.trial.judge]
                request = render(study.pose(sealed, call.trial, lookup), judge.layout)
                if call.key == call_key(earlier, judge, request, call.trial):
                    unanswered.remove(call.trial)
                    key = call_key(sitting.id, judge, request, call.trial)
                    yield replace(call, sitting=sitting.id, key=key, source="inherited")


def kept_labels(
    store: Store, ancestors: Sequence[Sealed], sealed: Sealed, lookup: SubmissionLookup
) -> tuple[list[Label], list[Notice]]:
    """Keeps people's votes on the same work under the same rubric, and who has seen which duel unblinded.

    Of one reviewer's doings on one duel the nearest ancestor's record counts, so that a withdrawn vote stays withdrawn.
    """
    kept: list[Label] = []
    notices: list[Notice] = []
    voters: dict[tuple[str, str, bool], Sealed] = {}
    for ancestor in (one for one in ancestors if family_of(one.protocol) == "comparison"):
        labels, known = store.labels(ancestor), set(map(_subject, kept))
        own = [one for one in _applicable(store, ancestor, labels, sealed, lookup) if _subject(one) not in known]
        if sealed.items.keys() - ancestor.items.keys() and any(one.source == "imported_random" for one in own):
            own = [replace(one, source="imported") if one.source == "imported_random" else one for one in own]
            notices.append(_outgrown_sample(ancestor))
        kept += own
        voters = {_subject(one): ancestor for one in standing(labels).values() if one.action == "vote"} | voters
    known = set(map(_subject, kept))
    lost = [ancestor for key, ancestor in voters.items() if key not in known]
    if not lost:
        return kept, notices
    why = {
        "their duels have changed or are left out"
        if ancestor.protocol.rubric == sealed.protocol.rubric
        else "they were cast under another rubric"
        for ancestor in lost
    }
    names = some(dict.fromkeys(ancestor.name for ancestor in lost))
    message = f"This lacks {count(len(lost), 'vote')} by people on {names}, because {', or '.join(sorted(why))}."
    return kept, [*notices, Notice("votes_not_kept", message)]


def _outgrown_sample(ancestor: Sealed) -> Notice:
    return Notice(
        "sample_outgrown",
        f"The labels that were a random sample of {ancestor.name} are kept, but cannot correct this gain, since the "
        "new tasks had no chance of being among them. Label a random sample of all the tasks.",
    )


def _subject(label: Label) -> tuple[str, str, bool]:
    return person(label.reviewer), label.item, label.action == "seen"


def _applicable(
    store: Store, ancestor: Sealed, labels: Sequence[Label], sealed: Sealed, lookup: SubmissionLookup
) -> list[Label]:
    forgotten = store.forgotten_items(ancestor.name)

    def same_work(key: str) -> bool:
        old, new = ancestor.items[key], sealed.items.get(key)
        if new is None or None in (old.candidate, new.candidate):
            return False
        if key in forgotten:  # only its digests are left to go by
            was, now = ancestor.protocol, sealed.protocol
            return (was.baseline, was.candidate) == (now.baseline, now.candidate)
        return material_of(ancestor, old, store.submission) == material_of(sealed, new, lookup)

    same = set(filter(same_work, {label.item for label in labels}))
    same_rubric = ancestor.protocol.rubric == sealed.protocol.rubric
    return [label for label in labels if label.item in same and (same_rubric or label.action == "seen")]
