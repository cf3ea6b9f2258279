"""The form's controls for the release gate."""

import streamlit as st

from workbench.settings import label
from workbench.ui.inputs import optional_decimal
from workbench.ui.new_comparison.start import Start

_RULES: dict[str | None, str] = {
    "no-regression": "No regression: overall, on any criterion or in any category",
    "not-worse": "Not worse on average",
    "better": "Better on average",
    None: "None sealed: results show whether it is not worse",
}


def choose_gate(start: Start) -> dict[str, object]:
    """Draws the rule and its limits, and returns their settings. A new comparison begins with the strict rule."""
    key, own = start.key, start.settings
    usual = own.require or (None if own.amends else "no-regression")
    first, second, third = st.columns([2, 1, 1])
    rule = first.selectbox(
        label("require"),
        _RULES,
        list(_RULES).index(usual),
        format_func=_RULES.__getitem__,
        key=f"{key} require",
        persist_state="session",
    )
    if rule is None:
        return {"require": None}
    values: dict[str, object] = {"require": rule}
    if rule != "better":
        with second:
            values["tolerance"] = optional_decimal(
                label("tolerance"),
                own.tolerance,
                f"{key} tolerance",
                "Half a slight win",
                help="How many points worse is acceptable.",
            )
    share = third.text_input(
        label("max_decisive_losses"),
        "" if own.max_decisive_losses is None else f"{100 * own.max_decisive_losses:.10g}%",
        placeholder="No limit, or such as 2%",
        help="The largest share of the tasks that may be lost decisively.",
        key=f"{key} max_decisive_losses",
        persist_state="session",
    )
    return values | {"max_decisive_losses": share.strip() or None}
