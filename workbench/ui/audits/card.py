"""The judge card, and the list of audits beneath it."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

import streamlit as st

from workbench.presentation.blocks import Tile, Tone
from workbench.store.store import StudyEntry
from workbench.studies.audits.card import GRADE_WORDS, PEOPLE, CardRow, Grade, judge_card
from workbench.studies.audits.design import design_of
from workbench.studies.audits.results import Audit
from workbench.studies.comparison.results import Comparison
from workbench.ui import panels, session, text
from workbench.ui.cache import analysed

_TONES: dict[Grade, Tone] = {"passed": "good", "flagged": "bad", "open": "doubt", "not_tested": "plain"}
_ABREAST = 3


def audits_in(entries: Sequence[StudyEntry]) -> list[Audit]:
    return [cast(Audit, analysed(session.workspace(), entry.name)) for entry in entries]


def show_card(found: Comparison, audits: Sequence[Audit]) -> None:
    """`audits` are newest first."""
    st.html(Path(__file__).with_suffix(".css"))
    rows = judge_card(found, audits[::-1])
    judges = ", ".join(judge.label for judge in found.detail.protocol.judges) or "none"
    counts = {word.lower(): sum(row.grade == grade for row in rows) for grade, word in GRADE_WORDS.items()}
    text.headline(
        f"The judge ({judges}): " + ", ".join(f"{number} {word}" for word, number in counts.items() if number) + "."
    )
    for start in range(0, len(rows), _ABREAST):
        for place, row in zip(st.columns(_ABREAST), rows[start : start + _ABREAST], strict=True):
            with place, st.container(gap="xxsmall", key=f"wb-card-{row.topic}"):
                words = f"{row.evidence}\nNext: {row.next_step}" if row.next_step else row.evidence
                if row.kind and row.grade == "not_tested":
                    words = f"{design_of(row.kind).asks}\n{words}"
                panels.tiles([Tile(row.topic, GRADE_WORDS[row.grade], words, _TONES[row.grade])])
                _evidence_link(found, row)


def _evidence_link(found: Comparison, row: CardRow) -> None:
    if row.audit:
        session.link("audits", "See the evidence", audit=row.audit)
    elif row.kind and row.grade == "not_tested":
        session.link("audits", "Set up this audit", comparison=found.name, start=row.kind)
    elif row.topic == PEOPLE and found.human:
        session.link("review", "See the evidence", comparison=found.name, view="agreement")
    elif row.topic == PEOPLE:
        session.link("review", "Review duels", comparison=found.name)
    else:
        session.link("drift", "See the evidence", comparison=found.name)


def list_audits(audits: Sequence[Audit]) -> None:
    if not audits:
        return
    panels.title("Audits so far", "Newest first. Each is sealed, with its predictions.")
    for audit in audits:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                text.body(audit.summary)
                text.caption(
                    f"{audit.name} · {', '.join(one.label for one in audit.detail.protocol.judges) or 'no judge'}"
                )
            session.link("audits", "Read it", audit=audit.name)
