"""Stand-ins that behave as particular servers do, going by their source, their docs or their users' reports.

The errors and functions are a stand-in's answers. `Servers` adds the routes of the providers that have their own.
"""

import asyncio
import json
import ssl
import time
from dataclasses import dataclass
from urllib.parse import unquote

from aiohttp import web

from tests.standin import KEY, Error, Reply, StandIn, _see, response_body


@dataclass
class Raw(Error):
    """A response with a body of the server's own shape."""

    content: object = None

    @property
    def body(self):
        return self.content


def raw(status, content):
    return Raw(status, content=content)


def _google(status, kind, message, *details):
    return raw(status, [{"error": {"code": status, "message": message, "status": kind, "details": list(details)}}])


def gemini_quota(period):
    """Both of Gemini's quotas speak of billing, and neither sends `retry-after`. Only the details tell them apart."""
    message = "You exceeded your current quota, please check your plan and billing details." + " See the limits." * 50
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    return _google(429, "RESOURCE_EXHAUSTED", message, {"violations": [violation]})


def vllm_overflow(limit, prompt):
    counts = f"you requested 4096 output tokens and your prompt contains {prompt} input tokens"
    message = f"This model's maximum context length is {limit} tokens. However, {counts}."
    return raw(400, {"error": {"message": message, "type": "BadRequestError", "param": "input_tokens", "code": 400}})


def openrouter_upstream(error):
    metadata = {"raw": json.dumps(error.body), "provider_name": "Upstream"}
    wrapped = {"code": error.status, "message": "Provider returned error", "metadata": metadata}
    return raw(error.status, {"error": wrapped})


def openrouter_failed_choice(code, message):
    """A failure after the model has begun comes with a 200, and with whatever was written until then."""
    written = {"role": "assistant", "content": '{"justification": "Begun.", "verdict": "tie"}'}
    choice = {"finish_reason": "error", "error": {"code": code, "message": message}, "message": written}
    return raw(200, {"choices": [choice]})


_OVER_MINUTE = "Request too large for model `m` on tokens per minute (TPM): Limit 4000, Requested 4700."
GROQ_OVER_MINUTE = raw(413, {"error": {"message": _OVER_MINUTE, "type": "tokens", "code": "rate_limit_exceeded"}})
GEMINI_BAD_KEY = _google(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")
GEMINI_BLOCKED = raw(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]})
LITELLM_SPENT = Error(400, "budget_exceeded", "Budget has been exceeded! Current cost: 5.1, Max budget: 5.0")
NO_TEMPERATURE = Error(400, "unsupported_value", "'temperature' does not support 0 with this model.")
NO_OUTPUT_CONFIG = raw(400, {"message": "output_config: Extra inputs are not permitted"})
_FLAG = {"reasons": ["violence"], "flagged_input": "my credit balance…", "provider_name": "Upstream"}
OPENROUTER_FLAGGED = raw(403, {"error": {"code": 403, "message": "m requires moderation.", "metadata": _FLAG}})


def so_many_a_window(most, seconds):
    """Serves `most` requests in each window, and refuses the rest as Gemini's free tier does."""
    served = []

    def answer(*_):
        if sum(time.monotonic() - at < seconds for at in served) >= most:
            return gemini_quota("Minute")
        served.append(time.monotonic())
        return "tie"

    return answer


def reads_at_most(tokens):
    """Drops what does not fit and says so only in the token count, as Ollama's OpenAI-compatible API does."""
    return lambda system, user, form: Reply(
        "tie", usage={"prompt_tokens": min(tokens, len(system + user) // 4), "completion_tokens": 9}
    )


class Servers(StandIn):
    """The stand-in with more routes. Its Ollama serves one call at a time, and counts characters as tokens."""

    chars_a_token, model_context, knows_truncate = 4, 131_072, True

    def __init__(self, *arguments, certificate=None, **settings):
        super().__init__(*arguments, **settings)
        self.cut = 0
        """How many prompts Ollama has cut."""
        self._slot = asyncio.Lock()
        if certificate:
            self.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            certificate.configure_cert(self.tls)

    @property
    def environment(self):
        keys = dict.fromkeys(("GEMINI_API_KEY", "OPENROUTER_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"), KEY)
        roots = dict.fromkeys(("GOOGLE_GEMINI_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL"), self.url)
        paths = {"OPENROUTER_BASE_URL": self.url + "/api/v1", "ANTHROPIC_VERTEX_BASE_URL": self.base_url}
        places = {"AWS_REGION": "eu-west-1", "CLOUD_ML_REGION": "global", "ANTHROPIC_VERTEX_PROJECT_ID": "ours"}
        return super().environment | keys | roots | paths | places

    def more_routes(self):
        vertex = "/v1/projects/ours/locations/global/publishers/anthropic/models/{model}:rawPredict"
        return [
            web.post("/api/chat", self._ollama),
            web.post("/api/v1/chat/completions", self._live),
            web.post("/v1beta/openai/chat/completions", self._gemini),
            web.post("/model/{model}/invoke", self._cloud),
            web.post(vertex, self._cloud),
        ]

    async def _seen(self, request):
        headers = {name.lower(): value for name, value in request.headers.items()}
        return _see(request.path, headers, await request.json())

    async def _gemini(self, request):
        if "store" in await request.json():
            return self._failure(request, _google(400, "INVALID_ARGUMENT", 'Unknown name "store": Cannot find field.'))
        return await self._live(request)

    async def _cloud(self, request):
        seen = await self._seen(request)
        if "model" in seen.body or "anthropic_version" not in seen.body:
            return self._failure(request, raw(400, {"message": "Malformed input request"}))
        answer = self._ask(seen)
        if isinstance(answer, Error):
            return self._failure(request, answer)
        named = seen._replace(path="/messages", body={"model": unquote(request.match_info["model"])})
        return web.json_response(response_body(named, answer))

    async def _ollama(self, request):
        seen = await self._seen(request)
        answer = self._ask(seen)
        if isinstance(answer, Error):
            return self._failure(request, answer)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        async with self._slot:
            await asyncio.sleep(self.latency)
        self.in_flight -= 1
        context = min(self.model_context, seen.body["options"].get("num_ctx", 4096))
        read = len(seen.system + seen.user) // self.chars_a_token
        if read > context and self.knows_truncate and seen.body.get("truncate") is False:
            return self._failure(request, raw(400, {"error": "the input length exceeds the context length"}))
        self.cut += read > context
        message = response_body(seen, answer)["choices"][0]["message"]
        counts = {"prompt_eval_count": min(read, context), "eval_count": 20}
        return web.json_response({"model": "m", "message": message, "done": True, "done_reason": "stop", **counts})


class Proxy(StandIn):
    """A proxy that wants a password, and passes nothing on."""

    def __init__(self):
        super().__init__()
        self.logins = []

    async def _start(self):
        async def refuse(request):
            self.logins.append(request.headers.get("Proxy-Authorization"))
            return web.Response(status=407, text="Proxy Authentication Required")

        self._runner = web.ServerRunner(web.Server(refuse, access_log=None), shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
