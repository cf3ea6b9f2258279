import json
import re
import time

from playwright.sync_api import expect

import workbench
from tests.builders import campaign, judged, served
from tests.conftest import ROOT
from tests.standin import HANG, StandIn
from workbench.api import running

PASSWORDS = {"WORKBENCH_OPERATOR_PASSWORD": "operator's word", "WORKBENCH_REVIEWER_PASSWORD": "reviewer's word"}


def button(page, name):
    return page.get_by_role("button", name=name)


def test_from_upload_to_result(app, page):
    app.open(page, "new")
    for place, version in enumerate(("v1", "v2")):
        page.locator("input[type=file]").nth(place).set_input_files(ROOT / "data" / "support" / f"{version}.jsonl")
        expect(page.get_by_text(f"{version}: 40 submissions")).to_be_visible()
    app.settle(page)
    app.choose(page.get_by_role("combobox", name="Judge"), "Simulated")
    button(page, "Seal the comparison").click()
    with page.expect_download() as download:
        button(page, "Download the seal file").click()
    record = json.loads(download.value.path().read_text())
    button(page, "Start the run").click()
    page.get_by_role("link", name=re.compile("See the results (?!so far)")).click()

    found = workbench.show(record["name"], workspace=app.workspace)
    assert (found.state, found.seal) == ("complete", record["seal"])
    expect(page).to_have_url(f"{app.url}/results?comparison={found.name}")
    expect(page.get_by_role("heading", name="Results")).to_be_visible()
    expect(page.get_by_text(found.summary)).to_be_visible()


def test_an_amendment_seals_what_its_form_shows(app, page):
    jury = ["simulated", "simulated:second"]
    workbench.seal(campaign("old"), campaign("new"), judge=jury, sample=4, name="pilot", workspace=app.workspace)
    app.open(page, "new", comparison="pilot")
    page.get_by_role("link", name="Amend it").click()
    button(page, "Remove the last judge").click()
    expect(page.get_by_role("combobox", name="Judge")).to_have_count(1)
    app.settle(page)
    page.go_back()
    expect(page.get_by_text("can no longer be changed")).to_be_visible()
    app.settle(page)
    page.get_by_role("link", name="Amend it").click()
    expect(page.get_by_role("combobox", name="Judge")).to_have_count(1)
    button(page, "Start again").click()
    expect(page.get_by_role("combobox", name="Judge")).to_have_count(2)

    page.get_by_text("Blinding, draws and predictions").click()
    sample = page.get_by_role("spinbutton", name="Tasks to judge")
    expect(sample).to_have_value("4")
    sample.fill("")
    sample.press("Enter")
    expect(page.get_by_text("8 paired")).to_be_visible()
    expect(sample).to_have_value("")


def test_a_run_outlives_a_reload_and_is_stopped_and_resumed(app, page):
    answers = iter(["tie"] * 12)
    with StandIn(lambda *_: next(answers, HANG)) as server:
        settings = served(server) | {"stop_early": True, "repeats": 0, "workspace": app.workspace}
        name = workbench.seal(campaign("old", 10), campaign("new", 10), name="reloaded", **settings).name
        running.start(name, app.workspace, {"concurrency": 1, "price": (1000, 1000)})
        try:
            app.open(page, "new", comparison=name)
            progress = page.get_by_text(re.compile(r"12 of 20 questions answered · \$[\d.]+ spent"))
            expect(progress).to_be_visible()
            page.reload()
            expect(progress).to_be_visible()
            expect(page.locator(".js-plotly-plot")).to_be_visible()

            button(page, "Stop the run").click()
            expect(page.get_by_text("waiting for 1 call in flight")).to_be_visible()
            button(page, "Stop without waiting").click()
            expect(page.get_by_text("Still to ask: 8 calls")).to_be_visible()
            server.answer, asked = lambda *_: "tie", len(server.requests)
            page.get_by_text("I agree to these calls").click()
            button(page, "Resume the run").click()
            expect(page.get_by_role("link", name=re.compile("See the results (?!so far)"))).to_be_visible()
        finally:
            running.stop(name, app.workspace)
    assert len(server.requests) - asked == 8
    assert workbench.show(name, workspace=app.workspace).state == "complete"


def test_back_and_forward_take_one_press_for_each_page(start_app, page, home):
    judged([5, -2, 5], name="steps")
    app = start_app(home)
    app.open(page, "new")
    for title in ("Results", "Duels"):
        page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()
        expect(page).to_have_url(f"{app.url}/{title.lower()}?comparison=steps")
        app.settle(page)
    for move, title in ((page.go_back, "Results"), (page.go_back, "New comparison"), (page.go_forward, "Results")):
        move()
        expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
        app.settle(page)


def sign_in(page, password):
    page.get_by_role("textbox", name="Password").fill(password)
    button(page, "Sign in").click()


def test_the_login_guards_the_first_deep_link_and_keeps_reviewers_to_review(start_app, new_page, home):
    judged([5, -2, 5], name="falcon-vs-heron")
    app, page, received = start_app(home, env=PASSWORDS), new_page(), []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))

    app.open(page, "results")
    sign_in(page, "a guess")
    expect(page.get_by_text("That password is not right.")).to_be_visible()
    time.sleep(1)  # the delay after a first failure
    sign_in(page, PASSWORDS["WORKBENCH_REVIEWER_PASSWORD"])
    expect(page.get_by_role("textbox", name="Your name")).to_be_visible()
    app.open(page, "duels")
    expect(page.get_by_role("textbox", name="Your name")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/review\?comparison=[0-9a-f]{8}$"))
    expect(page.get_by_role("link", name="Results")).to_have_count(0)
    assert received and not any(b"falcon" in frame for frame in received)

    cookies = page.context.cookies()
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()
    page.context.add_cookies(cookies)
    app.open(page, "new", comparison="falcon-vs-heron")
    sign_in(page, PASSWORDS["WORKBENCH_OPERATOR_PASSWORD"])
    expect(page.get_by_role("heading", name="falcon-vs-heron")).to_be_visible()
