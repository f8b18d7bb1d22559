"""Serve an application from two uvicorn processes, at their best.

usage: run_uvicorn.py MODULE:APP HOST PORT

"uvicorn --workers 2" would lose for two reasons. It leaves Nagle's algorithm on, so each answer on a connection
that is kept alive waits 40 ms for an ACK. And its workers share a socket, so one often accepts every connection.
"""

import multiprocessing
import socket
import sys

import uvicorn  # type: ignore[import-not-found]


def serve(app: str, host: str, port: str) -> None:
    with socket.create_server((host, int(port)), reuse_port=True) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # which its connections inherit
        uvicorn.run(app, fd=listener.fileno(), log_level="error")


if __name__ == "__main__":
    multiprocessing.get_context("fork").Process(target=serve, args=sys.argv[1:], daemon=True).start()
    serve(*sys.argv[1:])
