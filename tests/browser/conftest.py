"""Real servers and a real browser. Starting them is the main cost, so tests share them where they can.

`app` is one server for the whole test session: seal what you need into `app.workspace`, under names of your own, and
open it with `app.open(page, "results", comparison=NAME)`. `start_app` gives a server of your own.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from workbench.reports.pdf import QUIET_FLAGS

PATIENCE = 60


@dataclass(frozen=True)
class App:
    url: str
    workspace: Path

    def open(self, page, path="", **query):
        page.goto(f"{self.url}/{path}?{urlencode(query)}".rstrip("?"))
        self.settle(page)

    @staticmethod
    def settle(page):
        """Waits until the page's script has run to its end, and its widgets have loaded."""
        page.locator('[data-testid="stMain"] [data-testid="stElementContainer"]').first.wait_for(state="attached")
        page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
        expect(page.locator('[data-testid="stSkeleton"]')).to_have_count(0)

    @staticmethod
    def choose(box, option):
        """Picks from a select box. Scrolling closes its list, so that is done first."""
        box.evaluate(
            "(box) => (box.scrollIntoView({block: 'center', behavior: 'instant'}),"
            " new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))"
        )
        box.click()
        box.page.get_by_role("option", name=option).click()


@contextmanager
def serving(workspace, *flags, env=None):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    private = ("OPENAI_", "ANTHROPIC_", "AZURE_", "OLLAMA_", "WORKBENCH_")
    clean = {name: value for name, value in os.environ.items() if not name.startswith(private)}
    command = [sys.executable, "-m", "workbench", "app", "--no-browser", f"--port={port}", f"--workspace={workspace}"]
    server = subprocess.Popen([*command, *map(str, flags)], env=clean | (env or {}), stdin=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + PATIENCE
        while not _listens(port):
            assert server.poll() is None and time.monotonic() < deadline, "the app did not start"
            time.sleep(0.05)
        yield App(f"http://127.0.0.1:{port}", Path(workspace))
    finally:
        server.kill()
        server.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the browser tests need chromium on PATH")
    return path


# Playwright keeps an event loop running in this thread, which other tests must not meet: hence not for the session.
@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE * 500)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=list(QUIET_FLAGS))


@pytest.fixture(scope="session")
def app(chromium, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("app") / "workspace") as running:
        yield running


@pytest.fixture
def start_app(chromium):
    """`start_app(workspace, *flags, env={...})`, stopped when the test ends."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture
def outside_requests():
    """What the test's pages asked of any host but 127.0.0.1. Such a request is blocked, and fails the test."""
    urls = []
    yield urls
    assert urls == []


@pytest.fixture
def new_page(browser, outside_requests):
    """Each page is another visitor. Options are those of Playwright's `new_context`."""

    def block(route):
        outside_requests.append(route.request.url)
        route.abort()

    def make(**options):
        context = stack.enter_context(browser.new_context(**{"viewport": {"width": 1440, "height": 1000}} | options))
        context.set_default_timeout(PATIENCE * 500)
        context.route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", None), block)
        return context.new_page()

    with ExitStack() as stack:
        yield make


@pytest.fixture
def page(new_page):
    return new_page()
