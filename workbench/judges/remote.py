"""Asks one judge on a server, through its vendor's SDK."""

import asyncio
import json
import math
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from email.utils import parsedate_to_datetime
from importlib import import_module
from typing import Any

from workbench.judges import clients, clouds, network, ollama
from workbench.judges.credentials import Access
from workbench.judges.dialects import read_body, spoken, to_json
from workbench.judges.failures import CHANGE_OPTION, error_message, read_error, refused_parts
from workbench.judges.reply import Reply, fault
from workbench.messages import in_app, setting
from workbench.protocol import Judge
from workbench.question import Form


class Connection:
    """An SDK client for one judge, which learns what its server refuses.

    Make it, use it and close it in one event loop.
    """

    def __init__(self, judge: Judge, access: Access, timeout: float) -> None:
        self.judge, self.access, self.timeout = judge, access, timeout
        self.dialect = judge.traits.dialect
        self.without: frozenset[str] = frozenset()
        """The optional parts of a request that this server has refused."""
        self._accepted = False
        anthropic = self.dialect == "messages"
        self._sdk = clients.load_sdk("anthropic" if anthropic else "openai")
        make_client = clients.anthropic_client if anthropic else clients.openai_client
        self.client: Any = make_client(judge, access, timeout)
        """Untyped, because the two SDKs share their methods and no base class."""
        self._on_cloud, self._context = judge.traits.on_cloud, ollama.Context()
        self._paths = {
            "messages": "/v1/messages",
            "chat": "/chat/completions",
            "ollama": access.base_url.removesuffix("/v1") + "/api/chat",
        }
        signed = access.key or self._on_cloud or "authorization" in map(str.lower, access.headers)
        self._options = {} if signed else {"headers": {"Authorization": self._sdk.omit}}
        self._credential_errors = clouds.credential_errors(judge) if self._on_cloud and not access.key else ()
        self._response_type = import_module("httpx2").Response
        self.errors: tuple[type[Exception], ...] = (
            self._sdk.APIError,
            import_module("httpx2").HTTPError,
            import_module("aiohttp").ClientError,
            OSError,
            *self._credential_errors,
        )
        """What a call can raise, for `read_exception`."""

    def encode(self, body: dict[str, Any]) -> str:
        """Returns a request's body exactly as it is to be sent now."""
        return to_json(self._context.sized(body) if spoken(self.dialect, self.without) == "ollama" else body)

    async def ask(self, body: str, form: Form, range: tuple[float, float], criteria: Sequence[str] = ()) -> Reply:
        """Makes one call, and returns a failure as a reply too.

        The body is sent as it is: the SDKs' typed methods would spend more CPU on rebuilding it than on the call.
        """
        dialect, without = spoken(self.dialect, self.without), self.without
        # The clouds' clients move the model from the body into the path.
        payload = {"body": json.loads(body)} if self._on_cloud else {"content": body.encode()}
        try:
            async with asyncio.timeout(self.timeout):
                response = await self.client.post(
                    self._paths[dialect], cast_to=self._response_type, options=self._options, **payload
                )
        except self.errors as error:
            reply = self.read_exception(error)
        else:
            raw = self.access.scrub(response.content.decode("utf-8", "replace"))
            reply = read_body(dialect, raw, form, range, criteria)
        if dialect == "ollama":
            reply = self._from_ollama(body, reply)
        self.learn_from(reply)
        return self.unless_lasting(reply, without)

    def _from_ollama(self, body: str, reply: Reply) -> Reply:
        """Checks that the context sufficed, and notes a server that lacks Ollama's own API."""
        if reply.trouble == "model" and "model" not in error_message(reply.raw).lower() and not self._accepted:
            self.without |= {"ollama"}
            return replace(reply, trouble="rejected")
        return self._context.checked(json.loads(body), reply)

    def unless_lasting(self, reply: Reply, without: frozenset[str]) -> Reply:
        """Makes a rejection a fault of the settings, if it names an extra field or a part that was left out already.

        In the second case the server objects to a sealed option in the same field, as to `effort` in `output_config`.
        """
        if reply.trouble != "rejected" or self.without != without:
            return reply
        words = re.findall(r"[\w-]+", error_message(reply.raw))
        if refused_parts(reply.raw) & without or not set(self.judge.options.extra or ()).isdisjoint(words):
            return replace(reply, trouble="setting", advice=CHANGE_OPTION)
        return reply

    def read_exception(self, error: Exception) -> Reply:
        """Turns an error of the SDK or the network into a failed reply."""
        if isinstance(error, self._sdk.APIStatusError):
            response = error.response
            raw = self.access.scrub(response.content.decode("utf-8", "replace"))
            reply = read_error(response.status_code, raw, _retry_after(response.headers))
            return replace(reply, advice=network.PROXY_LOGIN) if response.status_code == 407 else reply
        causes: list[BaseException] = [error]
        while cause := causes[-1].__cause__:
            causes.append(cause)
        raw = self.access.scrub(f"{type(causes[-1]).__name__}: {causes[-1]}")
        if isinstance(error, self._credential_errors) or isinstance(error.__cause__, self._credential_errors):
            return fault("key", f"No usable credentials were found: {error_message(raw)}", raw)
        return network.read_failure(causes, raw, self.access.base_url, self.timeout)

    def learn_from(self, reply: Reply) -> None:
        """Notes the optional parts of a request that the server has just refused.

        Once a request has been answered its form stays, so that one judge does not work in two ways.
        """
        if reply.verdict.status in ("valid", "invalid"):
            self._accepted = True
        elif not self._accepted and reply.trouble in ("rejected", "passing"):
            self.without |= refused_parts(reply.raw)

    def advice(self, reply: Reply) -> str:
        """Says what to do about a fault that stops the run."""
        if reply.advice:
            return reply.advice
        if reply.trouble == "balance":
            return "Add credit or raise the account's spending limit, then run again."
        if reply.trouble == "key" and self._on_cloud:
            return (
                f"{clouds.SIGN_IN[self.judge.traits.client]}, and that they may use {self.judge.model}; then run again."
            )
        if reply.trouble == "key" and self.access.headers:
            return f"Check the key and the headers ({', '.join(self.access.headers)}), then run again."
        if reply.trouble == "key" and not self.access.key:
            fix = "Name the variable that holds one with " + setting("api_key_env") + ", and run again."
            return "No key was sent. " + in_app(fix, "Type it in the key field, and try again.")
        if reply.trouble == "key":
            key = f"the key in {self.access.key_variable}" if self.access.key_variable else "the key"
            return f"Check {key}, and that it may use {self.judge.model}; then run again."
        if reply.trouble == "model" and self.dialect == "ollama":
            return f"Fetch the model with `ollama pull {self.judge.model}`, then run again."
        if reply.trouble == "model":
            return (
                f"Check that {self.access.base_url} serves the model {self.judge.model}, then run again. "
                "A sealed comparison cannot change its model."
            )
        return f"Check the address {self.access.base_url}: redirects are not followed, so that the key stays there."

    async def close(self) -> None:
        await self.client.close()


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Reads the seconds to wait from either form of the standard header, or from OpenAI's finer one."""
    stated = headers.get("retry-after", "")
    try:
        seconds = float(headers["retry-after-ms"]) / 1000 if "retry-after-ms" in headers else float(stated)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(stated).timestamp() - time.time()
        except (ValueError, OverflowError):
            return None
    return max(0.0, seconds) if math.isfinite(seconds) else None
