"""The third step: the rubric, the scale and the rest of the protocol."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from workbench.api import workspace
from workbench.api.reading import earlier_range
from workbench.errors import WorkbenchError
from workbench.settings import RUBRICS, Settings, declared, label
from workbench.settings.rubrics import current_wording
from workbench.ui import session, text
from workbench.ui.inputs import optional_decimal, optional_number
from workbench.ui.new_comparison.campaigns import Chosen
from workbench.ui.new_comparison.criteria import choose_criteria
from workbench.ui.new_comparison.gate import choose_gate
from workbench.ui.new_comparison.memory import remembered
from workbench.ui.new_comparison.start import Start, start_from
from workbench.ui.parts import choose_parts

_Typed = list[float | str | None]

_OWN_RUBRIC = "own"
_MEAN, _NUMBER, _CHAIN = "The baseline's mean score", "A number", "An earlier comparison's calibrated score"
_ORDERS: dict[str | None, str] = {
    "both": "Both orders, which cancels position bias",
    "random": "One order a task, at half the calls",
}
_WITHOUT_CONTROL = [one.name for one in declared(Settings) if one.option.label is None]
_PASSED_ON = (*_WITHOUT_CONTROL, "encoding", "sheet", "decimal")


def choose_rules(start: Start, chosen: Chosen | None) -> dict[str, object] | None:
    """Draws the third step and returns its settings, or None where the scale or the anchor is only half given."""
    key, own = start.key, start.settings
    values: dict[str, object] = {name: getattr(own, name) for name in _PASSED_ON}
    rubric, values["rubric_text"] = choose_rubric(start.rubric_key or key, own.rubric_text)
    values["criterion"] = choose_criteria(start, rubric)
    values |= choose_parts(start.parts_key or key, chosen.campaigns if chosen else (), own.show, own.withhold)
    earlier = _earlier_comparison(chosen, own.amends)
    if earlier and own.anchor is None:
        text.body(f"This baseline was the candidate in {earlier}.")
        if st.checkbox(
            "Continue that comparison's calibrated score, with its judge and rubric",
            key=f"{key} continue {earlier}",
            persist_state="session",
        ):
            values["anchor"] = earlier
    known = _known_range(start, chosen)
    hints = [f"{end:g}, as before" for end in known[1]] if known else ["From the scores"]
    with st.expander("Scale and anchor", key=f"{key} scale"):
        ends = _numbers(f"{key} range", ("Lowest score", "Highest score"), own.range, *hints)
        points = _numbers(
            f"{key} points",
            ("Points for a slight win", "For a clear win", "For a decisive win"),
            own.scale and own.scale[1:],
            *("2% of the range", "5% of the range", "10% of the range"),
        )
        way = _CHAIN
        if "anchor" not in values:
            way, values["anchor"] = _anchor(key, own.anchor)
    if known and ends == [None, None] and way != _CHAIN:
        ends = list(known[1])
        text.caption(f"Scores run from {known[1][0]:g} to {known[1][1]:g}, as they did in {known[0]}.")
    with st.expander("Blinding, draws and predictions", key=f"{key} design"):
        values |= _design(start)
    values |= choose_gate(start)
    with session.errors():
        if way == _NUMBER and values["anchor"] is None:
            raise WorkbenchError("bad_setting", "Under Scale and anchor, give the number that the gain is added to.")
        values["range"] = _all_or_none(
            ends, "Under Scale and anchor, give both the lowest and the highest score, or neither."
        )
        scale = _all_or_none(points, "Under Scale and anchor, give the points for all three margins, or for none.")
        return values | {"scale": scale and (0, *scale)}
    return None


def choose_rubric(key: str, before: str | None) -> tuple[str, str]:
    """Returns the name of the rubric that was picked, and its text as edited."""
    rubrics = RUBRICS if before is None or before in RUBRICS.values() else {_OWN_RUBRIC: before} | RUBRICS
    name = st.segmented_control(
        "Begin with a ready rubric",
        rubrics,
        default=next((name for name, words in rubrics.items() if words == before), "general"),
        required=True,
        format_func=lambda name: "Yours" if name == _OWN_RUBRIC else name.replace("-", " ").capitalize(),
        key=f"{key} rubric",
        persist_state="session",
        label_visibility="collapsed",
    )
    return name, st.text_area(
        "What the judge looks for. Edit it freely.",
        rubrics[name],
        height="content",
        key=f"{key} rubric {name}",
        persist_state="session",
    )


def carried_over(start: Start, chosen: Chosen | None) -> Start:
    """Begins the judge, what it sees and an untouched rubric with those of the comparison that step 3 continues."""
    key, state, own = start.key, st.session_state, start.settings
    earlier = _earlier_comparison(chosen, own.amends)
    name = earlier if state.get(f"{key} continue {earlier}") else None
    if not name and state.get(f"{key} anchor") == _CHAIN:
        name = state.get(f"{key} anchor name") or session.comparisons()[0].name
    elif not name and f"{key} anchor" not in state and isinstance(own.anchor, str):
        name = own.anchor
    if own.amends or all(entry.name != name for entry in session.comparisons()):
        return start
    before, carried = start_from(name), f"{key} after {name}"
    start = replace(start, judges=before.judges, judge_key=carried) if before.judges else start
    if not own.show and (before.settings.show or before.settings.withhold):
        own = own.model_copy(update={"show": before.settings.show, "withhold": before.settings.withhold})
        start = replace(start, settings=own, parts_key=carried)
    ready = state.get(f"{key} rubric", "general")
    if own.rubric_text or ready != "general" or state.get(f"{key} rubric general", RUBRICS[ready]) != RUBRICS[ready]:
        return start
    rubric = current_wording(before.settings.rubric_text or "")
    return replace(start, settings=own.model_copy(update={"rubric_text": rubric}), rubric_key=carried)


def _known_range(start: Start, chosen: Chosen | None) -> tuple[str, tuple[float, float]] | None:
    if chosen is None or start.settings.range or start.settings.amends:
        return None
    inputs = [chosen.baseline, chosen.candidate, workspace.revision(session.workspace())[0]]
    return remembered("range", inputs, lambda: earlier_range(session.workspace(), chosen.campaigns))


def _earlier_comparison(chosen: Chosen | None, amends: str | None) -> str | None:
    """Finds the newest comparison in which this baseline was the candidate."""
    baseline = chosen and chosen.campaigns[0].digest
    for entry in session.comparisons():
        if entry.name != amends and entry.protocol.candidate == baseline != entry.protocol.baseline:
            return entry.name
    return None


def _numbers(key: str, labels: tuple[str, ...], before: tuple[float, ...] | None, *hints: str) -> _Typed:
    """Draws a row of number fields, with `hints` as their placeholders."""
    numbers = []
    for place, (column, title) in enumerate(zip(st.columns(3), labels, strict=False)):
        with column:
            hint = hints[place % len(hints)]
            numbers.append(optional_decimal(title, before[place] if before else None, f"{key} {place}", hint))
    return numbers


def _all_or_none(numbers: _Typed, complaint: str) -> _Typed | None:
    if 0 < numbers.count(None) < len(numbers):
        raise WorkbenchError("bad_setting", complaint)
    return None if None in numbers else numbers


def _anchor(key: str, before: float | str | None) -> tuple[str, float | str | None]:
    """Asks what the gain is added to. Returns the way that was chosen, and its value."""
    names = [entry.name for entry in session.comparisons()]
    if isinstance(before, str) and before not in names:
        with suppress(ValueError):
            before = float(before)
    if isinstance(before, str) and before not in names:
        names.insert(0, before)  # Sealing then says that it is absent, and the user must choose.
    ways = [_MEAN, _NUMBER, *[_CHAIN] * bool(names)]
    usual = _MEAN if before is None else _CHAIN if before in names else _NUMBER
    left, right = st.columns(2)
    way = left.selectbox(label("anchor"), ways, ways.index(usual), key=f"{key} anchor", persist_state="session")
    with right:
        if way == _NUMBER:
            number = None if isinstance(before, str) else before
            return way, optional_decimal("Anchor", number, f"{key} anchor number")
        if way == _CHAIN:
            place = names.index(before) if before in names else 0
            return way, st.selectbox(
                "Comparison to continue", names, place, key=f"{key} anchor name", persist_state="session"
            )
    return way, None


def _design(start: Start) -> dict[str, object]:
    """Draws the settings for blinding, draws and predictions."""
    key, own = start.key, start.settings
    left, right = st.columns(2)
    redact = left.text_area(
        f"{label('redact')}, one a line",
        "\n".join(own.redact),
        key=f"{key} redact",
        persist_state="session",
        help="The names of the campaigns' models are hidden anyway. The last step shows what is found.",
    )
    no_redact = right.text_area(
        f"{label('no_redact')}, one a line",
        "\n".join(own.no_redact),
        key=f"{key} no_redact",
        persist_state="session",
        help="For a model's or campaign's name that is also part of the work.",
    )
    predict = st.text_area(
        f"{label('predict')}, one a line",
        "\n".join(map(str, own.predict)),
        height=68,
        placeholder="gain>=2",
        key=f"{key} predict",
        persist_state="session",
        help="They are sealed, and reported as held or failed.",
    )
    values: dict[str, object] = {
        name: [line.strip() for line in lines.splitlines() if line.strip()]
        for name, lines in (("redact", redact), ("no_redact", no_redact), ("predict", predict))
    }
    left, _ = st.columns(2)
    place = list(_ORDERS).index(own.orders)
    values["orders"] = left.selectbox(
        label("orders"), _ORDERS, place, format_func=_ORDERS.__getitem__, key=f"{key} orders", persist_state="session"
    )
    numbers = (
        ("draws", 1, "How often each question is asked."),
        ("repeats", 0, "With one draw, this many tasks are asked twice, to measure the judge's noise."),
        ("seed", None, "It settles the sample, the positions and the order of asking."),
    )
    first, *columns, last = st.columns(len(numbers) + 2)
    with first:
        values["sample"] = optional_number(
            label("sample"), own.sample, f"{key} sample", help="A seeded sample of the tasks."
        )
    for column, (name, least, meaning) in zip(columns, numbers, strict=True):
        values[name] = column.number_input(
            label(name),
            least,
            value=getattr(own, name),
            step=1,
            help=meaning,
            key=f"{key} {name}",
            persist_state="session",
        )
    ways = ("mean", "median")
    values["aggregate"] = last.selectbox(
        label("aggregate"), ways, ways.index(own.aggregate), key=f"{key} aggregate", persist_state="session"
    )
    return values
