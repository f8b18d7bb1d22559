"""Call a WSGI application of this folder with no server."""

import importlib
import io
import sys
from typing import Any

WARMING_REQUESTS = 20

app: Any = None


def load(module: str) -> None:
    global app
    app = importlib.import_module(module).app
    for _ in range(WARMING_REQUESTS):
        request()


def request() -> int:
    """Return the size of the response."""
    environ = {
        "REQUEST_METHOD": "GET", "SCRIPT_NAME": "", "PATH_INFO": "/items/7", "QUERY_STRING": "page=2",
        "SERVER_NAME": "127.0.0.1", "SERVER_PORT": "80", "SERVER_PROTOCOL": "HTTP/1.1", "HTTP_HOST": "127.0.0.1",
        "wsgi.version": (1, 0), "wsgi.url_scheme": "http", "wsgi.input": io.BytesIO(), "wsgi.errors": sys.stderr,
    }
    statuses: list[str] = []
    response = app(environ, lambda status, headers: statuses.append(status))
    body = b"".join(response)
    response.close()
    if statuses != ["200 OK"]:
        raise RuntimeError(f"the request failed: {statuses}")
    return len(body)
