"""The fields for a run's limits. Their values are kept in the workspace, since a widget forgets."""

import streamlit as st

from workbench.api import running
from workbench.errors import WorkbenchError
from workbench.protocol import Sealed
from workbench.settings import label, run_options
from workbench.ui import session
from workbench.ui.inputs import AT_ONCE, as_typed, read_number

_PRICES = ("Dollars a million input tokens", "Dollars a million output tokens")


def limit_fields(sealed: Sealed, key: str) -> tuple[dict[str, str], bool]:
    """Draws the Limits button. Returns what its fields hold, by their labels, and whether to send a batch."""
    kept, judges = running.kept_limits(session.workspace(), sealed), sealed.protocol.judges
    typed: dict[str, str] = {}

    def changed() -> None:
        st.session_state[f"{key} changed"] = True

    def field(title: str, before: float | None, hint: str) -> None:
        st.session_state.setdefault(f"{key} {title}", as_typed(before))
        typed[title] = st.text_input(title, key=f"{key} {title}", placeholder=hint, live=AT_ONCE, on_change=changed)

    with st.popover("Limits", icon=":material/tune:", key=f"{key} limits"):
        field(label("max_calls"), kept.max_calls, "No limit")
        if any(judge.paid for judge in judges):
            field(label("budget"), kept.budget, "No limit")
            for title, before in zip(_PRICES, kept.price or (None, None), strict=True):
                field(title, before, "The list price")
        field(label("concurrency"), kept.concurrency, "What suits the judge")
        batch = all(judge.traits.batch_api for judge in judges) and st.checkbox(
            f"{label('batch')}: half the price, within a day", kept.batch, key=f"{key} batch", on_change=changed
        )
    return typed, batch


def read_limits(sealed: Sealed, key: str, typed: dict[str, str], batch: bool) -> dict[str, object]:
    """Reads the fields as a run's options, and keeps them for next time. Raises where one cannot be used."""

    def number(title: str, *, whole: bool = False) -> float | None:
        return read_number(title, typed.get(title, "").strip().removeprefix("$"), whole=whole)

    price = tuple(map(number, _PRICES))
    if price.count(None) == 1:
        raise WorkbenchError("bad_setting", "Under Limits, give both prices, or neither.")
    values: dict[str, object] = {name: number(label(name), whole=True) for name in ("max_calls", "concurrency")}
    values |= {"budget": number(label("budget")), "price": None if None in price else price, "batch": batch}
    options = run_options(values)
    # Only on a change, so that a tab that was left open cannot undo another's limits.
    if st.session_state.pop(f"{key} changed", False):
        running.keep_limits(session.workspace(), sealed, options)
    return values
