"""What an amendment keeps of its parent. If it began afresh, one could amend until the verdicts pleased."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.campaign import SubmissionLookup
from workbench.errors import Notice, count
from workbench.prompts import render
from workbench.protocol import Sealed, call_key
from workbench.store import Store
from workbench.studies import family_of, study_of
from workbench.studies.comparison.review import count_votes
from workbench.studies.questions import material_of
from workbench.trial import Call, Label, Sitting


def kept_calls(
    store: Store, parent: Sealed, sealed: Sealed, sitting: Sitting, lookup: SubmissionLookup
) -> Iterator[Call]:
    """Yields the parent's verdicts on the very same requests."""
    if sealed.protocol.imported:
        return
    earlier = store.sittings(parent)[0].id
    study, judges = study_of(sealed), {judge.label: judge for judge in sealed.protocol.judges}
    planned = set(study.plan(sealed, sitting))
    for call in store.calls(earlier):
        if call.verdict.status == "valid" and call.trial in planned:
            judge = judges[call.trial.judge]
            request = render(study.pose(sealed, call.trial, lookup), judge.layout)
            if call.key == call_key(earlier, judge, request, call.trial):
                key = call_key(sitting.id, judge, request, call.trial)
                yield replace(call, sitting=sitting.id, key=key, source="inherited")


def kept_labels(
    store: Store, parent: Sealed, sealed: Sealed, lookup: SubmissionLookup
) -> tuple[list[Label], list[Notice]]:
    """Keeps people's votes on the same work under the same rubric, and who has seen which duel unblinded."""
    labels = store.labels(parent) if family_of(sealed.protocol) == "comparison" else []

    def same_work(key: str) -> bool:
        old, new = parent.items[key], sealed.items.get(key)
        if new is None or None in (old.candidate, new.candidate):
            return False
        return material_of(parent, old, store.submission) == material_of(sealed, new, lookup)

    same = set(filter(same_work, {label.item for label in labels}))
    same_rubric = parent.protocol.rubric == sealed.protocol.rubric
    kept = [label for label in labels if label.item in same and (same_rubric or label.action == "seen")]
    if not (lost := count_votes(labels) - count_votes(kept)):
        return kept, []
    why = "their duels have changed or are left out" if same_rubric else "they were cast under another rubric"
    message = f"This lacks {count(lost, 'vote')} by people on {parent.name}, because {why}."
    return kept, [Notice("votes_not_kept", message)]
