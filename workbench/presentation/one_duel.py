"""One duel in full, as plain data and as text for the terminal and notebooks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from workbench.blinding import Material
from workbench.phrases import Figures
from workbench.presentation.blocks import Fact, Passage
from workbench.presentation.criteria import criterion_gains
from workbench.presentation.material import RESULT, Piece, pieces_of, shared_pieces
from workbench.question import MARGIN_NAMES
from workbench.studies.comparison.results import MARGIN_KEYS, WINNERS, Comparison, Duel
from workbench.studies.duel import DUEL
from workbench.studies.tally import sign
from workbench.trial import Call, Side, Sitting, Status, unseat


@dataclass(frozen=True, kw_only=True)
class DuelCall:
    """One call to a judge about a duel."""

    sitting: int
    """The number of its sitting. The first is the finding."""
    question: str
    """`duel`, or the side that was scored alone."""
    judge: str
    """The judge's label."""
    first: Side | None
    """Who sat in seat A."""
    draw: int
    """From 1."""
    status: Status
    """`valid`, `declined`, `invalid` or `fault`."""
    verdict: str | float | None
    """As the judge gave it, such as `A_clear`, or a score."""
    margin: str | None
    """The verdict with the seats turned into sides, such as `candidate_clear`."""
    justification: str
    """The judge's own words."""
    reason: str | None
    """Why there is no verdict."""


@dataclass(frozen=True, kw_only=True)
class DuelVote:
    """A reviewer's vote that stands."""

    reviewer: str
    """The reviewer's name."""
    margin: str
    """Such as `baseline_slight`."""
    note: str
    """The reviewer's own words."""
    unblinded: bool
    """Whether they had seen the sides' names."""


@dataclass(frozen=True, kw_only=True)
class FullDuel:
    """One duel of a comparison: the work as the judge saw it, and all that was said of it."""

    name: str
    """The comparison's name."""
    duel: str
    """The duel's key."""
    summary: str
    """Its outcome in one sentence."""
    simulated: bool
    """Whether the verdicts are simulated."""
    category: str | None
    """The task's category."""
    winner: str | None
    """`baseline`, `tie` or `candidate`. None where the duel is missing."""
    margin: str | None
    """The margin nearest to the gain."""
    gain: float | None
    """The candidate's lead in points."""
    criteria: dict[str, float | None]
    """The gain on each criterion."""
    brief: str | None
    """The task, with any reference and context that both sides share."""
    baseline: str
    """The baseline's work."""
    candidate: str | None
    """The candidate's work. None where it lacks the task."""
    calls: list[DuelCall]
    """Every call in every sitting, including those that failed."""
    votes: list[DuelVote]
    """The reviewers' votes."""


def full_duel(
    found: Comparison, duel: Duel, steps: int | None, material: Material, calls: Sequence[tuple[Sitting, Call]]
) -> FullDuel:
    """Gathers a duel. `steps` is the margin nearest to its gain."""
    key, tally = duel.item.key, duel.tally
    works = [_as_text([piece for group in pieces_of(one) for piece in group]) for one in material.exhibits]
    outcome = "no result, which does not count as a tie"
    if tally and steps is not None:
        result = f"a {MARGIN_NAMES[abs(steps)]} win for the {WINNERS[sign(steps)]}" if steps else "a tie"
        result = f"close to a tie, with the {WINNERS[sign(tally.gain)]} ahead" if tally.gain and not steps else result
        outcome = f"{result}. The gain is {Figures(found.detail.protocol.width).signed(tally.gain)} points"
        outcome += (
            ", and the judge's votes dispute it" * tally.disputed
            + ", since the work is identical" * duel.item.identical
        )
    return FullDuel(
        name=found.name,
        duel=key,
        summary=f"{'Simulated: duel' if found.simulated else 'Duel'} {key} of {found.name}: {outcome}.",
        simulated=found.simulated,
        category=duel.item.category,
        winner=WINNERS[sign(tally.gain)] if tally else None,
        margin=None if steps is None else MARGIN_KEYS[steps],
        gain=tally.gain if tally else None,
        criteria=criterion_gains(found, key),
        brief=_as_text(shared_pieces(material)) or None,
        baseline=works[0],
        candidate=works[1] if works[1:] else None,
        calls=[_call(sitting, call) for sitting, call in calls],
        votes=[
            DuelVote(reviewer=one.reviewer, margin=MARGIN_KEYS[one.steps or 0], note=one.note, unblinded=one.unblinded)
            for one in found.detail.votes.get(key, ())
        ],
    )


def _call(sitting: Sitting, call: Call) -> DuelCall:
    trial, verdict = call.trial, call.verdict
    margin = verdict.value if trial.arm == DUEL else None
    return DuelCall(
        sitting=sitting.number,
        question=trial.arm,
        judge=trial.judge,
        first=trial.first,
        draw=trial.draw,
        status=verdict.status,
        verdict=verdict.value,
        margin=MARGIN_KEYS[unseat(margin, trial.first)] if isinstance(margin, str) else None,
        justification=verdict.justification,
        reason=verdict.reason,
    )


def _as_text(pieces: Sequence[Piece]) -> str:
    """Joins pieces, each under its title."""
    blocks = []
    for piece in pieces:
        title = (
            "" if piece.title == "Brief" else piece.title + f" · {piece.status.replace('_', ' ')}" * bool(piece.status)
        )
        result = "" if piece.result is None else f"[{RESULT}]\n{piece.result}"
        blocks.append("\n".join(filter(None, (title and f"[{title}]", piece.text, piece.remark, result))))
    return "\n\n".join(blocks)


def _heading(call: DuelCall) -> str:
    """Says who was asked what, and the answer. The seats are the key to the justification's A and B."""
    seats = f"the {call.first} as A" if call.first else "order not recorded"
    asked = seats if call.question == DUEL else f"scoring the {call.question}"
    sitting = f"run {call.sitting}, " if call.sitting > 1 else ""
    answer = "no verdict" if call.verdict is None else f"{call.verdict}" + f" ({call.margin})" * bool(call.margin)
    return f"{call.judge}, {sitting}{asked}, draw {call.draw}: {answer}"


def duel_facts(duel: FullDuel) -> Iterator[Fact]:
    if duel.category:
        yield "Category", duel.category
    yield from ((name, "no result" if gain is None else f"{gain:+.3g} points") for name, gain in duel.criteria.items())


def duel_passages(duel: FullDuel) -> Iterator[Passage]:
    if duel.brief:
        yield Passage("Brief", duel.brief)
    yield Passage("Baseline", duel.baseline)
    yield Passage("Candidate", "It lacks this task." if duel.candidate is None else duel.candidate)
    yield from (Passage(_heading(call), call.justification or call.reason or "") for call in duel.calls)
    for vote in duel.votes:
        yield Passage(f"Reviewer {vote.reviewer}{', not blind' * vote.unblinded}: {vote.margin}", vote.note)


def justifications(sitting: Sitting, calls: Iterator[Call]) -> Mapping[str, str]:
    """Joins the justifications of each duel, each after a line that says who wrote it and who sat where."""
    written: dict[str, list[str]] = {}
    for call in calls:
        if call.trial.arm == DUEL and call.verdict.status == "valid" and call.verdict.justification:
            text = f"[{_heading(_call(sitting, call))}]\n{call.verdict.justification}"
            written.setdefault(call.trial.item, []).append(text)
    return {key: "\n\n".join(sorted(texts)) for key, texts in written.items()}
