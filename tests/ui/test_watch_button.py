import time

import workbench
from tests.watch.support import compared, watched
from workbench.api import running


def test_the_button_watches_and_resets(visit, home):
    def press(screen, button):
        screen.click(button)
        deadline = time.monotonic() + 60
        while running.status("nightly", home).running and time.monotonic() < deadline:
            time.sleep(0.05)
        return visit("drift")

    compared(20)
    screen = visit("drift")
    assert "To ask: 100 calls" in screen.text and not screen.all("toggle", "Reset")
    assert "No change in the judge was found in 2 runs" in press(screen, "Watch now").text
    watched([2, 3], stricter=20)
    for page in ("results", "audits", "drift"):
        screen = visit(page)
        assert "The judge has changed since about 3 Mar 2026" in screen.text
    screen.set("toggle", "Reset", True)
    assert "To ask: 180 calls" in screen.text
    assert "is the new normal" in press(screen, "Reset the watch").text
    assert not workbench.show("nightly").watch.changed
