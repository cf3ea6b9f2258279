"""Choosing the judges of a study."""

import json
from collections.abc import Sequence

import streamlit as st

from workbench.api import running
from workbench.protocol import Judge
from workbench.providers import SELECTABLE, Provider
from workbench.settings import Settings, build_jury, label, validated
from workbench.ui import keys, session, text
from workbench.ui.inputs import optional_decimal, optional_number
from workbench.ui.sharing import setup

_MOST_JUDGES = 7


def judge_form(key: str, start: Sequence[Judge] = (), *, people: bool = True) -> list[dict[str, object]] | None:
    """Draws the form for a jury, prefilled from `start`. Returns the `judge` setting, or None while incomplete."""
    start = start or setup.judges
    size = st.session_state.setdefault(f"{key} size", max(len(start), 1))
    chosen = []
    for seat in range(size):
        with st.container(border=size > 1):
            chosen.append(_one_judge(f"{key} {seat}", start[seat] if seat < len(start) else None, people))
    with st.container(horizontal=True):
        for action, icon, step in (("Add a judge", "add", 1), ("Remove the last judge", "remove", -1)):
            if 1 <= size + step <= _MOST_JUDGES:
                st.button(
                    action,
                    icon=f":material/{icon}:",
                    type="tertiary",
                    key=f"{key} {icon}",
                    on_click=st.session_state.__setitem__,
                    args=(f"{key} size", size + step),
                )
    complete = [one for one in chosen if one]
    return complete if len(complete) == size else None


def _one_judge(key: str, start: Judge | None, people: bool) -> dict[str, object] | None:
    """Draws the form for one judge, and returns its setting once that is complete and valid."""
    kinds = _offered(people)
    left, right = st.columns(2)
    name = left.selectbox(
        label("judge"),
        kinds,
        index=kinds.index(start.provider) if start and start.provider in kinds else None,
        format_func=lambda name: SELECTABLE[name].label,
        key=f"{key} provider",
        persist_state="session",
        placeholder="Choose who judges",
    )
    if name is None:
        return None
    provider, start, key = SELECTABLE[name], start if start and start.provider == name else None, f"{key} {name}"
    setting: dict[str, object] = {"spec": start.label if start else name}
    if provider.model_word:
        usual = start.model if start else provider.example_model
        model = right.text_input(
            provider.model_word.capitalize(), usual or "", key=f"{key} model", persist_state="session"
        ).strip()
        setting |= {"spec": f"{name}:{model}", **_server(key, provider, start)}
        if not model or (provider.needs_address and not setting.get("base_url")):
            return None
    return _with_options(key, provider, setting, start)


def _offered(people: bool) -> list[str]:
    """Lists the providers to choose from. A shared app leaves out one that needs an address and was given none."""
    shared = session.viewer().shared
    return [
        name
        for name, provider in SELECTABLE.items()
        if (people or provider.answers != "people") and not (shared and provider.needs_address and not _servers(name))
    ]


def _with_options(
    key: str, provider: Provider, setting: dict[str, object], start: Judge | None
) -> dict[str, object] | None:
    """Draws a judge's options, key and connection test. Returns the setting with its options, unless it is invalid."""
    with session.errors():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            setting["options"] = _options(key, provider, start)
            (judge,) = build_jury(validated(Settings, {"judge": [setting]}))
            if running.lacks_key(judge):
                keys.key_input(judge, key)
            tried = judge.remote and st.button("Test the connection", key=f"{key} test", help="Makes one tiny call.")
        if tried:
            with st.spinner("Asking the judge"):
                said = running.test_connection(judge, keys.typed_keys([judge]), setup.headers)
            text.notice(said, "success")
        return setting
    return None


def _servers(provider: str) -> list[tuple[str | None, str | None]]:
    """Lists the addresses and key variables that the operator has set up for a provider."""
    own = [(judge.base_url, judge.api_key_env) for judge in setup.judges if judge.provider == provider]
    return list(dict.fromkeys(server for server in own if any(server)))


def _server(key: str, provider: Provider, start: Judge | None) -> dict[str, str | None]:
    """Asks for the address and the key's variable. In a shared app they can only be the operator's."""
    address, variable = (start.base_url, start.api_key_env) if start else (None, None)
    if session.viewer().shared:
        if not (servers := _servers(provider.name)):
            return {}
        address, variable = st.selectbox(
            "Server",
            servers,
            index=servers.index((address, variable)) if (address, variable) in servers else 0,
            format_func=lambda server: ", with the key in ".join(filter(None, (server[0] or "The usual", server[1]))),
            key=f"{key} server",
            persist_state="session",
        )
    elif provider.takes_address or address or variable:
        left, right = st.columns(2)
        hint = "http://127.0.0.1:8000/v1" if provider.needs_address else "The usual one"
        title = label("base_url") + ", which usually ends in /v1" * provider.needs_address
        address = left.text_input(
            title, address or "", key=f"{key} address", persist_state="session", placeholder=hint
        ).strip()
        variable = right.text_input(
            label("api_key_env"), variable or "", key=f"{key} variable", persist_state="session", placeholder="Optional"
        ).strip()
    return {"base_url": address or None, "api_key_env": variable or None}


def _options(key: str, provider: Provider, judge: Judge | None) -> dict[str, object]:
    start = judge.options.model_dump(exclude_defaults=True) if judge else {}
    if not provider.options:
        return start
    chosen: dict[str, object] = {}

    def number(name: str, title: str) -> None:
        chosen[name] = optional_decimal(title, start.get(name), f"{key} {name}", "The default")

    with st.popover(label("judge_option"), icon=":material/tune:", key=f"{key} options"):
        if not provider.model_word:
            number("noise", "Noise, in percent of the range")
            number("seat_bias", "Bias towards position A, in percent of the range")
            number("strictness", "Strictness, in percent of the range")
        else:
            chosen["max_tokens"] = optional_number(
                "Most output tokens, thinking included",
                start.get("max_tokens"),
                f"{key} max_tokens",
                "The default",
                step=1024,
            )
            if "temperature" in provider.options:
                number("temperature", "Temperature")
            chosen["effort"] = (
                st.text_input("Effort", start.get("effort", ""), key=f"{key} effort", persist_state="session").strip()
                or None
            )
            early = st.checkbox(
                "Put the rules in the system prompt",
                "placement" in start,
                key=f"{key} placement",
                persist_state="session",
            )
            chosen["placement"] = "system" if early else "user"
            chosen["fence"] = st.checkbox(
                "Fence the submissions", start.get("fence", True), key=f"{key} fence", persist_state="session"
            )
            chosen |= _extra_fields(key, start.pop("extra", {}))
    return {name: value for name, value in (start | chosen).items() if value is not None}


def _extra_fields(key: str, start: dict[str, object]) -> dict[str, object]:
    """Asks for the fields to add to each request, and returns them as judge options."""
    before = "\n".join(f"{name}={json.dumps(value)}" for name, value in start.items())
    title = "Extra fields of the request, one FIELD=VALUE a line"
    lines = st.text_area(
        title, before, key=f"{key} extra", persist_state="session", placeholder="top_k=20"
    ).splitlines()
    options = [f"extra.{line.strip()}" for line in lines if line.strip()]
    return validated(Settings, {"judge_option": options}).judge_option
