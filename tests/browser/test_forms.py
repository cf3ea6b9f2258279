import re
import time

from playwright.sync_api import expect

from tests.builders import campaign, write_jsonl
from tests.standin import StandIn


def delayed(socket):
    """Holds back each message to the app by 200 ms."""
    server = socket.connect_to_server()
    socket.on_message(lambda message: (time.sleep(0.2), server.send(message)))


def test_nothing_typed_or_uploaded_is_lost_on_a_slow_line(app, page, tmp_path):
    def field(name):
        return page.get_by_role("textbox", name=name)

    def press(name):
        page.get_by_role("button", name=name).click()

    page.route_web_socket(re.compile("/stream"), delayed)
    app.open(page, "new")
    for place, word in enumerate(("slow-old", "slow-new")):
        page.locator("input[type=file]").nth(place).set_input_files(
            write_jsonl(tmp_path / f"{word}.jsonl", campaign(word))
        )
        expect(page.get_by_text(f"{word}: 8 submissions")).to_be_visible()
    app.settle(page)
    app.choose(page.get_by_role("combobox", name="Judge"), "OpenAI-compatible")
    with StandIn() as server:
        for name, typed in (("What the judge looks for", "Be exact."), ("Model", "m"), ("Address", server.base_url)):
            field(name).first.fill(typed)
            field(name).first.blur()
        field("Key for").fill("typed-secret")
        page.keyboard.press("Tab")
        press("Test the connection")
        expect(page.locator(".wb-success")).to_have_count(2)
        assert "typed-secret" in str(server.requests[0].headers)

    page.get_by_test_id("stSidebar").get_by_role("link", name="Overview").click()
    expect(field("Model")).to_have_count(0)
    app.settle(page)
    page.go_back()
    expect(page.get_by_text("Using slow-new.jsonl")).to_be_visible()
    expect(field("What the judge looks for")).to_have_value("Be exact.")
    app.settle(page)
    press("Seal the comparison")

    expect(page.get_by_text("No limit on the cost or the calls.")).to_be_visible()
    press("Limits")
    field("Budget").press_sequentially("0,50")
    page.keyboard.press("Escape")
    expect(page.get_by_text("This run stops within $0.50.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("This run stops within $0.50.")).to_be_visible()
