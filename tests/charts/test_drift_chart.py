from dataclasses import replace
from datetime import timedelta

import pytest

import workbench
from tests.builders import campaign, served
from tests.charts.test_charts import named, notes, simulated
from tests.standin import Reply, StandIn, steady
from tests.watch.support import START, compared, night, scored, watched
from workbench import charts
from workbench.api.chains import chain_ending_in, chain_through
from workbench.charts.time_axis import Event, TimeAxis
from workbench.studies.history import history_of


def dots(chart, axis):
    """The later sittings in one panel, by day."""
    (trace,) = (one for one in chart.figure.data if one.yaxis == axis and one.marker.opacity)
    return {x[:10]: y for x, y in zip(trace.x, trace.y, strict=True)}


def marks(chart):
    return {note.hovertext for note in chart.figure.layout.annotations if note.hovertext}


def no_panel_is_empty(chart):
    axes = {name.replace("axis", "") for name in chart.figure.layout.to_plotly_json() if name.startswith("yaxis")}
    return axes == {trace.yaxis for trace in chart.figure.data}


def test_one_sitting_shows_the_judges_part_and_the_noise_that_a_second_would_have():
    found = simulated(rescore=True)
    chart, first = charts.drift_chart(history_of([found], []).chains[0]), found.sittings[0]
    bands = {max(trace.y) for trace in named(chart, "The judge's own noise")}
    assert bands == {found.drift.noise_band, first.score_noise_band, first.noise_band}
    assert named(chart, "Shift at a release")[0].y == (found.drift.judge.mean,)
    assert named(chart, "Asked again")[0].y == (found.judge.repeat_alpha,)
    assert no_panel_is_empty(chart)
    assert found.sittings[0].opened[:10] not in chart.figure.to_json()


def test_a_watch_is_drawn_on_real_time_with_its_alarm_and_the_later_releases(home):
    compared()
    watched([1, 2, 9], sample=20)
    with night(20):
        later = workbench.compare(campaign("new", 30), campaign("newer", 30), judge="simulated", anchor="nightly")
    watch = watched([30, 31], stricter=15, sample=20)[-1]
    found = workbench.show("nightly")
    chain = chain_through(home, found, workbench.show)
    assert chain.releases[-1].comparison == later.name
    assert len(chain_ending_in(home, found).releases) == 1
    chart = charts.drift_chart(chain)
    assert dots(chart, "y") == {one.opened[:10]: one.score_shift.mean for one in found.sittings[2:]}
    assert dots(chart, "y2") == {one.opened[:10]: one.shift.mean for one in found.sittings[1:]}
    assert marks(chart) == {f"{found.candidate}, 1 Mar 2026", f"{later.candidate}, 21 Mar 2026", "Alarm, 31 Mar 2026"}
    assert f"−{-watch.score_shift.mean:.1f}" in notes(chart)
    assert chart.figure.layout.xaxis.type == "date" and no_panel_is_empty(chart)
    (line,) = named(charts.releases_chart(chain), "Calibrated score")
    assert line.y == (70, found.score.calibrated.mean, later.score.calibrated.mean)
    assert 0 == line.error_y.array[0] < line.error_y.array[1] < line.error_y.array[2]


def test_the_band_of_a_sampled_watch_is_what_the_judges_noise_allows():
    scored(100, judge_option={"noise": 4}, repeats=40)
    watched([1, 2, 3], sample=5)
    bands = [one.noise_band for one in workbench.show("nightly").sittings[1:]]
    assert bands == pytest.approx([1.96 * 4 * (1.8 / 5) ** 0.5] * 3, rel=0.25)


def test_a_new_model_and_a_reset_are_marked():
    with StandIn() as server:
        scored(8, **served(server))
        server.answer = lambda *asked: Reply(steady(*asked), model="<b>2</b>")
        watched([1])
        watched([2], reset=True)
    chart = charts.drift_chart(workbench.show("nightly"))
    assert marks(chart) == {"Model &lt;b&gt;2&lt;/b&gt;, 2 Mar 2026", "Alarm, 2 Mar 2026", "Reset, 3 Mar 2026"}


def test_a_year_is_a_cloud_without_intervals_and_crowded_labels_give_way_to_the_alarm():
    scored()
    watched([1])
    found = workbench.show("nightly")
    days = [f"{START + timedelta(number)}T00:00:00+00:00" for number in range(365)]
    year = [found.sittings[0], *(replace(found.sittings[1], opened=day) for day in days[1:])]
    chart = charts.drift_chart(replace(found, sittings=year))
    assert len(dots(chart, "y")) == 364 and not any(trace.error_y.array for trace in chart.figure.data)
    placed = TimeAxis(days).place(
        [*(Event("release", day, "v1.2.3") for day in days[::3]), Event("alarm", days[9], "Alarm")]
    )
    assert (placed[0].event.kind, placed[0].row) == ("alarm", 0)
    assert 10 < sum(one.row is not None for one in placed) < 35
