import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.api.duelling import CLEAR_WIN, DISPUTE, campaign, compared, verdicts
from workbench import compare
from workbench.store import Store
from workbench.ui.sharing import PASSWORD_VARIABLES

OUTCOMES = {"task-dispute": DISPUTE, "task-one": CLEAR_WIN, "task-two": CLEAR_WIN, "task-three": CLEAR_WIN}
MARKUP = (
    '<img src="/planted.png" onerror="window.planted=1"><script>window.planted=1</script></textarea></div>\n'
    "![x](/planted.png) [y](/planted) <style>@import '/planted.css';</style> $x^2$ **bold**"
)


@pytest.fixture
def name(app, request):
    name = request.node.name[5:40]
    compared(OUTCOMES, name, verdicts=verdicts(OUTCOMES), workspace=app.workspace)
    return name


def labels(workspace, name):
    with Store(workspace) as store:
        return store.labels(store.sealed(name))


def sign_up(page, reviewer):
    page.get_by_label("Your name").fill(reviewer)
    page.get_by_role("button", name="Start reviewing").click()


def on_screen(page, done):
    """Once the ballot takes a vote: the duel's key, and the steps for the candidate that `A clear` would mean."""
    expect(page.get_by_text(f"{done} of 4 done")).to_be_visible()
    page.locator("[aria-busy=false] .ballot").wait_for()
    word, _, number = page.locator(".part .text").first.inner_text().split()
    return list(OUTCOMES)[int(number)], 2 if word == "new" else -2


def test_a_disputed_duel_and_the_vote_that_follows_its_sight(app, page, name):
    app.open(page, "duels", comparison=name)
    page.locator(".duels tbody tr").first.click()
    expect(page).to_have_url(re.compile("duel=task-dispute"))
    expect(page.locator(".reasons")).to_contain_text("Disputed")
    expect(page.locator(".strip .dot")).to_have_count(2)
    expect(page.locator(".call")).to_have_text(
        [
            re.compile(r"A baseline\s+B candidate\s+said A_decisive →\s+Baseline, decisive.*baseline sat first", re.S),
            re.compile(r"A candidate\s+B baseline\s+said A_clear →\s+Candidate, clear.*candidate sat first", re.S),
        ]
    )
    app.open(page, "review", comparison=name)  # a reload, before any name is given
    sign_up(page, "model")
    for done in range(4):
        on_screen(page, done)
        page.keyboard.press("4")
    expect(page.get_by_text("You have finished the queue")).to_be_visible()
    marked = {one.item: one.unblinded for one in labels(app.workspace, name) if one.action == "vote"}
    assert marked == {key: key == "task-dispute" for key in OUTCOMES}


def test_keyboard_votes_go_to_the_duel_on_screen(app, page, name):
    app.open(page, "review", comparison=name)
    sign_up(page, "model")
    first, steps = on_screen(page, 0)
    shown = page.url + page.content() + page.locator(".sheet:has(.ballot)").inner_html()
    assert name not in page.url
    assert not re.search("task-(dispute|one|two|three)|sat first|Disputed", shown)
    page.keyboard.type("n1 of 7 steps is wrong")
    page.keyboard.press("Escape")
    page.keyboard.type("222")
    second, _ = on_screen(page, 1)
    page.get_by_role("button", name="Both bad").dblclick(delay=40)
    on_screen(page, 2)
    page.get_by_role("button", name="Reveal last").click()
    expect(page.get_by_text("The judge:")).to_be_visible()
    page.keyboard.press("u")
    assert on_screen(page, 1)[0] == second
    page.keyboard.press("4")
    on_screen(page, 2)
    assert [
        (one.item, one.action, one.steps, one.both_bad, one.note, one.unblinded) for one in labels(app.workspace, name)
    ] == [
        (first, "vote", steps, False, "1 of 7 steps is wrong", False),
        (second, "vote", 0, True, "", False),
        (second, "seen", None, False, "", False),
        (second, "undo", None, False, "", True),
        (second, "vote", 0, False, "", True),
    ]


def test_two_reviewers_at_once_and_one_of_them_in_two_tabs(app, new_page, name):
    one, two = new_page(), new_page()
    tab = one.context.new_page()
    for page, reviewer in ((one, "model 1"), (two, "model 2"), (tab, "model 1")):
        app.open(page, "review", comparison=name)
        sign_up(page, reviewer)
    seen = [on_screen(page, 0) for page in (one, two, tab)]
    key = seen[0][0]
    for page, (_, steps), wanted in zip((one, two, tab), seen, (2, -2, 2), strict=True):
        page.keyboard.press("2" if steps == wanted else "6")
        on_screen(page, 1)
    assert [(label.reviewer, label.item, label.steps) for label in labels(app.workspace, name)] == [
        ("model 1", key, 2),
        ("model 2", key, -2),
        ("model 1", key, 2),
    ]
    one.get_by_text("Agreement", exact=True).click()
    expect(one.locator(".ballot")).to_have_count(0)
    one.get_by_role("link", name=key).last.click()
    expect(one.locator(".reasons")).to_contain_text("Reviewers differ")


def test_markup_stays_text(app, page):
    key, short = f"<b>{MARKUP[:52]}![x](/planted.png)", "![x](/planted.png)<img src=/planted.png>"
    fields = {"task_id": key, "prompt": MARKUP, "category": short, "trace": MARKUP, "reference": MARKUP}
    old, new = ([row | fields | {"output": f"{MARKUP}\n  {word}"} for row in campaign(word, "a")] for word in "xy")
    given = [row | {"justification": MARKUP} for row in verdicts({key: DISPUTE}, short)]
    said = [{"task_id": key, "reviewer": short + "2", "winner": "baseline", "note": MARKUP}]
    compare(old, new, name="markup", verdicts=given, labels=said, workspace=app.workspace)
    requests = []
    page.on("request", lambda request: requests.append(urlsplit(request.url).path))

    app.open(page, "review", comparison="markup")
    sign_up(page, short)
    page.locator("[aria-busy=false] .ballot").wait_for()
    page.get_by_label("Note").fill(MARKUP)
    page.get_by_text("Formatted", exact=True).click()
    expect(page.locator(".formatted strong")).to_have_count(2)
    page.get_by_role("button", name="Tie").click()
    expect(page.get_by_text("You have finished the queue")).to_be_visible()
    page.get_by_text("Agreement", exact=True).click()
    expect(page.get_by_text(f"{short} and {short}2")).to_be_visible()
    page.get_by_role("link", name=key).first.click()
    expect(page.locator(".call > .text")).to_have_text([MARKUP] * 4)
    page.get_by_text("Differences", exact=True).click()
    expect(page.locator(".baseline mark")).to_have_text("x")
    assert page.locator(".work.baseline .text").inner_text() == f"{MARKUP}\n  x"
    page.get_by_role("link", name="Back to the table").click()
    expect(page.locator(".duels")).to_contain_text(short)
    assert page.evaluate("window.planted") is None
    assert [path for path in requests if "planted" in path] == []


def delay(page, milliseconds=200):
    """Holds back all that the page sends to the app, as a distant server would."""
    page.add_init_script(
        "const send = WebSocket.prototype.send;"
        f"WebSocket.prototype.send = function (data) {{ setTimeout(() => send.call(this, data), {milliseconds}); }};"
    )


def test_on_a_slow_line_typing_is_never_a_shortcut_and_the_keyboard_is_enough(app, page):
    old, new = ([row | {"output": row["output"] + "\n" * 150} for row in campaign(w, OUTCOMES)] for w in ("old", "new"))
    for name in ("slow-line", "slow-other"):
        compare(old, new, name=name, judge="human", workspace=app.workspace)
    delay(page)
    app.open(page, "review", comparison="slow-other")
    sign_up(page, "model")
    on_screen(page, 0)
    ballot, note = page.locator(".sheet:has(.ballot)"), page.get_by_label("Note")
    ticket = ballot.evaluate("(sheet) => sheet.shown.ticket")
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="slow-line").click()
    page.wait_for_function("([sheet, old]) => sheet.shown.ticket !== old", arg=[ballot.element_handle(), ticket])
    on_screen(page, 0)
    page.keyboard.press("PageDown")
    page.wait_for_function("document.querySelector('[data-testid=stMain]').scrollTop > 300")

    first, late = "too long\nuses 7 x, sure", "runs 12 steps, says xs 4 us; unsure"
    page.keyboard.type("n" + first)
    page.keyboard.press("Escape")
    page.keyboard.type("4n" + late[:12], delay=10)  # the next duel arrives in the middle of the note
    page.keyboard.type(late[12:20], delay=80)
    on_screen(page, 1)
    page.keyboard.type(late[20:])
    expect(note).to_have_value(late)
    page.keyboard.press("Escape")
    page.keyboard.press("s")
    on_screen(page, 2)
    page.keyboard.press("x")
    on_screen(page, 3)
    page.keyboard.type("4n")
    expect(page.get_by_text("still needs a blind vote on 1 duel")).to_be_visible()
    page.locator("[aria-busy=false] .ballot").wait_for()
    page.keyboard.type("uuu")
    assert ballot.get_attribute("aria-busy") == "false"
    said = [(one.action, one.note) for one in labels(app.workspace, "slow-line")]
    assert said == [("vote", first), ("skip", late), ("vote", ""), ("vote", "")]

    app.open(page, "duels", comparison="slow-line", search="ANSWER 2")
    ranges = "[...CSS.highlights.get('search') ?? []].filter((one) => one.startContainer.isConnected)"
    marked = "() => " + ranges + ".join() === '{}'"
    page.wait_for_function(marked.format("answer 2"))
    page.locator(".duels tbody tr").click()
    page.wait_for_function(marked.format("answer 2,answer 2"))


def test_signing_out_forgets_the_person_at_the_browser(start_app, page, home):
    compared(OUTCOMES)
    app = start_app(home, env={variable: role for role, variable in PASSWORD_VARIABLES.items()})
    sign_out = page.get_by_role("button", name="Sign out")

    def sign_in(role):
        page.get_by_role("textbox", name="Password").fill(role)
        page.get_by_role("button", name="Sign in").click()
        sign_out.wait_for()

    def review(name):
        sign_in("reviewer")
        expect(page.get_by_label("Your name")).to_have_value("")
        sign_up(page, name)
        on_screen(page, 0)

    app.open(page, "review")
    review("Ann")
    sign_out.click()
    sign_in("operator")
    page.get_by_role("link", name="Duels").click()
    page.locator(".duels tbody tr").first.click()
    page.locator(".strip").wait_for()
    sign_out.click()
    review("Bob")
    assert labels(home, "old-vs-new") == []
