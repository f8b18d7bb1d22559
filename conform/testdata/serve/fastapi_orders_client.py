"""Prints what curl and a WebSocket client see of fastapi_orders, at the URL that is its argument."""

import subprocess
import sys

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

url = sys.argv[1]
for number, body in ("7", '{"name": "tea", "count": "2"}'), ("x", '{"name": "", "count": 0}'), ("7", "{"):
    options = "--silent", "--show-error", "--json", body, "--write-out", " %{http_code} %{content_type}"
    print(subprocess.check_output(["curl", *options, f"{url}/orders/{number}"], text=True))

url = url.replace("http", "ws")
with connect(f"{url}/rooms/3?token=ada", proxy=None) as socket:
    print(socket.recv())
    for text in '{"name": "thé"}', '{"count": -1}', "[", "quit":
        socket.send(text)
        try:
            print(socket.recv())
        except ConnectionClosed:
            print("closed", socket.close_code, socket.close_reason)

for path in "/rooms/3?token=bob", "/rooms/3", "/rooms/x?token=ada":
    try:
        connect(url + path, proxy=None)
    except InvalidStatus as error:
        print(path, error.response.status_code)
