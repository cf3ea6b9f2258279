"""The panel on Results that says why duels were won and lost, and starts an explanation."""

import streamlit as st

from workbench.api import running, workspace
from workbench.api.explaining import can_explain, explain_job, explanation_steps
from workbench.api.types import Comparison, Explanation, Theme
from workbench.errors import count
from workbench.presentation.themes import READING, TITLE, coverage, theme_blame, theme_counts, theme_quotes
from workbench.settings import label
from workbench.ui import panels, session, text
from workbench.ui.judge_form import judge_form
from workbench.ui.new_comparison.memory import remembered
from workbench.ui.run_panel import run_panel

_UNFOLDED = 4


def explanation_of(found: Comparison) -> Explanation | None:
    """Returns a comparison's latest finished explanation."""
    steps = map(session.study_findings, reversed(explanation_steps(session.workspace(), found.name)))
    return next((one for one in steps if isinstance(one, Explanation) and one.state == "complete"), None)


def themes_panel(found: Comparison) -> None:
    explained = explanation_of(found)
    offer = "A model can sort the judge's reasons into themes, and count the duels of each."
    panels.title(TITLE, READING if explained else offer)
    if explained:
        _themes(found, explained)
    steps = explanation_steps(session.workspace(), found.name)
    if steps and not (explained and explained.name == steps[-1]):
        text.notices(one for one in session.study_findings(steps[-1]).warnings if one.code == "no_themes")
        run_panel(steps[-1])
        if running.status(steps[-1], session.workspace()).running:
            _follow(found.name, steps[-1])
            return
    if st.toggle("Explain it anew" if steps else "Find the themes", key=f"explain {found.name} {len(steps)}"):
        with st.container(border=True):
            _form(found)


@st.fragment(run_every=1)
def _follow(name: str, step: str) -> None:
    """Draws the page again when the run moves on from proposing to tagging."""
    if session.admitted() and explanation_steps(session.workspace(), name)[-1:] != [step]:
        st.rerun()


def _themes(found: Comparison, explained: Explanation) -> None:
    text.badges(["model-labelled", "exploratory", *["simulated"] * explained.simulated])
    text.lead(explained.summary)
    _cards(found, explained.themes[:_UNFOLDED], "themes")
    if rest := explained.themes[_UNFOLDED:]:
        with st.expander(count(len(rest), "more theme")):
            _cards(found, rest, "more-themes")
    marks = [one.message for one in explained.warnings if one.code == "model_labelled"]
    text.caption(" ".join([coverage(explained), *marks]))
    text.notices(one for one in explained.warnings if not one.kind.mark and one not in found.warnings)


def _cards(found: Comparison, themes: list[Theme], key: str) -> None:
    for place, theme in zip(panels.places(key, len(themes)), themes, strict=True):
        with place, st.container(border=True, height="stretch", gap="xsmall"):
            text.heading(f"{theme.title}: {theme_counts(theme)}")
            text.caption(f"{theme.description} {theme_blame(theme)}")
            for quote in theme_quotes(theme):
                text.body(quote)
            session.link(
                "duels", f"Open its {count(len(theme.duels), 'duel')}", comparison=found.name, theme=theme.title
            )


def _form(found: Comparison) -> None:
    """Asks for the model, and seals the first step. The run's own panel then asks for consent."""
    loaded = workspace.sealed(session.workspace(), found.name).loaded  # a bundle's address is never filled in
    own = [judge for judge in found.detail.protocol.judges if can_explain(judge) and not loaded]
    if (judges := judge_form("explaining model", own[:1], people=False)) is None:
        return
    seed = st.number_input(label("seed"), value=found.detail.protocol.seed, width=200)
    values = {"judge": judges, "seed": seed}
    inputs = [found.name, values, workspace.revision(session.workspace())]
    job = remembered("explanation", inputs, lambda: explain_job(found.name, session.workspace(), values))
    if job.draft and job.draft.stored:
        text.body("This model and seed have been used already. Change one of them for another explanation.")
        return
    text.notices(job.sealed.notices)
    text.body("To ask: " + str(remembered("explanation quote", inputs, job.quote)))
    if st.button("Prepare the explanation", type="primary"):
        job.store()
        st.rerun()
