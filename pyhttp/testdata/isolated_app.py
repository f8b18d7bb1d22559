"""Applications that answer with all that their interpreter has seen."""

import threading

seen = []


def wsgi(environ, start_response):
    path = environ["PATH_INFO"]
    seen.append(path)
    if path == "/thread":
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    start_response("500 Broken" if path == "/broken" else "200 OK", [])
    if path == "/half":
        return (b"x" * (1 // n) for n in (1, 0))
    return [str(environ["wsgi.run_once"] if path == "/once" else " ".join(seen)).encode()]


async def asgi(scope, receive, send):
    if scope["type"] == "lifespan":
        for phase in "startup", "shutdown":
            await receive()
            seen.append(phase)
            await send({"type": f"lifespan.{phase}.complete"})
        return
    seen.append(scope["path"])
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": " ".join(seen).encode()})
