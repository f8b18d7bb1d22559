"""Serve an application from two of uvicorn's workers, with Nagle's algorithm off.

usage: run_uvicorn.py MODULE:APP HOST PORT

"uvicorn --workers 2" leaves it on, so each answer on a connection that is kept alive waits 40 ms for an ACK.
"""

import socket
import sys

import uvicorn  # type: ignore[import-not-found]

if __name__ == "__main__":
    app, host, port = sys.argv[1:]
    with socket.create_server((host, int(port))) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # which its connections inherit
        uvicorn.run(app, fd=listener.fileno(), workers=2, log_level="error")
