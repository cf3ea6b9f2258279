"""A stand-in for the judges' servers: OpenAI's and Azure's chat completions, Anthropic's messages, and both batch APIs.

    with StandIn(lambda system, user, form: "A_clear") as server:
        ...  # judge="openai-compatible:standin", base_url=server.base_url; or set server.environment for the vendors
        server.requests[0].user

The function returns a margin, a score, a dict (sent as JSON), any other text (sent as it is, or as the rewrite where
the form is `text`), a `Reply`, an `Error`, or one of DROP, HANG and HTML. A margin is also given for every criterion
that was asked. The function runs in the server's one thread, so it needs no locks and must not block.
For benchmarks: `python -m tests.standin --latency 0.2` prints its address.
"""

import argparse
import asyncio
import json
import re
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from aiohttp import web

MARGINS = ("A_decisive", "A_clear", "A_slight", "tie", "B_slight", "B_clear", "B_decisive")
KEY = "standin-key-0123456789"
DROP, HANG, HTML = object(), object(), object()


@dataclass
class Reply:
    """An answer with more control. `stop` is a finish reason or a stop reason, whichever the dialect has."""

    answer: object = ""
    stop: str | None = None
    model: str | None = None
    refusal: str | None = None
    usage: dict | None = None
    delay: float = 0
    more: dict = field(default_factory=dict)
    """Further fields of a chat completion's message."""


@dataclass
class Error:
    status: int
    type: str = "api_error"
    message: str = "The stand-in failed on purpose."
    headers: dict = field(default_factory=dict)

    @property
    def body(self):
        return {"type": "error", "error": {"type": self.type, "code": self.type, "message": self.message}}


class Seen(NamedTuple):
    path: str
    headers: dict
    body: dict
    system: str
    user: str
    form: str


def steady(system, user, form):
    """Arbitrary answers that depend on the request alone. Scores are for the range 0 to 100."""
    number = zlib.crc32(user.encode("utf-8", "replace"))
    return {"margin": MARGINS[number % 7], "score": 50 + number % 50, "text": "A rewrite."}[form]


def _text(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


def _see(path, headers, body):
    turns = {turn["role"]: _text(turn["content"]) for turn in body["messages"]}
    system, user = _text(body.get("system") or turns.get("system", "")), turns["user"]
    holder = body.get("response_format", {}).get("json_schema") or body.get("output_config", {}).get("format")
    fields = holder["schema"]["required"] if holder else re.findall(r'"(verdict|score|text)"', user + system)
    last = fields[-1] if fields else "verdict"
    return Seen(path, headers, body, system, user, "margin" if last == "verdict" else last)


def _criteria(seen):
    """The names in the reply that the prompt asks for."""
    asked = re.findall(r'"criteria": (\{[^{}]*\}), "verdict": "A_decisive\|', seen.user + seen.system)
    return list(json.loads(asked[-1])) if asked else []


def _words(answer, seen):
    if isinstance(answer, int | float):
        answer = {"justification": "The stand-in's score.", "faults": [], "score": answer}
    elif isinstance(answer, str) and answer in MARGINS:
        criteria = {"criteria": dict.fromkeys(names, answer)} if (names := _criteria(seen)) else {}
        answer = {"justification": "The stand-in's verdict.", **criteria, "verdict": answer}
    elif isinstance(answer, str) and seen.form == "text":
        answer = {"text": answer}
    return answer if isinstance(answer, str) else json.dumps(answer)


def response_body(seen, answer):
    reply = answer if isinstance(answer, Reply) else Reply(answer)
    text, model = _words(reply.answer, seen), reply.model or seen.body["model"]
    read, written = len(seen.system + seen.user) // 4, len(text) // 4
    if "/messages" in seen.path:
        thought = {"type": "thinking", "thinking": '{"verdict": "B_decisive"}', "signature": "standin"}
        return {
            "id": "msg_standin",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [thought, {"type": "text", "text": text}],
            "stop_reason": reply.stop or "end_turn",
            "usage": {"input_tokens": read, "output_tokens": written} if reply.usage is None else reply.usage,
        }
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    message = {"role": "assistant", "content": text or None, "refusal": reply.refusal, **reply.more}
    return {
        "id": "chatcmpl-standin",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": reply.stop or "stop"}],
        "usage": usage if reply.usage is None else reply.usage,
    }


def answer_file(lines, answer=steady):
    """The result rows of an OpenAI batch file, as OpenAI or vLLM would write them. DROP and HANG expire."""
    rows = []
    for row in map(json.loads, lines):
        seen = _see(row["url"], {}, row["body"])
        given, response, error = answer(seen.system, seen.user, seen.form), None, None
        if given is DROP or given is HANG:
            error = {"code": "batch_expired", "message": "This request could not be executed in time."}
        elif isinstance(given, Error):
            response = {"status_code": given.status, "request_id": "req", "body": given.body}
        else:
            response = {"status_code": 200, "request_id": "req", "body": response_body(seen, given)}
        rows.append({"id": "batch_req", "custom_id": row["custom_id"], "response": response, "error": error})
    return rows[::-1]


def _jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


class StandIn:
    tls = None
    """An SSL context, for a server that speaks https."""

    def __init__(self, answer=steady, *, latency=0.0, port=0, record=True):
        self.answer, self.latency, self.port, self.record = answer, latency, port, record
        self.requests = []
        """Every `Seen`, in order of arrival; those in batches too."""
        self.refuse = {}
        """An `Error` for requests whose body has the key, such as `response_format`."""
        self.in_flight = self.most_in_flight = 0
        self.batches, self.files = {}, {}
        self._files_made = 0
        self.queue_limit = None
        """The most prompt tokens in an OpenAI batch. A larger one is accepted, and then fails."""
        self.hold_batches = False
        """While true, batches stay in progress, apart from those whose ids are in `released`."""
        self.released = set()
        self.on_submit = None
        """An `Error` that refuses the next batch, or DROP or HTML: it is accepted, and the answer is lost."""

    @property
    def url(self):
        return f"{'https' if self.tls else 'http'}://127.0.0.1:{self.port}"

    @property
    def base_url(self):
        return self.url + "/v1"

    @property
    def environment(self):
        """Points every provider here."""
        keys = dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AZURE_OPENAI_API_KEY"), KEY)
        roots = dict.fromkeys(("ANTHROPIC_BASE_URL", "AZURE_OPENAI_ENDPOINT", "OLLAMA_HOST"), self.url)
        return keys | roots | {"OPENAI_BASE_URL": self.base_url}

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def more_routes(self):
        return []

    async def _start(self):
        app = web.Application(client_max_size=2**29)
        app.add_routes(
            [
                web.post("/v1/messages", self._live),
                web.post("/{prefix:v1|openai/v1|openai/deployments/[^/]+}/chat/completions", self._live),
                web.post("/v1/files", self._upload),
                web.get("/v1/files/{id}/content", self._download),
                web.delete("/v1/files/{id}", self._delete),
                web.post("/v1/batches", self._submit_openai),
                web.post("/v1/messages/batches", self._submit_anthropic),
                web.get("/v1/{kind:(?:messages/)?batches}", self._list),
                web.get("/v1/{kind:(?:messages/)?batches}/{id}", self._retrieve),
                web.get("/v1/messages/batches/{id}/results", self._download),
                *self.more_routes(),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024, ssl_context=self.tls).start()
        self.port = self._runner.addresses[0][1]

    def _ask(self, seen):
        if self.record:
            self.requests.append(seen)
        refusal = next((error for key, error in self.refuse.items() if key in seen.body), None)
        return refusal or self.answer(seen.system, seen.user, seen.form)

    async def _live(self, request):
        headers = {name.lower(): value for name, value in request.headers.items()}
        seen = _see(request.path_qs, headers, json.loads(await request.read()))
        answer = self._ask(seen)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(3600 if answer is HANG else self.latency + getattr(answer, "delay", 0))
        finally:
            self.in_flight -= 1
        failure = self._failure(request, answer)
        return web.json_response(response_body(seen, answer)) if failure is None else failure

    def _failure(self, request, answer):
        if answer is DROP:
            request.transport.abort()
            raise asyncio.CancelledError
        if answer is HTML:
            return web.Response(text="<html><body>Please sign in</body></html>", content_type="text/html")
        if isinstance(answer, Error):
            return web.json_response(answer.body, status=answer.status, headers=answer.headers)
        return None

    def _keep(self, text):
        self._files_made += 1
        self.files[name := f"file-{self._files_made}"] = text
        return name

    async def _upload(self, request):
        with (await request.post())["file"].file as file:
            name = self._keep(text := file.read().decode())
        details = {"bytes": len(text), "created_at": 0, "filename": "in.jsonl", "purpose": "batch"}
        return web.json_response({"id": name, "object": "file", "status": "processed", **details})

    async def _download(self, request):
        if request.match_info["id"] not in self.files:
            return self._failure(request, Error(404, "not_found_error"))
        return web.Response(body=self.files[request.match_info["id"]].encode(), content_type="application/binary")

    async def _delete(self, request):
        if self.files.pop(name := request.match_info["id"], None) is None:
            return self._failure(request, Error(404, "not_found_error"))
        return web.json_response({"id": name, "object": "file", "deleted": True})

    async def _submit_openai(self, request):
        order = await request.json()
        if isinstance(self.on_submit, Error):
            return self._submitted(request, None)
        lines = self.files[order["input_file_id"]].splitlines()
        asked = [_see(order["endpoint"], {}, json.loads(line)["body"]) for line in lines]
        order |= {"id": f"batch_{len(self.batches)}", "object": "batch", "created_at": int(time.time())}
        if self.queue_limit and sum(len(seen.system + seen.user) // 4 for seen in asked) > self.queue_limit:
            message = f"Enqueued token limit reached for m. Limit: {self.queue_limit:,} enqueued tokens."
            errors = {"data": [{"code": "token_limit_exceeded", "message": message}]}
            return self._submitted(request, order | {"status": "failed", "errors": errors})
        answers = iter([self._ask(seen) for seen in asked])
        rows = answer_file(lines, lambda *_: next(answers))
        good = [row for row in rows if row["response"] and row["response"]["status_code"] == 200]
        bad = [row for row in rows if not row["response"] or row["response"]["status_code"] != 200]
        batch = order | {
            "status": "expired" if any(row["error"] for row in bad) else "completed",
            "output_file_id": self._keep(_jsonl(good)) if good else None,
            "error_file_id": self._keep(_jsonl(bad)) if bad else None,
            "request_counts": {"completed": len(good), "failed": len(bad), "total": len(rows)},
        }
        return self._submitted(request, batch)

    async def _submit_anthropic(self, request):
        order = await request.json()
        if isinstance(self.on_submit, Error):
            return self._submitted(request, None)
        name, rows = f"msgbatch_{len(self.batches)}", []
        counts = dict.fromkeys(("canceled", "errored", "expired", "processing", "succeeded"), 0)
        for row in order["requests"]:
            assert re.fullmatch(r"[\w-]{1,64}", row["custom_id"])
            answer = self._ask(seen := _see(request.path, {}, row["params"]))
            if answer is DROP or answer is HANG:
                result = {"type": "expired"}
            elif isinstance(answer, Error):
                result = {"type": "errored", "error": answer.body}
            else:
                result = {"type": "succeeded", "message": response_body(seen, answer)}
            counts[result["type"]] += 1
            rows.append({"custom_id": row["custom_id"], "result": result})
        self.files[name] = _jsonl(rows[::-1])
        batch = {
            "id": name,
            "type": "message_batch",
            "created_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "expires_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 86400)),
            "processing_status": "ended",
            "request_counts": counts,
            "results_url": f"{self.url}/v1/messages/batches/{name}/results",
        }
        return self._submitted(request, batch)

    def _submitted(self, request, batch):
        fault, self.on_submit = self.on_submit, None
        if batch:
            self.batches[batch["id"]] = batch
        failure = self._failure(request, fault)
        return web.json_response(self._shown(batch, running=True)) if failure is None else failure

    def _shown(self, batch, running=False):
        if not (running or self.hold_batches) or batch["id"] in self.released:
            return batch
        if "status" in batch:
            return batch | {"status": "in_progress", "output_file_id": None, "error_file_id": None}
        counts = dict.fromkeys(batch["request_counts"], 0) | {"processing": sum(batch["request_counts"].values())}
        return batch | {"processing_status": "in_progress", "results_url": None, "request_counts": counts}

    async def _retrieve(self, request):
        if request.match_info["id"] not in self.batches:
            return self._failure(request, Error(404, "not_found_error"))
        return web.json_response(self._shown(self.batches[request.match_info["id"]]))

    async def _list(self, request):
        prefix = "msgbatch_" if "messages" in request.path else "batch_"
        newest_first = [self._shown(batch) for name, batch in reversed(self.batches.items()) if name.startswith(prefix)]
        return web.json_response({"object": "list", "data": newest_first, "has_more": False})


def main():
    parser = argparse.ArgumentParser(description="Serves the stand-in judge until it is stopped.")
    parser.add_argument("--latency", type=float, default=0.0, help="seconds before each reply")
    parser.add_argument("--port", type=int, default=0)
    arguments = parser.parse_args()
    with StandIn(latency=arguments.latency, port=arguments.port, record=False) as server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
