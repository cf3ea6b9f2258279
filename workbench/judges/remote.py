"""Asks one judge on a server, through its vendor's SDK."""

import asyncio
import math
import time
from collections.abc import Mapping, Sequence
from email.utils import parsedate_to_datetime
from importlib import import_module
from typing import Any

from workbench.judges import clients
from workbench.judges.credentials import Access
from workbench.judges.dialects import OPTIONAL_PARTS, read_body
from workbench.judges.reply import RAISE_TIMEOUT, Reply, error_message, fault, read_error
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
        self._path = "/v1/messages" if self.dialect == "messages" else "/chat/completions"
        anthropic = judge.traits.client == "anthropic"
        self._sdk = clients.load_sdk("anthropic" if anthropic else "openai")
        self.client: Any = (
            clients.anthropic_client(access, timeout) if anthropic else clients.openai_client(judge, access, timeout)
        )
        """Untyped, because the two SDKs share their methods and no base class."""
        self._options = {} if access.key else {"headers": {"Authorization": self._sdk.omit}}
        self._response_type = import_module("httpx2").Response
        self.errors: tuple[type[Exception], ...] = (
            self._sdk.APIError,
            import_module("httpx2").HTTPError,
            import_module("aiohttp").ClientError,
            OSError,
        )
        """What a call can raise, for `read_exception`."""

    async def ask(self, body: str, form: Form, range: tuple[float, float], criteria: Sequence[str] = ()) -> Reply:
        """Makes one call, and returns a failure as a reply too.

        The body is sent as it is: the SDKs' typed methods would spend more CPU on rebuilding it than on the call.
        """
        try:
            async with asyncio.timeout(self.timeout):
                response = await self.client.post(
                    self._path, cast_to=self._response_type, content=body.encode(), options=self._options
                )
        except self.errors as error:
            reply = self.read_exception(error)
        else:
            raw = self.access.scrub(response.content.decode("utf-8", "replace"))
            reply = read_body(self.dialect, raw, form, range, criteria)
        self.learn_from(reply)
        return reply

    def read_exception(self, error: Exception) -> Reply:
        """Turns an error of the SDK or the network into a failed reply."""
        if isinstance(error, self._sdk.APIStatusError):
            response = error.response
            raw = self.access.scrub(response.content.decode("utf-8", "replace"))
            return read_error(response.status_code, raw, _retry_after(response.headers))
        causes: list[BaseException] = [error]
        while cause := causes[-1].__cause__:
            causes.append(cause)
        raw = self.access.scrub(f"{type(causes[-1]).__name__}: {causes[-1]}")
        aiohttp = import_module("aiohttp")
        if any(isinstance(cause, aiohttp.ClientSSLError) for cause in causes):
            return fault("address", f"No secure connection could be made: {raw}", raw)
        if any(isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError) for cause in causes):
            return fault("passing", f"The server at {self.access.base_url} could not be reached.", raw)
        if any(isinstance(cause, TimeoutError) for cause in causes):
            return fault("lost", f"No reply came within {self.timeout:g} s. {RAISE_TIMEOUT}.", raw)
        return fault("lost", "The connection broke before the reply came.", raw)

    def learn_from(self, reply: Reply) -> None:
        """Notes the optional parts of a request that the server has just refused.

        Once a request has been answered its form stays, so that one judge does not work in two ways.
        """
        if reply.verdict.status in ("valid", "invalid"):
            self._accepted = True
        elif not self._accepted and reply.trouble in ("rejected", "passing"):
            said = error_message(reply.raw)
            self.without |= {part for part, pattern in OPTIONAL_PARTS.items() if pattern.search(said)}

    def advice(self, reply: Reply) -> str:
        """Says what to do about a fault that stops the run."""
        if reply.trouble == "balance":
            return "Add credit or raise the account's spending limit, then run again."
        if reply.trouble == "key" and not self.access.key:
            fix = "Name the variable that holds one with " + setting("api_key_env") + ", and run again."
            return "No key was sent. " + in_app(fix, "Type it in the key field, and try again.")
        if reply.trouble == "key":
            key = f"the key in {self.access.key_variable}" if self.access.key_variable else "the key"
            return f"Check {key}, and that it may use {self.judge.model}; then run again."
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
