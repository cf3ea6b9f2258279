"""The judge card, and the list of audits beneath it."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from workbench.api.types import PEOPLE, Audit, CardRow, Comparison
from workbench.presentation.audits import audit_summary, card_tiles
from workbench.ui import panels, session, text

_ABREAST = 3


def show_card(found: Comparison, audits: Sequence[Audit]) -> None:
    """Draws the judge card. `audits` are oldest first."""
    st.html(Path(__file__).with_suffix(".css"))
    headline, rows = card_tiles(found, audits)
    text.headline(headline)
    for start in range(0, len(rows), _ABREAST):
        for place, (row, tile) in zip(st.columns(_ABREAST), rows[start : start + _ABREAST], strict=False):
            with place, st.container(gap="xxsmall", key=f"wb-card-{row.topic}"):
                panels.tiles([tile])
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


def list_audits(audits: Sequence[Audit], found: Comparison | None = None) -> None:
    if not audits:
        return
    panels.title("Audits so far", "Newest first. Each is sealed, with its predictions.")
    for audit in audits:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                text.body(audit_summary(audit, found))
                text.caption(
                    f"{audit.name} · {', '.join(one.label for one in audit.detail.protocol.judges) or 'no judge'}"
                )
            session.link("audits", "Read it", audit=audit.name)
