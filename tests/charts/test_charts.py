import json
import random
from dataclasses import replace

import plotly.io
import pytest

import workbench
from tests.builders import G, campaign, judged, verdict, verdicts
from workbench import charts
from workbench.charts import palette
from workbench.studies.comparison.results import ScorePair
from workbench.studies.history import history_of

SEALED = [95, 92, 96, 90, 94, 93, 91, 95] * 5
RESCORED = [86, 82, 88, 80, 83, 85, 81, 84] * 5
OBSERVED = [93, 86, 92, 85, 88, 86, 80, 83] * 5


def scored(**settings):
    """The average falls by 6.625: the judge is 9.625 stricter, and the system gains 3."""
    return judged(G * 5, campaign("old", scores=SEALED), campaign("new", scores=OBSERVED), **settings)


def simulated(old="old", new="new", size=24, **settings):
    """The candidate is nearer to the reference on seven tasks in eight."""
    references = [f"{new if number % 8 else old} answer" for number in range(size)]
    before = campaign(old, scores=[50] * size, reference=references.__getitem__, category=lambda n: f"c{n % 2}")
    return workbench.compare(before, campaign(new, scores=[48] * size), judge="simulated", **settings)


def every_chart(found):
    return charts.comparison_charts(found, history_of([found], []).chains[0])


def named(chart, name):
    return [trace for trace in chart.figure.data if trace.name == name]


def bars(chart):
    return [trace for trace in chart.figure.data if trace.type == "bar"]


def notes(chart):
    return " ".join(note.text for note in chart.figure.layout.annotations)


def dots(chart, axis):
    """The places in one panel of a scatter chart, with what each holds."""
    (trace,) = (one for one in chart.figure.data if one.xaxis == axis and one.mode == "markers")
    times = (int(text.split(": ")[1].split()[0].replace(",", "")) for text in trace.hovertext)
    return dict(zip(zip(trace.x, trace.y, strict=True), times, strict=True))


def test_the_waterfall_runs_from_the_sealed_score_to_the_observed_one():
    chart = charts.waterfall_chart(scored(rescored=campaign("old", scores=RESCORED)))
    assert [(bar.base[0], bar.y[0]) for bar in bars(chart)] == [(93.25, -9.625), (83.625, 3.0)]
    assert "93.2" in notes(chart) and "86.6" in notes(chart)
    assert "not comparable" in chart.figure.layout.xaxis.title.text


def test_duel_points_are_never_drawn_on_the_axis_of_scores():
    found = scored()
    chart = charts.waterfall_chart(found)
    (judge,) = bars(chart)
    assert (judge.base[0] - 93.25, judge.y[0]) == pytest.approx((-32.8521, 32.8521 - 4.2836), abs=1e-3)
    assert "+3.5 duel points" in notes(chart)
    drift = charts.drift_chart(history_of([found], []).chains[0])
    assert named(drift, "Shift at a release, as a range") and not named(drift, "Shift at a release")


def test_then_against_now_takes_the_best_evidence_on_equal_axes():
    chart = charts.then_now_chart(scored(rescored=campaign("old", scores=RESCORED)))
    assert dots(chart, "x")[95, 86] == 5
    layout = charts.then_now_chart(simulated(rescore=True)).figure.layout
    assert len({axis.range for axis in (layout.xaxis, layout.yaxis, layout.xaxis2, layout.yaxis2)}) == 1
    simulated(name="twice")
    assert "One run against another" in notes(charts.then_now_chart(workbench.run("twice", again=True)))
    rows = [verdict(0, 5), verdict(0, -2, "candidate"), verdict(0, 10, draw=2)]
    chart = charts.then_now_chart(workbench.compare(campaign("old", 1), campaign("new", 1), verdicts=rows))
    assert (dots(chart, "x"), dots(chart, "x2")) == ({(5, -2): 1}, {(5, 10): 1})


def test_change_is_plotted_against_the_mean_of_both_scores():
    assert dots(charts.change_chart(scored(rescored=campaign("old", scores=RESCORED))), "x")[90.5, -9] == 5


def test_margins_diverge_and_carry_their_keys():
    lengths = {bar.customdata[0][0]: bar.x[0] for bar in bars(charts.margins_chart(judged([*G, 0])))}
    assert {key: length for key, length in lengths.items() if length} == {
        "baseline_slight": -2,
        "tie": 1,
        "candidate_slight": 1,
        "candidate_clear": 4,
        "candidate_decisive": 1,
    }


def test_of_many_slices_those_shown_are_not_chosen_for_their_gain():
    old = campaign("old", 400, category=lambda number: f"c{number // 20:02}")
    chart = charts.slices_chart(judged([2, -2] * 160 + [2, -2, -2, 5] * 15 + [-10] * 20, old))
    shown = {trace.customdata[0][0]: trace.marker.color for trace in chart.figure.data if trace.customdata}
    assert shown == {f"c{number:02}": palette.NEUTRAL for number in range(15)} | {"c19": palette.BASELINE}
    assert "20 categories" in chart.reading and "Shown are 16" in chart.reading
    tiny = charts.slices_chart(judged(G * 5, campaign("old", 40, category=lambda number: f"c{number // 2}")))
    assert tiny.figure is None and "too small" in tiny.reading


def test_the_gain_stands_beside_its_bounds_and_the_peoples_figure():
    labels = [{"task_id": f"t{number}", "reviewer": "model", "winner": "baseline"} for number in range(9)]
    found = judged([*G, None], labels=labels)
    chart = charts.gain_chart(found)
    assert [trace.x[0] for trace in chart.figure.data] == [3.5, -5, 18 / 9, 38 / 9]
    assert chart.figure.data[0].error_x.arrayminus[0] == pytest.approx(3.5 + 1.5553, abs=1e-3)
    assert (chart.figure.layout.shapes[0].x0, chart.figure.layout.shapes[0].x1) == (-1, 1)


def test_a_jury_shows_each_judge_and_their_agreement():
    rows = verdicts(G, "kind") + verdicts([-gain for gain in G], "contrary")
    found = workbench.compare(campaign("old"), campaign("new"), verdicts=rows)
    chart = charts.jury_chart(found)
    assert sorted(trace.x[0] for trace in chart.figure.data if trace.xaxis == "x") == [-3.5, 0, 3.5]
    assert named(chart, "With each other")[0].x == (found.jury.alpha,)


def test_evidence_crosses_its_threshold_on_a_log_axis():
    found = simulated(size=80, stop_early=True)
    chart = charts.evidence_chart(found)
    line = chart.figure.data[0]
    assert chart.figure.layout.yaxis.type == "log"
    assert line.x[-1] == found.tasks.judged < 80 and line.y[-2] < chart.figure.layout.shapes[0].y0 <= line.y[-1]


def test_half_points_get_even_bins():
    halves = [number / 2 for number in range(2, 21)]
    found = judged([2] * 19, campaign("old", scores=halves), range="1,10")
    (bar,) = bars(charts.histogram_chart(found))
    assert (list(bar.x), set(bar.y)) == (halves, {1})


def test_a_scoring_shows_its_attractors_and_its_sittings():
    work = campaign("new", 24, reference="new answer")
    workbench.score(work, judge="reference", name="scores")
    found = workbench.run("scores", again=True)
    histogram, retest, sittings = charts.scoring_charts(found)
    assert [line.x0 for line in histogram.figure.layout.shapes] == [one.value for one in found.judge.attractors] != []
    assert sum(dots(retest, "x").values()) == 24
    assert [trace.y for trace in sittings.figure.data if trace.error_y.array] == [(0,)]


def test_without_evidence_a_chart_says_what_would_supply_it():
    found = workbench.seal(campaign("old"), campaign("new"), judge="simulated", stop_early=True)
    assert [chart.key for chart in every_chart(found) if chart.figure or not chart.reading] == []
    missing = {chart.key: chart.reading for chart in every_chart(judged([0])) if chart.figure is None}
    assert missing.keys() == {"slices", "drift", "waterfall", "histogram"}
    assert "--save-as" in missing["waterfall"]


def test_simulated_data_is_marked_on_every_chart_and_real_data_on_none():
    made_up = [chart for chart in every_chart(simulated(rescore=True)) if chart.figure]
    assert len(made_up) == 10 and all("SIMULATED" in notes(chart) for chart in made_up)
    assert not any("SIMULATED" in notes(chart) for chart in every_chart(scored()) if chart.figure)


def test_users_text_stays_text_and_reaches_the_click_unchanged():
    markup = "<a href='x'>$1$</a>"
    found = replace(simulated(rescore=True), baseline=markup, candidate=markup, name=markup)
    found = replace(found, slices=[replace(found.slices[0], category=markup)])
    for chart in every_chart(found):
        spec = chart.figure.to_dict()
        clicks = [trace.pop("customdata", None) for trace in spec["data"]]
        assert "<a" not in json.dumps(spec) and "$" not in json.dumps(spec)
        assert ([[markup]] in clicks) == (chart.key == "slices")


def test_the_same_findings_give_the_same_bytes_whatever_the_default_template(monkeypatch):
    found = simulated(rescore=True)
    before = [chart.figure.to_json() for chart in every_chart(found)]
    monkeypatch.setattr(plotly.io.templates, "default", "plotly_dark")
    assert [chart.figure.to_json() for chart in every_chart(found)] == before


def test_a_hundred_thousand_tasks_make_small_charts_that_lose_none():
    found, rng = simulated(size=80, stop_early=True), random.Random(0)
    pairs = [ScorePair(str(number), rng.uniform(0, 100), rng.uniform(0, 100)) for number in range(100_000)]
    found = replace(found, detail=replace(found.detail, rescored=pairs, evidence=[(1.5, 0.5)] * 100_000))
    made = {chart.key: chart for chart in every_chart(found)}
    assert max(len(chart.figure.to_json()) for chart in made.values()) < 100_000
    assert sum(dots(made["then_now"], "x").values()) == 100_000 and "pooled" in made["then_now"].reading
    assert made["evidence"].figure.data[0].x[-1] == 100_000


@pytest.mark.parametrize("colour", [palette.BASELINE, palette.CANDIDATE, palette.JUDGE, palette.NEUTRAL])
def test_each_colour_stands_out_on_light_and_dark_pages(colour):
    def luminance(code):
        linear = (((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(code[1:]))
        return sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05

    assert luminance("#ffffff") / luminance(colour) >= 3 and luminance(colour) / luminance("#12161b") >= 3
