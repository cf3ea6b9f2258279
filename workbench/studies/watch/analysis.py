"""Tests a study's sittings for a change in the judge."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.protocol import Protocol, Sealed
from workbench.stats.betting import THRESHOLD, Evidence, Family, Stream, weigh
from workbench.studies.results import served_models
from workbench.studies.shifts import NEGLIGIBLE_SHARE
from workbench.studies.watch import wording
from workbench.studies.watch.answers import Answers, answers_of, first_sitting, scatter_of, shift_of
from workbench.studies.watch.results import Change, NewModel, Watch, WatchDetail
from workbench.studies.watch.sittings import RECENT, Held, between_resets
from workbench.trial import Sitting


class _Alarm(NamedTuple):
    raised: Sitting
    since: Sitting
    kind: Change
    judge: str


class _Tested(NamedTuple):
    counted: list[Held]
    answers: Answers
    evidence: float
    threshold: float
    models: list[NewModel]
    alarm: _Alarm | None


def _test(protocol: Protocol, held: Sequence[Held], families: Sequence[Family]) -> _Tested:
    """Tests each judge over the finished ones of these sittings. Of several alarms, the earliest counts."""
    counted = [one for one in held if one.finished]
    later, answers = [one.sitting for one in counted[1:]], answers_of(protocol, counted)
    judges = [judge.label for judge in protocol.judges if judge.askable]
    threshold, models, most = float(THRESHOLD * len(judges)), list(_new_models(counted)), 0.0
    alarms = [_Alarm(new.sitting, new.sitting, "model", new.judge) for new in models]
    for judge in judges if later else ():
        path, family, since = _weigh(protocol, _of_judge(answers, judge), later, families)
        most = max(most, path[-1])
        if path[-1] >= threshold:
            alarms.append(_Alarm(later[bisect_left(path, threshold)], later[since - 1], family, judge))
    return _Tested(
        counted, answers, most, threshold, models, min(alarms, key=lambda one: one.raised.number, default=None)
    )


def analyse_watch(sealed: Sealed, held: Sequence[Held]) -> Watch:
    """Tests the finished sittings since the latest reset, and sizes the change or what they rule out."""
    protocol, families, (*earlier, current) = sealed.protocol, _families(held), between_resets(held)
    counted, answers, evidence, threshold, models, alarm = _test(protocol, current, families)
    later = [one.sitting for one in counted[1:]]
    measured = [one for one in later if one.number >= alarm.since.number] if alarm else later[-RECENT:]
    own, recent = _of_judge(answers, alarm.judge) if alarm else answers, {one.number for one in measured}
    found = Watch(
        name=sealed.name,
        seal=sealed.seal,
        state="complete" if len(counted) == len(current) else "partial",
        simulated=protocol.simulated,
        changed=alarm is not None,
        evidence=evidence,
        threshold=threshold,
        kind=alarm and alarm.kind,
        since=alarm and alarm.since.number,
        judge=alarm and alarm.judge,
        sittings=len(counted),
        sees_strictness=first_sitting(answers, duels=False) is not None,
        score_shift=shift_of(sealed, own, recent, duels=False),
        gain_shift=shift_of(sealed, own, recent, duels=True),
        summary="",
        warnings=[],
        detail=WatchDetail(
            reference=(counted or current)[0].sitting,
            measured=measured,
            alarm=alarm and alarm.raised,
            earlier_alarms=[old.raised for own in earlier if (old := _test(protocol, own, families).alarm)],
            new_models=models,
            seat_shift=shift_of(sealed, own, recent, duels=True, by_seat=True),
            scatter=scatter_of(protocol, own, alarm.since.number) if alarm else None,
            width=protocol.width,
            tolerances=(NEGLIGIBLE_SHARE * protocol.width, protocol.negligible),
        ),
    )
    waiting = [one.sitting for one in current if not one.finished]
    return replace(found, summary=wording.summary(found), warnings=list(wording.warnings(found, waiting)))


def _new_models(held: Sequence[Held]) -> Iterator[NewModel]:
    """Yields each model that a judge's replies name for the first time, where earlier replies named another."""
    seen: dict[str, list[str]] = {}
    for one in held:
        for judge, models in served_models(one.outcomes).items():
            earlier = seen.get(judge, [])
            new = [model for model in models if model not in earlier]
            yield from (NewModel(one.sitting, judge, model, earlier) for model in new if earlier)
            seen[judge] = [*earlier, *new]


def _families(held: Sequence[Held]) -> list[Family]:
    """Returns the families of bets. They follow from the first watch's plan, so that no answer can alter them."""
    plan = next((one.sitting.watch for one in held if one.sitting.watch), None)
    duels = plan.duels if plan else any(outcome.first for outcome in held[0].outcomes)
    return ["level", "lean", "seat", "spread"] if duels else ["level", "spread"]


def _of_judge(answers: Answers, judge: str) -> Answers:
    return {asked: own for asked, own in answers.items() if asked.judge == judge}


def _weigh(protocol: Protocol, answers: Answers, later: Sequence[Sitting], families: Sequence[Family]) -> Evidence:
    """Weighs one judge's answers. The first scores only fill the bags, also where they come in a later sitting."""
    in_duels = {sitting.number: place for place, sitting in enumerate(later, 1)}
    in_scores = in_duels | {first_sitting(answers, duels=False): 0}
    streams = []
    for asked, own in answers.items():
        most = protocol.max_points
        low, width, places = (
            (-most, 2 * most, in_duels) if asked.seat else (protocol.range[0], protocol.width, in_scores)
        )
        values = [(value - low) / width for _, value in own]
        streams.append(Stream(asked.seat, values, [places.get(number, 0) for number, _ in own]))
    return weigh(streams, len(later), families)
