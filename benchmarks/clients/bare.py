"""The least that a client can do: `bare.py aiohttp|sdk OpenAI|Anthropic BODIES CONCURRENCY`. It stores nothing."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

Ask = Callable[[dict[str, Any]], Awaitable[str]]


@asynccontextmanager
async def through_aiohttp(vendor: str) -> AsyncIterator[Ask]:
    import aiohttp

    async def chat(body: dict[str, Any]) -> str:
        async with session.post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json=body) as response:
            return str((await response.json())["choices"][0]["message"]["content"])

    async def messages(body: dict[str, Any]) -> str:
        async with session.post(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", json=body) as response:
            return str((await response.json())["content"][-1]["text"])

    async with aiohttp.ClientSession() as session:
        yield chat if vendor == "OpenAI" else messages


@asynccontextmanager
async def through_sdk(vendor: str) -> AsyncIterator[Ask]:
    async def chat(body: dict[str, Any]) -> str:
        return str((await client.chat.completions.create(**body)).choices[0].message.content)

    async def messages(body: dict[str, Any]) -> str:
        return str((await client.messages.create(**body)).content[-1].text)

    sdk = __import__(vendor.lower())
    async with getattr(sdk, f"Async{vendor}")(http_client=sdk.DefaultAioHttpClient()) as client:
        yield chat if vendor == "OpenAI" else messages


async def main(way: str, vendor: str, path: str, concurrency: str) -> None:
    verdicts: list[str] = []

    async def work() -> None:
        for line in lines:
            verdicts.append(json.loads(await ask(json.loads(line)))["verdict"])

    with Path(path).open(encoding="utf-8") as lines:
        async with (through_sdk if way == "sdk" else through_aiohttp)(vendor) as ask:
            await asyncio.gather(*(work() for _ in range(int(concurrency))))
    print(len(verdicts))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
