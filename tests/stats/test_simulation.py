"""The benchmark's checks at a small size. The bounds allow for so few replications."""

import numpy as np
import pytest

from benchmarks import simulation, sound_judges
from workbench.corrections import suspended


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("judge", simulation.JUDGES)
def test_coverage(random, judge):
    assert simulation.coverage(random, 100, simulation.JUDGES[judge], 20) >= 0.92


def test_coverage_of_rare_decisive_losses(random):
    assert simulation.rare_loss_coverage(random, 100, 20) >= 0.92


def test_uneven_failures_leave_no_bias(random):
    assert abs(simulation.bias_under_uneven_failures(random, 40)) < 0.2


def test_power(random):
    assert simulation.power(random, 100) >= 0.65


def test_attribution(random):
    judge_named, system_blamed, _ = simulation.attribution(random, 40, 0, -6)
    assert judge_named >= 0.95 and system_blamed <= 0.15
    assert simulation.attribution(random, 20, 3.5, -9.8)[2] >= 0.9


def test_early_stopping(random):
    assert simulation.early_stopping(random, 40, 0)[0] <= 0.125
    assert simulation.early_stopping(random, 20, 2)[1] >= 0.6


def test_the_reshuffle_test_sees_movement_and_not_shift_or_noise(random):
    assert simulation.reshuffles(random, 100, 5, 8) <= 0.1
    assert simulation.reshuffles(random, 20, 0, 4, movement=5) >= 0.9


def test_people_correct_a_biased_judge(random):
    judge_bias, bias, covered = simulation.human_correction(random, 20)
    assert judge_bias > 0.6 and abs(bias) < 0.3 and covered >= 0.9


@pytest.mark.parametrize("name", sound_judges.GRADES)
def test_an_unchanged_judge_is_not_blamed_on_coarse_scores(random, name):
    case = (sound_judges.GRADES[name], 300, 0.5)
    assert sound_judges.blamed_on_coarse_scores(random, 10, *case) <= 0.1


@pytest.mark.parametrize("kind", sound_judges.AUDITS)
def test_a_sound_judge_is_seldom_flagged(random, kind):
    shares = [sound_judges.flagged_by_audit(random, 10, kind, 20, lead) for lead in sound_judges.TARGETS.values()]
    assert np.mean(shares) <= 0.05


def test_the_simulated_audits_can_flag(random):
    assert sound_judges.flagged_by_audit(random, 5, "injection", 20, 0, true_loss={"praise": -1}) == 1
    with suspended(["small_audits"]):
        assert sound_judges.flagged_by_audit(random, 5, "scaffolding", 5, -2.5) == 1


def test_four_looks_keep_the_error_rate(random):
    allowed, unallowed = simulation.false_wins_in_four_looks(random, 40)
    assert allowed <= min(unallowed, 0.1)
