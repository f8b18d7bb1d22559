"""An ASGI application whose paths name the functions below."""

import asyncio
import contextlib
import sys
from urllib.parse import unquote_to_bytes

gate = asyncio.Event()


def start(*headers, status=200):
    return {"type": "http.response.start", "status": status, "headers": headers}


def body(data=b"", more=False):
    return {"type": "http.response.body", "body": data, "more_body": more}


async def describe(scope, receive, send):
    probe = dict(scope["headers"]).get(b"x-probe")
    return f"{scope['method']} {scope['root_path']} {scope['path']} {scope['raw_path']} {scope['query_string']} {probe}"


async def state(scope, receive, send):
    return scope["state"].pop("greeting")


async def factory(scope, receive, send):
    def make_task(loop, coroutine):  # it takes no options
        return asyncio.Task(coroutine, loop=loop, name="from the factory")

    asyncio.get_running_loop().set_task_factory(make_task)
    return str(asyncio.current_task().get_name() == "from the factory")


async def echo(scope, receive, send):
    await send(start())
    while (message := await receive())["type"] == "http.request":
        await send(body(message["body"], message["more_body"]))


async def count(scope, receive, send):
    size = 0
    while (message := await receive()).get("more_body"):
        size += len(message["body"])
    return str(size + len(message.get("body", b"")))


async def declared(scope, receive, send):
    return f"{dict(scope['headers']).get(b'content-length')} {await count(scope, receive, send)}"


async def eager(scope, receive, send):
    await send(start(status=int(scope["query_string"] or 200)))
    await send(body(b"read ", True))
    await send(body(b"" if scope["query_string"] else (await count(scope, receive, send)).encode()))


async def reply(scope, receive, send):
    status, *fields = unquote_to_bytes(scope["query_string"]).split(b"|")
    await send(start(*(field.split(b":") for field in fields), status=int(status)))
    await send(body(b"body"))


async def events(scope, receive, send):
    await send(start())
    if scope["query_string"]:
        await send(body(b"data: hello", True))
    await wait(scope, receive, send)


async def wait(scope, receive, send):
    print("waiting", flush=True)
    try:
        await gate.wait()
    except asyncio.CancelledError:
        print("cancelled")
        raise
    return "released"


async def release(scope, receive, send):
    gate.set()
    return "done"


async def hold(scope, receive, send):
    """Last until the request's body ends."""
    await send(start())
    await send(body(b"held ", True))
    await send(body((await count(scope, receive, send)).encode()))


async def watch(scope, receive, send):
    await receive()
    print("watching", flush=True)
    print((await receive())["type"])


async def flood(scope, receive, send):
    await send(start())
    try:
        for _ in range(4096):
            await send(body(bytes(1 << 20), True))
            print("flooding", flush=True)
    except OSError:
        print("the flood was stopped")


async def background(scope, receive, send):
    await send(start())
    await send(body(b"early"))
    await gate.wait()
    raise LookupError("afterwards")


async def spin(scope, receive, send):
    print("spinning", flush=True)
    while True:
        pass


async def stubborn(scope, receive, send):
    while True:
        with contextlib.suppress(asyncio.CancelledError):
            await gate.wait()


async def leave(scope, receive, send):
    sys.exit(3)


async def exhaust(scope, receive, send):
    raise MemoryError


async def halt(scope, receive, send):
    asyncio.get_running_loop().call_soon(sys.exit)
    await gate.wait()


async def misbehave(scope, receive, send):
    for message in {
        b"silent": [],
        b"header": [start((b"x", b"a\r\nb: c")), body()],
        b"text": [start(("x", "y")), body()],
        b"status": [start(status=99), body()],
        b"order": [body()],
        b"twice": [start(), start(), body()],
        b"short": [start((b"content-length", b"5")), body(b"abc")],
        b"long": [start((b"content-length", b"1")), body(b"abc")],
        b"cut": [start(), body(b"abc", True)],
    }[scope["query_string"]]:
        await send(message)


async def without_lifespan(scope, receive, send):
    assert scope["type"] == "http"
    if scope["path"] in ("*", "/"):
        await send(start())
        await send(body(scope["raw_path"]))
    elif text := await globals()[scope["path"].removeprefix(scope["root_path"]).split("/")[1]](scope, receive, send):
        await send(start())
        await send(body(text.encode()))


class Application:
    def __init__(self, failing=None):
        self.failing = failing

    async def __call__(self, scope, receive, send):
        if scope["type"] == "http":
            return await without_lifespan(scope, receive, send)
        scope["state"]["greeting"] = "hello"
        for _ in range(2):
            phase = (await receive())["type"]
            print(phase)
            outcome = "failed" if phase == self.failing else "complete"
            await send({"type": f"{phase}.{outcome}", "message": "no database"})


def disguised(*args):
    return app(*args)


app = Application()
bad_start = Application("lifespan.startup")
bad_end = Application("lifespan.shutdown")
