"""One colour for each party, on every chart and page.

The hues follow Okabe and Ito's colour-blind-safe set, shaded so that each has a contrast of at least 3 to 1 on both a
white and a near-black page.
"""

BASELINE = "#D06A00"
CANDIDATE = "#1F7FD0"
JUDGE = "#B8559B"
ALARM = "#DC4646"
NEUTRAL = "#7F8794"


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"
