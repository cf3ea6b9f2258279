from collections import Counter

import krippendorff
import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from statsmodels.stats.inter_rater import cohens_kappa

from tests.builders import ends
from workbench.stats.agreement import alpha, attractors, kappa, retest, winner_agreement
from workbench.stats.noise import noise_band, reshuffle
from workbench.studies.shifts import Reading, shift_between

X = [[80, 82], [12, 12], [50, 70], [82, 82], [40, 30], [60, 60]]
Y = [[84, 86], [12, 20], [30, 34], [82, 90], [70, 66], [64, 60]]
units = st.lists(st.lists(st.sampled_from([-10, -5, -2, 0, 2, 5, 10]), min_size=1, max_size=4), min_size=2, max_size=20)


def test_worked_shift_and_reshuffle():
    before, after = ({str(i): Reading(np.mean(own), own, str(i)) for i, own in enumerate(side)} for side in (X, Y))
    shift = shift_between(before, after, 25)
    assert (shift.estimate.mean, *ends(shift.estimate)) == approx((3.1667, -15.3029, 20.0529), abs=1e-4)
    assert (shift.reshuffle.tau, shift.reshuffle.p) == approx((18.5598, 0.0917), abs=1e-4)
    assert shift.band == approx(1.96 * np.sqrt(np.var([*X, *Y], axis=1, ddof=1).sum() / 2) / 6)
    assert alpha(X) == approx(0.9397, abs=1e-4)


@given(units)
def test_alpha_is_the_krippendorff_packages(rows):
    assume(len({value for row in rows if len(row) > 1 for value in row}) > 1)
    table = np.array([row + [np.nan] * (4 - len(row)) for row in rows], dtype=float).T
    assert alpha(rows) == approx(krippendorff.alpha(table, level_of_measurement="interval"), abs=1e-9)


@given(st.lists(st.tuples(st.integers(-1, 1), st.integers(-1, 1)), min_size=2, max_size=40))
def test_kappa_is_statsmodels(pairs):
    assume(len({a for a, _ in pairs}) > 1 and len({b for _, b in pairs}) > 1)
    counts = Counter(pairs)
    table = [[counts[a, b] for b in (-1, 0, 1)] for a in (-1, 0, 1)]
    assert kappa(counts) == approx(cohens_kappa(table, return_results=False), abs=1e-9)


def test_what_cannot_be_measured_is_none():
    assert alpha([[0, 0], [0, 0]]) is None
    assert winner_agreement([[1], [2]]) is None
    assert kappa({(1, 1): 5}) is None
    assert retest([[1], [2]], 100) is None
    assert noise_band([[1], [2]], [[3], [4]]) is None
    assert reshuffle([[1, 2], [3], [4]], [[1, 2], [3, 4], [5, 6]]) is None


def test_agreement_is_on_the_winner_and_not_the_margin():
    assert winner_agreement([[2, 10], [0, 0], [2, 0], [5, -5]]) == 0.5


def test_a_noiseless_common_shift_is_no_reshuffle():
    before = [[value / 7] * 2 for value in range(30)]
    assert not reshuffle(before, [[value + 0.1 for value in draws] for draws in before]).found


def test_retest_figures():
    found = retest(X, 100)
    assert (found.mean_absolute_shift, found.large_shift_share) == approx((32 / 6, 1 / 6))
    assert found.correlation == approx(np.corrcoef(np.array(X).T)[0, 1])


def test_attractors_are_the_few_values_that_take_most_scores():
    assert [one.value for one in attractors([82] * 12 + [12] * 8 + list(range(10)))] == [82, 12]
    assert attractors(list(range(40))) == []
