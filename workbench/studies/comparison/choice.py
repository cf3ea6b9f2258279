"""Choosing among a jury's judges: their prices, and their agreement with people."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from workbench.protocol import Judge, Protocol
from workbench.stats.agreement import kappa
from workbench.stats.binomial import wilson
from workbench.stats.selection import could_be_best
from workbench.studies.comparison.people import Votes, agreement_in, confusion_of
from workbench.studies.comparison.results import Duel, Juror, Jury, PeopleAgreement


def with_prices(jury: Jury, protocol: Protocol, per_answer: Mapping[str, float]) -> Jury:
    """Adds each judge's price for 1,000 duels. `per_answer` is what an answer has cost, by judge, where known."""
    answers = 1000 * protocol.draws * (2 if protocol.orders == "both" else 1)

    def price(judge: Judge) -> float | None:
        if judge.label in per_answer:
            return round(per_answer[judge.label] * answers, 6)
        return 0.0 if judge.local or (judge.remote and not judge.paid) else None

    pairs = zip(jury.judges, protocol.judges, strict=True)
    return replace(jury, judges=[replace(juror, cost_per_1000=price(judge)) for juror, judge in pairs])


def with_people(jury: Jury, duels: Sequence[Duel], votes: Votes) -> Jury:
    """Adds each judge's agreement with these blind votes, and the choice that follows from it."""
    labelled = [duel for duel in duels if duel.item.key in votes]
    alone = [_heard_by(juror.label, labelled) for juror in jury.judges]
    by_task = [{duel.item.key: agreement_in(confusion_of([duel], votes)) for duel in own} for own in alone]
    contending = could_be_best(by_task, {duel.item.key: duel.item.cluster for duel in labelled}, 1)
    jurors = [
        replace(juror, human=_agreement(own, votes, could) if own else None)
        for juror, own, could in zip(jury.judges, alone, contending, strict=True)
    ]
    return replace(jury, judges=jurors, choice=_cheapest(contenders(jurors)))


def contenders(jurors: Sequence[Juror]) -> list[Juror]:
    """Lists the judges that could be the best, those that agree most with people first."""
    could = [juror for juror in jurors if juror.human and juror.human.could_be_best]
    return sorted(could, key=lambda juror: -juror.human.agreement if juror.human else 0)


def _heard_by(label: str, duels: Sequence[Duel]) -> list[Duel]:
    """Keeps one judge's draws, and the duels that have any."""
    own = (duel._replace(draws=[draw for draw in duel.draws if draw.judge == label]) for duel in duels)
    return [duel for duel in own if duel.draws]


def _agreement(duels: Sequence[Duel], votes: Votes, could: bool) -> PeopleAgreement:
    confusion = confusion_of(duels, votes)
    share = agreement_in(confusion)
    return PeopleAgreement(share, *wilson(share, len(duels)), kappa(confusion), len(duels), could)


def _cheapest(could: Sequence[Juror]) -> str | None:
    prices = {juror.label: juror.cost_per_1000 for juror in could if juror.cost_per_1000 is not None}
    if len(could) == 1:
        return could[0].label
    if prices and (len(prices) == len(could) or not min(prices.values())):
        return min(prices, key=prices.__getitem__)
    return None
