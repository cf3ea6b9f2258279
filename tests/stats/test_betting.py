from itertools import permutations
from math import exp
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.stats.betting import Stream, weigh

SCORES, DUELS = ["level", "spread"], ["lean", "seat", "spread"]
ALL = ["level", *DUELS]


def stream(seat, *values):
    return Stream(seat, values, range(len(values)))


def test_the_example_of_scores():
    evidence = weigh([stream(0, 0.8, 0.7, 0.7), stream(0, 0.6, 0.6, 0.4)], 2, SCORES)
    assert evidence.path == pytest.approx([0.009901, 0.023270], abs=1e-6)


def test_the_example_of_duels():
    points = [(1, 5, 5), (-1, 2, -5), (1, 0, 5), (-1, 0, -2)]
    streams = [stream(seat, (then + 10) / 20, (now + 10) / 20) for seat, then, now in points]
    assert weigh(streams, 1, DUELS).path == pytest.approx([0.011428], abs=1e-6)


def by_the_definition(streams, sittings):
    def paid(family, rate, first, last):
        product = 1
        for seat, values, places in streams:
            for index, place in enumerate(places):
                if first <= place <= last and (family == "spread" or (family == "level") == (seat == 0)):
                    bag = values[: index + 1]
                    way = seat if family == "seat" else 1
                    stakes = [exp(rate * (abs(y - fmean(bag)) if family == "spread" else way * y)) for y in bag]
                    product *= stakes[-1] / fmean(stakes)
        return product

    def mixed(family, u):
        rates = (2, 8) if family == "spread" else [way * 2**power for way in (1, -1) for power in range(5)]
        return fmean(paid(family, rate, max(1, u - span + 1), u) for rate in rates for span in (1, 2, 4, 8, 16))

    return sum(100 / ((u + 99) * (u + 100)) * fmean(mixed(one, u) for one in ALL) for u in range(1, sittings + 1))


draws = st.lists(st.tuples(st.integers(0, 18), st.floats(0, 1)), min_size=1, max_size=8)
streams = st.lists(
    st.builds(
        lambda seat, own: Stream(seat, [value for _, value in own], sorted(place for place, _ in own)),
        st.sampled_from([0, 1, -1]),
        draws,
    ),
    max_size=4,
)


@given(streams)
def test_the_evidence_follows_its_definition_and_never_falls(own):
    path = weigh(own, 18, ALL).path
    assert path[-1] == pytest.approx(by_the_definition(own, 18))
    assert path == sorted(path)


@given(st.lists(st.floats(0, 1), min_size=4, max_size=4), st.sampled_from([0, 1, -1]))
def test_over_all_orders_of_the_same_draws_the_evidence_averages_the_weight_spent(values, seat):
    """This is what bounds false alarms: for an unchanged judge, every order is as likely as any other."""
    ends = [weigh([stream(seat, *order)], 3, ALL).path[-1] for order in permutations(values)]
    assert fmean(ends) == pytest.approx(3 / 103)


@pytest.mark.parametrize(
    ("family", "later"),
    [("level", lambda seat, n: 0.5 if seat else 0.3), ("lean", lambda seat, n: 0.7 if seat else 0.5),
     ("seat", lambda seat, n: 0.5 + 0.2 * seat), ("spread", lambda seat, n: 0.2 + 0.6 * (n % 2))],
)  # fmt: skip
def test_the_largest_term_names_the_change_and_its_first_sitting(family, later):
    own = [stream(seat, *[0.5] * 11, *[later(seat, n)] * 2) for seat in (0, 1, -1) for n in range(20)]
    evidence = weigh(own, 12, ALL)
    assert (evidence.family, evidence.since) == (family, 11)
    assert evidence.path[9] < 1 < 20 < evidence.path[10]


@pytest.mark.parametrize("nights", range(1, 12))
def test_the_start_of_a_change_is_not_rounded_to_a_power_of_two(nights):
    own = [stream(0, *[0.7] * 21, *[0.6] * nights)] * 20
    assert weigh(own, 20 + nights, SCORES).since == 21


def test_overwhelming_evidence_is_capped():
    assert weigh([stream(0, 1, 1, 1, 0)] * 2000, 3, SCORES).path[-1] == 1e300
