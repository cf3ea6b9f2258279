"""The sections of the reports on audits, scorings and the history."""

from dataclasses import astuple, replace
from heapq import nsmallest

from workbench.charts import Chart, drift_chart, scoring_charts
from workbench.charts.audits import audit_charts
from workbench.presentation.audit_facts import audit_facts, check_facts, measure_facts, verdict_on
from workbench.presentation.blocks import Section, Table
from workbench.presentation.context import ReportContext
from workbench.presentation.facts import facts, release_marks, sitting_text
from workbench.presentation.sections.record import protocol_section, usage_section
from workbench.presentation.summary import audit_tiles
from workbench.studies.audits.card import speaks_for
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import Chain, History
from workbench.studies.phrases import CONCLUSIONS, Figures
from workbench.studies.scoring import Scoring

_LOWEST = 200


def charts_section(charts: list[Chart]) -> Section:
    """A chart that lacks its evidence becomes a line at the end."""
    absent = [f"Not drawn: {chart.title}. {chart.reading}" for chart in charts if chart.figure is None]
    return Section(title="Charts", charts=[chart for chart in charts if chart.figure is not None], points=absent)


def _findings(audit: Audit) -> Section:
    figures = Figures(audit.detail.protocol.width)
    arms = [
        (check.arm, check.description, figures.estimate(check.estimate), verdict_on(check)) for check in audit.checks
    ]
    tables = (
        Table("", ("Arm", "What was changed", f"Effect, in {audit.unit}", "Result"), arms),
        Table("Passages found", ("Task", "Kind", "Words"), [astuple(quote) for quote in audit.quotes], folded=True),
    )
    details = [
        (check.arm, "\n".join(f"{label.capitalize()}: {text}" for label, text in found))
        for check in audit.checks
        if (found := list(check_facts(check, figures)))
    ]
    return Section(
        title="Findings",
        charts=[chart for chart in audit_charts(audit) if chart.figure is not None],
        tables=[table for table in tables if table.rows],
        facts=[
            *details,
            *measure_facts(audit),
            *(fact for fact in audit_facts(audit) if fact[0].startswith("Sitting ")),
        ],
    )


def audit_sections(context: ReportContext) -> list[Section]:
    return [_findings(context.data), usage_section(context.data.usage), protocol_section(context)]


def audit_part(audit: Audit, found: Comparison) -> Section:
    """An audit within its comparison's report, with its main chart alone."""
    own = speaks_for(audit, found.detail.protocol)
    findings = _findings(audit)
    return replace(
        findings,
        charts=findings.charts[:1],
        title=f"{audit.kind.capitalize()} ({audit.name})",
        lead=audit.summary + ("" if own else " It did not test this comparison's own judge and wording."),
        tiles=audit_tiles(audit),
        points=[notice.message for notice in audit.warnings],
    )


def scoring_sections(context: ReportContext) -> list[Section]:
    found: Scoring = context.data
    figures = Figures(context.study.protocol.width)
    lowest = nsmallest(_LOWEST, found.scores, key=lambda one: (one.score is not None, one.score or 0, one.item))
    rows = [(one.item, figures.plain(one.score), ", ".join(f"{draw:g}" for draw in one.draws)) for one in lowest]
    which = "Every submission" if len(rows) == len(found.scores) else f"The lowest {len(rows)} of {len(found.scores):,}"
    return [
        charts_section(scoring_charts(found)),
        Section(title="Figures", facts=list(facts(found))),
        Section(
            title="Scores",
            lead=f"{which}, with any that has no score first. The CSV and Excel reports have them all.",
            tables=[Table("", ("Task", "Score", "Draws"), rows)],
        ),
        usage_section(found.usage),
        protocol_section(context),
    ]


def _chain(chain: Chain) -> Section:
    figures = Figures(chain.range[1] - chain.range[0])
    rows = [
        (
            one.campaign,
            f"{one.comparison}\n{one.sealed[:10]}",
            figures.estimate(one.calibrated, signed=False),
            figures.estimate(one.gain),
            "; ".join([CONCLUSIONS[one.verdict], *release_marks(one)]),
            figures.plain(one.average),
        )
        for one in chain.releases
    ]
    columns = ("Release", "Comparison", "Calibrated score", "Gain", "Verdict", "Raw average (not comparable)")
    anchor = "with no score" if chain.anchor is None else f"at {figures.plain(chain.anchor)}"
    return Section(
        title=f"From {chain.start} to {chain.releases[-1].campaign}",
        lead=f"{chain.start} starts {anchor}. Judged by {', '.join(chain.judges) or 'scores alone'}.",
        charts=[drift_chart(chain)],
        tables=[Table("", columns, rows)],
        facts=[
            *((one.campaign, one.drift.summary) for one in chain.releases if one.drift),
            *(
                (f"{one.comparison}, sitting {sitting.number}", sitting_text(sitting, figures))
                for one in chain.releases
                for sitting in one.sittings[1:]
            ),
        ],
    )


def history_sections(context: ReportContext) -> list[Section]:
    history: History = context.data
    scorings = list(facts(replace(history, chains=[])))
    return [*map(_chain, history.chains), Section(title="Scorings", facts=scorings)]
