"""Plotly charts, built once for both pages and reports. The same findings always give the same bytes."""

from workbench.charts.canvas import Chart
from workbench.charts.counts import histogram_chart, margins_chart
from workbench.charts.drift import drift_chart
from workbench.charts.evidence import evidence_chart
from workbench.charts.forest import criteria_chart, gain_chart, jury_chart, ranking_chart, slices_chart
from workbench.charts.releases import releases_chart
from workbench.charts.scatter import change_chart, duels_again_chart, retest_chart, then_now_chart
from workbench.charts.waterfall import waterfall_chart
from workbench.studies.comparison.results import Comparison
from workbench.studies.history import Chain
from workbench.studies.scoring import Scoring

__all__ = [
    "Chart",
    "attribution_charts",
    "change_chart",
    "comparison_charts",
    "criteria_chart",
    "drift_chart",
    "evidence_chart",
    "gain_chart",
    "histogram_chart",
    "jury_chart",
    "margins_chart",
    "ranking_chart",
    "releases_chart",
    "retest_chart",
    "scoring_charts",
    "slices_chart",
    "then_now_chart",
    "waterfall_chart",
]


def comparison_charts(found: Comparison, chain: Chain, dark: bool = False) -> list[Chart]:
    """Draws a comparison's charts in reading order, with those for a jury or early stopping where they apply."""
    return [
        gain_chart(found, dark=dark),
        margins_chart(found, dark=dark),
        *([criteria_chart(found, dark=dark)] if found.criteria else []),
        *([evidence_chart(found, dark=dark)] if found.detail.protocol.stop_early else []),
        slices_chart(found, dark=dark),
        *([jury_chart(found, dark=dark)] if found.jury else []),
        drift_chart(chain, dark=dark),
        releases_chart(chain, dark=dark),
        *attribution_charts(found, dark=dark),
    ]


def attribution_charts(found: Comparison, dark: bool = False) -> list[Chart]:
    """Draws the charts that tell a change in the system from a change in the judge."""
    rescored = [change_chart] if found.detail.rescored else []
    duels_too = [duels_again_chart] if rescored and found.gain else []
    return [make(found, dark) for make in (waterfall_chart, then_now_chart, *rescored, *duels_too, histogram_chart)]


def scoring_charts(scoring: Scoring, dark: bool = False) -> list[Chart]:
    return [chart(scoring, dark=dark) for chart in (histogram_chart, retest_chart, drift_chart)]
