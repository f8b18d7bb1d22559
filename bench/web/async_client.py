"""Call an ASGI application of this folder with no server."""

import asyncio
import importlib
from typing import Any

WARMING_REQUESTS = 20

app: Any = None


def load(module: str) -> None:
    global app
    app = importlib.import_module(module).app
    for _ in range(WARMING_REQUESTS):
        request()


def request() -> None:
    scope = {"type": "http", "method": "GET", "path": "/items/7", "query_string": b"page=2", "headers": []}

    async def receive() -> dict[str, Any]:
        return {"type": "http.request"}

    async def send(message: dict[str, Any]) -> None:
        if message.get("status", 200) != 200:
            raise RuntimeError(f"the request failed: {message}")

    asyncio.run(app(scope, receive, send))
