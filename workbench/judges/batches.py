"""Talks to the vendors' batch APIs, and writes and reads the rows of their files."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from workbench.judges.dialects import CHAT_PATH, read_body, to_json
from workbench.judges.failures import error_message, read_error
from workbench.judges.remote import Connection
from workbench.judges.reply import Reply, fault
from workbench.question import Form

_CLOCK_SKEW = 600  # Seconds by which our clock may differ from the vendor's.
_TRANSFER_SECONDS = 1800
_STATUS_OF = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
}


class Ended(NamedTuple):
    """The outcome of a batch that has ended."""

    results: bytes
    """One JSON row a line, in any order."""
    failure: str | None = None
    """Why the vendor ran none of it."""
    queue_limit: int | None = None
    """The most tokens that may be enqueued, where that is why."""
    files: tuple[str, ...] = ()
    """The ids of the requests and results that the vendor keeps until they are deleted."""


def request_row(custom_id: str, body: str) -> str:
    """Writes one line of an OpenAI batch file, around a body that is already JSON."""
    return f'{{"custom_id":"{custom_id}","method":"POST","url":"{CHAT_PATH}","body":{body}}}'


def read_result(row: dict[str, Any], form: Form, range: tuple[float, float], criteria: Sequence[str] = ()) -> Reply:
    """Reads a result row as OpenAI, vLLM or Anthropic writes it."""
    raw = to_json(row)
    if isinstance(result := row.get("result"), dict):
        if result.get("type") == "succeeded":
            return read_body("messages", to_json(result.get("message")), form, range, criteria)
        if result.get("type") == "errored":
            said = to_json(result.get("error"))
            return read_error(next((status for kind, status in _STATUS_OF.items() if f'"{kind}"' in said), 500), said)
    elif isinstance(response := row.get("response"), dict):
        status = response.get("status_code", 200)
        if status != 200 or row.get("error"):
            failed = status if isinstance(status, int) and status >= 400 else 400
            return read_error(failed, to_json(response.get("body") or {"error": row.get("error")}))
        return read_body("chat", to_json(response.get("body", response)), form, range, criteria)
    elif row.get("error") and not any(code in raw for code in ("batch_expired", "batch_cancelled")):
        return read_error(400, to_json({"error": row["error"]}))
    return fault("passing", "The batch expired or was cancelled before this request was answered.", raw)


class BatchApi(ABC):
    """One vendor's batch API. Its methods raise the connection's `errors`."""

    most_requests: int
    most_bytes: int

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._client = connection.client
        self.uploads: dict[str, str] = {}
        """The file that was uploaded for each submission, by its tag."""

    @abstractmethod
    async def submit(self, bodies: dict[str, str], tag: str) -> str:
        """Sends the bodies under their ids, and returns the vendor's id for the batch."""

    @abstractmethod
    async def find(self, tag: str, size: int, since: float) -> list[str]:
        """Lists the batches that could be the one whose submission was cut off before its id came back."""

    @abstractmethod
    async def collect(self, batch_id: str) -> Ended | None:
        """Downloads a batch's results, or returns None while it is still running."""

    async def delete(self, file_id: str) -> None:
        """Deletes one of a batch's files."""
        await self._client.files.delete(file_id)


class OpenAIBatches(BatchApi):
    most_requests, most_bytes = 50_000, 190_000_000

    async def submit(self, bodies: dict[str, str], tag: str) -> str:
        content = "".join(request_row(*entry) + "\n" for entry in bodies.items()).encode()
        file = await self._client.files.create(
            file=("requests.jsonl", content), purpose="batch", timeout=_TRANSFER_SECONDS
        )
        self.uploads[tag] = file.id
        batch = await self._client.batches.create(
            input_file_id=file.id, endpoint=CHAT_PATH, completion_window="24h", metadata={"workbench": tag}
        )
        return str(batch.id)

    async def find(self, tag: str, size: int, since: float) -> list[str]:
        async for batch in self._client.batches.list(limit=100):
            if (batch.metadata or {}).get("workbench") == tag:
                return [batch.id]
            if batch.created_at < since - _CLOCK_SKEW:
                break
        return []

    async def collect(self, batch_id: str) -> Ended | None:
        batch = await self._client.batches.retrieve(batch_id)
        names = [name for name in (batch.output_file_id, batch.error_file_id) if name]
        files = (batch.input_file_id, *names)
        if batch.status == "failed":
            said = [error.message for error in (batch.errors and batch.errors.data) or () if error.message]
            why = error_message(self._connection.access.scrub(said[0])) if said else "no reason was given"
            limit = re.search(r"Limit: (\d[\d,]*) enqueued tokens", why)
            return Ended(b"", why, int(limit[1].replace(",", "")) if limit else None, files)
        if batch.status not in ("completed", "expired", "cancelled"):
            return None
        return Ended(b"\n".join([(await self._client.files.content(name)).content for name in names]), files=files)


class AnthropicBatches(BatchApi):
    most_requests, most_bytes = 100_000, 245_000_000
    _PATH = "/v1/messages/batches"

    async def submit(self, bodies: dict[str, str], tag: str) -> str:
        rows = ",".join(f'{{"custom_id":"{name}","params":{body}}}' for name, body in bodies.items())
        made = await self._client.post(
            self._PATH,
            cast_to=bytes,
            content=f'{{"requests":[{rows}]}}'.encode(),
            options={"timeout": _TRANSFER_SECONDS},
        )
        return str(json.loads(made)["id"])

    async def find(self, tag: str, size: int, since: float) -> list[str]:
        # Anthropic's batches carry no tag, so they are told apart by their time and size.
        alike = []
        async for batch in self._client.messages.batches.list(limit=100):
            if batch.created_at.timestamp() < since - _CLOCK_SKEW:
                break
            counts = batch.request_counts
            if counts.processing + counts.succeeded + counts.errored + counts.expired + counts.canceled == size:
                alike.append(batch.id)
        return alike

    async def collect(self, batch_id: str) -> Ended | None:
        batch = await self._client.messages.batches.retrieve(batch_id)
        if batch.processing_status != "ended":
            return None
        # Not by `results_url`: the key goes only to the address that it was given for.
        options = {"headers": {"Accept": "application/binary"}}
        return Ended(await self._client.get(f"{self._PATH}/{batch_id}/results", cast_to=bytes, options=options))


BATCH_APIS: dict[str, type[BatchApi]] = {"openai": OpenAIBatches, "anthropic": AnthropicBatches}
"""By a provider's `batch_api`."""
