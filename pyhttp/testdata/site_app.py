import contextlib
import sys
import time
from urllib.parse import unquote
from wsgiref.validate import validator

TEXT = [("Content-Type", "text/plain")]


def hello(environ, start):
    start("200 OK", TEXT)
    return [b"hello, ", b"world"]


def variable(environ, start):
    start("200 OK", TEXT)
    return [environ.get(environ["QUERY_STRING"], "missing").encode("latin-1")]


def lines(environ, start):
    body = environ["wsgi.input"]
    start("200 OK", TEXT)
    return [repr([body.read(1), body.readline(2), body.readline(), body.readlines(1), list(body)]).encode()]


def echo(environ, start):
    start("200 OK", TEXT)
    while line := environ["wsgi.input"].readline():
        yield line


def count(environ, start):
    start("200 OK", TEXT)
    return [b"%d" % len(environ["wsgi.input"].read())]


def written(environ, start):
    start("200 OK", TEXT)(b"a")
    return [b"b"]


def recovered(environ, start):
    write = start("200 OK", TEXT)
    if environ["QUERY_STRING"]:
        write(b"too late")
    try:
        raise KeyError("secret")
    except KeyError:
        start("418 Teapot", TEXT, sys.exc_info())
    return [b"sorry"]


def head(environ, start):
    status, *pair = eval(environ["wsgi.input"].read())
    start(status, [tuple(pair)])
    return [b"body"]


def fail(environ, start):
    raise KeyError("secret")


def chatter(environ, start):
    with contextlib.suppress(OSError):
        print("x" * 200)
    return hello(environ, start)


def exhaust(environ, start):
    raise MemoryError


def endless(environ, start):
    start("200 OK", TEXT)
    try:
        while True:
            yield bytes(1 << 20)
    finally:
        print("closed")


def declared(environ, start):
    """Read as much as CONTENT_LENGTH says, which is all that PEP 3333 allows."""
    start("200 OK", TEXT)
    return [environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH", 0)))]


def eager(environ, start):
    start(f"{environ['QUERY_STRING'] or 200} Status", TEXT)
    yield b"read "
    if not environ["QUERY_STRING"]:
        yield b"%d" % len(environ["wsgi.input"].read())


def trailing(environ, start):
    start("200 OK", [("Content-Length", "4")])
    yield b"body"
    print("recorded", environ["wsgi.input"].read(1), flush=True)
    while True:
        yield b"excess"


def reply(environ, start):
    status, *fields = unquote(environ["QUERY_STRING"]).split("|")
    start(f"{status} Status", [tuple(field.split(":")) for field in fields])
    return [b"body"]


def transfer(environ, start):
    import host

    print("debited", flush=True)
    host.await_leaving()
    time.sleep(0.05)
    print("credited", flush=True)
    return hello(environ, start)


def spin(environ, start):
    while True:
        pass


def app(environ, start):
    if environ["PATH_INFO"] in ("*", "/"):
        start("200 OK", TEXT)
        return [environ["PATH_INFO"].encode()]
    return globals()[environ["PATH_INFO"].split("/")[1]](environ, start)


validated = validator(app)
