"""A report as someone reads it who never ran the workbench."""

import re
import shutil

import pytest

import workbench
from tests.builders import campaign, judged
from workbench.reports import pdf
from workbench.reports.fonts import letters_without_font


def test_it_names_the_models_and_gives_no_flags(tmp_path):
    def rows(word, model):
        return [row | {"category": f"c{min(n // 2, 3)}"} for n, row in enumerate(campaign(word, 16, model=model))]

    found = workbench.compare(rows("old", "falcon-8"), rows("new", "falcon-9"), judge="simulated", repeats=0)
    page = found.report(tmp_path / "r.html").read_text().partition("<body>")[2].partition("</main>")[0]
    assert "work is by falcon-9" in page and "by falcon-8" in page
    assert re.findall(r".{60}[ `>(]--[a-z]+", page) == []


def test_tiny_categories_share_one_line(tmp_path):
    old = campaign("old", 60, category=lambda number: "large" if number < 20 else f"tiny-{number // 2}")
    found = judged([5, -2] * 30, old)
    page = found.report(tmp_path / "r.html").read_text().partition("</main>")[0]
    assert "20 categories with fewer than 5 tasks and no finding" in page
    table = page.partition("The gain in each category")[2].partition("</table>")[0]
    assert ">large</td>" in table and "tiny-" not in table and "tiny-10 (2)" not in page


@pytest.mark.skipif(not shutil.which("fc-list"), reason="needs fontconfig")
def test_a_pdf_warns_of_letters_that_no_font_has(tmp_path, monkeypatch, caplog):
    (tmp_path / "fonts.conf").write_text("<fontconfig></fontconfig>")
    assert letters_without_font("Gebühr") == []
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    assert b"no font for 2 characters" in pdf._with_font_warning("<header>안녕</main>한".encode())
    assert "hangul syllable" in caplog.text
