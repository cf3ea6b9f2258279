"""Builds a protocol's judges from the specs and options that the user gave."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from workbench.errors import WorkbenchError
from workbench.messages import in_app, setting
from workbench.phrases import listed
from workbench.protocol import Judge, JudgeOptions, merged
from workbench.providers import EXAMPLE_ADDRESS, PROVIDERS, SELECTABLE, SPECIAL_OPTIONS, SPECS, Provider
from workbench.settings.model import JudgeSetting, Settings
from workbench.settings.options import validated

_OTHER_NAMES = {"bias": "seat_bias", "fencing": "fence", "max_completion_tokens": "max_tokens"}
_BASE_URL, _KEY_VARIABLE = setting("base_url"), setting("api_key_env")


def _bad(message: str) -> WorkbenchError:
    return WorkbenchError("bad_judge", message)


def build_jury(settings: Settings, named_by: str = "judge") -> tuple[Judge, ...]:
    """Builds the judges that the settings name. Errors blame a bad spec on the setting `named_by`."""
    specs = [one.spec for one in settings.judge]
    providers = [_parse(spec, named_by)[0] for spec in specs]
    if len(set(specs)) < len(specs):
        twice = in_app(setting(named_by) + " names one judge twice.", "One judge is named twice.")
        raise _bad(twice + " To ask a judge more than once, " + in_app("use " + setting("draws"), "raise Draws") + ".")
    if len(specs) > 1 and any(provider.answers == "people" for provider in providers):
        people = setting(named_by, "human", app="People")
        raise _bad(people + " cannot sit in a jury. People can review any comparison beside its judge.")
    shared = named_options(settings.judge_option)
    for key in shared:
        if key in SPECIAL_OPTIONS and not any(provider.takes(key) for provider in providers):
            takers = ", ".join(name for name, provider in PROVIDERS.items() if provider.takes(key))
            raise _bad(setting("judge_option") + f" {key} is only for these judges: {takers}.")
    served = _served(providers, settings)
    return tuple(
        _judge(one, shared, settings if provider == served else None, named_by)
        for one, provider in zip(settings.judge, providers, strict=True)
    )


def _served(providers: list[Provider], settings: Settings) -> Provider | None:
    """Picks the one provider that `base_url` and `api_key_env` are for, so that neither reaches another's server."""
    takers = [provider for provider in providers if provider.takes_address]
    if (settings.base_url or settings.api_key_env) and not takers:
        names = listed([name for name, row in reversed(PROVIDERS.items()) if row.takes_address])
        others = "The others read their SDK's variables, such as OPENAI_BASE_URL and ANTHROPIC_API_KEY."
        raise _bad(_BASE_URL + " and " + _KEY_VARIABLE + f" are for {names} judges. {others}")
    return max(takers, key=lambda provider: (provider.needs_address, not provider.key_variables), default=None)


def _parse(spec: str, named_by: str) -> tuple[Provider, str | None]:
    """Splits a spec into its provider and its model."""
    name, _, model = spec.strip().partition(":")
    if name not in SELECTABLE:
        raise _bad(setting(named_by, spec, app=spec) + f": a judge is {SPECS}.")
    if PROVIDERS[name].model_word and not model.strip():
        raise _bad(setting(named_by, spec, app=spec) + f" needs a model, as in {name}:MODEL.")
    return PROVIDERS[name], model.strip() or None


def named_options(given: Mapping[str, object]) -> dict[str, object]:
    """Gives judge options the names that the protocol uses, and gathers the `extra.FIELD` ones into one mapping."""
    options: dict[str, object] = {}
    for key, value in given.items():
        if not key.startswith("extra."):
            name = key.replace("-", "_")
            options = merged(options, {_OTHER_NAMES.get(name, name): value})
            continue
        if not all(path := key.split(".")):
            raise _bad(setting("judge_option") + f" {key} needs a field's name, as in extra.top_k=20.")
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):  # a text that is not JSON stays a text
                value = json.loads(value, parse_constant=str)
        for name in reversed(path[1:]):
            value = {name: value}
        options = merged(options, {"extra": value})
    return options


def _judge(one: JudgeSetting, shared: dict[str, object], server: Settings | None, named_by: str) -> Judge:
    provider, model = _parse(one.spec, named_by)
    options = {key: value for key, value in shared.items() if provider.takes(key)}
    base_url = one.base_url or (server.base_url if server else None)
    # A judge with an address of its own gets only a key of its own.
    key_variable = one.api_key_env or (server.api_key_env if server and not one.base_url else None)
    if provider.needs_address and not base_url:
        needs = setting(named_by, one.spec, app=one.spec) + " needs " + setting("base_url", app="an address")
        raise _bad(needs + f", such as {EXAMPLE_ADDRESS}.")
    if base_url:
        check_address(base_url)
    if key_variable:
        check_key_variable(key_variable)
    return Judge(
        label=one.spec.strip(),
        provider=provider.name,
        model=model,
        base_url=base_url,
        api_key_env=key_variable,
        options=validated(JudgeOptions, merged(options, named_options(one.options)), setting("judge_option")),
    )


def check_address(url: str) -> None:
    """Refuses an address that is not http or https, or that could hold a secret."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    address = setting("base_url", app="The address")
    if not usable:
        raise _bad(address + f" must be an http or https address, such as {EXAMPLE_ADDRESS}.")
    if parts.username or parts.password or parts.query:
        raise _bad(
            address + " is stored with the seal, so it may hold no password or query. Use " + _KEY_VARIABLE + "."
        )


def is_variable_name(name: str) -> bool:
    """Whether a value looks like the name of an environment variable, and not like a key."""
    like_a_key = re.search("[A-Za-z0-9]{20}", name) and name not in os.environ
    return not like_a_key and re.fullmatch("[A-Za-z_][A-Za-z0-9_]{0,63}", name) is not None


def check_key_variable(name: str) -> None:
    """Refuses a value that looks like a key, not a variable's name. The error never repeats the value."""
    if not is_variable_name(name):
        raise _bad(_KEY_VARIABLE + " takes the name of an environment variable, such as MY_SERVER_KEY, never a key.")
