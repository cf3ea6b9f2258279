"""A ranking: several candidates, each in an ordinary comparison with one baseline. It asks nothing of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from math import inf

from workbench.campaign import SubmissionLookup
from workbench.errors import Notice, count, some
from workbench.messages import command, in_app
from workbench.phrases import Figures
from workbench.protocol import Protocol, Sealed
from workbench.question import Question
from workbench.stats.estimate import Conclusion, Estimate
from workbench.stats.interval import mean
from workbench.stats.selection import could_be_best, difference
from workbench.studies.comparison.analysis import analyse_comparison
from workbench.studies.comparison.results import Comparison
from workbench.studies.members import RankingLog
from workbench.studies.results import State, how_to_finish, summary_lead
from workbench.trial import Log, Sitting, Trial, Usage

MOST_CANDIDATES = 20

_SAID_BY_THE_RANKING = ("unfinished", "one_of_several")


@dataclass(frozen=True, slots=True)
class RankedCandidate:
    """One row of a ranking."""

    name: str
    """The campaign's name."""
    comparison: str
    """The name of its comparison with the baseline."""
    gain: Estimate | None
    """Its gain over the baseline, its interval widened for the number of candidates. None until a task is judged."""
    verdict: Conclusion | None
    """The conclusion from that gain."""
    could_be_best: bool
    """Whether no other candidate is clearly ahead of it. The best candidate can still be worse than the baseline."""


@dataclass(frozen=True)
class RankingDetail:
    """What charts, pages and reports need beyond the JSON."""

    protocol: Protocol
    comparisons: list[Comparison]
    """In the order of the candidates."""
    lead: Estimate | None
    """The first candidate's over the second, on the tasks that both have."""

    @property
    def imported(self) -> bool:
        return any(one.detail.imported for one in self.comparisons)


@dataclass(frozen=True, kw_only=True)
class Ranking:
    """The findings of comparing several candidates with one baseline."""

    name: str
    """The ranking's name in the workspace."""
    seal: str
    """The digest of its protocol, which covers the seals of its comparisons."""
    baseline: str
    """The name of the baseline campaign."""
    state: State
    """How far its comparisons have got, taken together."""
    simulated: bool
    """Whether the verdicts are simulated, and so say nothing of a real system."""
    summary: str
    """The answer in a sentence or two."""
    candidates: list[RankedCandidate]
    """By falling gain."""
    usage: Usage
    """The calls, tokens and cost of all its comparisons."""
    warnings: list[Notice]
    """What to know before relying on the result, with the warnings of its comparisons."""
    detail: RankingDetail
    """What charts, pages and reports need. It is no part of the JSON."""

    @property
    def top_two(self) -> tuple[Comparison, Comparison] | None:
        """The comparisons of the leader and of the runner-up, once both have a gain."""
        judged = [one for one in self.detail.comparisons if one.gain]
        return (judged[0], judged[1]) if len(judged) > 1 else None


def plan(sealed: Sealed, sitting: Sitting) -> Iterator[Trial]:
    return iter(())


def pose(sealed: Sealed, trial: Trial, lookup: SubmissionLookup) -> Question:
    raise LookupError("a ranking asks no questions of its own")


def analyse(sealed: Sealed, log: Log) -> Ranking:
    members = log.members if isinstance(log, RankingLog) else ()
    return rank_comparisons(sealed, [analyse_comparison(*member) for member in members])


def rank_comparisons(sealed: Sealed, comparisons: Sequence[Comparison]) -> Ranking:
    """Sets the findings of a ranking's comparisons side by side."""
    protocol = sealed.protocol
    ordered = sorted(comparisons, key=lambda one: -one.gain.mean if one.gain else inf)
    gains = [_task_gains(one) for one in ordered]
    clusters = {item.task_id: item.cluster for one in ordered for item in one.detail.items}
    contending = could_be_best(gains, clusters, protocol.max_points)
    lead = difference(gains[0], gains[1], clusters, protocol.max_points, len(gains)) if gains[1:] else None
    rows = [
        RankedCandidate(one.candidate, one.name, one.gain, one.verdict, could)
        for one, could in zip(ordered, contending, strict=True)
    ]
    lost = (protocol.ranked_among or 0) - len(ordered)
    states = {one.state for one in ordered}
    state: State = states.pop() if len(states) == 1 and not lost else "partial"
    return Ranking(
        name=sealed.name,
        seal=sealed.seal,
        baseline=sealed.candidate_name,
        state=state,
        simulated=any(one.simulated for one in ordered),
        summary=_summary(sealed, ordered, rows, state),
        candidates=rows,
        usage=_total_usage([one.usage for one in ordered]),
        warnings=[*_own_warnings(sealed, ordered, lost), *_gathered(ordered)],
        detail=RankingDetail(protocol, ordered, lead),
    )


def _task_gains(found: Comparison) -> dict[str, float]:
    """Averages the gains by task, since candidates may have different numbers of samples of one."""
    gains = defaultdict(list)
    for duel in found.detail.duels:
        if duel.tally:
            gains[duel.item.task_id].append(duel.tally.gain)
    return {task: mean(own) for task, own in gains.items()}


def _total_usage(parts: Sequence[Usage]) -> Usage:
    """Adds up the usage. A total is unknown if that of any comparison which made calls is."""
    columns = zip(*(astuple(part) for part in parts if part.calls), strict=True)
    return Usage(*(None if None in column else round(sum(column), 9) for column in columns))  # type: ignore[arg-type]


def _summary(sealed: Sealed, ordered: Sequence[Comparison], rows: Sequence[RankedCandidate], state: State) -> str:
    baseline = sealed.candidate_name
    if not ordered or ordered[0].gain is None:
        return f"The ranking of {count(len(rows), 'candidate')} against {baseline} has no result yet."
    leader, figures = ordered[0], Figures(sealed.protocol.width)
    text = summary_lead(leader.simulated, state) + _who_leads(rows)
    standing = {
        "candidate_better": f"is better than {baseline}",
        "baseline_better": f"is worse than {baseline}, so keep {baseline} unless you must change",
        "equivalent": f"is equivalent to {baseline} on average",
    }.get(leader.verdict or "", f"is not shown to differ from {baseline}")
    text += f" {leader.candidate} {standing}: its gain is {figures.estimate(leader.gain)} points."
    return text + "".join(_doubts(ordered))


def _who_leads(rows: Sequence[RankedCandidate]) -> str:
    leader, could = rows[0], [row.name for row in rows if row.could_be_best]
    if could == [leader.name]:
        return f"{leader.name} is the best of {count(len(rows), 'candidate')}."
    shared = len(rows) > 1 and rows[1].gain and leader.gain and rows[1].gain.mean == leader.gain.mean
    leads = f"{leader.name} {'shares the highest gain' if shared else 'has the highest gain'} of {len(rows)} candidates"
    if not leader.could_be_best:
        return f"{leads}, but is behind another on the tasks that both have."
    return f"{leads}, but {some(could[1:], 5)} could also be best."


def _doubts(ordered: Sequence[Comparison]) -> Iterator[str]:
    leader = ordered[0]
    if any(one.judge.picks_seat for one in ordered):
        yield " The judge mostly picks by position in some of the comparisons, and should not be trusted."
    if leader.tasks.missing and leader.state == "complete":
        could = ", which could change its verdict" if leader.fragile else ""
        yield f" {leader.candidate} has {count(leader.tasks.missing, 'missing task')}{could}."
    if leader.any_excess:
        yield f" {leader.candidate} has an excess of decisive losses."
    if worse := [one.name for one in leader.criteria if one.verdict == "baseline_better"]:
        yield f" {leader.candidate} is worse on {some(worse)}."


def _own_warnings(sealed: Sealed, ordered: Sequence[Comparison], lost: int) -> Iterator[Notice]:
    if lost:
        message = f"This workspace no longer has {count(lost, 'comparison')} of this ranking, which is left out."
        yield Notice("ranking_incomplete", message)
    if waiting := [one.candidate for one in ordered if one.state != "complete"]:
        how = how_to_finish(sealed.name, sealed.protocol.by_people)
        yield Notice("unfinished", f"Unfinished: answers are still missing for {some(waiting)}. " + how + ".")
    if len({tuple(judge.label for judge in one.detail.protocol.judges) for one in ordered}) > 1:
        message = "The candidates' verdicts name different judges, so a difference in gain may be one between judges."
        yield Notice("judges_differ", message)
    done = [one for one in ordered if one.gain and one.state == "complete"]
    if len({frozenset(_task_gains(one)) for one in done}) > 1:
        message = (
            "The candidates have results on different tasks. Each gain covers its own tasks, so one that lacks hard "
            "tasks looks better than it is. Who could be best is decided on the tasks that two have in common."
        )
        yield Notice("tasks_differ", message)
    if len(done) > 1:
        duel = in_app("Duel the top two directly with " + command("compare", sealed.name), "Duel the top two directly")
        message = (
            "The leader was picked for its gain, so that gain tends to run high. Also, two candidates that "
            "both beat the baseline decisively look alike here, even if one is much better. "
        )
        yield Notice("leader_picked", message + duel + ".")


def _gathered(ordered: Sequence[Comparison]) -> Iterator[Notice]:
    """Passes on the comparisons' warnings. Each is told once, under the names of the candidates that it is about."""
    told: dict[str, dict[Notice, list[str]]] = defaultdict(lambda: defaultdict(list))
    for one in ordered:
        for notice in one.warnings:
            if notice.code not in _SAID_BY_THE_RANKING:
                told[notice.code][notice].append(one.candidate)
    for code, forms in told.items():
        for notice, names in forms.items():
            yield notice if len(names) == len(ordered) else Notice(code, f"{some(names)}: " + notice.message)
