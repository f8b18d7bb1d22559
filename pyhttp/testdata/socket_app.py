"""An ASGI application whose paths name the functions below. What they see, they print."""

import asyncio
import os

gate = asyncio.Event()
seen = {"sockets": 0, "sent": 0}
identity = os.urandom(8).hex()


def message(kind, **fields):
    return {"type": f"websocket.{kind}", **fields}


def say(*words):
    print(*words, flush=True)


async def attempt(send, event):
    try:
        await send(event)
    except Exception as error:
        return type(error).__name__
    return "sent"


async def echo(scope, receive, send):
    await send(message("accept"))
    while (event := await receive())["type"] == "websocket.receive":
        await send(event | {"type": "websocket.send"})
    say(f"disconnect {event['code']} {event['reason']!r}, then", await attempt(send, message("send", text="late")))


async def describe(scope, receive, send):
    headers = [(b"set-cookie", b"a=1"), (b"x-app", b"yes")]
    await send(message("accept", subprotocol=scope["subprotocols"][-1], headers=headers))
    keys = "type", "scheme", "http_version", "root_path", "path", "raw_path", "query_string"
    keys += "subprotocols", "extensions", "state"
    await send(message("send", text=" ".join(str(scope[key]) for key in keys) + f" {'method' in scope}"))


async def count(scope, receive, send):
    await send(message("accept"))
    await send(message("send", text=str(seen["sockets"])))
    await receive()


async def identify(scope, receive, send):
    await send(message("accept"))
    await send(message("send", text=identity))
    await receive()


async def close(scope, receive, send):
    await send(message("accept"))
    await send(message("send", text="last"))
    await send(message("close", code=4001, reason="é" * 100))
    say("closed", (await receive())["code"], await attempt(send, message("send", text="late")))


async def leave(scope, receive, send):
    await send(message("accept"))


async def fail(scope, receive, send):
    await send(message("accept"))
    raise KeyError("after accepting")


async def exhaust(scope, receive, send):
    await send(message("accept"))
    raise MemoryError


async def misuse(scope, receive, send):
    early = [
        message("send", text=""), message("accept", subprotocol="unasked"), message("accept", headers=[(b"a", b"\n")]),
    ]
    outcomes = [await attempt(send, event) for event in early]
    await send(message("accept", headers=None, subprotocol=None))
    late = [
        message("accept"), message("http.response.start", status=400), {"type": "http.response.start", "status": 200},
        message("send"), message("send", text=b""), message("send", bytes=""), message("send", text="\ud800"),
        message("close", code=999), message("close", code=1015),
    ]
    outcomes += [await attempt(send, event) for event in late]
    await send(message("send", bytes=None, text=" ".join(outcomes)))


async def refuse(scope, receive, send):
    await send(message("close"))
    say("refused", (await receive())["code"], await attempt(send, message("accept")))


async def deny(scope, receive, send):
    await send(message("http.response.start", status=401, headers=[(b"www-authenticate", b"Bearer")]))
    await send(message("http.response.body", body=b"who ", more_body=True))
    await send(message("http.response.body", body=b"are you?"))


async def ignore(scope, receive, send):
    pass


async def crash(scope, receive, send):
    raise KeyError("before accepting")


async def hesitate(scope, receive, send):
    say("hesitating")
    say("gave up", (await receive())["code"])


async def linger(scope, receive, send):
    if scope["query_string"]:
        await send(message("accept"))
    try:
        await asyncio.Future()
    finally:
        say("cancelled")


async def flood(scope, receive, send):
    await send(message("accept"))
    while True:
        await send(message("send", bytes=bytes(int(scope["query_string"]))))
        seen["sent"] += 1


async def postpone(scope, receive, send):
    await send(message("accept"))
    await gate.wait()
    size = 0
    while (event := await receive())["type"] == "websocket.receive":
        size += len(event["bytes"])
    say("received", size, event["code"])


async def plain(scope, receive, send):
    if scope["path"] == "/open":
        gate.set()
    elif scope["path"] == "/hold":
        say("holding")
        await gate.wait()
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"%d" % seen.get(scope["path"][1:], 0)})


async def lifespan(scope, receive, send):
    scope["state"]["greeting"] = "hello"
    for _ in range(2):
        phase = (await receive())["type"]
        say(phase)
        await send({"type": f"{phase}.complete"})


async def app(scope, receive, send):
    if scope["type"] != "websocket":
        await (plain if scope["type"] == "http" else lifespan)(scope, receive, send)
        return
    assert await receive() == message("connect")
    seen["sockets"] += 1
    await globals()[scope["path"].removeprefix(scope["root_path"]).split("/")[1]](scope, receive, send)
