"""A Starlette application with WebSockets. /report tells how the last one ended."""

import asyncio

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import WebSocketRoute

endings = asyncio.Queue()


async def describe(socket):
    await socket.accept(subprotocol=socket.scope["subprotocols"][-1], headers=[(b"x-room", b"blue")])
    keys = "type", "scheme", "http_version", "root_path", "path", "raw_path", "query_string"
    keys += "subprotocols", "extensions"
    scope = {key: repr(socket.scope[key]) for key in keys}
    await socket.send_json([scope, socket.cookies, socket.client.host, socket.url.path])
    await socket.close(4001, "that is all ☃")


async def echo(socket):
    await socket.accept()
    while (event := await socket.receive())["type"] == "websocket.receive":
        await socket.send(event | {"type": "websocket.send"})
    try:
        await socket.send_text("late")
    except Exception as error:
        event["late"] = type(error).__name__
    endings.put_nowait(event)


async def report(socket):
    await socket.accept()
    await socket.send_json(await endings.get())
    await socket.close()


async def refuse(socket):
    await socket.close()


async def deny(socket):
    await socket.send_denial_response(JSONResponse({"detail": "log in"}, 401, {"WWW-Authenticate": "Bearer"}))


async def crash(socket):
    raise KeyError("before accepting")


async def ignore(socket):
    pass


views = describe, echo, report, refuse, deny, crash, ignore
app = Starlette(routes=[WebSocketRoute(f"/{view.__name__}/{{rest:path}}", view) for view in views])
