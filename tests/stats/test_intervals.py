import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from tests.builders import G, ends
from workbench.stats.correction import Task, corrected_gain
from workbench.stats.estimate import conclusion
from workbench.stats.interval import detectable_gain, interval, tasks_needed
from workbench.stats.regression import fit_line
from workbench.stats.sequential import Evidence

gains = st.lists(st.sampled_from([-10, -5, -3.5, -2, 0, 1, 2, 5, 10]), min_size=1, max_size=60)


@pytest.mark.parametrize(
    ("values", "low", "high", "verdict"),
    [
        (G, -1.5553, 7.1553, "inconclusive"),
        (G * 3, 1.3113, 5.1503, "candidate_better"),
        ([0] * 8, -3.3722, 3.3722, "inconclusive"),
        ([0] * 50, -0.5513, 0.5513, "equivalent"),
        ([5] * 8, 0.3059, 7.6941, "candidate_better"),
        ([10] * 8, 3.4757, 10, "candidate_better"),
    ],
)
def test_worked_intervals(values, low, high, verdict):
    estimate = interval(values, 10, clip=True)
    assert ends(estimate) == approx((low, high), abs=1e-4)
    assert conclusion(estimate, 1) == verdict


@given(gains)
def test_the_interval_is_scipys_on_the_padded_values(values):
    expected = stats.ttest_1samp([*values, -10, 10], 0).confidence_interval()
    estimate = interval(values, 10)
    assert ends(estimate) == approx(tuple(expected), abs=1e-9)
    assert estimate.mean == approx(np.mean(values))
    assert estimate.se == (approx(stats.sem(values), abs=1e-9) if len(values) > 1 else None)


@given(gains, st.randoms())
def test_the_interval_has_width_ignores_order_and_mirrors(values, random):
    estimate = interval(values, 10, clip=True)
    assert -10 <= estimate.low < estimate.high <= 10
    assert interval(random.sample(values, len(values)), 10, clip=True) == estimate
    assert ends(interval([-value for value in values], 10, clip=True)) == (-estimate.high, -estimate.low)


@given(gains)
def test_copies_within_a_cluster_add_no_certainty(values):
    clusters = [str(index) for index in range(len(values))]
    assert ends(interval(values * 4, 10, clusters=clusters * 4)) == approx(ends(interval(values, 10)))


@given(st.floats(0, 50), st.floats(0.1, 8))
def test_the_planner_inverts_the_tasks_needed(spread, gain):
    needed = tasks_needed(spread, gain, 10)
    assert detectable_gain(spread, needed, 10) <= gain + 1e-9
    assert detectable_gain(spread, needed - 1, 10) > gain - 1e-9


def test_the_tasks_needed_give_about_the_promised_power():
    random, needed = np.random.default_rng(0), tasks_needed(3.5**2, 1.5, 10)
    power = np.mean([interval(random.normal(1.5, 3.5, needed).tolist(), 10).low > 0 for _ in range(1000)])
    assert 0.76 < power < 0.88


def test_worked_early_stop():
    evidence = Evidence(10)
    while not evidence.decided:
        evidence.add(5, 5)
    assert [path[0] for path in evidence.path[19:]] == approx([177.21, 245.85], abs=0.01)
    assert evidence.bounds() == approx((0.1183, 6.6272), abs=1e-4)


@given(gains)
def test_evidence_decides_just_when_its_interval_leaves_zero_out(values):
    evidence = Evidence(10)
    for value in values:
        evidence.add(value, value)
    low, high = evidence.bounds()
    assert low <= np.mean(values) + 1e-9 and np.mean(values) - 1e-9 <= high
    assert evidence.decided == (low > 0 or high < 0)


def test_worked_correction():
    judge = [5, 2, 0, -2] * 9
    people = [2, 2, 0, -2, 5, 0, 0, -5, 5, 2, 0, -2, 5, 2, 0, -2, 5, 2, -2, -2]
    sample = [Task(*pair) for pair in zip(judge, people, strict=False)]
    estimate = corrected_gain([Task(0, gain) for gain in (5, -5, 2, 2)], [Task(gain) for gain in judge], sample, 10)
    assert (estimate.mean, *ends(estimate)) == approx((0.775, -0.7265, 2.2765), abs=1e-4)


@given(st.integers(0, 1000))
def test_the_line_is_statsmodels_with_hc3_errors(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=30)
    y = 1 + 2 * x + random.normal(size=30) * np.abs(x)
    expected = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3", use_t=True)
    line = fit_line(x.tolist(), y.tolist())
    assert [ends(part) for part in line] == [approx(tuple(row), abs=1e-7) for row in expected.conf_int()]


def test_no_line_rests_on_one_point():
    assert fit_line([0, 0, 0, 1], [1, 2, 3, 4]) is None
    assert fit_line([1, 1, 1], [1, 2, 3]) is None
