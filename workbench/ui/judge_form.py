"""Choosing the judges of a study."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from workbench import runner
from workbench.protocol import REMOTE_PROVIDERS, Judge
from workbench.settings import Settings, build_jury, validated
from workbench.ui import keys, session, text
from workbench.ui.inputs import optional_number
from workbench.ui.sharing import setup

_KINDS = {
    "anthropic": "Anthropic",
    "openai": "OpenAI",
    "azure": "Azure OpenAI",
    "ollama": "Ollama",
    "openai-compatible": "An OpenAI-compatible server",
    "simulated": "Simulated (no key, for trying things out)",
    "reference": "Word overlap with the reference (no key)",
    "human": "People, on the Review page",
    "offline": "A model on your cluster, through files",
}
_MODEL_HINTS = {"anthropic": "claude-haiku-5-5", "openai": "gpt-6-luna"}
_WITH_ADDRESS = ("openai-compatible", "ollama", "azure")
_MOST_JUDGES = 7


def judge_form(key: str = "judges", start: Sequence[Judge] = (), *, people: bool = True) -> list[dict[str, Any]] | None:
    """Returns the `judge` setting, or None while a judge is incomplete. `start` prefills the form."""
    start = start or setup.judges
    if f"{key} 0 provider" not in st.session_state:  # Streamlit forgets the widgets of a form that was left.
        st.session_state[f"{key} size"] = max(len(start), 1)
    size = st.session_state[f"{key} size"]
    chosen = []
    for seat in range(size):
        with st.container(border=size > 1):
            chosen.append(_one_judge(f"{key} {seat}", start[seat] if seat < len(start) else None, people))
    with st.container(horizontal=True):
        for label, icon, step in (("Add a judge", "add", 1), ("Remove the last judge", "remove", -1)):
            if 1 <= size + step <= _MOST_JUDGES:
                st.button(
                    label,
                    icon=f":material/{icon}:",
                    type="tertiary",
                    key=f"{key} {icon}",
                    on_click=st.session_state.__setitem__,
                    args=(f"{key} size", size + step),
                )
    complete = [one for one in chosen if one]
    return complete if len(complete) == size else None


def _one_judge(key: str, start: Judge | None, people: bool) -> dict[str, Any] | None:
    kinds = {kind: title for kind, title in _KINDS.items() if people or kind != "human"}
    if session.viewer().shared and not _servers("openai-compatible"):
        del kinds["openai-compatible"]
    left, right = st.columns(2)
    provider = left.selectbox(
        "Judge",
        kinds,
        index=list(kinds).index(start.provider) if start and start.provider in kinds else None,
        format_func=kinds.__getitem__,
        key=f"{key} provider",
        placeholder="Choose who judges",
    )
    if provider is None:
        return None
    start, key = start if start and start.provider == provider else None, f"{key} {provider}"
    setting: dict[str, Any] = {"spec": start.label if start else provider}
    if provider in (*REMOTE_PROVIDERS, "offline"):
        label, hint = "Deployment" if provider == "azure" else "Model", _MODEL_HINTS.get(provider)
        model = right.text_input(label, (start.model if start else hint) or "", key=f"{key} model").strip()
        setting |= {"spec": f"{provider}:{model}"} | _server(key, provider, start)
        if not model or (provider == "openai-compatible" and not setting.get("base_url")):
            return None
    options = start.options.model_dump(exclude_defaults=True) if start else {}
    with session.errors():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            setting["options"] = _options(key, provider, options)
            (judge,) = build_jury(validated(Settings, {"judge": [setting]}))
            if keys.lacks_key(judge):
                keys.key_input(judge, key)
            tried = judge.remote and st.button("Test the connection", key=f"{key} test", help="Makes one tiny call.")
        if tried:
            with st.spinner("Asking the judge"):
                said = runner.test_connection(judge, runner.RunOptions(keys=keys.typed_keys([judge])))
            text.notice(said, "success")
        return setting
    return None


def _servers(provider: str) -> list[tuple[str | None, str | None]]:
    own = [(judge.base_url, judge.api_key_env) for judge in setup.judges if judge.provider == provider]
    return list(dict.fromkeys(server for server in own if any(server)))


def _server(key: str, provider: str, start: Judge | None) -> dict[str, str | None]:
    """The address and the key's variable. In a shared app they can only be the operator's."""
    address, variable = (start.base_url, start.api_key_env) if start else (None, None)
    if session.viewer().shared:
        if not (servers := _servers(provider)):
            return {}
        address, variable = st.selectbox(
            "Server",
            servers,
            index=servers.index((address, variable)) if (address, variable) in servers else 0,
            format_func=lambda server: ", with the key in ".join(filter(None, (server[0] or "The usual", server[1]))),
            key=f"{key} server",
        )
    elif provider in _WITH_ADDRESS or address or variable:
        left, right = st.columns(2)
        hint = "http://127.0.0.1:8000/v1" if provider == "openai-compatible" else "The usual one"
        label = "Address, which usually ends in /v1" if provider == "openai-compatible" else "Address"
        address = left.text_input(label, address or "", key=f"{key} address", placeholder=hint).strip()
        variable = right.text_input(
            "Environment variable with the key", variable or "", key=f"{key} variable", placeholder="Optional"
        ).strip()
    return {"base_url": address or None, "api_key_env": variable or None}


def _options(key: str, provider: str, start: dict[str, Any]) -> dict[str, Any]:
    if provider in ("human", "reference"):
        return start
    chosen: dict[str, Any] = {}

    def number(name: str, label: str, **limits: Any) -> None:
        chosen[name] = optional_number(label, start.get(name), f"{key} {name}", placeholder="The default", **limits)

    with st.popover("Options", icon=":material/tune:", key=f"{key} options"):
        if provider == "simulated":
            number("noise", "Noise, in percent of the range", min_value=0.0, step=1.0)
            number("seat_bias", "Bias towards seat A, in percent of the range", step=1.0)
            number("strictness", "Strictness, in percent of the range", step=1.0)
        else:
            number("max_tokens", "Most output tokens, thinking included", min_value=1, step=1024)
            if provider != "anthropic":
                number("temperature", "Temperature", min_value=0.0, step=0.1)
            chosen["effort"] = st.text_input("Effort", start.get("effort", ""), key=f"{key} effort").strip() or None
            early = st.checkbox("Put the rules in the system prompt", "placement" in start, key=f"{key} placement")
            chosen["placement"] = "system" if early else "user"
            chosen["fence"] = st.checkbox("Fence the submissions", start.get("fence", True), key=f"{key} fence")
    return {name: value for name, value in (start | chosen).items() if value is not None}
