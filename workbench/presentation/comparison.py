"""Words a comparison's figures, and the tables that stand beside its answer."""

from collections.abc import Iterator

from workbench.errors import count, some
from workbench.phrases import NOT_MEASURED, Figures, coefficient, percent
from workbench.presentation.blocks import Detail, Fact, Section, Table, details
from workbench.presentation.bridge import bridge_facts
from workbench.presentation.common import (
    capped_facts,
    figures_of,
    first_day,
    points_words,
    prediction_facts,
    sitting_facts,
)
from workbench.presentation.context import ReportContext
from workbench.presentation.criteria import criteria_facts, harm_counts, harm_facts
from workbench.presentation.gate import settling_facts
from workbench.presentation.judges import choice_facts
from workbench.presentation.scoring import retest_fact
from workbench.presentation.trust import trust
from workbench.presentation.watch import latest_facts
from workbench.studies.comparison.agreement import self_agreement
from workbench.studies.comparison.results import FEWEST_IN_A_SLICE, Comparison, Human
from workbench.studies.comparison.wording import conclusion_words, how_to_extend
from workbench.studies.gate.record import attempts_words

_MOST_LISTED = 12
_MOST_SLICES = 30
_MOST_NAMED = 100
_SMALL_SLICE = 20


def comparison_facts(found: Comparison, *, tables: bool = True) -> Iterator[Fact]:
    """Lists a comparison's figures. One that is added to any of these groups shows in every front end.

    `tables=False` leaves out the criteria, judges, slices and probes, for a front end that has tables for them.
    """
    groups = [
        bridge_facts,
        _score_facts,
        _duel_facts,
        harm_facts,
        criteria_facts,
        _judge_facts,
        _slice_facts,
        _sensitivity_facts,
        _probe_facts,
    ]
    for group in groups:
        if tables or group not in (bridge_facts, criteria_facts, _slice_facts, _probe_facts):
            yield from group(found, figures_of(found))
        if tables and group is _judge_facts:
            yield from choice_facts(found)


def _score_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    score = found.score
    if score.calibrated:
        calibrated = figures.estimate(score.calibrated, signed=False)
        source = (
            f"kept from {found.bridge.from_}"
            if found.bridge
            else f"the baseline's {figures.plain(score.anchor)} plus the gain; an index to follow across releases"
        )
        yield "Calibrated score", f"{calibrated}, {source}"
    if score.baseline is not None and score.candidate is not None:
        yield Detail(
            "Raw averages", f"{figures.plain(score.baseline)} and {figures.plain(score.candidate)} (not comparable)"
        )
    if found.drift and found.gain:
        yield "System or judge", found.drift.summary
    if found.drift and found.drift.judge:
        parts = f"in scores, {figures.estimate(found.drift.judge)} is due to the judge"
        if found.drift.evidence != "duels":
            parts += f", and the rest is {figures.estimate(found.drift.system)}"
        yield Detail("The parts", parts)
    if found.drift and found.drift.assumption:
        assumption = "Assumption", found.drift.assumption
        yield assumption if found.drift.judge_status == "moved" else Detail(*assumption)


def _duel_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    tasks = found.tasks
    unseen = f" ({tasks.unseen:,} of them could not be judged)" if tasks.unseen else ""
    told = f"{tasks.judged:,} judged, {tasks.missing:,} missing{unseen}"
    if tasks.unpaired:
        told += f"; {tasks.unpaired:,} in one campaign only"
    if found.gain and found.gain.n < tasks.judged:
        told += f"; the interval counts them as {found.gain.n:,}, since those of one task or cluster are taken together"
    yield "Tasks", told
    if duels := found.duels:
        sizes = ("slight", "clear", "decisive")
        won, lost = (
            ", ".join(f"{duels.margins[f'{side}_{size}']:,} {size}" for size in sizes)
            for side in ("candidate", "baseline")
        )
        yield "Duels", f"{duels.wins:,} won ({won}); {duels.ties:,} tied; {duels.losses:,} lost ({lost})"
        rate = f"{percent(duels.win_rate)} of the verdicts, a tie counting half; {duels.disputed:,} disputed"
        yield Detail("Win rate", rate)
    yield from settling_facts(found)
    if found.attempts:
        yield "Other attempts", attempts_words(found)
    yield from prediction_facts(found)


def _judge_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.gain:
        yield "Trust in the judge", trust(found).sentences
    yield from latest_facts(found.latest)
    if found.judge.seat_bias:
        dated = f" on {first_day(found)}" if first_day(found) else ""
        yield Detail(
            "Position bias",
            f"{figures.estimate(found.judge.seat_bias)}{dated}; above 0 favours the answer shown first",
        )
    if jury := found.jury:
        for juror in jury.judges:
            itself = self_agreement(juror.judge) or NOT_MEASURED
            yield "Judge", f"{juror.label}: gain {figures.estimate(juror.gain)}; with itself, {itself}"
        alpha = "" if found.judge.lopsided else f"; alpha {coefficient(jury.alpha)}"
        yield "Jury", f"the same winner {percent(jury.agreement)} of the time{alpha}"
    if found.rescoring:
        yield Detail(*retest_fact(found.rescoring, figures, first_day(found)))
    yield from details(sitting_facts(found.sittings, figures))
    if human := found.human:
        kappas = f"kappa with the judge {coefficient(human.kappa)}, with each other {coefficient(human.reviewer_kappa)}"
        yield "Reviewers", f"{count(human.labelled, 'duel')} labelled; {kappas}"
        yield _corrected_gain(human, figures)


def _corrected_gain(human: Human, figures: Figures) -> Fact:
    corrected = f"{figures.estimate(human.corrected_gain)}. " if human.corrected_gain else ""
    return "Corrected gain", corrected + human.basis


def _slice_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    for part in sorted(found.slices, key=lambda part: part.gain.mean)[:_MOST_LISTED]:
        excess = f"; decisively {harm_counts(part.harm)}" if part.harm.excess else ""
        fact = "Category", f"{part.category} ({part.tasks:,}): {figures.estimate(part.gain)}{excess}"
        yield fact if part.harm.excess or part.verdict == "baseline_better" else Detail(*fact)
    if len(found.slices) > _MOST_LISTED:
        yield Detail("Category", f"and {len(found.slices) - _MOST_LISTED:,} with higher gains")


def _sensitivity_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.length and found.length.equal_length_gain:
        yield Detail("At equal length", figures.estimate(found.length.equal_length_gain))
    excess = found.any_excess
    if others := [f"{points_words(one.scale)} {conclusion_words(one.verdict, excess)}" for one in found.other_scales]:
        yield Detail("Other scales", "; ".join(others))


def _probe_facts(found: Comparison, figures: Figures) -> Iterator[Fact]:
    if found.probes:
        for probe in found.probes.probes:
            rates = f"{percent(probe.baseline_pass_rate)} then {percent(probe.candidate_pass_rate)} pass"
            yield (
                "Probe",
                f"{probe.name}: {rates}; {len(probe.newly_broken)} newly broken, {len(probe.newly_fixed)} newly fixed",
            )
        failing = [
            f"{high.item} ({high.side}) scored {high.score:g} and fails {', '.join(high.probes)}"
            for high in found.probes.high_scores_failing
        ]
        yield from capped_facts("High score fails", failing, _MOST_LISTED)


def can_be_extended(found: Comparison) -> bool:
    return found.gain is not None and bool(how_to_extend(found))


def slices_are_small(found: Comparison) -> bool:
    """Tells whether the categories hold too few tasks to show anything, so that a page may fold them away."""
    return all(one.shows_nothing(_SMALL_SLICE) for one in found.slices)


def slices_section(found: Comparison) -> Section:
    figures = figures_of(found)
    small = [one.category for one in found.slices if one.shows_nothing(FEWEST_IN_A_SLICE)]
    ranked = [one for one in found.slices if not one.shows_nothing(FEWEST_IN_A_SLICE)]
    ranked.sort(key=lambda one: (not one.harm.excess, one.verdict == "inconclusive", one.gain.mean))
    rows = [
        (
            part.category,
            f"{part.tasks:,}",
            figures.estimate(part.gain),
            conclusion_words(part.verdict, part.harm.excess),
            harm_counts(part.harm),
        )
        for part in sorted(ranked[:_MOST_SLICES], key=lambda part: part.gain.mean)
    ]
    note = (
        f"{len(rows)} of {len(found.slices):,} categories: those with a verdict, then those with the lowest gain. "
        "The JSON report has them all."
    )
    table = Table(
        "",
        ("Category", "Tasks", "Gain", "Verdict", "Decisive duels"),
        rows,
        note if len(rows) < len(ranked) else "",
    )
    folded = (
        f"{count(len(small), 'category', 'categories')} with fewer than {FEWEST_IN_A_SLICE} tasks and no finding: "
        f"{some(small, 10)}. The JSON report has their figures."
    )
    return Section(
        title="Categories",
        lead="The gain in each category of task, lowest first. The intervals in brackets are widened for the number of "
        "categories, so that none stands out by chance.",
        tables=[table] if rows else [],
        points=[folded] if small else [],
    )


def probes_section(found: Comparison) -> Section:
    if found.probes is None:
        return Section(title="Probes")
    rates = [
        (
            probe.name,
            percent(probe.baseline_pass_rate),
            percent(probe.candidate_pass_rate),
            some(probe.newly_broken, 20) or "none",
            some(probe.newly_fixed, 20) or "none",
            f"{probe.could_not_run:,}",
        )
        for probe in found.probes.probes
    ]
    high = [(one.item, one.side, f"{one.score:g}", ", ".join(one.probes)) for one in found.probes.high_scores_failing]
    tables = (
        Table(
            "", ("Probe", "Baseline passes", "Candidate passes", "Newly broken", "Newly fixed", "Could not run"), rates
        ),
        Table("High scores for work that fails", ("Task", "Side", "Score", "Fails"), high),
    )
    lead = (
        "Commands that were run on each submission before the judging, to see whether it works. One that could not "
        "run is counted against nobody."
    )
    return Section(title="Probes", lead=lead, tables=[table for table in tables if table.rows])


def people_section(found: Comparison, human: Human) -> Section:
    figures = figures_of(found)
    rows = [("Labelled", f"{count(human.labelled, 'duel')}, by {some(human.reviewers, 5) or 'nobody yet'}")]
    if not found.detail.protocol.by_people:
        rows += [("Sealed gain", figures.estimate(found.gain)), _corrected_gain(human, figures)]
    if human.agreement is not None:
        agreement = f"the same winner {percent(human.agreement)} of the time; kappa {coefficient(human.kappa)}"
        rows.append(("With the judge", agreement))
    if human.reviewer_kappa is not None:
        rows.append(("With each other", f"kappa {coefficient(human.reviewer_kappa)}"))
    if human.both_bad:
        rows.append(("Both bad", count(human.both_bad, "duel")))
    lead = "Their votes are reported beside the judge's result, and never replace it."
    return Section(title="What people found", lead=lead, facts=rows)


def robustness_section(found: Comparison) -> Section:
    """Shows whether the verdict holds under other points and at equal length."""
    figures, facts, excess = figures_of(found), [], found.any_excess
    verdict = conclusion_words(found.verdict, excess)
    rows = [(points_words(found.scale, " / ") + " (sealed)", figures.estimate(found.gain), verdict)]
    rows += [
        (
            points_words(one.scale, " / "),
            Figures(10 * one.scale[3]).estimate(one.gain),
            conclusion_words(one.verdict, excess),
        )
        for one in found.other_scales
    ]
    if length := found.length:
        level = "The check at equal length is left out. " + (length.reason or "")
        if length.equal_length_gain:
            level = (
                f"At equal length the gain would be {figures.estimate(length.equal_length_gain)}. That also erases "
                "any real gain that comes with length."
            )
        facts.append(("Length", f"The candidate's work is typically {length.ratio:.2f} times as long. " + level))
    return Section(
        title="Does the verdict hold under other assumptions?",
        lead="The same duels under other points for tie, slight, clear and decisive. A gain shown to be within half a "
        "slight win is called equivalent.",
        tables=[Table("", ("Points", f"Gain ({found.detail.protocol.confidence} interval)", "Verdict"), rows)],
        facts=facts,
    )


def left_out(found: Comparison, context: ReportContext) -> Iterator[str]:
    """Says what the answer does not rest on, and what the report does not show."""
    protocol, tasks, duels = found.detail.protocol, found.tasks, found.detail.duels
    if not protocol.judges:
        yield f"Tasks that lack one of the three scores: {tasks.missing:,}."
    elif missing := sorted(duel.item.key for duel in duels if duel.tally is None):
        yield f"{count(len(missing), 'task')} without a result, never counted as ties: {some(missing, _MOST_NAMED)}."
    else:
        yield "No task lacks a result."
    if tasks.unpaired:
        lacking = "" if protocol.common_tasks else ", save that any which the candidate lacks count as missing"
        yield f"In one campaign only, and so not compared{lacking}: {count(tasks.unpaired, 'task')}."
    if protocol.judges and (unasked := len(context.sealed.items) - len(duels)):
        yield f"Not reached, because judging stops early: {count(unasked, 'task')}."
    if protocol.sample:
        yield f"Any task beyond a seeded sample of {protocol.sample:,}."
    if not protocol.imported and (same := sum(duel.item.identical for duel in duels)):
        yield f"Not put to the judge, and counted as ties: {count(same, 'task')} with identical work."
    if len(found.sittings) > 1:
        yield "Later runs test the judge. The answer rests on the first alone."
    if found.length and found.length.reason:
        yield "The check for a liking for length: " + found.length.reason
    yield "Traces, such as a system's private reasoning, never appear in a report."
    if not context.text:
        yield "On request: the submissions, the briefs, and all that may quote them."
