from hypothesis import given
from hypothesis import strategies as st

from workbench.phrases import Figures, coefficient, percent
from workbench.stats.estimate import Estimate


def read(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))


@given(st.integers(-300, 300), st.integers(-1000, 1000), st.sampled_from([1, 4, 100]))
def test_a_number_as_written_lies_on_its_true_side_of_a_threshold(hundredths, offset, width):
    threshold, value = hundredths / 100, hundredths / 100 + offset / 1e6
    for written in (Figures(width).against(threshold).signed(value), coefficient(value, threshold)):
        assert (read(written) > threshold, read(written) < threshold) == (offset > 0, offset < 0)


def test_decimals_are_added_only_where_they_are_needed():
    assert Figures(100).against(-1).span(Estimate(0, None, -0.97, 0.63, 9)) == "−0.97 to +0.6"
    assert Figures(100).span(Estimate(0, None, 0.0004, 2.04, 9)) == "+0.0004 to +2.0"
    assert [percent(0.0204, 0.02), percent(0.02, 0.02), percent(0.071, 0.02)] == ["2.04%", "2%", "7%"]
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "0.1%", "99.9%", "100%"]
