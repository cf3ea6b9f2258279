"""The HTML report: one file that needs no network, and is the same for the same data."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from workbench.charts import palette
from workbench.presentation.blocks import Front, Section
from workbench.presentation.shortening import encoded, shortened
from workbench.settings import for_report

_MOST_ROWS = 200
_MOST_CHARACTERS = 2_000

_templates = Environment(
    loader=PackageLoader("workbench.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["short"] = lambda text, most=_MOST_CHARACTERS: shortened(for_report(text), most)
_templates.filters["figure"] = lambda figure: json.loads(figure.to_json())
_templates.globals.update(most_rows=_MOST_ROWS, palette=palette)


def _has_chart(section: Section) -> bool:
    return any(chart.figure is not None for chart in section.charts) or any(map(_has_chart, section.parts))


def _asset(name: str) -> str:
    return files("workbench.reports").joinpath("templates", name).read_text(encoding="utf-8")


def _allowed(script: str) -> str:
    """Returns the hash by which the page's security policy allows a script."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def as_page(front: Front, sections: Sequence[Section]) -> bytes:
    library, script = get_plotlyjs() if any(map(_has_chart, sections)) else "", _asset("report.js")
    allowed = " ".join(_allowed(one) for one in (library, script) if one)
    # Only these very scripts may run, and nothing may be fetched.
    policy = (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )
    page = _templates.get_template("report.html").render(
        front=front,
        sections=sections,
        policy=Markup(policy),
        style=Markup(_asset("report.css")),
        library=Markup(library),
        script=Markup(script),
    )
    return encoded(page)
