"""The warnings that follow from a comparison's findings."""

from collections.abc import Iterator
from shlex import quote

from workbench.errors import Notice, count, some
from workbench.messages import command, in_app, setting
from workbench.phrases import Figures, coefficient, day, percent
from workbench.stats.agreement import HIGH_ALPHA
from workbench.studies.comparison.agreement import self_agreement
from workbench.studies.comparison.bridge import bridge_warnings
from workbench.studies.comparison.results import Comparison, Steadiness
from workbench.studies.comparison.wording import conclusion_words
from workbench.studies.results import prediction_warnings
from workbench.studies.tally import is_free_tie

LONGEST_CHAIN = 3


def comparison_warnings(found: Comparison) -> Iterator[Notice]:
    """Yields the warnings on the judge, the coverage, the score and the other checks, in that order."""
    protocol = found.detail.protocol
    figures = Figures(protocol.width)
    judges = [(juror.label, juror.judge) for juror in found.jury.judges] if found.jury else [("The judge", found.judge)]
    dated = f" That is from the first run, on {day(found.sittings[0].opened)}." if found.latest else ""
    for name, judge in judges:
        for notice in _judge_warnings(name, judge, protocol.negligible, figures):
            yield Notice(notice.code, notice.message + dated)
    if found.jury and {"candidate_better", "baseline_better"} <= {juror.verdict for juror in found.jury.judges}:
        yield Notice("jury_split", "The judges reach opposite verdicts. Their average hides that.")
    yield from _import_warnings(found)
    yield from _coverage_warnings(found, figures)
    yield from _criteria_warnings(found, figures)
    yield from _score_warnings(found)
    yield from bridge_warnings(found)
    yield from _sensitivity_warnings(found, figures)
    yield from _other_evidence_warnings(found, figures)


def _judge_warnings(name: str, judge: Steadiness, negligible: float, figures: Figures) -> Iterator[Notice]:
    bias, lowest = judge.seat_bias, self_agreement(judge)
    leans = bias is not None and (bias.low > 0 or bias.high < 0)
    if judge.picks_seat:
        how = "the same position won both orders in" if bias else "one position won more often than the other by"
        yield Notice(
            "seat_bias",
            f"{name} mostly picks by position and is not reading the work: {how} {percent(judge.same_seat)} of the "
            "tasks. No release gate will pass. Use a stronger judge.",
        )
    elif bias and leans and abs(bias.mean) >= negligible:
        yield Notice(
            "seat_preference",
            f"{name} has a position bias: it favours the answer shown {'first' if bias.mean > 0 else 'second'} by "
            f"{figures.plain(abs(bias.mean))} points. Asking both orders cancels this in the gain.",
        )
    if lowest is None or not lowest.low:
        return
    if (judge.repeat_alpha or 0) >= HIGH_ALPHA:
        yield Notice(
            "steady_but_seat_biased",
            f"{name} is steady, but {'has a position bias' if leans else 'is swayed by the order'}: "
            f"it repeats itself (alpha {coefficient(judge.repeat_alpha)}), yet "
            f"changes its mind when the order is swapped (alpha {coefficient(judge.order_alpha)}).",
        )
    elif not judge.picks_seat:
        yield Notice(
            "low_self_agreement",
            f"{name} often disagrees with itself ({lowest}). Any one verdict may be wrong, but over many "
            "tasks such noise averages out, and what is left of it is in the interval.",
        )


def _import_warnings(found: Comparison) -> Iterator[Notice]:
    protocol = found.detail.protocol
    if protocol.imported:
        yield Notice(
            "imported", "The verdicts were made elsewhere, before the seal: not pre-registered, nor known to be blind."
        )
    elif found.detail.imported:
        when = (
            "not known to have come after the seal, nor" if protocol.preregistered else "not pre-registered, nor known"
        )
        yield Notice("imported", f"Votes that count were made elsewhere: {when} to be blind.")
    if protocol.imported and protocol.orders == "fixed":
        message = "Each task was judged in one order only, so position bias may be part of the gain."
        yield Notice("one_order", message)


def _coverage_warnings(found: Comparison, figures: Figures) -> Iterator[Notice]:
    protocol = found.detail.protocol
    if found.state == "stopped_early":
        message = (
            f"Stopped early, after {count(found.tasks.judged, 'task')}. The interval holds, but the estimate runs high."
        )
        yield Notice("stopped_early", message)
    yield from _level_warnings(found)
    if found.bounds:
        missing = sorted(duel.item.key for duel in found.detail.duels if duel.tally is None)
        yield Notice(
            "fragile" if found.fragile else "missing_tasks",
            f"{count(len(missing), 'task')} without a result ({some(missing, 5)}). With all of them lost the gain "
            f"would be {figures.estimate(found.bounds.worst)}; with all won, {figures.estimate(found.bounds.best)}. "
            + ("The verdict is fragile: they could change it." if found.fragile else "The verdict holds either way."),
        )
    elif not protocol.judges and found.tasks.missing:
        yield Notice(
            "missing_tasks", f"Left out for want of one of the three scores: {count(found.tasks.missing, 'task')}."
        )
    identical = sum(is_free_tie(protocol, duel.item) for duel in found.detail.duels)
    if 2 * identical > found.tasks.paired:
        yield Notice(
            "mostly_identical",
            f"In {identical:,} of {count(found.tasks.paired, 'task')} both sides are the same after blinding, and tie "
            "unjudged. Check that the two campaigns are the right ones, and that their outputs were read.",
        )
    if (
        found.jury
        and (partial := [one.label for one in found.jury.judges if one.gain is None])
        and found.state == "complete"
    ):
        message = f"A task needs every judge of the jury, and {some(partial)} completed none."
        yield Notice("jury_incomplete", message)
    if found.gain and found.gain.n == 1:
        yield Notice("one_task", "One task, or one cluster, cannot show how much tasks vary. Add more.")


def _level_warnings(found: Comparison) -> Iterator[Notice]:
    """Says why the intervals of the gain are wider than 95%, where they are."""
    protocol = found.detail.protocol
    if protocol.ranked_among:
        message = (
            f"This candidate is one of {protocol.ranked_among} in a ranking. So that none wins by chance, the "
            f"intervals of the gain are at {protocol.confidence}. If it was picked for leading, its gain runs high."
        )
        yield Notice("one_of_several", message)
    if protocol.look:
        how = f"extends {protocol.extends.name}" if protocol.extends else "follows earlier verdicts on these tasks"
        message = (
            f"This {how}, and is look {protocol.look} at the gain. So that repeated looks do not find a winner by "
            f"chance, the intervals of the gain are at {protocol.confidence}."
        )
        yield Notice("later_look", message)


def _criteria_warnings(found: Comparison, figures: Figures) -> Iterator[Notice]:
    for one in found.criteria:
        detail = found.detail.criteria[one.name]
        if not detail.omitted:
            continue
        message = f"{count(detail.omitted, 'reply', 'replies')} gave no readable margin on the criterion {one.name}. "
        if lacking := found.tasks.judged - len(detail.gains):
            message += f"That leaves {count(lacking, 'judged task')} without a result on it, never counted as ties."
            if detail.worst:
                message += f" With all its missing tasks lost, its gain would be {figures.estimate(detail.worst)}."
        else:
            message += "Other votes gave one for the same tasks."
        yield Notice("criterion_missing", message)


def _score_warnings(found: Comparison) -> Iterator[Notice]:
    protocol, calibrated = found.detail.protocol, found.score.calibrated
    if found.gain and calibrated is None and not protocol.bridge:
        where = in_app("with " + setting("anchor"), "under Scale and anchor, in an amendment")
        how = "For one, give the baseline's average score " + where + ", or run " + command("score") + " first."
        yield Notice("no_anchor", "The baseline has no scores, so there is a gain but no calibrated score. " + how)
    if calibrated and not protocol.range[0] <= calibrated.mean <= protocol.range[1]:
        message = "The calibrated score lies outside the range. It is an index, and is not clipped."
        yield Notice("beyond_range", message)
    unscored = sum(duel.tally is not None and duel.item.baseline_score is None for duel in found.detail.duels)
    if calibrated and protocol.anchor is None and unscored:
        yield Notice(
            "anchor_partial",
            f"The baseline's average leaves out {count(unscored, 'judged task')} with no score.",
        )
    if protocol.anchor and protocol.anchor.links + 1 >= LONGEST_CHAIN and not protocol.bridge:
        yield Notice(
            "long_chain",
            f"The calibrated score adds up the gains of {protocol.anchor.links + 1} comparisons, and their errors too. "
            "The gain itself is not affected. For a surer score, compare this release directly with the first one, "
            + in_app("with " + setting("anchor", quote(found.name)), f"and choose to continue {found.name}")
            + ". That result replaces the sum.",
        )
    if found.drift and found.drift.conflict:
        yield Notice(
            "conflict",
            "Today's scores and the duels disagree about the system, as when a jury is stricter only on what the new "
            "version shows it. Read the largest wins and losses.",
        )


def _sensitivity_warnings(found: Comparison, figures: Figures) -> Iterator[Notice]:
    for part in found.slices:
        if part.verdict == "baseline_better" and found.verdict != "baseline_better":
            message = (
                f"The candidate is worse in the category {part.category}: {figures.estimate(part.gain)}, "
                f"allowing for {len(found.slices)} categories."
            )
            yield Notice("slice_worse", message)
    if found.verdict in ("candidate_better", "baseline_better") and found.gain:
        for other in found.other_scales:
            if other.verdict != found.verdict:
                scale = "/".join(f"{value:g}" for value in other.scale)
                yield Notice(
                    "scale_sensitive",
                    "The verdict depends on how the margins are weighed, so treat it with some care. If a tie and a "
                    f"slight, clear and decisive win were worth {scale} points, it would be "
                    f"{conclusion_words(other.verdict, found.any_excess)}.",
                )
        level = found.length.equal_length_gain if found.length else None
        # The gain's sign must be in doubt at equal length, or reversed.
        doubtful = level and (level.low <= 0 if found.gain.mean > 0 else level.high >= 0)
        if level and doubtful and level.mean / found.gain.mean < 0.5:
            yield Notice(
                "length_sensitive",
                f"At equal length the gain would be {figures.estimate(level)}. The judge may reward length, or the "
                "longer answers may really be better.",
            )


def _other_evidence_warnings(found: Comparison, figures: Figures) -> Iterator[Notice]:
    corrected = found.human.corrected_gain if found.human else None
    if corrected and found.gain and not corrected.low <= found.gain.mean <= corrected.high:
        yield Notice("people_differ", f"Corrected by the reviewers' votes, the gain is {figures.estimate(corrected)}.")
    if found.probes and (preferred := found.probes.preferred_failing):
        message = f"The judge preferred the side that fails more probes in: {some(preferred)}."
        yield Notice("preferred_failing", message)
    if found.probes and (broken := sorted({key for probe in found.probes.probes for key in probe.newly_broken})):
        yield Notice("probes_broken", f"The candidate fails a probe that the baseline passed in: {some(broken)}.")
    yield from prediction_warnings(found.predictions)
