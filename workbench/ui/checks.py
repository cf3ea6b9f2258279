"""What stands beside a comparison's answer: people's votes, probes, and how the verdict holds up."""

import streamlit as st

from workbench.errors import count, some
from workbench.studies.comparison.results import Comparison, Human, Probes
from workbench.studies.phrases import CONCLUSIONS, Figures, coefficient, percent
from workbench.ui import panels, session, text

_MOST_ROWS = 25


def people(found: Comparison, human: Human) -> None:
    figures = Figures(found.detail.protocol.width)
    panels.title("What people found", "Their votes stand beside the sealed finding, and never replace it.")
    rows = [("Labelled", f"{count(human.labelled, 'duel')}, by {some(human.reviewers, 5) or 'nobody yet'}")]
    if not found.detail.protocol.by_people:
        corrected = f"{figures.estimate(human.corrected_gain)}. " if human.corrected_gain else ""
        rows += [("Sealed gain", figures.estimate(found.gain)), ("Corrected gain", corrected + human.basis)]
    if human.agreement is not None:
        rows.append(
            (
                "With the judge",
                f"the same winner {percent(human.agreement)} of the time; kappa {coefficient(human.kappa)}",
            )
        )
    if human.reviewer_kappa is not None:
        rows.append(("With each other", f"kappa {coefficient(human.reviewer_kappa)}"))
    if human.both_bad:
        rows.append(("Both bad", count(human.both_bad, "duel")))
    text.facts(rows)
    session.link("review", "Review duels blind", comparison=found.name)


def robustness(found: Comparison) -> None:
    figures = Figures(found.detail.protocol.width)
    panels.title(
        "Does the verdict hold?",
        "The same duels under other points for tie, slight, clear and decisive. A gain shown to be within half a "
        "slight win is called equivalent.",
    )
    sealed = (_points(found.scale) + " (sealed)", figures.estimate(found.gain), CONCLUSIONS[found.verdict])
    others = [
        (_points(other.scale), Figures(10 * other.scale[3]).estimate(other.gain), CONCLUSIONS[other.verdict])
        for other in found.other_scales
    ]
    panels.table(("Points", "Gain (95% interval)", "Verdict"), [sealed, *others])
    rows = []
    if length := found.length:
        level = f"The check at equal length is left out. {length.reason}"
        if length.equal_length_gain:
            level = (
                f"At equal length the gain would be {figures.estimate(length.equal_length_gain)}. That also erases "
                "any real gain that comes with length."
            )
        rows.append(("Length", f"The candidate's work is typically {length.ratio:.2f} times as long. {level}"))
    if (needed := found.tasks_needed) and found.state != "partial":
        more = count(needed.more, "more task")
        rows.append(("To settle it", f"About {more} would detect a difference of {figures.plain(needed.gain)} points."))
    text.facts(rows)


def _points(scale: tuple[float, ...]) -> str:
    return " / ".join(f"{value:g}" for value in scale)


def probes(found: Comparison, results: Probes) -> None:
    panels.title("Does it run?", "Probes ran each submission. One that could not run is counted against nobody.")
    panels.table(
        ("Probe", f"{found.baseline} → {found.candidate} pass", "Newly broken", "Newly fixed", "Could not run"),
        [
            (
                one.name,
                f"{percent(one.baseline_pass_rate)} → {percent(one.candidate_pass_rate)}",
                *(some(keys, 8) or "none" for keys in (one.newly_broken, one.newly_fixed)),
                f"{one.could_not_run:,}",
            )
            for one in results.probes
        ],
    )
    if high := results.high_scores_failing:
        which = f" (the first {_MOST_ROWS} of {len(high):,}; a report has all)" if len(high) > _MOST_ROWS else ""
        text.body(f"Scored highly, yet fails a probe{which}:")
        panels.table(
            ("Task", "Campaign", "Score", "Fails"),
            [(one.item, getattr(found, one.side), f"{one.score:g}", some(one.probes)) for one in high[:_MOST_ROWS]],
        )
    changed = (key for one in results.probes for key in (*one.newly_broken, *one.newly_fixed))
    named = sorted({*changed, *(one.item for one in high), *results.preferred_failing})
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "Open a task's files and logs"
        if named and (
            key := st.selectbox(hint, named, None, placeholder=hint, label_visibility="collapsed", width=300)
        ):
            session.go("duels", comparison=found.name, duel=key)
        if results.preferred_failing:
            session.link("duels", "Duels won by the side that fails", comparison=found.name, show="probes")
