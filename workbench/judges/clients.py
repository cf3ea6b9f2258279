"""Sets up the vendors' SDK clients, with their retries off, no redirects, and no credential that was not asked for."""

import gc
import os
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from workbench.judges import clouds
from workbench.judges.credentials import Access
from workbench.judges.network import trusted_certificates
from workbench.protocol import Judge

if TYPE_CHECKING:
    import anthropic
    import openai

_CONNECT_SECONDS = 20.0


def load_sdk(name: str) -> ModuleType:
    """Imports an SDK with garbage collection paused, which would take up to a third of the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        return import_module(name)
    finally:
        if collecting:
            gc.enable()


def anthropic_client(
    judge: Judge, access: Access, timeout: float
) -> "anthropic.AsyncAnthropic | anthropic.AsyncAnthropicBedrock | anthropic.AsyncAnthropicVertex":
    """Makes the client for Claude at Anthropic, on Bedrock or on Vertex."""
    import anthropic

    settings = _transport(anthropic, access, timeout)
    settings.update(base_url=access.base_url, default_headers=access.headers)
    if judge.traits.client == "bedrock":
        return anthropic.AsyncAnthropicBedrock(api_key=access.key, **clouds.client_settings(judge), **settings)
    if judge.traits.client == "vertex":
        return anthropic.AsyncAnthropicVertex(access_token=access.key, **clouds.client_settings(judge), **settings)
    settings["auth_token" if access.key_variable == "ANTHROPIC_AUTH_TOKEN" else "api_key"] = access.key
    return anthropic.AsyncAnthropic(**settings)


def openai_client(judge: Judge, access: Access, timeout: float) -> "openai.AsyncOpenAI":
    """Makes the client for OpenAI, Azure or a server that imitates them."""
    import openai

    azure = judge.traits.client == "azure"
    headers: dict[str, Any] = {}
    if "OPENAI_API_KEY" not in judge.traits.key_variables or judge.base_url:
        # The SDK takes these from the environment and would send them to any server.
        custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        unwanted = [*custom, "OpenAI-Organization", "OpenAI-Project"]
        headers = {name: openai.omit for name in unwanted if name.lower() != "authorization"}
        if access.key and not azure:
            headers["Authorization"] = f"Bearer {access.key}"
        elif access.key_variable != "AZURE_OPENAI_AD_TOKEN":
            headers["Authorization"] = openai.omit
    given = {name.lower() for name in access.headers}
    kept = {name: value for name, value in headers.items() if name.lower() not in given}
    settings = _transport(openai, access, timeout)
    settings.update(admin_api_key="", default_headers=kept | dict(access.headers))
    if not azure:
        return openai.AsyncOpenAI(base_url=access.base_url, api_key=access.key or "none", **settings)
    settings["azure_ad_token" if access.key_variable == "AZURE_OPENAI_AD_TOKEN" else "api_key"] = access.key
    version = os.environ.get("OPENAI_API_VERSION") or "v1"
    route = "v1" if version in ("v1", "preview") else f"deployments/{quote(judge.model or '', safe='')}"
    endpoint = access.base_url.removesuffix("/v1").removesuffix("/openai")
    return openai.AsyncAzureOpenAI(base_url=f"{endpoint}/openai/{route}", api_version=version, **settings)


def _transport(sdk: ModuleType, access: Access, timeout: float) -> dict[str, Any]:
    """Returns the HTTP settings that both SDKs take."""
    # The runner bounds the calls in flight; zero lifts aiohttp's own bound.
    limits = type(sdk.DEFAULT_CONNECTION_LIMITS)(max_connections=0, keepalive_expiry=4)
    return {
        "max_retries": 0,
        "timeout": sdk.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        "http_client": sdk.DefaultAioHttpClient(
            follow_redirects=False, limits=limits, trust_env=False, proxy=access.proxy, verify=trusted_certificates()
        ),
    }
