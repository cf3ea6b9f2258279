"""Seals the two steps of an explanation: the proposal of themes, and the tagging of the duels with them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from workbench.absent_text import NoTextError
from workbench.digest import digest, short, shuffled
from workbench.errors import Notice, WorkbenchError, count
from workbench.messages import command
from workbench.prompts import WORDING
from workbench.protocol import RULES, Item, Judge, Link, Protocol, Sealed
from workbench.sealing.assembly import revised
from workbench.sealing.draft import Draft
from workbench.store import Store
from workbench.studies import duel
from workbench.studies.explain.asking import GROUPS, PROPOSAL, PROPOSE, TAG, TAGGING, THEMES
from workbench.studies.explain.reasons import (
    CUT,
    MOST_CHARACTERS,
    REASONS,
    Reason,
    favoured,
    gather_reasons,
    sealed_reason,
    winners_of,
)
from workbench.trial import SIDES, now

DUELS_A_CALL = 20
_MOST_SAMPLED, _SAMPLE_CHARACTERS = 100, 50_000


def draft_proposal(store: Store, comparison: Sealed, model: Judge, seed: int, *, loaded: bool) -> Draft:
    """Seals the first step, with the justifications that both steps read. `loaded` marks a bundle's model."""
    log, name = store.log(comparison), comparison.name
    if store.lacks_replies(log.sittings[0][0].id):
        raise NoTextError(f"the judge's justifications in {name}", "To restore them, load a bundle that has the text.")
    found = duel.analyse(comparison, log)
    winners = winners_of(found)
    if not winners:
        first = " First: " + command("run", name, app="Start its run") + "." if found.state == "sealed" else ""
        raise WorkbenchError(
            "nothing_to_explain", f"No duel of {name} has a winner, so there is nothing to explain." + first
        )
    if not (reasons := gather_reasons(comparison, log, winners)):
        message = f"No verdict of {name} has a judge's justification. A file of verdicts gives it in `justification`."
        raise WorkbenchError("nothing_to_explain", message)
    wins = sum(side == "candidate" for side in winners.values())
    kept = ("baseline", "candidate", "target_role", "max_project_chars", "range", "scale", "orders", "aggregate")
    protocol = Protocol(
        rules=RULES,
        study=PROPOSAL,
        attachments={},
        judges=(model,),
        rubric=PROPOSE,
        prompts={key: WORDING[key] for key in ("fence", "text_reply")},
        redact=(),
        simulated_scores=found.simulated,
        draws=1,
        repeats=0,
        seed=seed,
        preregistered=False,
        target=Link(name=name, seal=comparison.seal),
        # One seal can be run twice with other verdicts, so the sitting says whose reasons these are.
        options={"sitting": log.sittings[0][0].id, "wins": wins, "losses": len(winners) - wins},
        **{field: getattr(comparison.protocol, field) for field in kept},
    )
    notices = tuple(_notices(len(winners), reasons, unfinished=found.state == "partial"))
    like = replace(comparison, notices=notices, loaded=loaded)
    return _draft(store, like, protocol, [_sample(reasons, seed)], {REASONS: reasons})


def draft_tagging(store: Store, proposal: Sealed, themes: Sequence[tuple[str, str]]) -> Draft:
    """Seals the second step. Wins and losses are shuffled together, in calls of about the same size."""
    reasons = proposal.attachments[REASONS]
    keys = shuffled(reasons, proposal.protocol.seed, "tagging")
    calls = -(-len(keys) // DUELS_A_CALL)
    options = proposal.protocol.options | {"proposal": proposal.seal}
    protocol = revised(proposal.protocol, study=TAGGING, rubric=TAG, options=options)
    groups = [keys[start::calls] for start in range(calls)]
    return _draft(store, proposal, protocol, groups, {REASONS: reasons, THEMES: themes})


def _sample(reasons: Mapping[str, Reason], seed: int) -> list[str]:
    """Draws from the losses and the wins in turn, so that the faults of the side that rarely loses are seen too."""
    order = shuffled(reasons, seed, "themes")
    in_turn = zip_longest(*([key for key in order if reasons[key].winner == side] for side in SIDES))
    sample, room = list[str](), _SAMPLE_CHARACTERS
    for key in (key for key in chain.from_iterable(in_turn) if key is not None):
        room -= len(reasons[key].shown)
        if room < 0 or len(sample) == _MOST_SAMPLED:
            break
        sample.append(key)
    return shuffled(sample, seed, "themes shown")


def _notices(decided: int, reasons: Mapping[str, Reason], *, unfinished: bool) -> Iterator[Notice]:
    if unfinished:
        message = f"The comparison was unfinished: this covers the {count(decided, 'duel')} decided by then."
        yield Notice("explained_early", message)
    if lacking := decided - len(reasons):
        message = f"There is no justification for the winner of {count(lacking, 'duel')}, which therefore get no theme."
        yield Notice("no_justification", message)
    if long := sum(any(words == CUT for *_, words in reason.masks) for reason in reasons.values()):
        message = (
            f"Of {count(long, 'long justification')} the model sees {MOST_CHARACTERS:,} characters: start and end."
        )
        yield Notice("justifications_shortened", message)


def _draft(
    store: Store, like: Sealed, protocol: Protocol, groups: Sequence[Sequence[str]], material: Mapping[str, object]
) -> Draft:
    """Seals a step with one item for each call, or finds it among the stored studies, under whatever name."""
    assert protocol.target is not None
    stem = f"{protocol.target.name[:80]}-{protocol.study}"
    by_call = {f"call-{number}": keys for number, keys in enumerate(groups, 1)}
    items = [Item(key=key, task_id=key, cluster=key).to_record() for key in by_call]
    attachments = {"items": items, GROUPS: by_call, **material}
    protocol = revised(protocol, attachments={part: digest(value) for part, value in attachments.items()})
    for entry in store.studies():
        if entry.protocol.study == protocol.study and revised(entry.protocol, target=protocol.target) == protocol:
            return Draft.resuming(store, store.sealed(entry.name), ())
    sealed = Sealed(
        name="",
        text=protocol.text,
        attachments=attachments,
        baseline_name=like.baseline_name,
        candidate_name=like.candidate_name,
        created=now(),
        notices=like.notices,
        loaded=like.loaded,
    )
    name = f"{stem}-{short(sealed.seal)}"
    return Draft(sealed=replace(sealed, name=name), campaigns=(), sitting=store.new_sitting(1), stored=False)


def steps_of(store: Store, study: Sealed, *kinds: str) -> list[str]:
    """Names the stored steps of a comparison's explanations, oldest first: those of these kinds, or else all."""
    sitting = store.sittings(study)[0].id
    return [
        entry.name
        for entry in store.studies()
        if entry.protocol.study in (kinds or (PROPOSAL, TAGGING)) and entry.protocol.options.get("sitting") == sitting
    ]


def unfounded_reasons(store: Store, step: Sealed) -> Iterator[str]:
    """Yields a sentence for each justification in an explanation that its comparison, if here, does not hold."""
    sitting = step.protocol.options.get("sitting", "")
    if step.protocol.study not in (PROPOSAL, TAGGING) or not (comparison := store.owner_of(sitting)):
        return
    for key in step.attachments.get(REASONS, ()):
        winner, text, _ = sealed_reason(step, key)
        held = (favoured(call) for call in store.calls(sitting, key) if call.verdict.justification == text)
        if not any(lead and lead[0] == winner for lead in held):
            yield f"{step.name} holds a justification for the duel {key} that {comparison} does not."
