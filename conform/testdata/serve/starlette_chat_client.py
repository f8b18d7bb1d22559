"""Prints what a client sees of starlette_chat, at the URL that is its argument."""

import contextlib
import json
import sys

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect


def dial(path, **options):
    return connect(sys.argv[1].replace("http", "ws") + path, proxy=None, max_size=None, **options)


def print_close(socket):
    try:
        print("unexpected", socket.recv())
    except ConnectionClosed:
        print("closed", socket.close_code, socket.close_reason if socket.close_code >= 3000 else "")


def print_report(*keys):
    with dial("/report/") as socket:
        event = json.loads(socket.recv())
        print([event.get(key) for key in keys])


with dial("/describe/%C3%A9?a=%20", subprotocols=["one", "two"], additional_headers={"Cookie": "user=ada"}) as socket:
    print(socket.subprotocol, socket.response.headers["x-room"], socket.recv())
    print_close(socket)

with dial("/echo/") as socket:
    for data in "", "é😀", b"", b"\xff\0", "x" * 2**20:
        socket.send(data)
        print(socket.recv() == data)
    socket.send(["in ", "three ", "parts"])
    print(socket.recv(), socket.ping(b"there?").wait(60))
    socket.close(4000, "bye ☃")
print_report("code", "reason", "late")

with dial("/echo/") as socket:
    socket.close(None)
print_report("code", "reason")

for data, is_text in (bytes(2**20 + 1), False), (b"\xff", True):
    with dial("/echo/", compression=None) as socket:
        with contextlib.suppress(ConnectionClosed):
            socket.send(data, text=is_text)
        if is_text:  # uvicorn resets a connection that it has not read to the end, which can lose the code
            print_close(socket)
    print_report("code")

for path in "/refuse/", "/absent/", "/deny/", "/crash/", "/ignore/":
    try:
        dial(path)
    except InvalidStatus as error:
        answer = error.response
        body = answer.body if answer.status_code < 500 else ""
        print(path, answer.status_code, answer.headers.get("WWW-Authenticate"), body)
