"""Opens a socket at a URL, sends a signal to its server's process, and prints how the socket is closed."""

import os
import sys

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

url, pid, signal = sys.argv[1:]
with connect(url.replace("http", "ws"), proxy=None, origin="https://front.test") as socket:
    os.kill(int(pid), int(signal))
    try:
        socket.recv()
    except ConnectionClosed:
        print(socket.close_code)
