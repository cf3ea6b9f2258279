from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.builders import G, campaign, judged


def click_on(page, mark):
    """Plotly listens on a layer above its marks, and must see the pointer arrive first."""
    for _ in range(50):  # a fold that is still opening moves the mark from under the pointer
        mark.scroll_into_view_if_needed()
        before = mark.bounding_box()
        page.mouse.move(0, 0)
        mark.hover(force=True)
        page.wait_for_timeout(300)
        if page.locator(".hovertext").count() and mark.bounding_box() == before:
            break
    mark.click(force=True)
    page.wait_for_url("**/duels?*")
    return parse_qs(urlsplit(page.url).query)


def test_clicking_a_bar_or_a_slice_opens_those_duels(app, page):
    old = campaign("old", 16, category=lambda number: "<i>환불</i> & more" if number % 8 < 3 else "rest")
    judged(G * 2, old, name="clicks", workspace=app.workspace)
    app.open(page, "results", comparison="clicks")
    clear_wins = page.locator(".st-key-wb-clickable-margins .bars .point").nth(5)
    assert click_on(page, clear_wins) == {"comparison": ["clicks"], "margin": ["candidate_clear"]}
    expect(page.get_by_text("Question ")).to_have_count(8)
    page.go_back()
    page.get_by_text("The gain in each category").click()
    best_slice = page.locator(".st-key-wb-clickable-slices .points .point").nth(1)
    assert click_on(page, best_slice)["category"] == ["<i>환불</i> & more"]
    expect(page.get_by_text("Question ")).to_have_count(6)
