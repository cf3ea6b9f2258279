"""The sections of a comparison's report."""

from collections.abc import Iterator

from workbench.charts import comparison_charts
from workbench.errors import count, some
from workbench.presentation.blocks import Section, Table
from workbench.presentation.context import ReportContext
from workbench.presentation.facts import duel_facts, judge_facts, score_facts, sensitivity_facts
from workbench.presentation.sections.duels import duels_section
from workbench.presentation.sections.others import audit_part, charts_section
from workbench.presentation.sections.record import protocol_section, usage_section
from workbench.studies.audits.card import GRADE_WORDS, judge_card
from workbench.studies.comparison.results import Comparison
from workbench.studies.phrases import CONCLUSIONS, Figures, percent

_MOST_NAMED = 100
_MOST_SLICES = 30


def comparison_sections(context: ReportContext) -> list[Section]:
    found: Comparison = context.data
    figures = Figures(found.detail.protocol.width)
    groups = (score_facts, duel_facts, judge_facts, sensitivity_facts)
    return [
        charts_section(comparison_charts(found, context.chain) if context.chain else []),
        Section(
            title="Figures",
            lead="Brackets after a figure hold its 95% interval.",
            facts=[fact for group in groups for fact in group(found, figures)],
        ),
        _slices(found, figures),
        duels_section(context),
        _probes(found),
        _audits(context),
        Section(title="What was left out", points=list(_left_out(context))),
        usage_section(found.usage),
        protocol_section(context),
    ]


def _slices(found: Comparison, figures: Figures) -> Section:
    foremost = sorted(found.slices, key=lambda part: (part.verdict == "inconclusive", part.gain.mean))[:_MOST_SLICES]
    rows = [
        (part.category, f"{part.tasks:,}", figures.estimate(part.gain), CONCLUSIONS[part.verdict])
        for part in sorted(foremost, key=lambda part: part.gain.mean)
    ]
    note = (
        f"{len(rows)} of {len(found.slices):,} slices: those with a verdict, then those with the lowest gain. The JSON "
        "report has them all."
    )
    table = Table("", ("Category", "Tasks", "Gain", "Verdict"), rows, note if len(rows) < len(found.slices) else "")
    return Section(
        title="Slices",
        lead="The gain in each category of task, lowest first. The intervals in brackets are widened for the number of "
        "slices, so that none stands out by chance.",
        tables=[table] if rows else [],
    )


def _probes(found: Comparison) -> Section:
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
    lead = "Commands that were run on each submission before the judging, to see whether it works."
    return Section(title="Probes", lead=lead, tables=[table for table in tables if table.rows])


def _audits(context: ReportContext) -> Section:
    found, audits = context.data, [audit.data for audit in context.audits]
    card = judge_card(found, audits) if found.gain and not found.detail.protocol.by_people else []
    rows = [(row.topic, GRADE_WORDS[row.grade], row.evidence, row.next_step or "") for row in card]
    return Section(
        title="Audits",
        lead="Tests of the judge itself, on this comparison's work.",
        tables=[Table("", ("Test", "Result", "Evidence", "Next step"), rows)] if rows else [],
        parts=[audit_part(audit, found) for audit in audits],
    )


def _left_out(context: ReportContext) -> Iterator[str]:
    found: Comparison = context.data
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
    if protocol.judges and (unasked := len(context.study.items) - len(duels)):
        yield f"Not reached, because judging stops early: {count(unasked, 'task')}."
    if protocol.sample:
        yield f"Any task beyond a seeded sample of {protocol.sample:,}."
    if not protocol.imported and (same := sum(duel.item.identical for duel in duels)):
        yield f"Not put to the judge, and counted as ties: {count(same, 'task')} with identical work."
    if len(found.sittings) > 1:
        yield "Later sittings test the judge. The answer rests on the first alone."
    if found.length and found.length.reason:
        yield f"The check for a liking for length: {found.length.reason}"
    yield "Traces, such as a system's private reasoning, never appear in a report."
    if not context.text:
        yield "On request: the submissions, the briefs, and all that may quote them."
