"""Lists the sections, with their charts, that follow the first screen of an HTML report."""

from dataclasses import replace

from workbench.charts import Chart, comparison_charts, drift_chart, ranking_chart, releases_chart, scoring_charts
from workbench.charts.audits import audit_charts
from workbench.presentation.audits import audit_summary, audit_tiles, card_table, findings_section
from workbench.presentation.blocks import Section, indented
from workbench.presentation.bridge import bridge_section
from workbench.presentation.comparison import comparison_facts, left_out, probes_section, slices_section
from workbench.presentation.context import ReportContext, Subject
from workbench.presentation.criteria import criteria_section
from workbench.presentation.duels import duels_section
from workbench.presentation.facts import facts
from workbench.presentation.history import chain_section, scorings_facts
from workbench.presentation.judges import judges_section
from workbench.presentation.protocol import protocol_section, ranking_protocol_section, usage_section
from workbench.presentation.ranking import comparisons_section, table_section
from workbench.presentation.scoring import scores_section
from workbench.presentation.themes import themes_section
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import History
from workbench.studies.ranking import Ranking
from workbench.studies.scoring import Scoring

_TERMS = Section(
    title="Terms",
    facts=[
        ("Baseline, candidate", "The work of the old version and of the new one, on the same tasks."),
        (
            "Duel",
            "A judge sees both versions' work on one task, as A and B, and says which wins and by how much.",
        ),
        ("Draw, run", "A draw is one answer of the judge to one question. A later run asks the same questions afresh."),
        (
            "Position bias",
            "A judge's liking for the answer that it sees first, or second. Asking both orders cancels it.",
        ),
        (
            "Watch",
            "Asks the judge the same questions night after night. An unchanged judge has at most a 5% chance of ever "
            "raising its alarm.",
        ),
        ("Gain", "The candidate's average lead in points over all duels. Below zero, the baseline leads."),
        ("Calibrated score", "The baseline's score plus the gain. A stricter or kinder judge does not shift it."),
        (
            "95% confidence interval",
            "The range of values that the evidence supports. Brackets hold one, or a wider one.",
        ),
        ("Alpha, kappa", "Agreement beyond chance: 1 is perfect, and 0 is no better than a coin."),
        ("Disputed", "At least a third of a duel's draws clearly favour each side."),
        ("Audit", "A test of the judge: it alters the work in some way (an arm), and compares that with a control."),
        ("Inconclusive", "The evidence is too thin to say either way."),
        ("Seal", "A fingerprint of the settings and the work. It shows any later edit, but does not prove a date."),
    ],
)


def sections_of(subject: Subject, *, appendix: bool = True) -> list[Section]:
    """Lists the sections that have something to show, in reading order."""
    if isinstance(subject, History):
        sections = [
            replace(chain_section(chain), charts=[drift_chart(chain), releases_chart(chain)])
            for chain in subject.chains
        ]
        sections.append(Section(title="Scorings", facts=list(scorings_facts(subject))))
    elif isinstance(found := subject.data, Ranking):
        ranked = [table_section(found), _charts([ranking_chart(found)]), comparisons_section(found)]
        sections = [*ranked, usage_section(found.usage), ranking_protocol_section(subject, found)]
    else:
        sections = [*_findings(subject, appendix), usage_section(subject.usage), protocol_section(subject)]
    return [section for section in (*sections, _TERMS) if section and (appendix or not section.appendix)]


def _findings(context: ReportContext, appendix: bool) -> list[Section]:
    if isinstance(found := context.data, Audit):
        return [_audit(found)]
    if isinstance(found, Scoring):
        return [_charts(scoring_charts(found)), Section(title="Figures", facts=facts(found)), scores_section(found)]
    if not isinstance(found, Comparison):
        return [Section(title="Findings", facts=indented(facts(found)))]
    level = found.detail.protocol.confidence
    return [
        _charts(comparison_charts(found, context.chain) if context.chain else []),
        Section(
            title="Figures",
            lead="Brackets after a figure hold its 95% interval"
            + (f", or for a gain its {level} interval." if level != "95%" else "."),
            facts=list(comparison_facts(found, tables=False)),
        ),
        themes_section(context.explanation),
        bridge_section(found),
        criteria_section(found),
        slices_section(found),
        judges_section(found),
        *([duels_section(found, context)] if appendix else []),
        probes_section(found),
        Section(
            title="Audits",
            lead="Tests of the judge itself, on this comparison's work.",
            tables=[card_table(found, context.audits)] if found.gain and not found.detail.protocol.by_people else [],
            parts=[_audit_part(audit, found) for audit in context.audits],
        ),
        Section(title="What was left out", points=list(left_out(found, context))),
    ]


def _charts(charts: list[Chart]) -> Section:
    """Gathers charts. One that lacks its evidence becomes a line at the end."""
    absent = [f"Not drawn: {chart.title}. " + chart.reading for chart in charts if chart.figure is None]
    return Section(title="Charts", charts=[chart for chart in charts if chart.figure is not None], points=absent)


def _audit(audit: Audit) -> Section:
    return replace(findings_section(audit), charts=audit_charts(audit))


def _audit_part(audit: Audit, found: Comparison) -> Section:
    """Shows an audit within its comparison's report, with its main chart alone."""
    findings = _audit(audit)
    return replace(
        findings,
        charts=findings.charts[:1],
        title=f"{audit.kind.capitalize()} ({audit.name})",
        lead=audit_summary(audit, found),
        tiles=audit_tiles(audit),
        points=[notice.message for notice in audit.warnings],
    )
