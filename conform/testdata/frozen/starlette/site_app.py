import asyncio

from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

app = Starlette(routes=[Route("/", lambda request: PlainTextResponse("hello"))])


def check():
    body = []

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        body.append(message.get("body", b""))

    asyncio.run(app({"type": "http", "method": "GET", "path": "/", "headers": [], "query_string": b""}, receive, send))
    return b"".join(body).decode()
