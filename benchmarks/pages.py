"""How long each page and each vote takes in Chromium at 10,000 tasks: at rest, after a vote, and during a run."""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.calls import CONCURRENCY, LATENCY
from benchmarks.harness import (
    NAME,
    marked,
    measure,
    print_head,
    print_row,
    running,
    scratch,
    workbench,
    write_campaigns,
)
from benchmarks.scale import ABOUT_A_SECOND, SMALL, filling, sealing
from tests.browser.conftest import App, serving
from tests.standin import StandIn
from workbench.api.duels import SHOWS
from workbench.reports.pdf import QUIET_FLAGS
from workbench.ui.navigation import SCREENS

ROUNDS = 3
READING = 2
"""The seconds that a visitor spends on the first page, in which the browser loads the chart library."""
COLUMNS = ("First visit", "Again", "After a vote", "During its run")

# A page has answered once its script has run and it has drawn its charts; Streamlit draws those after the rest.
_DRAWN = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
    && [...document.querySelectorAll('[data-testid="stPlotlyChart"]')].every((one) => one.querySelector('.main-svg'))"""
_SHOWN = "(sheet) => sheet.shown.ticket"

Seconds = dict[str, dict[str, list[float]]]
"""By action, then column."""


class Visitor:
    """Moves about as a user does, by the sidebar, so the browser loads the app only once."""

    def __init__(self, page: Page, seconds: Seconds) -> None:
        self._page, self._seconds = page, seconds

    def time(self, action: str, column: str, act: Callable[[], object]) -> None:
        began = time.perf_counter()
        act()
        self._seconds[action][column].append(time.perf_counter() - began)
        if self._page.get_by_text("This part failed").count():
            raise RuntimeError(f"{action} failed.")

    def visit(self, title: str) -> None:
        self._page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).dispatch_event("click")
        self._page.wait_for_function("(title) => document.title.startsWith(title)", arg=title)
        self._page.wait_for_function(_DRAWN)

    def tour(self, column: str, before_each: Callable[[], object] = lambda: None) -> None:
        for screen in [*SCREENS.values()][::-1]:
            before_each()
            self.time(screen.title, column, partial(self.visit, screen.title))

    def vote(self, column: str) -> None:
        """Timed until the next duel is on screen."""
        page = self._page
        if not page.title().startswith("Review"):
            self.visit("Review")
        if page.get_by_label("Your name").count():
            page.get_by_label("Your name").fill("benchmark")
            page.get_by_role("button", name="Start reviewing").click()
        sheet = page.locator('.sheet[aria-busy="false"]:has(.margins)').element_handle()
        ticket = sheet.evaluate(_SHOWN)

        def press() -> None:
            page.keyboard.press("2")
            page.wait_for_function("([sheet, old]) => sheet.shown.ticket !== old", arg=[sheet, ticket])

        self.time("A vote", column, press)

    def vote_and_leave(self) -> None:
        self.vote("After a vote")
        self.visit("New comparison")  # which needs no findings

    def open_duels(self, show: str) -> None:
        self._page.get_by_text(SHOWS[show], exact=True).first.dispatch_event("click")
        self._page.wait_for_url(f"**show={show}*")
        self._page.wait_for_function(_DRAWN)


@contextmanager
def chromium() -> Iterator[Page]:
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        raise SystemExit("The pages benchmark needs chromium on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=list(QUIET_FLAGS))
        yield browser.new_page(viewport={"width": 1440, "height": 1000})


def _at_rest(visitor: Visitor) -> None:
    visitor.tour("First visit")
    visitor.vote("First visit")
    for _ in range(ROUNDS):
        visitor.tour("After a vote", visitor.vote_and_leave)
    for _ in range(ROUNDS):
        visitor.tour("Again")
    visitor.visit("Duels")
    visitor.time(f"Duels: {SHOWS['addressed']}", "First visit", partial(visitor.open_duels, "addressed"))


def _during_a_run(visitor: Visitor, app: App) -> None:
    """A second sitting of the same comparison, so that its findings are both large and always changing."""
    command = workbench("run", NAME, "--again", "--yes", "--concurrency", CONCURRENCY, "--workspace", app.workspace)
    with StandIn(latency=LATENCY, record=False) as server, running(command, server.environment) as process:
        while not server.in_flight and process.poll() is None:
            time.sleep(0.1)
        for _ in range(ROUNDS):
            visitor.tour("During its run")
            visitor.vote("During its run")
        if process.poll() is not None:
            raise RuntimeError("The run ended before the pages had been timed.")


def main() -> bool:
    seconds: Seconds = defaultdict(lambda: defaultdict(list))
    with scratch() as folder, chromium() as page:
        workspace, visitor = folder / "workspace", Visitor(page, seconds)
        for command in (sealing(write_campaigns(folder, SMALL)), filling(workspace)):
            measure(command, {"WORKBENCH_HOME": str(workspace)})
        with serving(workspace) as app:
            visitor.time("Opening the app", "First visit", partial(app.open, page))
            time.sleep(READING)
            _at_rest(visitor)
            _during_a_run(visitor, app)
    print_head("Page", *COLUMNS, "Slowest")
    met = True
    for action, columns in seconds.items():
        typical = {column: median(own) for column, own in columns.items()}
        cells = {column: marked(f"{value:.1f} s", value <= ABOUT_A_SECOND) for column, value in typical.items()}
        print_row(action, *(cells.get(column, "") for column in COLUMNS), f"{max(map(max, columns.values())):.1f} s")
        met &= max(typical.values()) <= ABOUT_A_SECOND
    return met
