"""The judge against people, people against each other, and the gain corrected by people."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

from workbench.errors import Notice, count
from workbench.messages import in_app, setting
from workbench.stats.agreement import kappa
from workbench.stats.correction import LEAST_SAMPLE, Task, corrected_gain
from workbench.stats.estimate import Estimate
from workbench.stats.interval import mean, mean_of_known
from workbench.studies.comparison.results import WINNERS, Duel, Human
from workbench.studies.comparison.review import review_order, standing, votes_by_item
from workbench.studies.comparison.sitting import SittingTally, gain_interval
from workbench.studies.tally import Scale, is_free_tie, points, sign
from workbench.trial import Label

Votes = Mapping[str, Sequence[Label]]
"""The votes that stand, by item."""


class RandomSample(NamedTuple):
    """The duels of a random sample that have a blind vote, and how many more were drawn and have none."""

    keys: list[str]
    passed_over: int


def majority(votes: Sequence[Label]) -> int:
    """Returns the winner that more than half of the reviewers name, as 1 or -1, or else 0 for a tie."""
    winner, times = Counter(sign(vote.steps or 0) for vote in votes).most_common(1)[0]
    return winner if 2 * times > len(votes) else 0


def human_gain(votes: Sequence[Label], scale: Scale) -> float:
    return mean([points(vote.steps or 0, scale) for vote in votes])


def reviewer_tables(votes: Votes) -> dict[tuple[str, str], Counter[tuple[int, int]]]:
    """Counts, for each two reviewers, the duels on which both voted blind, by the winners that they named."""
    tables: dict[tuple[str, str], Counter[tuple[int, int]]] = {}
    for own in votes.values():
        for a, b in combinations([vote for vote in own if not vote.unblinded], 2):
            tables.setdefault((a.reviewer, b.reviewer), Counter())[sign(a.steps or 0), sign(b.steps or 0)] += 1
    return tables


def confusion_of(duels: Sequence[Duel], votes: Votes) -> Counter[tuple[int, int]]:
    """Counts the judge's draws by the winner that they name, then by the winner that the reviewers name."""
    winners = ((duel, majority(votes[duel.item.key])) for duel in duels if duel.item.key in votes)
    return Counter((sign(draw.steps), winner) for duel, winner in winners for draw in duel.draws)


def agreement_in(confusion: Counter[tuple[int, int]]) -> float:
    return sum(confusion[way, way] for way in WINNERS) / confusion.total()


def judge_differs(duel: Duel, votes: Votes) -> bool:
    """Tells whether a duel's result, a tie included, is not that of the reviewers' blind votes."""
    blind = [vote for vote in votes.get(duel.item.key, ()) if not vote.unblinded]
    return bool(blind and duel.draws) and duel.tally is not None and sign(duel.tally.gain) != majority(blind)


def people_findings(
    tallied: SittingTally, labels: Sequence[Label], for_review: Collection[str]
) -> tuple[Human | None, list[Notice]]:
    """Computes the findings on people and their warnings.

    A vote cast after seeing the duel unblinded may echo the judge, so no figure uses it.
    """
    every = votes_by_item(labels)
    if not every:
        return None, []
    votes, by_people = votes_by_item(labels, blind_only=True), tallied.protocol.by_people
    confusion = confusion_of(() if by_people else tallied.duels, votes)
    corrected, basis = (
        (None, "People are the judge here.") if by_people else _correct(tallied, votes, labels, for_review)
    )
    notices = []
    if unblinded := sum(vote.unblinded for own in every.values() for vote in own):
        message = f"Left out of every figure: {count(unblinded, 'vote')} cast after the duel had been seen unblinded."
        notices.append(Notice("unblinded_votes", message))
    if votes and not by_people and set(votes) <= set(for_review):
        message = "Only disputed duels are labelled, so the judge's agreement with people looks worse than it is."
        notices.append(Notice("labels_disputed_only", message))
    human = Human(
        agreement=agreement_in(confusion) if confusion else None,
        kappa=kappa(confusion),
        reviewer_kappa=mean_of_known(map(kappa, reviewer_tables(votes).values())),
        corrected_gain=corrected,
        basis=basis,
        labelled=len(votes),
        both_bad=sum(any(vote.both_bad for vote in own) for own in votes.values()),
        reviewers=sorted({vote.reviewer for own in every.values() for vote in own}),
        confusion={row: {column: confusion[a, b] for b, column in WINNERS.items()} for a, row in WINNERS.items()},
    )
    return human, notices


def _correct(
    tallied: SittingTally, votes: Votes, labels: Sequence[Label], for_review: Collection[str]
) -> tuple[Estimate | None, str]:
    """Returns the gain corrected by people, and a sentence on what it rests on or still needs."""
    protocol = tallied.protocol
    if not tallied.judged or tallied.unanswered:
        return None, "The corrected gain waits for the judge to finish."
    known = {duel.item.key: 0.0 for duel in tallied.duels if is_free_tie(protocol, duel.item)}
    people = known | {key: human_gain(own, protocol.scale) for key, own in votes.items()}
    paired = [duel.item for duel in tallied.duels if duel.item.candidate is not None]
    for items in (paired, [item for item, _ in tallied.judged]):
        if all(item.key in people for item in items):
            gain = gain_interval(protocol, [people[item.key] for item in items], items)
            return gain, f"People's own gain: all {count(len(items), 'task')} are labelled or identical."
    # Were only some disputes set apart, the rest would have no chance of being in the sample.
    settled = set(known) | (set(for_review) if all(key in people for key in for_review) else set())
    drawn = _random_sample(tallied, votes, labels, settled)
    return _from_sample(tallied, people, settled, len(settled) - len(known), drawn)


def _from_sample(
    tallied: SittingTally, people: Mapping[str, float], settled: set[str], disputes: int, drawn: RandomSample
) -> tuple[Estimate | None, str]:
    """Corrects the gain from a random sample. People's gain is known for the `settled` tasks, `disputes` included."""
    sizes = Counter(item.cluster for item, _ in tallied.judged)
    usual = sizes.total() / len(sizes)
    tasks = {
        item.key: Task(result.gain, people.get(item.key, 0), usual / sizes[item.cluster])
        for item, result in tallied.judged
    }
    others = {key: task for key, task in tasks.items() if key not in settled}
    sample = [others[key] for key in drawn.keys if key in others]
    if len(sample) < LEAST_SAMPLE:
        how = in_app(
            "with " + setting("random_labels", True) + " if they are one.",
            "under Review → Agreement if they are such a sample.",
        )
        return None, (
            f"The corrected gain needs blind votes on a random sample of {LEAST_SAMPLE} duels or more, and has "
            f"{len(sample)}. Work through the review queue, or import labels " + how
        )
    gain = corrected_gain(
        [tasks[key] for key in settled],
        list(others.values()),
        sample,
        tallied.protocol.max_points,
        len(sizes),
        tallied.protocol.alpha,
    )
    basis = f"From a random sample of {count(len(sample), 'duel')}"
    if disputes:
        basis += f" and {count(disputes, 'reviewed dispute')}"
    if drawn.passed_over:
        basis += f"; {drawn.passed_over:,} in the sample had no blind vote, which may bias it"
    return gain, basis + "."


def _random_sample(
    tallied: SittingTally, votes: Votes, labels: Sequence[Label], settled: Collection[str]
) -> RandomSample:
    """Finds the random sample: the reviewed start of the seeded order, and imported labels declared random."""
    opened = {*(item for _, item in standing(labels)), *tallied.forgotten}  # the queue passes over those
    order = (key for key in review_order(tallied.protocol, tallied.duels) if key not in settled)
    start = list(takewhile(opened.__contains__, order))
    if not any(vote.source == "review" for key in start for vote in votes.get(key, ())):
        start = []
    declared = (key for key, own in votes.items() if any(vote.source == "imported_random" for vote in own))
    keys = sorted({*(key for key in start if key in votes), *declared})
    return RandomSample(keys, sum(key not in votes for key in start))
