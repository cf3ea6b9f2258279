"""The simulation of no-regression at a small size. The bound allows for so few replications."""

import numpy as np

from benchmarks.strict_gate import decisions


def test_equal_systems_pass_and_one_worse_criterion_fails():
    random = np.random.default_rng(0)
    assert decisions(random, 15, 500)["pass"] >= 12
    assert decisions(random, 5, 500, worse_by=3) == {"fail": 5}
