"""The conditions on how the result was come by: the other attempts, and the tasks that were left out."""

from collections.abc import Sequence
from itertools import pairwise
from shlex import quote

from workbench.errors import count, some
from workbench.messages import in_app, joined, setting
from workbench.phrases import CONCLUSIONS
from workbench.protocol import GateRule, Protocol
from workbench.studies.comparison.agreement import self_agreement
from workbench.studies.comparison.attempts import AttemptRecord, Moment, judging_of
from workbench.studies.comparison.results import Comparison
from workbench.studies.comparison.rule import lowest_gain, tolerance_of
from workbench.studies.gate.judge import no_better_than_chance
from workbench.studies.gate.results import GateCheck


def record_of(found: Comparison, sitting: str, began: Moment) -> AttemptRecord:
    """Keeps enough of a comparison to tell later whether it passes `no-regression`, at whatever limits."""
    protocol, agreement = found.detail.protocol, self_agreement(found.judge)
    finished = found.state not in ("sealed", "partial")
    figures = {
        "verdict": found.verdict,
        "finished": finished,
        "lowest_gain": _lowest_of_all(found) if finished else None,
        "highest_harm": found.detail.harm_range[1],
        "self_agreement": agreement.value if agreement else None,
        "excess": found.any_excess,
        "missing": found.tasks.missing,
    }
    return blank_record(found.name, found.seal, protocol, sitting, began).model_copy(update=figures)


def blank_record(name: str, seal: str, protocol: Protocol, sitting: str, began: Moment) -> AttemptRecord:
    """Records an attempt without its figures, and so as one that did not pass."""
    return AttemptRecord(
        sitting=sitting,
        name=name,
        seal=seal,
        amends=protocol.parent.seal if protocol.parent else None,
        baseline=protocol.baseline or "",
        candidate=protocol.candidate,
        judging=judging_of(protocol),
        began=began,
        simulated=protocol.simulated,
        look=protocol.look or 1,
    )


def _lowest_of_all(found: Comparison) -> float | None:
    """Returns the lowest of the figures that the strict rule sets against its threshold. None if it stops anyway."""
    human, criteria = found.human, [one.worst for one in found.detail.criteria.values()]
    distrusted = found.judge.picks_seat or (human and no_better_than_chance(found, human))
    if found.gain is None or None in criteria or found.any_excess or distrusted:
        return None
    by_people = [human.corrected_gain.high] if human and human.corrected_gain else []
    lows = [worst.low for worst in criteria if worst]
    return min([lowest_gain(found, found.gain), *lows, *by_people, *(part.gain.high for part in found.slices)])


def _passes(record: AttemptRecord, rule: GateRule, tolerance: float) -> bool:
    """Holds an attempt to today's limits, since its own rule may have been weaker, or none."""
    most, least = rule.max_decisive_losses, rule.min_self_agreement
    return (
        record.lowest_gain is not None
        and record.lowest_gain > -tolerance
        and (most is None or (record.highest_harm is not None and record.highest_harm <= most))
        and (least is None or (record.self_agreement is not None and record.self_agreement >= least))
    )


def attempts_words(found: Comparison) -> str:
    """Names the other attempts with their verdicts, the latest first."""
    told = []
    winners = {"candidate_better": f"{found.candidate} better", "baseline_better": f"{found.baseline} better"}
    for attempt, other in zip(found.attempts, found.detail.surroundings.attempts, strict=True):
        marks = {
            winners.get(attempt.verdict or "", CONCLUSIONS[attempt.verdict]): True,
            "unfinished": not other.record.finished,
            "simulated": other.record.simulated,
            "extended by this one" if found.detail.protocol.extends else "amended by this one": other.continued,
            "later": not other.earlier,
        }
        told.append(f"{attempt.name} ({', '.join(mark for mark, on in marks.items() if on)})")
    return some(told[::-1])


def attempts_check(found: Comparison, rule: GateRule) -> GateCheck:
    """Objects to a fresh start after an attempt that did not pass, since any gate passes if tried often enough."""
    protocol, others = found.detail.protocol, found.detail.surroundings.attempts
    condition = "The comparison must not be a retry of one that did not pass"
    if not others:
        finding = "This workspace has no other comparison of these campaigns with verdicts."
        return GateCheck("attempts", condition, "pass", finding, required=rule.strict)
    finding = f"These campaigns have {count(len(others), 'other comparison')}: " + attempts_words(found) + "."
    same = (protocol.baseline, judging_of(protocol))
    stopped = [
        one
        for one in others
        if one.earlier
        and (one.record.baseline, one.record.judging) == same
        and not _passes(one.record, rule, tolerance_of(protocol, rule))
    ]
    if aside := [one.record.name for one in stopped if not one.continued]:
        finding += " Under the same judges and rubric, " + some(aside, 5) + " did not pass no-regression."
        problem = f"{count(len(aside), 'earlier attempt')} on these campaigns did not pass"
        advice = _way_on([one.record for one in stopped])
    elif lost := [one.name for one, _, _ in stopped if one.excess and one.missing < found.tasks.missing]:
        # A missing task counts against the gain, but is no decisive loss.
        finding += " There was an excess of decisive losses in " + some(lost, 5) + ", and more tasks are missing here."
        problem = "the missing tasks may hide an earlier attempt's excess of decisive losses"
        advice = "Supply or judge what is missing, or compare on fresh tasks."
    else:
        return GateCheck("attempts", "Other attempts", "note", finding)
    return GateCheck("attempts", condition, "undecided", finding, problem, advice, rule.strict)


def _way_on(stopped: Sequence[AttemptRecord]) -> str:
    """Advises amending the latest attempt where that would answer for all of them."""
    if any(later.amends != earlier.seal for earlier, later in pairwise(stopped)):
        return "One amendment cannot answer for separate attempts: compare on fresh tasks."
    name = stopped[-1].name
    amend = in_app("Compare with " + setting("amends", quote(name)), f"Amend {name}")
    return amend + ", which keeps its verdicts, or use fresh tasks."


def coverage_check(found: Comparison) -> GateCheck:
    """Names the sample, and the tasks that were dropped, not reached or left without a result."""
    protocol, tasks, size = found.detail.protocol, found.tasks, found.detail.surroundings.baseline_size
    sealed, gaps = len(found.detail.items), list[str]()
    if protocol.sample and len({item.task_id for item in found.detail.items}) >= protocol.sample and sealed != size:
        gaps.append(f"It uses a sample of {count(protocol.sample, 'task')}, drawn with seed {protocol.seed}.")
    if tasks.unpaired and protocol.common_tasks:
        gaps.append(f"It drops {count(tasks.unpaired, 'task')} that only one campaign has.")
    elif tasks.unpaired:
        gaps.append(
            f"Only one campaign has {count(tasks.unpaired, 'task')}; those that the candidate lacks count as missing."
        )
    if found.state == "stopped_early":
        gaps.append(f"It stopped early, with {count(sealed - len(found.detail.duels), 'task')} not reached.")
    if tasks.missing:
        gaps.append(f"{count(tasks.missing, 'task')} {'has' if tasks.missing == 1 else 'have'} no result.")
    if not gaps:
        return GateCheck(
            "coverage", "Every task is covered", "pass", f"The result rests on all {count(tasks.judged, 'task')}."
        )
    whole = f" of the baseline's {size:,}" if size and size > tasks.judged else ""
    finding = joined(" ", [f"The result rests on {count(tasks.judged, 'task')}{whole}.", *gaps])
    return GateCheck("coverage", "Tasks left out", "note", finding)
