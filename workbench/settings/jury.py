"""From judge specs and options to the judges of a protocol."""

import os
import re
from typing import Any
from urllib.parse import urlsplit

from workbench.errors import WorkbenchError
from workbench.protocol import REMOTE_PROVIDERS, Judge, JudgeOptions
from workbench.providers import PROVIDERS, SPECS
from workbench.settings.model import JudgeSetting, Settings, validated

_WITH_MODEL = (*REMOTE_PROVIDERS, "offline")
_WITH_ADDRESS = ("openai-compatible", "ollama", "azure")
_TAKERS = {
    "noise": ("simulated",),
    "seat_bias": ("simulated",),
    "strictness": ("simulated",),
    "effort": _WITH_MODEL,
    "temperature": tuple(provider for provider in _WITH_MODEL if provider != "anthropic"),
}
"""The options that only some providers take."""
_OTHER_NAMES = {"bias": "seat_bias", "fencing": "fence", "max_completion_tokens": "max_tokens"}


def _bad(message: str) -> WorkbenchError:
    return WorkbenchError("bad_judge", message)


def build_jury(settings: Settings) -> tuple[Judge, ...]:
    specs = [one.spec for one in settings.judge]
    providers = [_parse(spec)[0] for spec in specs]
    if len(set(specs)) < len(specs):
        raise _bad("--judge names one judge twice. To ask a judge more than once, use --draws.")
    if "human" in providers and len(specs) > 1:
        raise _bad("--judge human cannot sit in a jury. People can review any comparison beside its judge.")
    shared = _options(settings.judge_option)
    for key in shared:
        if key in _TAKERS and not set(providers) & set(_TAKERS[key]):
            raise _bad(f"--judge-option {key} is only for these judges: {', '.join(_TAKERS[key])}.")
    # An address or a key meant for one server must never reach another.
    served = next((provider for provider in _WITH_ADDRESS if provider in providers), None)
    if (settings.base_url or settings.api_key_env) and served is None:
        raise _bad(
            "--base-url and --api-key-env are for openai-compatible, ollama and azure judges. The others read their "
            "SDK's variables, such as OPENAI_BASE_URL and ANTHROPIC_API_KEY."
        )
    return tuple(
        _judge(one, shared, settings if p == served else None) for one, p in zip(settings.judge, providers, strict=True)
    )


def _parse(spec: str) -> tuple[str, str | None]:
    provider, _, model = spec.strip().partition(":")
    if provider not in PROVIDERS or provider == "imported":
        raise _bad(f"--judge {spec}: a judge is {SPECS}.")
    if provider in _WITH_MODEL and not model.strip():
        raise _bad(f"--judge {spec} needs a model, as in {provider}:MODEL.")
    return provider, model.strip() or None


def _options(given: dict[str, Any]) -> dict[str, Any]:
    named = {key.replace("-", "_"): value for key, value in given.items()}
    return {_OTHER_NAMES.get(key, key): value for key, value in named.items()}


def _judge(one: JudgeSetting, shared: dict[str, Any], server: Settings | None) -> Judge:
    provider, model = _parse(one.spec)
    options = {key: value for key, value in shared.items() if provider in _TAKERS.get(key, (provider,))}
    base_url = one.base_url or (server.base_url if server else None)
    # A judge with an address of its own gets only a key of its own.
    key_variable = one.api_key_env or (server.api_key_env if server and not one.base_url else None)
    if provider == "openai-compatible" and not base_url:
        raise _bad(f"--judge {one.spec} needs --base-url, such as http://127.0.0.1:8000/v1.")
    if base_url:
        check_address(base_url)
    if key_variable:
        check_key_variable(key_variable)
    return Judge(
        label=one.spec.strip(),
        provider=provider,
        model=model,
        base_url=base_url,
        api_key_env=key_variable,
        options=validated(JudgeOptions, options | _options(one.options), "--judge-option"),
    )


def check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise _bad("--base-url must be an http or https address, such as http://127.0.0.1:8000/v1.")
    if parts.username or parts.password or parts.query:
        raise _bad("--base-url is stored with the seal, so it may hold no password or query. Use --api-key-env.")


def check_key_variable(name: str) -> None:
    """The usual mistake is to give the key itself, and many keys could pass for a name. The error never repeats it."""
    like_a_key = re.search("[A-Za-z0-9]{20}", name) and name not in os.environ
    if like_a_key or not re.fullmatch("[A-Za-z_][A-Za-z0-9_]{0,63}", name):
        raise _bad("--api-key-env takes the name of an environment variable, such as MY_SERVER_KEY, never a key.")
