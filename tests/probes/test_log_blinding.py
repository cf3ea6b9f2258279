import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.probes.log_blinding import CUT_MARK, MAX_LOG_CHARS, blinded_tail


@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("2031-03-04T10:11:12.5+01:00 up", "[date] up"),
        ("2031-03-04 10:11:12,345 INFO", "[date] INFO"),
        ("Tue Mar  4 10:11:12 UTC 2031", "[date]"),
        ("Date: Tue, 04 Mar 2031 10:11:12 GMT", "Date: [date]"),
        ("[04/Mar/2031 10:11:12] GET", "[[date]] GET"),
        ("on March 4, 2031 and 3/4/2031", "on [date] and [date]"),
        ("at 9:11:12 PM.", "at [time]."),
        ("Ran 3 tests in 0.004s", "Ran 3 tests in [duration]"),
        ("duration_ms: 1.52", "duration_ms: [duration]"),
        ("ok adds (1.52ms)", "ok adds ([duration])"),
        ("<Cart object at 0x7f3a9c0b1d90>", "<Cart object at [address]>"),
        ("no file /tmp/tmpab_3x9kq/a", "no file /tmp/[temporary]/a"),
        ("\x1b[31mred\x1b[0m\r\nnext\x00", "red\nnext"),
    ],
)
def test_what_tells_when_it_ran_is_blinded(printed, shown):
    assert blinded_tail(printed, {}, cut=False) == shown


@pytest.mark.parametrize("text", ["a.c:12:34: error", "127.0.0.1:8000", "v1.2.3 of 2031", "3/4 passed", "12:30 != 750"])
def test_other_figures_are_kept(text):
    assert blinded_tail(text, {}, cut=False) == text


@given(st.text(), st.integers(0, 2))
def test_any_output_gives_a_short_printable_log(text, lengths):
    log = blinded_tail("y" * MAX_LOG_CHARS * lengths + text, {}, cut=False)
    assert len(log) <= MAX_LOG_CHARS + len(CUT_MARK)
    assert not {"\x00", "\x1b", "\r"} & set(log)
    assert lengths < 2 or log.startswith(CUT_MARK)
