import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.reports.support import HOSTILE, csv_rows, hostile_comparison, plain_comparison


def test_the_html_draws_its_charts_offline_and_hostile_text_is_inert(page, tmp_path):
    path = hostile_comparison().report(tmp_path / "report.html")
    requests, problems = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.goto(path.as_uri())
    charts = page.locator(".chart")
    assert charts.count() >= 5
    for chart in charts.all():
        expect(chart.locator(".trace").first).to_be_attached()
    page.locator(".duel summary").first.click()
    expect(page.locator(".duel .pane").first).to_contain_text(HOSTILE)
    expect(page.locator(".duel .opinion").first).to_contain_text(HOSTILE)
    assert page.locator("img, a:not(nav a)").count() == 0
    assert page.evaluate("() => window.hacked") is None
    assert (requests, problems) == ([path.as_uri()], [])

    # Even markup that got in could run nothing.
    path.write_bytes(path.read_bytes().replace(b"<main>", b"<main><script>window.hacked=1</script>", 1))
    page.reload()
    assert page.evaluate("() => window.hacked") is None
    assert "Content Security Policy" in problems[0]


def test_the_pdf_has_its_charts_drawn_and_its_folded_parts_open(chromium, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading the PDF needs pdftotext")
    found = plain_comparison()
    path = found.report(tmp_path / "report.pdf")
    said = " ".join(subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8").split())
    assert f"Calibrated score {found.score.calibrated.mean:.1f}" in said
    assert "Gain in points" in said  # the title of an axis
    assert said.index("Protocol and seal") < said.index("Reason for t10 with candidate first.")


def test_the_chart_library_is_loaded_before_any_chart_is_asked_for(app, page):
    with page.expect_response(lambda response: "PlotlyChart" in response.url) as loaded:
        app.open(page)
    assert loaded.value.ok and page.get_by_test_id("stPlotlyChart").count() == 0


def test_the_report_page_previews_and_downloads(app, page):
    found = plain_comparison("to-report", workspace=app.workspace)
    app.open(page, "report", comparison="to-report")
    preview = page.frame_locator("iframe")
    expect(preview.locator("h1")).to_have_text(found.summary)
    expect(preview.locator(".chart").last.locator(".trace")).to_have_count(0)
    for chart in (preview.locator(".chart").first, preview.locator(".chart").last):
        chart.scroll_into_view_if_needed()
        expect(chart.locator(".trace").first).to_be_attached()
    page.get_by_text("Leave out the submissions' text").click()
    expect(page.get_by_role("checkbox", name="Put traces in the bundle")).to_be_disabled()
    app.settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").first.click()
    assert download.value.suggested_filename == "to-report.csv"
    rows = csv_rows(download.value.path().read_bytes())
    assert len(rows) == 11 and "brief" not in rows[0]
